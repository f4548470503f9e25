package linalg

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A factoring is a = L·U without pivoting, which lanes can do together. Most matrices of a model
// need no pivots, being definite or having a dominant diagonal. The others must be done again.
type factoring struct {
	a  *panel // becomes L, with U above its diagonal tiles
	ut *panel // becomes Uᵀ

	unit, solve, solveAndMirror, transpose, sizes *kernel.Machine
	// Row by row: a vector of ones, then |a|, |U| and |L|·|U| times that.
	ones, before, upper, after *panel
}

// maxGrowth is how much larger than a the factors may be, and with them the backward error.
const maxGrowth = 200

func newFactoring(g *group, n int) *factoring {
	f := &factoring{a: g.panel(n, n), ut: g.panel(n, n), ones: g.panel(1, n), before: g.panel(1, n), upper: g.panel(1, n), after: g.panel(1, n)}
	f.unit = f.a.eliminationKernel(func(c, _ Matrix) Matrix { l, _, _ := factorUnpivoted(c); return l }, false)
	f.solve, f.solveAndMirror, f.transpose = f.a.eliminationKernel(solveTile, false), f.a.eliminationKernel(solveTile, true), f.a.transposingKernel()
	for i := range f.ones.data {
		f.ones.data[i] = 1
	}
	p := kernel.NewProgram()
	sum, row, x, l := p.Argument(), p.Argument(), p.Argument(), p.Loop(kernel.Given)
	l.Accumulate(sum.At(0), l.Load(row.Each(0, 1)).Abs(), l.Load(x.Each(0, 1)))
	f.sizes = p.Compile(g.width).NewMachine()
	return f
}

// factorise takes the matrix from the start of a routine's list.
func (f *factoring) factorise(in []float64) {
	a, ut, n := f.a, f.ut, f.a.rows
	a.fill(in, 0, square)
	clear(f.before.data)
	for i := range n {
		f.sizes.Run(n, f.before.from(0, i), a.from(i, 0), f.ones.data)
	}
	for j := 0; j < n; j += tile {
		f.transpose.Run(wholeTiles(n), ut.from(j, 0), a.from(0, j))
	}
	for j := 0; j < n; j += tile {
		f.unit.Run(j, a.from(j, j), a.from(j, 0), ut.from(j, 0), nil)
		f.solve.Run(j, ut.from(j, j), ut.from(j, 0), a.from(j, 0), a.from(j, j))
		for i := j + tile; i < n; i += tile {
			f.solve.Run(j, a.from(i, j), a.from(i, 0), ut.from(j, 0), ut.from(j, j))
			f.solveAndMirror.Run(j, ut.from(i, j), ut.from(i, 0), a.from(j, 0), a.from(j, j), a.from(j, i))
		}
	}
}

// spoilUnstable sets the first output to NaN in each lane whose factors have grown too much.
func (f *factoring) spoilUnstable(out []float64) {
	n := f.a.rows
	clear(f.upper.data)
	clear(f.after.data)
	for i := range n {
		next := min(n, wholeTiles(i+1))
		for j := i; j < next; j++ {
			f.sizes.Run(1, f.upper.from(0, i), f.ut.from(j, i), f.ones.data)
		}
		f.sizes.Run(n-next, f.upper.from(0, i), f.a.from(i, next), f.ones.data)
		f.sizes.Run(i+1, f.after.from(0, i), f.a.from(i, 0), f.upper.data)
	}
	for i, size := range f.after.data[:n*f.a.width] {
		if !(size <= maxGrowth*f.before.data[i]) {
			out[i%f.a.width] = math.NaN()
		}
	}
}

// unpivotedSolve takes a and then m right-hand sides, as rows.
func unpivotedSolve(n, m int) *graph.Routine {
	return &graph.Routine{Inputs: n*n + m*n, Outputs: m * n, Cost: n * n * (n/3 + m), New: inGroups(2*n*n, func(g *group) func(in, out []float64) {
		f, x := newFactoring(g, n), g.panel(m, n)
		back := x.eliminationKernel(solveTileT, false)
		return func(in, out []float64) {
			f.factorise(in)
			x.fill(in, n*n, full)
			for i := 0; i < m; i += tile {
				for j := 0; j < n; j += tile {
					f.solve.Run(j, x.from(i, j), x.from(i, 0), f.a.from(j, 0), f.a.from(j, j))
				}
				for done := wholeTiles(n); done > 0; done -= tile {
					j := done - tile
					back.Run(wholeTiles(n)-done, x.from(i, j), x.from(i, done), f.a.from(j, done), f.ut.from(j, j))
				}
			}
			x.drain(out, full)
			f.spoilUnstable(out)
		}
	})}
}

// unpivotedDiagonal returns the diagonal of U.
func unpivotedDiagonal(n int) *graph.Routine {
	return &graph.Routine{Inputs: n * n, Outputs: n, Cost: n * n * n / 3, New: inGroups(2*n*n, func(g *group) func(in, out []float64) {
		f := newFactoring(g, n)
		return func(in, out []float64) {
			f.factorise(in)
			for i := range n {
				copy(out[i*g.lanes:][:g.width], f.ut.from(i, i))
			}
			f.spoilUnstable(out)
		}
	})}
}
