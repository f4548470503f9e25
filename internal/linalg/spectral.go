package linalg

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/graph"
)

// EigenSym returns the eigenvalues of a symmetric matrix in rising order, and its eigenvectors as
// columns. It reads the lower triangle.
func EigenSym(a Matrix) (values []graph.Value, vectors Matrix) {
	n := a.Rows
	if n <= 1 {
		return a.Elems, Identity(n)
	}
	if known(a.Elems) {
		var eigen mat.EigenSym
		symmetric := mat.NewSymDense(n, appendFloats(nil, a.T().Elems))
		if SumSquares(a.Elems).IsFinite() != graph.Bool(true) || !eigen.Factorize(symmetric, true) {
			return a.Map(notANumber).Row(0), a.Map(notANumber)
		}
		var q mat.Dense
		eigen.VectorsTo(&q)
		numbers := eigen.Values(nil)
		return list(n, func(i int) graph.Value { return graph.Const(numbers[i]) }), fromDense(&q)
	}
	out := shared("eigendecomposition", n, 0, 0, func() *graph.Routine {
		r := &graph.Routine{Inputs: triangle(n), Outputs: n + n*n, Cost: 20 * n * n * n, New: func(lanes int) func(in, out []float64) {
			return newEigensolver(n, lanes).solve
		}}
		r.Pullback = func(_, out, adjoints []graph.Value) []graph.Value {
			v := Matrix{n, n, out[n:]}
			inner := rotation(v, Matrix{n, n, adjoints[n:]}, out[:n]).Add(Diagonal(adjoints[:n]).Map(double))
			bar := Mul(Mul(v, inner), v.T())
			for i := range n {
				bar.Set(i, i, bar.At(i, i).Scale(0.5))
			}
			return bar.packed()
		}
		return r
	}).Call(a.packed()...)
	return out[:n], Matrix{n, n, out[n:]}
}

func double(x graph.Value) graph.Value { return x.Scale(2) }

// rotation returns (vᵀ·bar − barᵀ·v)[i,j] / (w[j] − w[i]): what the adjoint of eigenvectors v
// contributes, in their own basis. Equal eigenvalues contribute nothing.
func rotation(v, bar Matrix, w []graph.Value) Matrix {
	if allZero(bar) {
		return New(len(w), len(w))
	}
	p := Mul(v.T(), bar)
	return Symmetric(len(w), func(i, j int) graph.Value {
		if i == j {
			return zero
		}
		return w[j].Equal(w[i]).Select(zero, p.At(i, j).Sub(p.At(j, i)).Div(w[j].Sub(w[i])))
	})
}

// SVD returns the thin decomposition a = u·diag(s)·vᵀ, with s falling.
func SVD(a Matrix) (u Matrix, s []graph.Value, v Matrix) {
	m, n := a.Rows, a.Cols
	switch {
	case m < n:
		v, s, u = SVD(a.T())
		return u, s, v
	case n == 0:
		return a, nil, New(0, 0)
	}
	split := func(x []graph.Value) (Matrix, []graph.Value, Matrix) {
		return Matrix{m, n, x[:m*n]}, x[m*n : m*n+n], Matrix{n, n, x[m*n+n:]}
	}
	return split(shared("singular values", m, n, 0, func() *graph.Routine {
		r := graph.Pointwise("", m*n, m*n+n+n*n, finiteOnly(func(in, out []float64) bool {
			var svd mat.SVD
			if !svd.Factorize(mat.NewDense(m, n, in), mat.SVDThin) {
				return false
			}
			svd.UTo(mat.NewDense(m, n, out[:m*n]))
			svd.Values(out[m*n : m*n+n])
			svd.VTo(mat.NewDense(n, n, out[m*n+n:]))
			return true
		}))
		r.Pullback = func(_, out, adjoints []graph.Value) []graph.Value {
			u, s, v := split(out)
			uBar, sBar, vBar := split(adjoints)
			squares := Column(s).Map(graph.Value.Square).Elems
			left, right := rotation(u, uBar, squares), rotation(v, vBar, squares)
			inner := Build(n, n, func(i, j int) graph.Value { return left.At(i, j).FMA(s[j], s[i].Mul(right.At(i, j))) })
			bar := Mul(u, inner.Add(Diagonal(sBar)))
			if m > n && !allZero(uBar) { // the part of ū outside the span of u
				inside := Mul(u, Mul(u.T(), uBar))
				bar = bar.Add(Build(m, n, func(i, j int) graph.Value { return uBar.At(i, j).Sub(inside.At(i, j)).Div(s[j]) }))
			}
			return Mul(bar, v.T()).Elems
		}
		return r
	}).Call(a.Elems...))
}

// PseudoInverse returns the Moore–Penrose inverse. A matrix that holds nodes must have full rank.
func PseudoInverse(a Matrix) Matrix {
	switch {
	case a.Rows < a.Cols:
		return PseudoInverse(a.T()).T()
	case !known(a.Elems):
		q, r := QR(a, a.Cols)
		return SolveLowerT(r.T(), q.T())
	}
	u, s, v := SVD(a)
	return Mul(Build(v.Rows, v.Cols, func(i, j int) graph.Value {
		return s[j].LessEq(s[0].Scale(0x1p-52*float64(a.Rows))).Select(zero, v.At(i, j).Div(s[j]))
	}), u.T())
}

func allZero(m Matrix) bool {
	return !slices.ContainsFunc(m.Elems, func(x graph.Value) bool { return x != zero })
}
