package dist

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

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
