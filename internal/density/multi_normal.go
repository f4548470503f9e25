package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// MultiNormalCholesky returns the joint log density of observations with covariance l·lᵀ. Each
// column of deviations is one of them, less its mean.
func MultiNormalCholesky(deviations, l linalg.Matrix) graph.Value {
	return whitened(linalg.SolveLower(l, linalg.Condense(deviations.T()).T()), deviations.Cols, linalg.LogDiagonal(l))
}

// MultiNormalPrecision is [MultiNormalCholesky] for the covariance (l·lᵀ)⁻¹.
func MultiNormalPrecision(deviations, l linalg.Matrix) graph.Value {
	return whitened(linalg.Mul(l.T(), linalg.Condense(deviations.T()).T()), deviations.Cols, linalg.LogDiagonal(l).Neg())
}

// whitened returns the log density of n observations that a map of the given log volume made
// standard. They have the sum of squares of z.
func whitened(z linalg.Matrix, n int, logVolume value) value {
	each := logVolume.Shift(float64(z.Rows) * logSqrt2Pi)
	return linalg.SumSquares(z.Elems).Scale(-0.5).Sub(each.Scale(float64(n)))
}

// DrawMultiNormal returns a draw with covariance factor·factorᵀ. The factor need not be square.
func DrawMultiNormal(d Drawer, mu []graph.Value, factor linalg.Matrix) []graph.Value {
	return drawEllipse(d, mu, factor, one)
}

func drawEllipse(d Drawer, mu []value, factor linalg.Matrix, stretch value) []value {
	z := make([]value, factor.Cols)
	for i := range z {
		z[i] = d.Normal()
	}
	x := make([]value, len(mu))
	for i := range x {
		row := factor.Row(i)
		for len(row) > 0 && row[len(row)-1] == zero {
			row = row[:len(row)-1]
		}
		x[i] = linalg.Dot(row, z[:len(row)]).FMA(stretch, mu[i])
	}
	return x
}

// MultiStudentTCholesky is [MultiNormalCholesky] for the t law with scale matrix l·lᵀ.
func MultiStudentTCholesky(deviations linalg.Matrix, nu graph.Value, l linalg.Matrix) graph.Value {
	z, halfDim := linalg.SolveLower(l, deviations).T(), number(float64(l.Rows)/2)
	each := vmath.LgammaPositive(halfDim).Sub(vmath.Lbeta(nu.Scale(0.5), halfDim)).
		Sub(vmath.Log(nu).Shift(logPi).Mul(halfDim)).Sub(linalg.LogDiagonal(l))
	power := nu.FMA(half, halfDim).Neg()
	return sumOver(z.Rows, func(i int) value {
		return vmath.Log1p(linalg.SumSquares(z.Row(i)).Mul(nu.Inverse())).Mul(power)
	}).Add(each.Scale(float64(z.Rows)))
}

// DrawMultiStudentT returns a draw with scale matrix factor·factorᵀ.
func DrawMultiStudentT(d Drawer, nu graph.Value, mu []graph.Value, factor linalg.Matrix) []graph.Value {
	return drawEllipse(d, mu, factor, nu.Sqrt().Div(drawChi(d, nu)))
}

// drawChi returns the root of a chi-square variate, and never 0.
func drawChi(d Drawer, nu value) value {
	return number(math.SmallestNonzeroFloat64).Max(drawGamma(d, nu.Scale(0.5)).value().Scale(2)).Sqrt()
}
