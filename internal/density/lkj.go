package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// LKJ returns the log density of the correlation matrix whose Cholesky factor is l.
func LKJ(l linalg.Matrix, eta graph.Value) graph.Value {
	return weigh(eta.Shift(-1).Scale(2), linalg.LogDiagonal(l)).Sub(lkjLogTotal(l.Rows, eta))
}

// LKJCholesky returns the log density of the factor itself.
func LKJCholesky(l linalg.Matrix, eta graph.Value) graph.Value {
	return sumOver(max(l.Rows-1, 0), func(i int) value {
		return weigh(eta.FMA(number(2), number(float64(l.Rows-i-4))), vmath.Log(l.At(i+1, i+1)))
	}).Sub(lkjLogTotal(l.Rows, eta))
}

// lkjLogTotal is the normalising constant of Lewandowski, Kurowicka and Joe (2009).
func lkjLogTotal(k int, eta value) value {
	return sumOver(max(k-1, 0), func(i int) value { return vmath.Lbeta(eta.Shift(float64(i)/2), half).Scale(float64(i + 1)) })
}

// DrawLKJ returns the Cholesky factor of a correlation matrix with k rows, by the onion method.
func DrawLKJ(d Drawer, k int, eta graph.Value) linalg.Matrix {
	l := bartlett(d, k, func(i int) value { return eta.FMA(number(2), number(float64(k-1-i))) })
	for i := range k {
		row := l.Row(i)[:i+1]
		length := linalg.SumSquares(row).Sqrt()
		for j := range row {
			row[j] = row[j].Div(length)
		}
	}
	return l
}
