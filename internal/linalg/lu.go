package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// smallLU is the largest size that is eliminated in straight-line code.
const smallLU = 16

// eliminate makes a upper triangular by row operations with partial pivoting, and does the same to b.
// The sign is that of the permutation.
func eliminate(a, b Matrix) (u, c Matrix, sign graph.Value) {
	n := a.Rows
	w := Build(n, n+b.Cols, func(i, j int) graph.Value {
		if j < n {
			return a.At(i, j)
		}
		return b.At(i, j-n)
	})
	sign = one
	for k := range n {
		pivot := w.Row(k)[k:]
		for i := k + 1; i < n; i++ {
			if row := w.Row(i)[k:]; row[0] != zero {
				swap := row[0].Abs().Greater(pivot[0].Abs())
				for j := range row {
					pivot[j], row[j] = swap.Select(row[j], pivot[j]), swap.Select(pivot[j], row[j])
				}
				sign = swap.Select(sign.Neg(), sign)
			}
		}
		inverse := pivot[0].Equal(zero).Select(zero, pivot[0].Inverse())
		for i := k + 1; i < n; i++ {
			if row := w.Row(i)[k:]; row[0] != zero {
				factor := row[0].Mul(inverse).Neg()
				for j := 1; j < len(row); j++ {
					row[j] = factor.FMA(pivot[j], row[j])
				}
			}
		}
	}
	return w.Block(0, 0, n, n), w.Block(0, n, n, b.Cols), sign
}

// Solve returns a⁻¹·b.
func Solve(a, b Matrix) Matrix {
	n, m := b.Rows, b.Cols
	switch {
	case known(a.Elems) && !known(b.Elems):
		return Mul(Inverse(a), b)
	case n <= smallLU || m == 0:
		u, c, _ := eliminate(a, b)
		return SolveLower(u.reversed(), c.reversed()).reversed()
	case known(a.Elems):
		return Matrix{m, n, graph.Pointwise("solve", n*n+m*n, m*n, pivotedSolve(n, m)).Call(slices.Concat(a.Elems, b.T().Elems)...)}.T()
	}
	return Matrix{m, n, shared("solve", n, m, 0, func() *graph.Routine { return largeSolve(n, m) }).Call(slices.Concat(a.Elems, b.T().Elems)...)}.T()
}

// largeSolve takes a and then the right-hand sides, as rows.
func largeSolve(n, m int) *graph.Routine {
	r := iterate.OrElse(unpivotedSolve(n, m), pivotedSolve(n, m))
	r.Pullback = func(in, out, adjoints []graph.Value) []graph.Value {
		bBar := Solve(Matrix{n, n, in[:n*n]}.T(), Matrix{m, n, adjoints}.T())
		return slices.Concat(Mul(bBar, Matrix{m, n, out}).Map(graph.Value.Neg).Elems, bBar.T().Elems)
	}
	return r
}

func pivotedSolve(n, m int) func(in, out []float64) {
	return finiteOnly(func(in, out []float64) bool {
		lu, pivots, ok := factorLU(n, in)
		x := mat.DenseCopyOf(mat.NewDense(m, n, in[n*n:]).T())
		lapack64.Getrs(blas.NoTrans, lu, x.RawMatrix(), pivots)
		mat.NewDense(m, n, out).Copy(x.T())
		return ok
	})
}

// maxUnpivoted is the most multiplications that [Unpivoted] spends on straight-line code.
const maxUnpivoted = 30_000

// Unpivoted returns the map from b to a⁻¹·b, for an a whose diagonal dominates. It keeps the zeros
// of a sparse matrix, which pivoting would lose.
func Unpivoted(a Matrix) func(b Matrix) Matrix {
	l, u, ok := factorUnpivoted(a)
	if !ok {
		inverse := Inverse(a)
		return func(b Matrix) Matrix { return Mul(inverse, b) }
	}
	u = u.reversed()
	return func(b Matrix) Matrix { return SolveLower(u, SolveLower(l, b).reversed()).reversed() }
}

// factorUnpivoted returns a = l·u, with ones on the diagonal of l, unless that takes too much code.
// What stands below the diagonal of u means nothing.
func factorUnpivoted(a Matrix) (l, u Matrix, ok bool) {
	n, work := a.Rows, 0
	l, u = Identity(n), Matrix{n, n, slices.Clone(a.Elems)}
	for k := 0; k < n && work <= maxUnpivoted; k++ {
		for i := k + 1; i < n; i++ {
			if u.At(i, k) == zero {
				continue
			}
			l.Set(i, k, u.At(i, k).Mul(u.At(k, k).Inverse()))
			for j := k + 1; j < n; j++ {
				if u.At(k, j) != zero {
					u.Set(i, j, l.At(i, k).Neg().FMA(u.At(k, j), u.At(i, j)))
					work++
				}
			}
		}
	}
	return l, u, work <= maxUnpivoted
}

// Inverse returns a⁻¹.
func Inverse(a Matrix) Matrix { return Solve(a, Identity(a.Rows)) }

// Determinant returns det a.
func Determinant(a Matrix) graph.Value {
	if a.Rows > smallLU {
		log, sign := largeDeterminant(a)
		return vmath.Exp(log).Mul(sign)
	}
	u, _, product := eliminate(a, New(a.Rows, 0))
	for _, x := range u.Diagonal() {
		product = product.Mul(x)
	}
	return product
}

// LogDeterminant returns log |det a|.
func LogDeterminant(a Matrix) graph.Value {
	if a.Rows > smallLU {
		log, _ := largeDeterminant(a)
		return log
	}
	u, _, _ := eliminate(a, New(a.Rows, 0))
	return LogDiagonal(u.Map(graph.Value.Abs))
}

// LogDiagonal returns the sum of the logs of the diagonal.
func LogDiagonal(a Matrix) graph.Value { return graph.Sum(Column(a.Diagonal()).Map(vmath.Log).Elems) }

func largeDeterminant(a Matrix) (log, sign graph.Value) {
	n := a.Rows
	pivoted := finiteOnly(func(in, out []float64) bool {
		lu, rows, _ := factorLU(n, in)
		for i, row := range rows {
			if out[i] = lu.Data[i*n+i]; row != i {
				out[i] = -out[i]
			}
		}
		return true
	})
	r := graph.Pointwise("pivots", n*n, n, pivoted)
	if !known(a.Elems) {
		r = shared("pivots", n, 0, 0, func() *graph.Routine {
			r := iterate.OrElse(unpivotedDiagonal(n), pivoted)
			// Only the product of the pivots is used, so the log of each has the same adjoint.
			r.Pullback = func(in, out, adjoints []graph.Value) []graph.Value {
				return Inverse(Matrix{n, n, in}).T().Map(adjoints[0].Mul(out[0]).Mul).Elems
			}
			return r
		})
	}
	pivots := r.Call(a.Elems...)
	sign = one
	for _, x := range pivots {
		sign = sign.Xor(x.And(graph.Bits(graph.SignBit)))
	}
	return graph.Sum(Column(pivots).Map(graph.Value.Abs).Map(vmath.Log).Elems), sign
}

func factorLU(n int, a []float64) (lu blas64.General, pivots []int, ok bool) {
	lu, pivots = blas64.General{Rows: n, Cols: n, Stride: n, Data: slices.Clone(a[:n*n])}, make([]int, n)
	return lu, pivots, lapack64.Getrf(lu, pivots)
}

// finiteOnly keeps infinities and NaN from LAPACK, which may not return, and turns failure into NaN.
func finiteOnly(f func(in, out []float64) (ok bool)) func(in, out []float64) {
	return func(in, out []float64) {
		if slices.ContainsFunc(in, func(x float64) bool { return x-x != 0 }) || !f(in, out) {
			for i := range out {
				out[i] = math.NaN()
			}
		}
	}
}
