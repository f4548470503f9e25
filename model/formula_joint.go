package model

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// A Joint is the distribution of some variables, each given those before it. It is safe for
// concurrent use.
//
// Its graphs are for Carlo's other packages to build into their kernels. They have an input for
// each variable, and give NaN where a parameter is invalid; [Joint.Explain] then says why.
type Joint struct {
	variables     []string
	distributions []syntax.Distribution
}

// NewJoint reads statements such as m ~ normal(0, 1) and z ~ normal(m, 1) T[0, ].
func NewJoint(statements ...string) (*Joint, error) {
	tildes, err := parseTildes(statements)
	if err != nil {
		return nil, err
	}
	j := &Joint{distributions: make([]syntax.Distribution, len(tildes))}
	for _, t := range tildes {
		j.variables = append(j.variables, syntax.Root(t.X).Name)
	}
	return j.replace(tildes)
}

// With returns j with other distributions for some of its variables, as for a proposal.
func (j *Joint) With(statements ...string) (*Joint, error) {
	tildes, err := parseTildes(statements)
	if err != nil {
		return nil, err
	}
	return j.replace(tildes)
}

func parseTildes(statements []string) ([]*syntax.Tilde, error) {
	tildes, seen := make([]*syntax.Tilde, len(statements)), map[string]bool{}
	for i, text := range statements {
		t, err := syntax.ParseTilde(syntax.Source{Name: "distribution", Text: text})
		if err != nil {
			return nil, err
		}
		id := syntax.Root(t.X)
		if seen[id.Name] {
			return nil, id.Errorf("%s has two distributions", id.Name)
		}
		tildes[i], seen[id.Name] = t, true
	}
	return tildes, nil
}

func (j *Joint) replace(tildes []*syntax.Tilde) (_ *Joint, err error) {
	all, earlier := formula.NewScope(j.variables...), formula.NewScope()
	earlier.Unknown = "a parameter may use only the variables given before its own"
	given := make([]*syntax.Tilde, len(j.variables))
	for _, t := range tildes {
		id := syntax.Root(t.X)
		if all.Index(id.Name) < 0 {
			return nil, all.NotAVariable(id)
		}
		given[all.Index(id.Name)] = t
	}
	other := &Joint{j.variables, slices.Clone(j.distributions)}
	for i, t := range given {
		if t != nil {
			if other.distributions[i], err = earlier.ResolveDistribution(t.Distribution); err != nil {
				return nil, err
			}
		}
		earlier.Declare(j.variables[i])
	}
	if _, err := other.trace(false, func(_ formula.Law, x graph.Value) []graph.Value { return []graph.Value{x} }); err != nil {
		return nil, err
	}
	return other, nil
}

// trace applies step to each variable's law and input. If the step draws, its result is the
// variable; if not, the input is.
func (j *Joint) trace(draws bool, step func(formula.Law, graph.Value) []graph.Value) (*graph.Function, error) {
	return traceOver(j.variables, func(v formula.Values) (outputs []graph.Value, err error) {
		for i, name := range j.variables {
			law, err := v.Law(j.distributions[i])
			if err != nil {
				return nil, err
			}
			if outputs = append(outputs, step(law, v[name])...); draws {
				v[name] = outputs[i]
			}
		}
		return outputs, nil
	})
}

// graph is trace for a joint that has been checked. The inputs are nodes, so it cannot fail.
func (j *Joint) graph(draws bool, step func(formula.Law, graph.Value) []graph.Value) *graph.Function {
	f, _ := j.trace(draws, step)
	return f
}

// Variables returns the names of the variables. The caller must not change the slice.
func (j *Joint) Variables() []string { return j.variables }

// Discrete reports whether variable i takes whole numbers only.
func (j *Joint) Discrete(i int) bool { return density.Lookup(j.distributions[i].Family).Discrete }

// FromUniform returns the graph that turns independent uniform numbers into the variables.
func (j *Joint) FromUniform() *graph.Function {
	return j.graph(true, func(l formula.Law, u graph.Value) []graph.Value { return []graph.Value{l.Quantile(u, l.Values...)} })
}

// FromNormal returns the graph that turns independent standard normals into the variables. It is
// accurate far into both tails.
func (j *Joint) FromNormal() *graph.Function {
	return j.graph(true, func(l formula.Law, z graph.Value) []graph.Value { return []graph.Value{l.FromNormal(z, l.Values...)} })
}

// LogDensities returns the graph of each variable's log density, given those before it.
func (j *Joint) LogDensities() *graph.Function {
	return j.graph(false, func(l formula.Law, x graph.Value) []graph.Value { return []graph.Value{l.LogDensity(x, l.Values...)} })
}

// Supports returns the graph of the least and then the greatest value of each variable.
func (j *Joint) Supports() *graph.Function {
	return j.graph(false, func(l formula.Law, _ graph.Value) []graph.Value {
		low, high := l.Support(l.Values...)
		return []graph.Value{low, high}
	})
}

// Draw builds exact draws of the variables from a source of random bits. It is quicker than
// [Joint.FromUniform] for families whose quantiles have no formula.
func (j *Joint) Draw(source *random.Source) []graph.Value {
	v := formula.Values{}
	for i, name := range j.variables {
		if law, err := v.Law(j.distributions[i]); err == nil {
			v[name] = law.Draw(source, law.Values...)
		} else {
			v[name] = graph.Const(math.NaN())
		}
	}
	return v.Of(j.variables)
}

// Explain returns an error for the first parameter that is invalid at a point, or nil.
func (j *Joint) Explain(x ...float64) error {
	v := formula.Bind(j.variables, density.Numbers(x))
	for i, d := range j.distributions {
		if _, err := v.Law(d); err != nil {
			return atPoint(err, j.variables[:i], x)
		}
	}
	return nil
}
