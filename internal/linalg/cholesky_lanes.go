package linalg

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// pass is the number of columns that one sweep down a matrix finishes, so that a row that was
// fetched from far away is used several times.
const pass = 4 * tile

// choleskyRoutine factorises a packed matrix.
func choleskyRoutine(n int) *graph.Routine {
	return shared("Cholesky factor", n, 0, 0, func() *graph.Routine {
		return &graph.Routine{
			Inputs: triangle(n), Outputs: triangle(n), Cost: n * n * n / 6,
			New: inGroups(n*n, func(g *group) func(in, out []float64) {
				l := g.panel(n, n)
				solve := l.eliminationKernel(solveTile, false)
				factor := l.eliminationKernel(func(c, _ Matrix) Matrix { return cholesky(c) }, false)
				return func(in, out []float64) {
					l.fill(in, 0, lower)
					for first := 0; first < n; first += pass {
						for i := first; i < n; i += tile {
							for j := first; j < min(i, first+pass); j += tile {
								solve.Run(j, l.from(i, j), l.from(i, 0), l.from(j, 0), l.from(j, j))
							}
							if i < first+pass {
								factor.Run(i, l.from(i, i), l.from(i, 0), l.from(i, 0), nil)
							}
						}
					}
					l.drain(out, lower)
				}
			}),
			Pullback: func(_, out, adjoints []graph.Value) []graph.Value {
				bar := choleskyPullback(n).Call(slices.Concat(out, adjoints)...)
				for i := range n {
					bar[triangle(i)+i] = bar[triangle(i)+i].Scale(0.5)
				}
				return bar
			},
		}
	})
}

// choleskyPullback takes the factor and its adjoint, and gives the adjoint of the matrix with its
// diagonal doubled. It keeps that as a symmetric matrix, whose columns it finishes from the last
// back, at twice the cost of the factor.
func choleskyPullback(n int) *graph.Routine {
	return shared("Cholesky pullback", n, 0, 0, func() *graph.Routine {
		return &graph.Routine{
			Inputs: 2 * triangle(n), Outputs: triangle(n), Cost: n * n * n / 3,
			New: inGroups(n*n, func(g *group) func(in, out []float64) { return newUnfactoring(g, n).run }),
		}
	})
}

// An unfactoring is the memory and the kernels of a [choleskyPullback].
type unfactoring struct {
	l, bar, columns          *panel // columns holds those of l for one pass, as rows
	solve, factor, transpose *kernel.Machine
}

func newUnfactoring(g *group, n int) *unfactoring {
	l := g.panel(n, n)
	return &unfactoring{
		l: l, bar: g.panel(n, n), columns: g.panel(pass, n),
		solve: l.eliminationKernel(solveTileT, true), factor: l.eliminationKernel(factorAdjoint, false), transpose: l.transposingKernel(),
	}
}

func (u *unfactoring) run(in, out []float64) {
	n := wholeTiles(u.l.rows)
	u.l.fill(in, 0, lower)
	u.bar.fill(in, triangle(u.l.rows), lowerAdjoint)
	for end := n; end > 0; end = (end - 1) / pass * pass {
		first := (end - 1) / pass * pass
		for j := first; j < end; j += tile {
			u.transpose.Run(n-j, u.columns.from(j%pass, j), u.l.from(j, j))
		}
		for i := end; i < n; i += tile {
			for j := end - tile; j >= first; j -= tile {
				u.finish(i, j)
			}
		}
		for j := end - tile; j >= first; j -= tile {
			for i := end - tile; i >= j; i -= tile {
				u.finish(i, j)
			}
		}
	}
	u.bar.drain(out, lower)
}

// finish completes a tile, once all that lie to its right are complete.
func (u *unfactoring) finish(i, j int) {
	step, next := u.solve, j+tile
	if i == j {
		step = u.factor
	}
	step.Run(wholeTiles(u.l.rows)-next, u.bar.from(i, j), u.bar.from(i, next), u.columns.from(j%pass, next), u.l.from(j, j), u.bar.from(j, i))
}

// factorAdjoint returns the adjoint of the lower triangle of l·lᵀ plus its transpose, given the
// adjoint of l (Murray 2016, arXiv 1602.07527).
func factorAdjoint(bar, l Matrix) Matrix {
	inner := Symmetric(l.Rows, Mul(l.Lower().T(), bar.Lower()).At)
	return Symmetric(l.Rows, SolveLowerT(l, SolveLowerT(l, inner).T()).At)
}
