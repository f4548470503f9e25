package dist

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/invert"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A Function is a density, a mass function or a CDF that a user supplies. Densities and masses
// need not be normalised. A Go function must be safe for concurrent use, and may be called at any
// point of its range, however far out.
type Function struct {
	dim        int
	plain      func(x float64) float64 // if it is a Go function of one variable
	logged     bool                    // plain gives the logarithm
	value, log func(x []graph.Value) graph.Value
	landmarks  []float64 // of a formula of one variable
	repeats    bool      // it is a formula that rounds, so its detail may repeat
}

// Func returns the function of one variable that f computes.
func Func(f func(x float64) float64) Function {
	function := VectorFunc(1, func(x []float64) float64 { return f(x[0]) })
	function.plain = f
	return function
}

// VectorFunc returns the function of dim variables that f computes. It must not keep x.
func VectorFunc(dim int, f func(x []float64) float64) Function {
	value := inGo(dim, f)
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
		dim: len(value.Graph().Inputs()), landmarks: landmarks(value), repeats: rounds(value),
		value: func(x []graph.Value) graph.Value { return value.Apply(x...)[0] },
		log:   func(x []graph.Value) graph.Value { return log.Apply(x...)[0] },
	}
}

// Exp returns the function whose logarithm is f. Use it for a log density.
func (f Function) Exp() Function {
	log := f.value
	f.log, f.value = log, func(x []graph.Value) graph.Value { return vmath.Exp(log(x)) }
	if f.logged {
		f.plain = nil
	}
	f.logged = true
	return f
}

func (f Function) negativeAt(x ...float64) bool { return f.value(density.Numbers(x)).Float() < 0 }

// problem returns the function's values or logarithms on a range, as package invert takes them.
func (f Function) problem(eval func(x, y []float64), low, high float64) invert.Problem {
	return invert.Problem{
		Eval: eval, Negative: func(x float64) bool { return f.negativeAt(x) },
		Low: low, High: high, Marks: f.landmarks, Repeats: f.repeats,
	}
}

// values and logs return evaluators, for one goroutine, of a function of one variable.
func (f Function) values() func(x, y []float64) {
	if f.plain == nil || f.logged {
		return newEvaluator(1, f.value).eval
	}
	return pointByPoint(f.plain)
}

func (f Function) logs() func(x, y []float64) {
	switch {
	case f.plain == nil:
		return newEvaluator(1, f.log).eval
	case f.logged:
		return pointByPoint(f.plain)
	default:
		return pointByPoint(func(x float64) float64 { return scalar.Log(f.plain(x)) })
	}
}

func pointByPoint(f func(float64) float64) func(x, y []float64) {
	return func(x, y []float64) {
		for i := range x {
			y[i] = f(x[i])
		}
	}
}

// evalTurns is the number of turns of an evaluator's kernel, which keeps its block in the cache.
const evalTurns = 32

// An evaluator computes a function at many points. It is not safe for concurrent use.
type evaluator struct {
	dim          int
	kernel       *kernel.Kernel
	machine      *kernel.Machine
	columns, out []float64
}

func newEvaluator(dim int, f func(x []graph.Value) graph.Value) *evaluator {
	p := kernel.NewProgram()
	columns, out := p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	x := make([]graph.Value, dim)
	for i := range x {
		x[i] = l.Load(columns.Each(i*evalTurns, 1))
	}
	l.Store(out.Each(0, 1), f(x))
	return (&evaluator{dim: dim, kernel: p.Compile(lanes)}).clone()
}

// clone returns an evaluator for another goroutine.
func (e *evaluator) clone() *evaluator {
	const block = evalTurns * lanes
	return &evaluator{e.dim, e.kernel, e.kernel.NewMachine(), kernel.Aligned(e.dim * block), kernel.Aligned(block)}
}

// eval sets y to the values at the points, which lie one after another.
func (e *evaluator) eval(points, y []float64) {
	for out := range slices.Chunk(y, len(e.out)) {
		turns := (len(out) + lanes - 1) / lanes
		if e.dim == 1 && len(out) == turns*lanes {
			e.machine.Run(turns, points, out)
		} else {
			for j := range e.dim {
				column := e.columns[j*len(e.out):][:turns*lanes]
				for i := range column { // spare lanes repeat the last point
					column[i] = points[min(i, len(out)-1)*e.dim+j]
				}
			}
			e.machine.Run(turns, e.columns, e.out)
			copy(out, e.out)
		}
		points = points[len(out)*e.dim:]
	}
}

func negativeInfinity() graph.Value { return graph.Const(math.Inf(-1)) }
