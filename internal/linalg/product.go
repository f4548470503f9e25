package linalg

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/graph"
)

// Dot returns Σ x[i]·y[i].
func Dot(x, y []graph.Value) graph.Value {
	var buffer [32]float64
	switch {
	case known(x):
		return graph.Affine(0, appendFloats(buffer[:0], x), y)
	case known(y):
		return graph.Affine(0, appendFloats(buffer[:0], y), x)
	}
	return dot(zero, x, y)
}

// longDot is the length from which a sum of products is left for fuse to roll into a loop.
const longDot = 64

// dot returns start + Σ x[i]·y[i], passing over the zeros of triangular and sparse matrices.
func dot(start graph.Value, x, y []graph.Value) graph.Value {
	var buffer [longDot]int32
	terms := buffer[:0]
	for i := range x {
		if x[i] != zero && y[i] != zero {
			terms = append(terms, int32(i))
		}
	}
	if len(terms) < longDot {
		return graph.Dot(start, len(terms), func(i int) (_, _ graph.Value) { return x[terms[i]], y[terms[i]] })
	}
	products := make([]graph.Value, len(terms))
	for i, term := range terms {
		products[i] = x[term].Mul(y[term])
	}
	return graph.Sum(products).Add(start)
}

// SumSquares returns Σ x[i]².
func SumSquares(x []graph.Value) graph.Value { return dot(zero, x, x) }

// worthTiles reports whether a product has enough work to pay for the copying that a routine needs.
func worthTiles(m, k, n int) bool { return m*k*n > 3000 && m*k*n > 5*(m*k+k*n+m*n) }

// staysInRegisters reports whether a product is of a long matrix and a small one. Fuse rolls that
// into a loop which holds a row at a time, and so copies nothing.
func staysInRegisters(m, k, n int) bool { return max(m, n) > 200 && k*min(m, n) < 1000 }

// Mul returns the product a·b.
func Mul(a, b Matrix) Matrix {
	knownA, knownB := known(a.Elems), known(b.Elems)
	large := worthTiles(a.Rows, a.Cols, b.Cols)
	switch {
	case worthRows(a, b) && !knownB && a.isLower():
		return Column(vectorRoutine(a.Rows, false).Call(append(a.packed(), b.Elems...)...))
	case knownA && knownB && large:
		var product mat.Dense
		product.Mul(a.dense(), b.dense())
		return fromDense(&product)
	case knownA && (!large || a.Cols*b.Cols < a.Rows):
		return dataTimes(a, b.T())
	case knownB && (!large || a.Rows*a.Cols < b.Cols):
		return dataTimes(b.T(), a).T()
	}
	bt := b.T()
	if large && !staysInRegisters(a.Rows, a.Cols, b.Cols) {
		return Matrix{a.Rows, b.Cols, productRoutine(a.Rows, a.Cols, b.Cols).Call(slices.Concat(a.Elems, bt.Elems)...)}
	}
	return Build(a.Rows, b.Cols, func(i, j int) graph.Value { return dot(zero, a.Row(i), bt.Row(j)) })
}

// Gram returns a·aᵀ, exactly symmetric.
func Gram(a Matrix) Matrix {
	if worthTiles(a.Rows, a.Cols, a.Rows/2) {
		return Symmetric(a.Rows, Mul(a, a.T()).At)
	}
	return Symmetric(a.Rows, func(i, j int) graph.Value { return dot(zero, a.Row(i), a.Row(j)) })
}

// productRoutine multiplies an m × k matrix by the transpose of an n × k one.
func productRoutine(m, k, n int) *graph.Routine {
	return shared("product", m, k, n, func() *graph.Routine {
		return &graph.Routine{
			Inputs: (m + n) * k, Outputs: m * n, Cost: m * k * n,
			New: inGroups(n*k, func(g *group) func(in, out []float64) {
				a, b, c := g.panel(m, k), g.panel(n, k), g.panel(m, n)
				multiply := productKernel(c.stride, a.stride, g.width)
				return func(in, out []float64) {
					a.fill(in, 0, full)
					b.fill(in, m*k, full)
					clear(c.data)
					for i := 0; i < m; i += tile {
						for j := 0; j < n; j += tile {
							multiply.Run(k, c.from(i, j), a.from(i, 0), b.from(j, 0))
						}
					}
					c.drain(out, full)
				}
			}),
			Pullback: func(in, _, adjoints []graph.Value) []graph.Value {
				a, b, bar := Matrix{m, k, in[:m*k]}, Matrix{n, k, in[m*k:]}, Matrix{m, n, adjoints}
				return slices.Concat(mulUnless(a, bar, b), mulUnless(b, bar.T(), a))
			},
		}
	})
}

// mulUnless returns x·y, the adjoint of an operand, unless that is plain numbers and needs none.
func mulUnless(operand, x, y Matrix) []graph.Value {
	if known(operand.Elems) {
		return make([]graph.Value, len(operand.Elems))
	}
	return Mul(x, y).Elems
}
