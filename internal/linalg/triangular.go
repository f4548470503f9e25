package linalg

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// The routines of this file take a packed triangle and one vector, as a Gaussian process gives. They
// use each element once, so they work on their lists where those stand.

// worthRows reports whether l·x or l⁻¹·x is too long for nodes, whose rows all differ in shape.
func worthRows(l, x Matrix) bool {
	const long = 48
	return l.Rows == l.Cols && l.Rows >= long && x.Cols == 1 && !known(l.Elems)
}

func (m Matrix) isLower() bool {
	for i := range m.Rows {
		if !allZero(Column(m.Row(i)[i+1:])) {
			return false
		}
	}
	return true
}

// rowKernel returns the kernel sum += row·x. If it solves, it then does x[i] = (b − sum)/row[i].
func rowKernel(lanes int, solves bool) *kernel.Machine {
	p := kernel.NewProgram()
	sum, row, x := p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	l.Accumulate(sum.At(0), l.Load(row.Each(0, 1)), l.Load(x.Each(0, 1)))
	if solves {
		b, diagonal := p.Argument(), p.Argument()
		l = p.Loop(1)
		l.Store(sum.At(0), l.Load(b.At(0)).Sub(l.Load(sum.At(0))).Div(l.Load(diagonal.At(0))))
	}
	return p.Compile(lanes).NewMachine()
}

// vectorRoutine returns l·x or, if it solves, l⁻¹·x.
func vectorRoutine(n int, solves bool) *graph.Routine {
	name := "triangle times vector"
	if solves {
		name = "triangle under vector"
	}
	return shared(name, n, 0, 0, func() *graph.Routine {
		pullback := vectorPullback(n, solves)
		return &graph.Routine{
			Inputs: triangle(n) + n, Outputs: n, Cost: triangle(n),
			New: func(lanes int) func(in, out []float64) {
				m := rowKernel(lanes, solves)
				return func(in, out []float64) {
					clear(out)
					x := in[triangle(n)*lanes:]
					for i := range n {
						if row := in[triangle(i)*lanes:]; solves {
							m.Run(i, out[i*lanes:], row, out, x[i*lanes:], row[i*lanes:])
						} else {
							m.Run(i+1, out[i*lanes:], row, x)
						}
					}
				}
			},
			Pullback: func(in, out, adjoints []graph.Value) []graph.Value {
				if solves {
					in = slices.Concat(in[:triangle(n)], out)
				}
				return pullback.Call(slices.Concat(in, adjoints)...)
			},
		}
	})
}

// vectorPullback takes l, the x of y = l·x, and the adjoint of the result, which is x if it solves.
func vectorPullback(n int, solves bool) *graph.Routine {
	return &graph.Routine{Name: "triangle's pullback", Inputs: triangle(n) + 2*n, Outputs: triangle(n) + n, Cost: 2 * triangle(n),
		New: func(lanes int) func(in, out []float64) {
			p := kernel.NewProgram()
			row, rowBar, x, xBar, adjoint, diagonal := p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Argument()
			weight, sign := adjoint, 1.0
			if solves { // the adjoint of y[i] is what is left of that of x[i], over the diagonal
				weight, sign = p.Argument(), -1
				l := p.Loop(1)
				l.Store(weight.At(0), l.Load(adjoint.At(0)).Div(l.Load(diagonal.At(0))))
			}
			l := p.Loop(kernel.Given)
			w := l.Load(weight.At(0)).Scale(sign)
			l.Store(rowBar.Each(0, 1), w.Mul(l.Load(x.Each(0, 1))))
			l.Accumulate(xBar.Each(0, 1), w, l.Load(row.Each(0, 1)))
			m, left := p.Compile(lanes).NewMachine(), kernel.Aligned(n*lanes)
			return func(in, out []float64) {
				x, bar, result := in[triangle(n)*lanes:], in[(triangle(n)+n)*lanes:], out[triangle(n)*lanes:]
				xBar := result
				if clear(result); solves {
					copy(left, bar)
					xBar, bar = left, left
				}
				for i := n - 1; i >= 0; i-- {
					row := in[triangle(i)*lanes:]
					m.Run(i+1, row, out[triangle(i)*lanes:], x, xBar, bar[i*lanes:], row[i*lanes:], result[i*lanes:])
				}
			}
		}}
}
