package linalg

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/carlo-mc/carlo/internal/graph"
)

// smallCholesky is the largest size that is factorised in straight-line code.
const smallCholesky = 20

// Cholesky returns the lower triangular l with l·lᵀ = a, from the lower triangle of a. If a is not
// positive definite, some diagonal element of l is NaN or 0; see [IsFactor].
func Cholesky(a Matrix) Matrix {
	n := a.Rows
	switch {
	case n <= smallCholesky:
		return cholesky(a)
	case known(a.Elems):
		u := a.T().dense()
		if _, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: u.RawMatrix().Data}); !ok {
			return a.Map(notANumber).Lower()
		}
		return fromDense(u).T().Lower()
	}
	if factor, numbers, ok := commonFactor(a); ok { // as in σ²·Σ for a known Σ
		root := factor.Sqrt()
		return Cholesky(numbers).Map(func(x graph.Value) graph.Value { return Scaled(x, root) })
	}
	return unpack(n, choleskyRoutine(n).Call(a.packed()...))
}

// commonFactor writes a as one node times a matrix of numbers whose first is positive, if it is that.
func commonFactor(a Matrix) (factor graph.Value, numbers Matrix, ok bool) {
	numbers = New(a.Rows, a.Cols)
	for i, x := range a.Elems {
		node, weight := x, one
		switch {
		case x == zero:
			continue
		case x.Op() == graph.OpNeg:
			node, weight = x.Operand(0), one.Neg()
		case x.Op() == graph.OpMul && x.Operand(1).Graph() == nil:
			node, weight = x.Operand(0), x.Operand(1)
		}
		if i == 0 {
			factor = node
		}
		if numbers.Elems[i] = weight; node != factor {
			return factor, numbers, false
		}
	}
	return factor, numbers, numbers.Elems[0].Float() > 0
}

// IsFactor reports whether [Cholesky] succeeded in giving l.
func IsFactor(l Matrix) graph.Cond {
	ok := graph.Bool(true)
	for _, x := range l.Diagonal() {
		ok = ok.And(x.Greater(zero))
	}
	return ok
}

func cholesky(a Matrix) Matrix {
	l := New(a.Rows, a.Rows)
	for i := range a.Rows {
		row := l.Row(i)
		substitute(l, a.Row(i), row[:i])
		row[i] = a.At(i, i).Sub(SumSquares(row[:i])).Sqrt()
	}
	return l
}

// substitute solves l·x = b for the first len(x) unknowns.
func substitute(l Matrix, b, x []graph.Value) {
	for j := range x {
		var sum graph.Value
		if row := l.Row(j)[:j]; known(row) && !known(x[:j]) {
			sum = Dot(row, x[:j])
		} else {
			sum = dot(zero, row, x[:j])
		}
		if x[j] = b[j].Sub(sum); x[j] != zero {
			x[j] = x[j].Mul(l.At(j, j).Inverse())
		}
	}
}

// SolveLower returns l⁻¹·b, from the lower triangle of l.
func SolveLower(l, b Matrix) Matrix {
	n, m := b.Rows, b.Cols
	if worthRows(l, b) {
		return Column(vectorRoutine(n, true).Call(append(l.packed(), b.Elems...)...))
	}
	if worthTiles(n, n/2, m) {
		if !known(l.Elems) || !known(b.Elems) {
			return Matrix{m, n, solveRoutine(n, m).Call(slices.Concat(l.packed(), b.T().Elems)...)}.T()
		}
		x := b.dense()
		factor := blas64.Triangular{N: n, Stride: n, Uplo: blas.Lower, Diag: blas.NonUnit, Data: appendFloats(nil, l.Elems)}
		blas64.Trsm(blas.Left, blas.NoTrans, 1, factor, x.RawMatrix())
		return fromDense(x)
	}
	bt, xt := b.T(), New(m, n)
	for j := range m {
		substitute(l, bt.Row(j), xt.Row(j))
	}
	return xt.T()
}

// SolveLowerT returns l⁻ᵀ·b, from the lower triangle of l.
func SolveLowerT(l, b Matrix) Matrix { return SolveLower(l.T().reversed(), b.reversed()).reversed() }

// SolveCholesky returns (l·lᵀ)⁻¹·b.
func SolveCholesky(l, b Matrix) Matrix { return SolveLowerT(l, SolveLower(l, b)) }

// InverseCholesky returns (l·lᵀ)⁻¹.
func InverseCholesky(l Matrix) Matrix { return Gram(SolveLower(l, Identity(l.Rows)).T()) }

// solveRoutine takes a packed n × n factor and m right-hand sides, as rows.
func solveRoutine(n, m int) *graph.Routine {
	return shared("triangular solve", n, m, 0, func() *graph.Routine {
		return &graph.Routine{
			Inputs: triangle(n) + m*n, Outputs: m * n, Cost: m * triangle(n),
			New: inGroups(n*n, func(g *group) func(in, out []float64) {
				l, x := g.panel(n, n), g.panel(m, n)
				solve := l.eliminationKernel(solveTile, false)
				return func(in, out []float64) {
					l.fill(in, 0, lower)
					x.fill(in, triangle(n), full)
					for i := 0; i < m; i += tile {
						for j := 0; j < n; j += tile {
							solve.Run(j, x.from(i, j), x.from(i, 0), l.from(j, 0), l.from(j, j))
						}
					}
					x.drain(out, full)
				}
			}),
			Pullback: func(in, out, adjoints []graph.Value) []graph.Value {
				l := unpack(n, in)
				bBar := SolveLowerT(l, Matrix{m, n, adjoints}.T())
				lBar := Matrix{n, n, mulUnless(l, bBar, Matrix{m, n, out})}
				return slices.Concat(lBar.Map(graph.Value.Neg).packed(), bBar.T().Elems)
			},
		}
	})
}

func solveTile(c, d Matrix) Matrix { return SolveLower(d, c.T()).T() }

func solveTileT(c, d Matrix) Matrix { return SolveLowerT(d, c.T()).T() }
