package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Wishart returns the log density of the matrix w·wᵀ, for the scale s·sᵀ. Both are Cholesky factors.
// Add [CholeskyJacobian] for the density of w itself.
func Wishart(w linalg.Matrix, nu graph.Value, s linalg.Matrix) graph.Value {
	return wishartKernel(w, nu, s).Sub(linalg.LogDiagonal(w).Scale(float64(w.Rows + 1)))
}

// InvWishart is [Wishart] for the inverse Wishart law.
func InvWishart(w linalg.Matrix, nu graph.Value, s linalg.Matrix) graph.Value {
	return wishartKernel(s, nu, w).Sub(linalg.LogDiagonal(w).Scale(float64(w.Rows + 1)))
}

func wishartKernel(a linalg.Matrix, nu value, b linalg.Matrix) value {
	k := float64(a.Rows)
	logGamma := sumOver(a.Rows, func(i int) value { return vmath.LgammaPositive(nu.Shift(-float64(i)).Scale(0.5)) })
	logVolume := linalg.LogDiagonal(a).Sub(linalg.LogDiagonal(b)).Shift(-k * math.Ln2 / 2)
	return linalg.SumSquares(linalg.SolveLower(b, a).Elems).Scale(-0.5).Add(nu.Mul(logVolume)).Sub(logGamma).Shift(-k * (k - 1) / 4 * logPi)
}

// CholeskyJacobian returns the log Jacobian of the map from l to l·lᵀ.
func CholeskyJacobian(l linalg.Matrix) graph.Value {
	return sumOver(l.Rows, func(i int) value { return vmath.Log(l.At(i, i)).Scale(float64(l.Rows - i)).Shift(math.Ln2) })
}

// DrawWishart returns the Cholesky factor of a draw, for the scale s·sᵀ.
func DrawWishart(d Drawer, nu graph.Value, s linalg.Matrix) linalg.Matrix {
	return linalg.Mul(s, bartlett(d, s.Rows, func(i int) value { return nu.Shift(-float64(i)) }))
}

// DrawInvWishart is [DrawWishart] for the inverse Wishart law.
func DrawInvWishart(d Drawer, nu graph.Value, s linalg.Matrix) linalg.Matrix {
	root := bartlett(d, s.Rows, func(i int) value { return nu.Shift(float64(i + 1 - s.Rows)) })
	return linalg.SolveLowerT(root, s.T()).T()
}

// bartlett returns a lower triangular matrix of normals, with chi variates on its diagonal.
func bartlett(d Drawer, k int, freedom func(i int) value) linalg.Matrix {
	a := linalg.New(k, k)
	for i := range k {
		for j := range i {
			a.Set(i, j, d.Normal())
		}
		a.Set(i, i, drawChi(d, freedom(i)))
	}
	return a
}
