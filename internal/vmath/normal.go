package vmath

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

var erfFunc, erfcFunc, erfcxFunc, phiFunc, logPhiFunc, invPhiFunc, invPhiUniformFunc, invPhiLogFunc graph.Func

const sqrt2Pi = math.Sqrt2 * math.SqrtPi

func init() {
	erfFunc = unary("Erf", nil, erf, func(x, _ value) value { return gaussian(x, 1).Scale(2 / math.SqrtPi) })
	erfcFunc = unary("Erfc", scalar.Erfc, erfc, func(x, _ value) value { return gaussian(x, 1).Scale(-2 / math.SqrtPi) })
	erfcxFunc = unary("Erfcx", scalar.Erfcx, erfcx, erfcxSlope)
	phiFunc = unary("Phi", scalar.Phi, phi, func(x, _ value) value { return gaussian(x, 0.5).Scale(1 / sqrt2Pi) })
	logPhiFunc = unary("LogPhi", scalar.LogPhi, logPhi, func(x, _ value) value {
		upper := fraction{gaussian(x, 0.5), one.Sub(normalTail(x))}
		return selectFraction(x.Less(zero), fraction{one, scaledNormalTail(x)}, upper).Scale(1 / sqrt2Pi)
	})
	inverseDensity := func(_, x value) value { return num(sqrt2Pi).Div(gaussian(x, 0.5)) }
	invPhiFunc = unary("InvPhi", scalar.InvPhi, invPhi, inverseDensity)
	invPhiUniformFunc = unary("InvPhiUniform", scalar.InvPhiUniform, func(p value) value {
		return quantile(splitLog(twiceTail(p)).natural(), num(0.5).Sub(p))
	}, inverseDensity)
	invPhiLogFunc = unary("InvPhiLog", scalar.InvPhiLog, invPhiLog, func(_, x value) value {
		return logPhiFunc.Partials(graph.Args{x}, zero)[0].Inverse()
	})
}

// Erf returns the error function.
func Erf(x graph.Value) graph.Value { return erfFunc.Apply(x) }

// Erfc returns 1 − erf x.
func Erfc(x graph.Value) graph.Value { return erfcFunc.Apply(x) }

// Erfcx returns exp(x²)·erfc x.
func Erfcx(x graph.Value) graph.Value { return erfcxFunc.Apply(x) }

// Phi returns Φ(x), the standard normal CDF.
func Phi(x graph.Value) graph.Value { return phiFunc.Apply(x) }

// LogPhi returns log Φ(x).
func LogPhi(x graph.Value) graph.Value { return logPhiFunc.Apply(x) }

// InvPhi returns the standard normal quantile.
func InvPhi(p graph.Value) graph.Value { return invPhiFunc.Apply(p) }

// InvPhiUniform is a cheaper [InvPhi] for 2⁻¹⁰²² ≤ p < 1. Elsewhere its result means nothing.
func InvPhiUniform(p graph.Value) graph.Value { return invPhiUniformFunc.Apply(p) }

// InvPhiLog is the inverse of [LogPhi].
func InvPhiLog(logP graph.Value) graph.Value { return invPhiLogFunc.Apply(logP) }

// gaussian returns exp(−c·x²), allowing for the rounding of x². The factor c is a power of 2.
func gaussian(x value, c float64) value {
	a := atMost(x.Abs(), 40)
	square, err := exactProduct(a, a.Scale(c))
	e := decay(square)
	return e.Neg().FMA(err, e)
}

// erfcxPositive returns erfcx a for a ≥ 0.
func erfcxPositive(a value) value {
	f := erfcxFit.fraction(atMost(a, 1e18))
	return f.above.Div(f.below.FMA(atMost(a, 1e18), f.below)).Mul(below(a, 1e18).Select(one, num(1e18).Div(a)))
}

func erfcx(x value) value {
	square, err := exactProduct(atLeast(x, -27), atLeast(x, -27))
	positive := erfcxPositive(x.Abs())
	return x.Less(zero).Select(fineExp(square, err, 1).FMA(num(2), positive.Neg()), positive)
}

func erfcxSlope(x, y value) value {
	// Far out the two terms of the derivative cancel, and its asymptotic series takes over.
	t := x.Square().Inverse()
	far := polynomial{-1, 1.5, -3.75, 13.125, -59.0625}.at(t).Mul(t).Scale(1 / math.SqrtPi)
	return below(x, 40).Select(x.Add(x).FMA(y, num(-2/math.SqrtPi)), far)
}

func erfcOfAbs(x value) value { return gaussian(x, 1).Mul(erfcxPositive(atMost(x.Abs(), 40))) }

func erfc(x value) value { return x.Less(zero).Select(num(2).Sub(erfcOfAbs(x)), erfcOfAbs(x)) }

func erf(x value) value {
	return below(x.Abs(), 1).Select(erfFit.at(x.Square()).FMA(x, x), odd(x, one.Sub(erfcOfAbs(x))))
}

// scaledNormalTail returns Φ(−|x|)·exp(x²/2).
func scaledNormalTail(x value) value { return erfcxPositive(x.Abs().Scale(1 / math.Sqrt2)).Scale(0.5) }

// normalTail returns Φ(−|x|).
func normalTail(x value) value { return gaussian(x, 0.5).Mul(scaledNormalTail(x)) }

func phi(x value) value { return x.Less(zero).Select(normalTail(x), one.Sub(normalTail(x))) }

func logPhi(x value) value {
	negative := x.Min(zero)
	return negative.Scale(-0.5).FMA(negative, logEither(x.Less(zero), scaledNormalTail(x), normalTail(x)))
}

// twiceTail returns twice the smaller of p and 1 − p, exactly.
func twiceTail(p value) value { return p.FMA(num(-2), num(2)).Min(p.Add(p)) }

// quantile returns the x whose nearer tail has probability exp(logTwiceTail)/2. It lies below 0
// if side is positive.
func quantile(logTwiceTail, side value) value {
	return odd(side, quantileFit.at(num(math.Ln2).Sub(logTwiceTail).Sqrt()).Mul(logTwiceTail))
}

func invPhi(p value) value {
	side, tail := num(0.5).Sub(p), twiceTail(p)
	x := quantile(splitAnyLog(tail).natural(), side)
	return zero.Less(tail).Select(x, odd(side, logOfPositive(tail, zero)))
}

func invPhiLog(logP value) value {
	side := num(-ln2High).Sub(logP).Shift(-ln2Low)
	// Just above the median, log 2(1 − p) is log(1 − (2p − 1)).
	excess := expm1(side.Neg())
	upper := logEither(num(0.5).Less(excess), expm1(logP).Scale(-2), excess)
	x := quantile(zero.Less(side).Select(side.Neg(), upper), side)
	x = below(logP, -744).Select(farQuantile(logP), x)
	return logP.Abs().Equal(infinity).Or(logP.Equal(zero)).Select(zero.Less(logP).Select(nan, odd(side, infinity.Neg())), x)
}

// farQuantile solves x² = y − log 2πx² + 2·log(1 − 1/x² + 3/x⁴ − …), where y = −2·logP, by a series in 1/y.
func farQuantile(logP value) value {
	l, t := splitLog(logP.Neg()).natural().Shift(2*logSqrt2Pi+math.Ln2), num(-0.5).Div(logP)
	series := zero
	for _, term := range []polynomial{
		{2978.0 / 12, -124, 29, -46.0 / 12, 0.25},
		{-214.0 / 6, 17, -3.5, 1.0 / 3},
		{7, -3, 0.5},
		{-2, 1},
		{0, -1},
	} {
		series = series.FMA(t, term.horner(l, 1))
	}
	return series.FMA(num(0.5), logP.Neg()).Sqrt().Scale(-math.Sqrt2)
}
