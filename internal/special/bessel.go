package special

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// debyeFrom is the size of √(order² + x²) from which Debye's expansion is exact to rounding.
const debyeFrom = 30

// LogBesselI returns the logarithm of the modified Bessel function of the first kind, for an order
// above −1 and x ≥ 0.
func LogBesselI(order, x float64) float64 {
	if math.Hypot(order, x) < debyeFrom {
		return besselSeries(order, x)
	}
	if math.IsInf(x, 1) && order > -1 {
		return x
	}
	return x + LogBesselIScaled(order, x)
}

// LogBesselIScaled returns [LogBesselI] less x.
func LogBesselIScaled(order, x float64) float64 {
	r := math.Hypot(order, x)
	switch {
	case r < debyeFrom:
		return besselSeries(order, x) - x
	case !(order > -1 && x >= 0):
		return math.NaN()
	case x == 0 || math.IsInf(r, 1):
		return math.Inf(-1)
	}
	order = math.Abs(order)
	p, sum := (order/r)*(order/r), 0.0
	terms := debyeTerms()
	for k := len(terms) - 1; k > 0; k-- {
		u := 0.0
		for j := k; j >= 0; j-- {
			u = u*p + terms[k][j]
		}
		sum = (sum + u) / r
	}
	rise := order * (order / (r + x)) // r − x
	arsinh := scalar.Log1p((order + rise) / x)
	if x < 1 {
		arsinh = scalar.Log(order+r) - scalar.Log(x)
	}
	return rise - order*arsinh - scalar.Log(r)/2 - logSqrt2Pi + scalar.Log1p(sum)
}

func besselSeries(order, x float64) float64 {
	if !(order > -1 && x >= 0) {
		return math.NaN()
	}
	sum, term := 0.0, 1.0
	for n := 1.0; term > epsilon*sum; n++ {
		term *= x * x / (4 * n * (order + n))
		sum += term
	}
	if order == 0 {
		return scalar.Log1p(sum)
	}
	return order*(scalar.Log(x)-math.Ln2) - scalar.LgammaPositive(order+1) + scalar.Log1p(sum)
}

// debyeTerms holds, at [k][j], the coefficient of t^(k+2j) in Debye's polynomial uₖ(t).
var debyeTerms = sync.OnceValue(func() *[16][16]float64 {
	u := [16][16]float64{{1}}
	for k := range len(u) - 1 {
		for j := range k + 1 {
			n := float64(k + 2*j)
			u[k+1][j] += u[k][j] * (n/2 + 1/(8*(n+1)))
			u[k+1][j+1] -= u[k][j] * (n/2 + 5/(8*(n+3)))
		}
	}
	return &u
})

// LogBesselIByOrder returns the derivative of [LogBesselI] by its order.
func LogBesselIByOrder(order, x float64) float64 {
	return derivative(order, order+1, func(order float64) float64 { return LogBesselIScaled(order, x) })
}

// LogBesselIByPoint returns the derivative of [LogBesselI] by x.
func LogBesselIByPoint(order, x float64) float64 {
	ratio := scalar.Exp(LogBesselIScaled(order+1, x) - LogBesselIScaled(order, x))
	if order == 0 {
		return ratio
	}
	return ratio + order/x
}
