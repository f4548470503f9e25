package model

import (
	"fmt"
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A Formula is a function of real variables, written as a Stan expression and read as a person
// means it: 1/2 is 0.5, 0 < x < y is a chain, and pi needs no brackets. It is safe for
// concurrent use.
//
// The methods that return graphs are for Carlo's other packages to build into their kernels.
type Formula struct {
	text      string
	variables []string
	written   syntax.Expr // what the user wrote, of which this may be the logarithm
	derived   bool
	function  *graph.Function
	kernel    func() *kernel.Kernel
	machines  sync.Pool
}

// NewFormula compiles a formula in the given variables. If none are given, they are its free
// names, in order of first appearance.
func NewFormula(text string, variables ...string) (*Formula, error) {
	scope := formula.NewScope()
	scope.Open = len(variables) == 0
	for _, given := range variables {
		name := syntax.Name(given)
		if scope.Index(name) >= 0 {
			return nil, fmt.Errorf("the variable %s is given twice", given)
		}
		scope.Declare(name)
	}
	e, err := scope.Parse(text)
	if err != nil {
		return nil, err
	}
	return traceFormula(&Formula{text: text, variables: scope.Names(), written: e}, formula.Values.Scalar)
}

// traceFormula gives f the function that build makes of what was written.
func traceFormula(f *Formula, build func(formula.Values, syntax.Expr) (graph.Value, error)) (*Formula, error) {
	var err error
	f.function, err = traceOver(f.variables, func(v formula.Values) ([]graph.Value, error) {
		y, err := build(v, f.written)
		return []graph.Value{y}, err
	})
	if err != nil {
		return nil, err
	}
	f.kernel = sync.OnceValue(f.compile)
	return f, nil
}

// traceOver returns the function that build computes, with an input for each name.
func traceOver(names []string, build func(formula.Values) ([]graph.Value, error)) (f *graph.Function, err error) {
	f = graph.Trace(len(names), func(x []graph.Value) (y []graph.Value) {
		y, err = build(formula.Bind(names, x))
		return y
	})
	return f, err
}

// String returns the text of the formula.
func (f *Formula) String() string { return f.text }

// Variables returns the names of the variables. The caller must not change the slice.
func (f *Formula) Variables() []string { return f.variables }

// Graph returns the graph of the formula: an input for each variable, and one output.
func (f *Formula) Graph() *graph.Function { return f.function }

// IsEvent reports whether the formula is a condition, so that its value is 1 or 0.
func (f *Formula) IsEvent() bool { return !f.derived && formula.IsEvent(f.written) }

// HasSteps reports whether the formula may jump: whether it holds conditions, floor or the like.
func (f *Formula) HasSteps() bool { return formula.HasSteps(f.written) }

// Log returns the logarithm of f. It is taken symbolically, so it stays finite where f would
// underflow or overflow. It is NaN where f is negative.
func (f *Formula) Log() *Formula {
	log, err := f.derive("log", func(v formula.Values, e syntax.Expr) (graph.Value, error) {
		log, negative, err := v.Log(e)
		return negative.Select(graph.Const(math.NaN()), log), err
	})
	if err != nil || f.derived {
		log, _ = f.derive("log", func(v formula.Values, _ syntax.Expr) (graph.Value, error) {
			return vmath.Log(f.function.Apply(v.Of(f.variables)...)[0]), nil
		})
	}
	return log
}

// SignedLog returns the graph of the logarithm of the formula's magnitude, taken as by
// [Formula.Log], and of the mask of where the formula is negative.
func (f *Formula) SignedLog() *graph.Function {
	return graph.Trace(len(f.variables), func(x []graph.Value) []graph.Value {
		log, negative, err := formula.Bind(f.variables, x).Log(f.written)
		if y := f.function.Apply(x...)[0]; err != nil || f.derived {
			log, negative = vmath.Log(y.Abs()), y.Less(graph.Value{})
		}
		return []graph.Value{log, negative.Mask()}
	})
}

// HasParts reports whether [Formula.Parts] may give more than one.
func (f *Formula) HasParts() bool { return len(formula.Parts(f.written)) > 1 }

// Parts returns the graph that leads a search to where the formula is large. For each term of a sum,
// or way in which an event can happen, it has two outputs. One is the logarithm of the magnitude.
// The other is the margin of its condition: a − b for a > b, for && the least of the margins or
// the sum of those that are negative, and −∞ if there is none.
func (f *Formula) Parts() *graph.Function {
	none := graph.Const(math.Inf(-1))
	return graph.Trace(len(f.variables), func(x []graph.Value) (outputs []graph.Value) {
		v := formula.Bind(f.variables, x)
		for _, part := range formula.Parts(f.written) {
			log, _, err := v.Log(part)
			if err != nil || f.derived { // a part may be a vector
				return []graph.Value{f.SignedLog().Apply(x...)[0], none}
			}
			margin, ok, _ := v.Margin(part)
			if !ok {
				margin = none
			}
			if log != none {
				outputs = append(outputs, log, margin)
			}
		}
		if len(outputs) == 0 {
			return []graph.Value{none, none}
		}
		return outputs
	})
}

func (f *Formula) derive(name string, build func(formula.Values, syntax.Expr) (graph.Value, error)) (*Formula, error) {
	return traceFormula(&Formula{text: name + "(" + f.text + ")", variables: f.variables, written: f.written, derived: true}, build)
}

// At returns the value at one point. If that is NaN, the error says which part is undefined.
// [Formula.Eval] is far quicker for many points.
func (f *Formula) At(x ...float64) (float64, error) {
	if len(x) != len(f.variables) {
		return math.NaN(), fmt.Errorf("the formula has %d variables, but %d values were given", len(f.variables), len(x))
	}
	y := f.function.Apply(density.Numbers(x)...)[0].Float()
	if !math.IsNaN(y) {
		return y, nil
	}
	v := formula.Bind(f.variables, density.Numbers(x))
	err := v.Explain(f.written)
	if _, negative, _ := v.Log(f.written); f.derived && negative == graph.Bool(true) {
		err = syntax.Start(f.written).Errorf("the formula is negative")
	} else if err == nil {
		err = syntax.Start(f.written).Errorf("the formula is undefined")
	}
	return y, atPoint(err, f.variables, x)
}

// atPoint adds to an error the point at which it arose.
func atPoint(err error, names []string, x []float64) error {
	const most = 8
	placed := syntax.At(syntax.Pos{}, err)
	for i, name := range names[:min(len(names), most)] {
		placed.Message += fmt.Sprintf("%s%s = %.6g", [...]string{" at ", ", "}[min(i, 1)], name, x[i])
	}
	if len(names) > most {
		placed.Message += ", …"
	}
	return placed
}
