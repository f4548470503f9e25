package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

func isShape(a float64) bool { return 0 < a && a <= math.MaxFloat64 }

// Gamma returns the regularised incomplete gamma functions: the tails at x of the gamma
// distribution with shape a and rate 1.
func Gamma(a, x float64) Tails {
	switch {
	case !isShape(a) || !(x >= 0):
		return undefined
	case x == 0:
		return empty(Lower)
	case math.IsInf(x, 1):
		return empty(Upper)
	}
	kernel := deviance(a, x-a, x/a, func() float64 { return scalar.Log(x) - scalar.Log(a) }) +
		(scalar.Log(a)/2 - logSqrt2Pi - scalar.StirlingRemainder(a))
	t := Tails{side: x > a, exponent: kernel, logKernel: kernel}
	switch {
	case a < 1 && x < 1.5:
		t.side, t.exponent, t.factor = Lower, logSmallGamma(a, x), 1
	case a > largeShape && math.Abs(x-a) < 0.3*a:
		away := -t.side.sign()
		t.factor = tailIntegral(away*(x-a+1), a-1, away, 0, 0)
	case x < a+1:
		t.side, t.factor = Lower, gammaSeries(a, x)
	default:
		t.factor = 1 / continuedFraction(x-a+1, func(n float64) (float64, float64) { return n * (a - n), x - a + 2*n + 1 })
	}
	return t
}

func gammaSeries(a, x float64) float64 {
	sum, term := 1.0, 1.0
	for n := 1.0; n < maxTerms && term > epsilon*sum/4; n++ {
		term *= x / (a + n)
		sum += term
	}
	return sum / a
}

// logSmallGamma returns log P(a, x), as a sum of terms that each vanish with a.
func logSmallGamma(a, x float64) float64 {
	sum, term := 0.0, 1.0
	for n := 1.0; math.Abs(term) > epsilon*math.Abs(sum); n++ {
		term *= -x / n
		sum += term / (a + n)
	}
	return a*scalar.Log(x) - logRising(1, a) + scalar.Log1p(a*sum)
}

// GammaByShape returns the derivative by a of the logarithm of a tail of [Gamma].
func GammaByShape(side Side, a, x float64) float64 {
	return byParameter(side, a, min(a, 4*math.Sqrt(a)+math.Abs(x-a)), func(a float64) Tails { return Gamma(a, x) })
}

// GammaByPoint returns the derivative by x of the logarithm of a tail of [Gamma].
func GammaByPoint(side Side, a, x float64) float64 {
	if x == 0 {
		x = math.SmallestNonzeroFloat64
	}
	return Gamma(a, x).slope(side, scalar.Log(x))
}
