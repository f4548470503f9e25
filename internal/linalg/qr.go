package linalg

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// QR returns a = q·r by Householder reflections. The columns of q, as many as width, are
// orthonormal, and r is upper triangular with no negative number on its diagonal.
func QR(a Matrix, width int) (q, r Matrix) {
	columns := a.T()
	columns.Elems = slices.Clone(columns.Elems)
	reflections := make([]reflection, min(a.Rows, a.Cols))
	for k := range reflections {
		x := columns.Row(k)[k:]
		norm := SumSquares(x).Sqrt()
		image := x[0].Less(zero).Select(norm, norm.Neg())
		v := slices.Clone(x)
		v[0] = x[0].Sub(image)
		reflections[k] = reflection{v, norm.Equal(zero).Select(zero, image.Mul(v[0]).Inverse())}
		clear(x)
		x[0] = image
		for j := k + 1; j < a.Cols; j++ {
			reflections[k].apply(columns.Row(j)[k:])
		}
	}
	qt, r := New(width, a.Rows), columns.Block(0, 0, a.Cols, width).T()
	for j := range width {
		sign := one
		if j < len(reflections) {
			sign = r.At(j, j).Less(zero).Select(one.Neg(), one)
			for k := j; k < a.Cols; k++ {
				r.Set(j, k, r.At(j, k).Mul(sign))
			}
		}
		qt.Set(j, j, sign)
		for k := min(j, len(reflections)-1); k >= 0; k-- {
			reflections[k].apply(qt.Row(j)[k:])
		}
	}
	return qt.T(), r
}

// A reflection is I + weight·v·vᵀ.
type reflection struct {
	v      []graph.Value
	weight graph.Value
}

func (h reflection) apply(x []graph.Value) {
	along := graph.Dot(zero, len(x), func(i int) (_, _ graph.Value) { return h.v[i], x[i] }).Mul(h.weight)
	for i, v := range h.v {
		x[i] = along.FMA(v, x[i])
	}
}
