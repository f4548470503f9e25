package vmath

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

var lgammaFunc, lgammaPositiveFunc, digammaFunc, digammaPositiveFunc, trigammaFunc, tgammaFunc, stirlingFunc, stirlingSlopeFunc, lbetaFunc graph.Func

func init() {
	trigammaOf := func(x, _ value) value { return Trigamma(x) }
	lgammaFunc = unary("Lgamma", scalar.Lgamma, lgamma, func(x, _ value) value { return Digamma(x) })
	lgammaPositiveFunc = unary("LgammaPositive", scalar.LgammaPositive, lgammaPositive, func(x, _ value) value { return digammaPositiveFunc.Apply(x) })
	digammaFunc = unary("Digamma", nil, digamma, trigammaOf)
	digammaPositiveFunc = unary("DigammaPositive", scalar.DigammaPositive, digammaPositive, trigammaOf)
	trigammaFunc = unary("Trigamma", nil, trigamma, func(x, _ value) value {
		return graph.Trace(1, func(x []value) []value { return graph.Gradient(trigamma(x[0]), x) }).Apply(x)[0]
	})
	tgammaFunc = unary("Tgamma", nil, tgamma, func(x, y value) value { return y.Mul(Digamma(x)) })
	stirlingFunc = unary("StirlingRemainder", scalar.StirlingRemainder, stirling, func(x, _ value) value { return StirlingSlope(x) })
	stirlingSlopeFunc = unary("StirlingSlope", scalar.StirlingSlope, stirlingSlope, func(x, _ value) value {
		return Trigamma(x).Sub(x.Shift(0.5).Div(x.Square()))
	})
	lbetaFunc = binary("Lbeta", scalar.Lbeta, lbeta, func(a, b, _ value) (value, value) { return digammaGap(a, b), digammaGap(b, a) })
}

// Lgamma returns log |Γ(x)|. Where x is plainly not negative, it is [LgammaPositive].
func Lgamma(x graph.Value) graph.Value {
	if neverNegative(x, signSearchDepth) {
		return LgammaPositive(x)
	}
	return lgammaFunc.Apply(x)
}

// LgammaPositive is [Lgamma] at half the cost, for x ≥ 0. Below 0 it is NaN.
func LgammaPositive(x graph.Value) graph.Value { return lgammaPositiveFunc.Apply(x) }

// Tgamma returns Γ(x).
func Tgamma(x graph.Value) graph.Value { return tgammaFunc.Apply(x) }

// Digamma returns ψ(x), the derivative of [Lgamma].
func Digamma(x graph.Value) graph.Value {
	if neverNegative(x, signSearchDepth) {
		return digammaPositiveFunc.Apply(x)
	}
	return digammaFunc.Apply(x)
}

// Trigamma returns the derivative of [Digamma].
func Trigamma(x graph.Value) graph.Value { return trigammaFunc.Apply(x) }

// StirlingRemainder returns log Γ(x) − ((x − ½)·log x − x + ½·log 2π), for x ≥ 0.
func StirlingRemainder(x graph.Value) graph.Value { return stirlingFunc.Apply(x) }

// StirlingSlope returns the derivative of [StirlingRemainder], ψ(x) − log x + 1/2x.
func StirlingSlope(x graph.Value) graph.Value { return stirlingSlopeFunc.Apply(x) }

// Lbeta returns log B(a, b), without cancellation when a or b is huge.
func Lbeta(a, b graph.Value) graph.Value { return lbetaFunc.Apply(a, b) }

const signSearchDepth = 4

// neverNegative reports whether the last few operations that gave x rule out a negative sign.
func neverNegative(x value, depth int) bool {
	switch op := x.Op(); {
	case op == graph.OpConst:
		return x.Float() > 0
	case op == graph.OpAbs || x.Func() == &expFunc || x.Func() == &invLogitFunc || x.Func() == &log1pExpFunc:
		return true
	case depth > 0 && (op == graph.OpAdd || op == graph.OpMul || op == graph.OpDiv):
		return neverNegative(x.Operand(0), depth-1) && neverNegative(x.Operand(1), depth-1)
	default:
		return false
	}
}

const (
	logSqrt2Pi = 0.91893853320467274178032973640561764
	// stirlingFrom is where Stirling's series takes over.
	stirlingFrom = 3
	// Past stirlingLimit, the fits of Stirling's series are constant.
	stirlingLimit = 1e9
)

// lgammaNear returns, for x ≤ 3, log Γ(x + 1) if x < 1 and log Γ(x) otherwise.
func lgammaNear(x value) fraction {
	u := below(x, 1).Select(x, x.Shift(-1))
	f := lgammaFit.fraction(u)
	return fraction{f.above.Mul(u.FMA(u, u.Neg())), f.below}
}

// stirlingFar returns Stirling's remainder for x ≥ 3.
func stirlingFar(x value) fraction {
	f := stirlingFit.fraction(atMost(x, stirlingLimit).Square())
	return fraction{f.above, f.below.Mul(x)}
}

func lgammaPositive(x value) value {
	near, l := below(x, stirlingFrom), log(x)
	ratio := selectFraction(near, lgammaNear(x), stirlingFar(x))
	far := x.Shift(-0.5).FMA(l.Shift(-1), ratio.Shift(logSqrt2Pi-0.5))
	return near.Select(ratio.Sub(zero.Min(l)), far)
}

func lgamma(x value) value {
	a := x.Abs()
	y := lgammaPositive(a)
	reflected := log(SinPi(a).Abs().Mul(a).Scale(1 / math.Pi)).Add(y).Neg()
	// Near 0 the product above would underflow, and the function is even.
	return below(x, -0x1p-70).Select(a.Round().Equal(a).Select(infinity, reflected), y)
}

// digammaNear returns ψ(x) for 0 ≤ x ≤ 3.
func digammaNear(x value) fraction {
	const rootHigh, rootLow = 1.4616321449683622, 9.549995429965697e-17
	f := digammaFit.fraction(x)
	return fraction{f.above.Mul(x.Shift(-rootHigh).Shift(-rootLow)), f.below.Mul(x)}
}

func digammaPositive(x value) value {
	near, far := below(x, stirlingFrom), atMost(x, 1e18)
	f := stirlingSlopeFit.fraction(atMost(x, stirlingLimit).Square())
	scaled := f.below.Mul(far)
	ratio := selectFraction(near, digammaNear(x), fraction{scaled.FMA(num(-0.5), f.above), scaled.Mul(far)})
	return near.Select(ratio, log(x).Add(ratio))
}

func digamma(x value) value {
	a := x.Abs()
	y := digammaPositive(a)
	sin := SinPi(a)
	reflected := sin.Equal(zero).Select(nan, CosPi(a).Div(sin).FMA(num(math.Pi), y.Add(a.Inverse())))
	return below(x, -0x1p-70).Select(reflected, odd(x, y))
}

func trigamma(x value) value {
	a := x.Abs()
	t := a.Shift(1).Inverse()
	ofNext := trigammaFit.at(t).Mul(t)
	return x.Less(zero).Select(num(math.Pi).Div(SinPi(a)).Square().Sub(ofNext), a.Inverse().Square().Add(ofNext))
}

func stirling(x value) value {
	near, l := below(x, stirlingFrom), log(x)
	ratio := selectFraction(near, lgammaNear(x), stirlingFar(x))
	return near.Select(ratio.Sub(below(x, 1).Select(x.Shift(0.5), x.Shift(-0.5)).FMA(l, num(logSqrt2Pi).Sub(x))), ratio)
}

func stirlingSlope(x value) value {
	near := below(x, stirlingFrom)
	f := stirlingSlopeFit.fraction(atMost(x, stirlingLimit).Square())
	small := digammaNear(x)
	small.above = digammaFit.fraction(x).below.FMA(num(0.5), small.above)
	ratio := selectFraction(near, small, fraction{f.above, f.below.Mul(x).Mul(x)})
	return near.Select(ratio.Sub(log(x)), ratio)
}

// digammaGap returns ψ(a) − ψ(a + b).
func digammaGap(a, b value) value {
	sum := a.Add(b)
	return StirlingSlope(a).Sub(StirlingSlope(sum)).Sub(Log1p(b.Div(a))).Sub(b.Div(sum).Div(a).Scale(0.5))
}

func lbeta(a, b value) value {
	larger, smaller, sum := a.Max(b), b.Min(a), a.Add(b)
	remainders := StirlingRemainder(a).Add(StirlingRemainder(b)).Sub(StirlingRemainder(sum))
	excess := Log1p(smaller.Div(larger)) // log(sum/larger)
	logLarger, logSmaller := a.Greater(b).Select(Log(a), Log(b)), a.Greater(b).Select(Log(b), Log(a))
	share := smaller.Div(sum)
	logShare := below(share, 0x1p-1022).Select(logSmaller.Sub(logLarger), LogPositive(share))
	y := excess.Sub(logSmaller).FMA(num(0.5), remainders.Shift(logSqrt2Pi))
	y = smaller.FMA(logShare, larger.Neg().FMA(excess, y))
	y = larger.Equal(infinity).And(zero.Less(smaller)).Select(infinity.Neg(), y)
	return smaller.Equal(zero).And(zero.LessEq(larger)).Select(infinity, y)
}

// factorials is the largest argument whose Γ is an integer that tgamma can round to.
const factorials = 18

func tgamma(x value) value {
	a := atMost(x.Abs(), 200)
	near := below(a, stirlingFrom)
	ratio := selectFraction(near, lgammaNear(a), stirlingFar(a))
	// Far out, Γ(a) is √2π·exp(remainder)·a^(a − ½)·e⁻ᵃ, kept as head·tail against overflow.
	power := near.Select(one, pow(a, a.FMA(num(0.5), num(-0.25))))
	head := exp(ratio).Mul(near.Select(atMost(a, 1).Inverse(), exp(a.Neg()).Mul(power).Scale(sqrt2Pi)))
	y := head.Mul(power)
	y = a.Round().Equal(a).And(below(a, factorials)).Select(y.Round(), y)
	sin := SinPi(x)
	reflected := sin.Equal(zero).Select(nan, num(math.Pi).Div(sin.Mul(a).Mul(head)).Div(power))
	return below(x, -0x1p-70).Select(reflected, odd(x, y))
}
