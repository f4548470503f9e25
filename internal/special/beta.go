package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// Beta returns the regularised incomplete beta function and its complement: the tails at x of the
// beta distribution.
func Beta(a, b, x float64) Tails {
	switch {
	case !isShape(a) || !isShape(b) || !isShape(a+b) || !(0 <= x && x <= 1):
		return undefined
	case x == 0:
		return empty(Lower)
	case x == 1:
		return empty(Upper)
	}
	sum := a + b
	sumErr := min(a, b) - (sum - max(a, b))
	return betaPoint{a: a, b: b, x: x, y: 1 - x, logX: scalar.Log(x), logY: scalar.Log1p(-x), short: math.FMA(-sum, x, a) - sumErr*x}.tails()
}

// BetaOfLogit is [Beta] at the x whose logit is t, which may be closer to 0 or 1 than a float64 can.
func BetaOfLogit(a, b, t float64) Tails {
	x, y := scalar.InvLogit(t), scalar.InvLogit(-t)
	if !isShape(a) || !isShape(b) || !isShape(a+b) || t-t != 0 {
		return Beta(a, b, x)
	}
	return betaPoint{a: a, b: b, x: x, y: y, logX: -scalar.Log1pExp(-t), logY: -scalar.Log1pExp(t), short: math.FMA(a, y, -b*x)}.tails()
}

type betaPoint struct {
	a, b, x, y, logX, logY float64
	short                  float64 // a − (a + b)·x
}

func (p betaPoint) tails() Tails {
	if p.short+p.y-p.x < 0 { // x is past (a + 1)/(a + b + 2)
		return betaPoint{a: p.b, b: p.a, x: p.y, y: p.x, logX: p.logY, logY: p.logX, short: -p.short}.lowerTail().mirrored()
	}
	return p.lowerTail()
}

// logKernel returns log(xᵃ·yᵇ/B(a, b)).
func (p betaPoint) logKernel() float64 {
	a, b, sum := p.a, p.b, p.a+p.b
	return deviance(a, -p.short, p.x*(sum/a), func() float64 { return p.logX + scalar.Log(sum) - scalar.Log(a) }) +
		deviance(b, p.short, p.y*(sum/b), func() float64 { return p.logY + scalar.Log(sum) - scalar.Log(b) }) +
		(scalar.Log(max(a, b)/sum*min(a, b))/2 - logSqrt2Pi +
			scalar.StirlingRemainder(sum) - scalar.StirlingRemainder(a) - scalar.StirlingRemainder(b))
}

// lowerTail needs x to be short of the mean, or nearly so.
func (p betaPoint) lowerTail() Tails {
	a, b, x, y := p.a, p.b, p.x, p.y
	kernel := p.logKernel()
	t := Tails{side: Lower, exponent: kernel, logKernel: kernel}
	switch {
	case a < 1:
		t.exponent, t.factor = p.logSmall(), 1
	case min(a, b) > largeShape && math.Abs(p.short) < 4*math.Sqrt(min(a, b)):
		t.factor = tailIntegral(p.short+x-y, a-1, -y, b-1, x)
	default:
		// This form of the fraction (DiDonato and Morris, 1992) has no cancellation when a is huge.
		t.factor = 1 / continuedFraction(a/(a+1)*(p.short+1), func(n float64) (float64, float64) {
			w := n * (b - n) * x / (a + 2*n - 1)
			return (a + n - 1) / (a + 2*n - 1) * ((a + b + n - 1) * x) * w, n + w + (a+n)/(a+2*n+1)*(p.short+1+n*(1+y))
		})
	}
	return t
}

// logSmall returns the logarithm of the lower tail, as a sum of terms that each vanish with a.
func (p betaPoint) logSmall() float64 {
	sum, term := 0.0, 1.0
	for n := 1.0; n < maxTerms && math.Abs(term) > epsilon*math.Abs(sum); n++ {
		term *= (n - p.b) * p.x / n
		sum += term / (p.a + n)
	}
	return p.a*p.logX + logRising(p.b, p.a) - logRising(1, p.a) + scalar.Log1p(p.a*sum)
}

// A BetaForm is [Beta] or [BetaOfLogit].
type BetaForm func(a, b, point float64) Tails

// ByShape returns the derivative by a of the logarithm of a tail.
func (f BetaForm) ByShape(side Side, a, b, point float64) float64 {
	return byParameter(side, a, shapeScale(a, b), func(a float64) Tails { return f(a, b, point) })
}

// BySecondShape is [BetaForm.ByShape] for b.
func (f BetaForm) BySecondShape(side Side, a, b, point float64) float64 {
	return byParameter(side, b, shapeScale(b, a), func(b float64) Tails { return f(a, b, point) })
}

// shapeScale is about the change in a that moves the mean by four standard deviations.
func shapeScale(a, b float64) float64 { return a * min(1, 4*math.Sqrt(1/a+1/b)) }

// BetaByPoint returns the derivative by x of the logarithm of a tail of [Beta].
func BetaByPoint(side Side, a, b, x float64) float64 {
	switch x {
	case 0:
		x = math.SmallestNonzeroFloat64
	case 1:
		return -BetaByPoint(!side, b, a, 0)
	}
	return Beta(a, b, x).slope(side, scalar.Log(x)+scalar.Log1p(-x))
}

// BetaByLogit returns the derivative by t of the logarithm of a tail of [BetaOfLogit].
func BetaByLogit(side Side, a, b, t float64) float64 {
	const far = 1e5 // where the slope has long reached its limit
	return BetaOfLogit(a, b, max(-far, min(t, far))).slope(side, 0)
}
