package dist

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/invert"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A Function is a density, a mass function or a CDF that a user supplies. Densities and masses
// need not be normalised. A Go function must be safe for concurrent use, and may be called at any
// point of its range, however far out.
type Function struct {
	dim        int
	value, log func(x []graph.Value) graph.Value
	formula    *graph.Function // nil for a Go function
}

// Func returns the function of one variable that f computes.
func Func(f func(x float64) float64) Function {
	routine := &graph.Routine{Name: "user", Inputs: 1, Outputs: 1, New: func(int) func(in, out []float64) {
		return func(in, out []float64) {
			before, y := math.NaN(), math.NaN()
			for i, x := range in {
				if x != before { // spare lanes repeat a point
					before, y = x, f(x)
				}
				out[i] = y
			}
		}
	}}
	return fromValue(1, func(x []graph.Value) graph.Value { return routine.Call(x...)[0] })
}

// VectorFunc returns the function of dim variables that f computes. It must not keep x.
func VectorFunc(dim int, f func(x []float64) float64) Function { return fromValue(dim, inGo(dim, f)) }

func fromValue(dim int, value func(x []graph.Value) graph.Value) Function {
	return Function{dim: dim, value: value, log: func(x []graph.Value) graph.Value { return vmath.Log(value(x)) }}
}

// inGo lets a kernel call f.
func inGo(dim int, f func(x []float64) float64) func(x []graph.Value) graph.Value {
	routine := graph.Pointwise("user", max(dim, 0), 1, func(in, out []float64) { out[0] = f(in) })
	return func(x []graph.Value) graph.Value { return routine.Call(x...)[0] }
}

// A Compiled is a formula or a region from package model.
type Compiled interface{ Graph() *graph.Function }

// Formula returns the function that a formula from package model computes, in vector code. It
// works on the formula's logarithm, so a density may underflow or overflow.
func Formula[F interface {
	Compiled
	Log() F
}](formula F) Function {
	value, log := formula.Graph(), formula.Log().Graph()
	return Function{
		dim: len(value.Graph().Inputs()), formula: value,
		value: func(x []graph.Value) graph.Value { return value.Apply(x...)[0] },
		log:   func(x []graph.Value) graph.Value { return log.Apply(x...)[0] },
	}
}

// Exp returns the function whose logarithm is f. Use it for a log density.
func (f Function) Exp() Function {
	log := f.value
	f.log, f.value = log, func(x []graph.Value) graph.Value { return vmath.Exp(log(x)) }
	return f
}

// along returns the function of variable j alone, with the others held at a point.
func (f Function) along(j int, point []float64) Function {
	moved := func(x []graph.Value) []graph.Value { return slices.Replace(density.Numbers(point), j, j+1, x[0]) }
	line := Function{
		dim:   1,
		value: func(x []graph.Value) graph.Value { return f.value(moved(x)) },
		log:   func(x []graph.Value) graph.Value { return f.log(moved(x)) },
	}
	if f.formula != nil {
		line.formula = graph.Trace(1, func(x []graph.Value) []graph.Value { return f.formula.Apply(moved(x)...) })
	}
	return line
}

func (f Function) negativeAt(x ...float64) bool { return f.value(density.Numbers(x)).Float() < 0 }

// problem returns a form of the function on a range, as package invert takes it.
func (f Function) problem(form func(x []graph.Value) graph.Value, low, high float64) invert.Problem {
	p := invert.Problem{Eval: newEvaluator(1, form).eval, Negative: func(x float64) bool { return f.negativeAt(x) }, Low: low, High: high}
	if f.formula != nil {
		c := newConditions(f.formula)
		p.Marks, p.Switches, p.Repeats = c.landmarks(), c.switchBetween, rounds(f.formula)
	}
	return p
}

func negativeInfinity() graph.Value { return graph.Const(math.Inf(-1)) }
