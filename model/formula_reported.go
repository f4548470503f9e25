package model

import (
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/mcmc"
)

// reported is what the targets written as formulas share: variables, starts and expectations.
type reported struct {
	names        []string
	variables    []mcmc.Variable
	starts       map[string]startingValue
	expectations []syntax.Expr
	output       *compiled
}

type startingValue struct {
	syntax.Pos
	value float64
}

func (r *reported) parse(scope *formula.Scope, init, expect []string) error {
	r.names, r.starts = scope.Names(), map[string]startingValue{}
	for _, name := range r.names {
		r.variables = append(r.variables, mcmc.Variable{Name: name, Role: mcmc.Parameter})
	}
	taken := formula.NewScope(r.names...)
	for _, text := range expect {
		e, err := scope.Parse(text)
		if err != nil {
			return err
		}
		if name := strings.TrimSpace(text); taken.Index(name) < 0 { // x is reported already
			taken.Declare(name)
			r.expectations = append(r.expectations, e)
			r.variables = append(r.variables, mcmc.Variable{Name: name, Role: mcmc.Expectation})
		}
	}
	for _, text := range init {
		settings, err := syntax.ParseSettings(syntax.Source{Name: "start", Text: text})
		if err != nil {
			return err
		}
		for _, s := range settings {
			if err := r.addStart(scope, syntax.Root(s.Target), s.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reported) addStart(scope *formula.Scope, id *syntax.Ident, e syntax.Expr) error {
	if scope.Index(id.Name) < 0 {
		return scope.NotAVariable(id)
	}
	if _, twice := r.starts[id.Name]; twice {
		return id.Errorf("%s has two starting values", id.Name)
	}
	constants := formula.NewScope()
	constants.Unknown = "a starting value is a number"
	e, err := constants.Resolve(e)
	if err != nil {
		return err
	}
	x, err := formula.Values{}.Scalar(e)
	if f := x.Float(); err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
		err = id.Errorf("%s cannot start at %v", id.Name, f)
	}
	r.starts[id.Name] = startingValue{id.Pos, x.Float()}
	return err
}

// outputs returns the variables, then the expectations.
func (r *reported) outputs(v formula.Values) ([]graph.Value, error) {
	outputs := v.Of(r.names)
	for _, e := range r.expectations {
		y, err := v.Scalar(e)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, y)
	}
	return outputs, nil
}

// NewOutput implements [mcmc.Model].
func (r *reported) NewOutput(lanes int) mcmc.Output {
	m := r.output.newValues(lanes)
	return func(x []float64, _ []uint64, values []float64) error {
		m.Run(1, x, values)
		return nil
	}
}

// at adds to an error the values of the variables.
func (r *reported) at(err error, v formula.Values) error {
	x := make([]float64, len(r.names))
	for i, name := range r.names {
		x[i] = v[name].Float()
	}
	return atPoint(err, r.names, x)
}
