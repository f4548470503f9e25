// Package special holds the special functions that need iteration, in plain Go.
//
// Every function returns promptly for any arguments, with NaN for those outside its domain. The
// incomplete gamma and beta functions keep their relative accuracy in both tails and at huge or
// tiny parameters: about 1e-14, times the size of the tail's logarithm.
package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A Side is one of the two tails of a distribution.
type Side bool

// The tails below and above a point.
const (
	Lower Side = false
	Upper Side = true
)

func (s Side) sign() float64 {
	if s == Upper {
		return -1
	}
	return 1
}

// Tails holds the probabilities on the two sides of a point x.
type Tails struct {
	// The probability on this side is factor·exp(exponent). If it is close to 1, then factor is 1.
	side             Side
	exponent, factor float64
	// logKernel is the logarithm of the density of log x (gamma) or of logit x (beta).
	logKernel float64
}

var undefined = Tails{exponent: math.NaN(), factor: math.NaN(), logKernel: math.NaN()}

// empty returns the tails at an end of the range.
func empty(side Side) Tails {
	return Tails{side: side, exponent: math.Inf(-1), factor: 1, logKernel: math.Inf(-1)}
}

// Probability returns the probability of one tail.
func (t Tails) Probability(side Side) float64 {
	switch {
	case side != t.side:
		return 0 - scalar.Expm1(t.Log(t.side))
	case t.exponent < -700:
		return scalar.Exp(t.Log(side))
	default:
		return t.factor * scalar.Exp(t.exponent)
	}
}

// Log returns the logarithm of the probability of one tail.
func (t Tails) Log(side Side) float64 {
	log := min(0, t.exponent+scalar.Log(t.factor))
	if side != t.side {
		return scalar.Log1mExp(log)
	}
	return log
}

// slope returns the derivative of the logarithm of a tail by log x or logit x, over exp(logScale).
func (t Tails) slope(side Side, logScale float64) float64 {
	if side != t.side {
		return side.sign() * scalar.Exp(t.logKernel-logScale-t.Log(side))
	}
	return side.sign() * scalar.Exp(t.logKernel-t.exponent-logScale) / t.factor
}

func (t Tails) mirrored() Tails {
	t.side = !t.side
	return t
}

// byParameter returns the derivative of the logarithm of a tail by a parameter p, over whose
// scale the tails change smoothly.
func byParameter(side Side, p, scale float64, at func(p float64) Tails) float64 {
	t := at(p)
	smaller := Side(t.Log(Upper) < t.Log(Lower))
	if math.IsInf(t.Log(smaller), -1) {
		return 0
	}
	slope := derivative(p, scale, func(p float64) float64 { return at(p).Log(smaller) })
	if side != smaller {
		return -slope * scalar.Exp(t.Log(smaller)-t.Log(side))
	}
	return slope
}

// derivative is a central difference of sixth order, good to about 12 digits.
func derivative(x, scale float64, f func(float64) float64) float64 {
	_, exponent := math.Frexp(max(scale/512, x*0x1p-50))
	h := math.Ldexp(1, exponent) // a power of 2, so that the points are exact
	across := func(n float64) float64 { return f(x+n*h) - f(x-n*h) }
	return (45*across(1) - 9*across(2) + across(3)) / (60 * h)
}

// deviance returns a·log(ratio) − excess, where ratio = 1 + excess/a has the logarithm logRatio.
func deviance(a, excess, ratio float64, logRatio func() float64) float64 {
	switch {
	case math.Abs(excess) < a/2:
		return a * scalar.Log1pmx(excess/a)
	case 0x1p-1000 < ratio && ratio < 0x1p1000:
		return a*scalar.Log(ratio) - excess
	default:
		return a*logRatio() - excess
	}
}

// logRising returns log Γ(b + a) − log Γ(b), with a small relative error even for tiny a.
func logRising(b, a float64) float64 {
	sum := 0.0
	for ; b < 10; b++ {
		sum -= scalar.Log1p(a / b)
	}
	remainder := a * scalar.StirlingSlope(b+a/2)
	if a > 1e-4 {
		remainder = scalar.StirlingRemainder(b+a) - scalar.StirlingRemainder(b)
	}
	return sum + a*scalar.Log(b+a) + b*scalar.Log1pmx(a/b) - scalar.Log1p(a/b)/2 + remainder
}

const (
	epsilon    = 0x1p-53
	maxTerms   = 2000 // ten times what any series or fraction here needs
	logSqrt2Pi = 0.91893853320467274178032973640561764
)

// continuedFraction returns b₀ + a₁/(b₁ + a₂/(b₂ + …)) by Steed's method.
func continuedFraction(first float64, term func(n float64) (a, b float64)) float64 {
	a, b := term(1)
	d := 1 / b
	change := a * d
	sum := first + change
	for n := 2.0; n < maxTerms && math.Abs(change) > epsilon*math.Abs(sum); n++ {
		a, b = term(n)
		next := 1 / (b + a*d)
		change *= -a * d * next
		sum, d = sum+change, next
	}
	return sum
}
