package density

import "github.com/carlo-mc/carlo/internal/scalar"

// chebyshevPoint returns point i of the n in (−1, 1) at which interpolation is nearly best.
func chebyshevPoint(i, n int) float64 { return scalar.CosPi((float64(i) + 0.5) / float64(n)) }

// divideDifferences turns the values at some points into the coefficients of newtonForm.
func divideDifferences(at, values []float64) {
	for order := 1; order < len(at); order++ {
		for i := len(at) - 1; i >= order; i-- {
			values[i] = (values[i] - values[i-1]) / (at[i] - at[i-order])
		}
	}
}

// newtonForm returns the polynomial that interpolates at the points.
func newtonForm(x value, at []float64, coefficient func(i int) value) value {
	y := coefficient(len(at) - 1)
	for i := len(at) - 2; i >= 0; i-- {
		y = y.FMA(x.Shift(-at[i]), coefficient(i))
	}
	return y
}
