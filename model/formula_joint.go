package model

import (
	"slices"
	"sync"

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
	variables []string
	groups    []*group // of each variable
	quantiles *density.Quantiles

	fromUniform, fromNormal, logDensity func() *graph.Function
}

// A group is the variables of one statement.
type group struct {
	names []*syntax.Ident
	syntax.Distribution
}

// NewJoint reads statements such as m ~ normal(0, 1), z ~ normal(m, 1) T[0, ],
// k ~ categorical([0.2, 0.8]) and x, y ~ multi_normal([1, 2], [[9, 3], [3, 4]]).
// One name for a vector, x, stands for x1, x2 and so on. One for a matrix, as in
// W ~ wishart(4, [[1, 0], [0, 1]]) or R ~ lkj_corr(3, 2), stands for W11, W12, W22 or R12, R13, R23.
func NewJoint(statements ...string) (*Joint, error) {
	groups, err := parseGroups(statements)
	if err != nil {
		return nil, err
	}
	j := &Joint{quantiles: new(density.Quantiles)}
	for _, g := range groups {
		for _, id := range g.names {
			j.variables, j.groups = append(j.variables, id.Name), append(j.groups, nil)
		}
	}
	return j.replace(groups)
}

// With returns j with other distributions for some of its variables, as for a proposal.
func (j *Joint) With(statements ...string) (*Joint, error) {
	groups, err := parseGroups(statements)
	if err != nil {
		return nil, err
	}
	return j.replace(groups)
}

func parseGroups(statements []string) (groups []*group, err error) {
	seen := map[string]bool{}
	for _, text := range statements {
		t, err := syntax.ParseJointTilde(syntax.Source{Name: "distribution", Text: text})
		if err != nil {
			return nil, err
		}
		g := &group{Distribution: t.Distribution}
		for _, name := range t.X.(*syntax.RowLit).Elems {
			g.names = append(g.names, name.(*syntax.Ident))
		}
		if whole, subscripts := g.names[0], writtenSubscripts(t.Distribution); len(g.names) == 1 && len(subscripts) > 1 {
			g.names = make([]*syntax.Ident, len(subscripts))
			for i, subscript := range subscripts {
				g.names[i] = &syntax.Ident{Pos: whole.Pos, Name: whole.Name + subscript}
			}
		}
		for _, id := range g.names {
			if seen[id.Name] {
				return nil, id.Errorf("%s has two distributions", id.Name)
			}
			seen[id.Name] = true
		}
		groups = append(groups, g)
	}
	return groups, nil
}

func (j *Joint) replace(groups []*group) (_ *Joint, err error) {
	all, earlier := formula.NewScope(j.variables...), formula.NewScope()
	earlier.Unknown = "a parameter may use only the variables given before its own"
	other := &Joint{variables: j.variables, groups: slices.Clone(j.groups), quantiles: j.quantiles}
	for _, g := range groups {
		for k, id := range g.names {
			switch i := all.Index(id.Name); {
			case i < 0:
				return nil, all.NotAVariable(id)
			case k > 0 && i < all.Index(g.names[k-1].Name):
				return nil, id.Errorf("%s must come before %s, as it does where they are declared", id.Name, g.names[k-1].Name)
			case j.groups[i] != nil && !g.canReplace(j.groups[i]):
				return nil, id.Errorf("a Dirichlet distribution can replace, and be replaced by, only another of the same variables")
			default:
				other.groups[i] = g
			}
		}
	}
	for i, g := range other.groups {
		if g != j.groups[i] && g.names[0].Name == j.variables[i] {
			if g.Distribution, err = earlier.ResolveDistribution(g.Distribution); err != nil {
				return nil, err
			}
		}
		earlier.Declare(j.variables[i])
	}
	if _, err := traceOver(j.variables, func(v formula.Values) ([]graph.Value, error) {
		return nil, other.walk(v, func(law, string) {})
	}); err != nil {
		return nil, err
	}
	other.fromUniform, other.fromNormal = other.inverse(density.Drawn), other.inverse(density.Probit)
	other.logDensity = other.graph(func(v formula.Values) []graph.Value {
		var terms []graph.Value
		_ = other.walk(v, func(l law, name string) { terms = append(terms, l.logDensity(v[name])) })
		return []graph.Value{graph.Sum(terms)}
	})
	return other, nil
}

// walk visits each variable with its law, given the values that v then has for those before it.
// Once it has succeeded on nodes, it can fail only on numbers.
func (j *Joint) walk(v formula.Values, visit func(l law, name string)) error {
	laws := map[*group]func(place int) law{}
	for i, g := range j.groups {
		if laws[g] == nil {
			var err error
			if laws[g], err = j.laws(g, v); err != nil {
				return err
			}
		}
		place := slices.IndexFunc(g.names, func(id *syntax.Ident) bool { return id.Name == j.variables[i] })
		visit(laws[g](place), j.variables[i])
	}
	return nil
}

func (j *Joint) graph(build func(v formula.Values) []graph.Value) func() *graph.Function {
	return sync.OnceValue(func() *graph.Function {
		return graph.Trace(len(j.variables), func(x []graph.Value) []graph.Value { return build(formula.Bind(j.variables, x)) })
	})
}

func (j *Joint) inverse(chance func(graph.Value) density.Chance) func() *graph.Function {
	return j.graph(func(v formula.Values) []graph.Value {
		_ = j.walk(v, func(l law, name string) { v[name] = l.quantile(chance(v[name])) })
		return v.Of(j.variables)
	})
}

// Variables returns the names of the variables. The caller must not change the slice.
func (j *Joint) Variables() []string { return j.variables }

// Discrete returns the places of the variables that take whole numbers only.
func (j *Joint) Discrete() (places []int) {
	for i, g := range j.groups {
		if f := density.Lookup(g.Family); g.Family == categorical || g.Family == multinomial || f != nil && f.Discrete {
			places = append(places, i)
		}
	}
	return places
}

// Dependent reports whether any parameter uses a variable.
func (j *Joint) Dependent() bool {
	return slices.ContainsFunc(j.groups, func(g *group) bool {
		return slices.ContainsFunc(append(slices.Clone(g.Args), g.Low, g.High), func(e syntax.Expr) bool {
			return e != nil && len(formula.Variables(e)) > 0
		})
	})
}

// FromUniform returns the graph that turns independent uniform numbers into the variables.
func (j *Joint) FromUniform() *graph.Function { return j.fromUniform() }

// FromNormal returns the graph that turns independent standard normals into the variables. It is
// accurate far into both tails.
func (j *Joint) FromNormal() *graph.Function { return j.fromNormal() }

// LogDensity returns the graph of the joint log density.
func (j *Joint) LogDensity() *graph.Function { return j.logDensity() }

// Draw builds exact draws of the variables from a source of random bits in a kernel.
func (j *Joint) Draw(source *random.Source) []graph.Value {
	v := formula.Values{}
	_ = j.walk(v, func(l law, name string) { v[name] = l.draw(source) })
	return v.Of(j.variables)
}

// Explain returns an error for the first parameter that is invalid at a point, or nil.
func (j *Joint) Explain(x ...float64) error {
	valid := 0
	if err := j.walk(formula.Bind(j.variables, density.Numbers(x)), func(law, string) { valid++ }); err != nil {
		return atPoint(err, j.variables[:valid], x)
	}
	return nil
}
