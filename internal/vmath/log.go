package vmath

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

var logFunc, logPositiveFunc, log2Func, log10Func, log1pFunc, log1pmxFunc, asinhFunc, acoshFunc, atanhFunc graph.Func

func init() {
	inverse := func(x, _ value) value { return x.Inverse() }
	logFunc = unary("Log", scalar.Log, log, inverse)
	logPositiveFunc = unary("LogPositive", scalar.LogPositive, func(x value) value { return splitLog(x).natural() }, inverse)
	log2Func = unary("Log2", nil, log2, func(x, _ value) value { return num(math.Log2E).Div(x) })
	log10Func = unary("Log10", nil, log10, func(x, _ value) value { return num(math.Log10E).Div(x) })
	log1pFunc = unary("Log1p", scalar.Log1p, log1p, func(x, _ value) value { return x.Shift(1).Inverse() })
	log1pmxFunc = unary("Log1pmx", scalar.Log1pmx, log1pmx, func(x, _ value) value { return x.Div(num(-1).Sub(x)) })
	asinhFunc = unary("Asinh", nil, asinh, func(x, _ value) value { return Hypot(x, one).Inverse() })
	acoshFunc = unary("Acosh", nil, acosh, func(x, _ value) value { return x.Shift(-1).Sqrt().Mul(x.Shift(1).Sqrt()).Inverse() })
	atanhFunc = unary("Atanh", nil, atanh, func(x, _ value) value { return oneMinusSquare(x).Inverse() })
	logFunc.Factor = func(x graph.Args) (rest, factor value) { return factorLog(x[0]) }
	log1pFunc.Factor = func(x graph.Args) (rest, factor value) { return factorLog(x[0].Shift(1)) }
}

// Log returns the natural logarithm. The logarithm of Exp(x) is x itself.
func Log(x graph.Value) graph.Value {
	if x.Func() == &expFunc {
		return x.Operand(0)
	}
	return logFunc.Apply(x)
}

// LogPositive is a cheaper [Log] for x from 2⁻¹⁰²² to the largest finite number. Elsewhere, even
// for NaN, it returns some finite number.
func LogPositive(x graph.Value) graph.Value { return logPositiveFunc.Apply(x) }

// Log2 returns the logarithm to base 2.
func Log2(x graph.Value) graph.Value { return log2Func.Apply(x) }

// Log10 returns the logarithm to base 10.
func Log10(x graph.Value) graph.Value { return log10Func.Apply(x) }

// Log1p returns log(1 + x).
func Log1p(x graph.Value) graph.Value { return log1pFunc.Apply(x) }

// Log1m returns log(1 − x).
func Log1m(x graph.Value) graph.Value { return Log1p(x.Neg()) }

// Log1pmx returns log(1 + x) − x, without the cancellation near 0.
func Log1pmx(x graph.Value) graph.Value { return log1pmxFunc.Apply(x) }

// Asinh returns the inverse hyperbolic sine.
func Asinh(x graph.Value) graph.Value { return asinhFunc.Apply(x) }

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x graph.Value) graph.Value { return acoshFunc.Apply(x) }

// Atanh returns the inverse hyperbolic tangent.
func Atanh(x graph.Value) graph.Value { return atanhFunc.Apply(x) }

// XLogY returns x·log y, and 0 wherever x is 0. There its derivative by y is 0.
func XLogY(x, y graph.Value) graph.Value { return timesLog(x, Log(y)) }

func timesLog(x, log value) value {
	if x.Float() == 0 {
		return zero
	}
	// Where the logarithm is finite it must stay, as the derivative by x.
	return x.Mul(x.Equal(zero).And(log.IsFinite().Not()).Select(zero, log))
}

// A logSplit stands for 2ᵏ·(1 + f), with 1 + f between √½ and √2.
type logSplit struct{ k, f value }

const (
	sqrtHalfBits = 0x3fe6a09e667f3bcd
	oneBits      = exponentBias << mantissaBits
)

// centred returns bits whose exponent field holds the k of x.
func centred(x value) value { return x.IntAdd(graph.Bits(oneBits - sqrtHalfBits)) }

// exponent returns the exponent field of x as a number, less bias − 2⁵².
func exponent(x, bias value) value { return x.ShiftRight(mantissaBits).Or(num(0x1p52)).Sub(bias) }

func splitBiased(x, bias value) logSplit {
	bits := centred(x)
	return logSplit{exponent(bits, bias), bits.And(graph.Bits(mantissaMask)).IntAdd(graph.Bits(sqrtHalfBits)).Shift(-1)}
}

// splitLog splits a normal number.
func splitLog(x value) logSplit { return splitBiased(x, num(0x1p52+exponentBias)) }

// splitAnyLog splits subnormal numbers too.
func splitAnyLog(x value) logSplit {
	tiny := below(x, 0x1p-1022)
	return splitBiased(tiny.Select(x.Scale(0x1p52), x), tiny.Select(num(0x1p52+exponentBias+52), num(0x1p52+exponentBias)))
}

// splitLog1p splits 1 + x without rounding it first.
func splitLog1p(x value) logSplit {
	bits := centred(x.Shift(1))
	scale := graph.Bits((2*exponentBias + 2) << mantissaBits).IntSub(bits.And(infinity)) // 4/2ᵏ is normal for every k
	return logSplit{exponent(bits, num(0x1p52+exponentBias)), x.FMA(scale, scale.Shift(-4)).Scale(0.25)}
}

// logTail returns s and t with log(1 + f) = f + s·t. It is 2·artanh s, where s = f/(2 + f).
func logTail(f value, fit func(value) value) (s, t value) {
	s = f.Div(f.Shift(2))
	square := s.Square()
	return s, fit(square).FMA(square, f.Neg())
}

// logWide runs in loops over data, where the count of instructions matters more than their latency.
func logWide(square value) value { return logWideFit.horner(square, 1) }

func (l logSplit) natural() value {
	s, t := logTail(l.f, logFit.at)
	return l.k.FMA(num(math.Ln2), s.FMA(t, l.f))
}

// plus returns the logarithm plus a small correction, with less rounding than natural.
func (l logSplit) plus(correction value) value {
	s, t := logTail(l.f, logFit.at)
	return l.k.FMA(num(ln2High), l.f.Add(s.FMA(t, l.k.FMA(num(ln2Low), correction))))
}

// times returns (high + low)·log(1 + f) + correction.
func (l logSplit) times(high, low float64, correction value) value {
	s, t := logTail(l.f, logFit.at)
	return l.f.FMA(num(high), s.Mul(t).FMA(num(high), l.f.FMA(num(low), correction)))
}

// logEdges mends the logarithm y of x where x is not positive and finite.
func logEdges(x, y value) value { return logOfPositive(x, y.Max(x.Shift(-math.MaxFloat64))) }

func logOfPositive(x, y value) value {
	return zero.Less(x).Select(y, x.Equal(zero).Select(infinity.Neg(), nan))
}

func log(x value) value { return logEdges(x, splitAnyLog(x).natural()) }

// factorLog splits the logarithm into its whole powers of 2 and a factor near 1.
func factorLog(x value) (rest, factor value) {
	l := splitAnyLog(x)
	return logEdges(x, l.k.Scale(math.Ln2)), l.f.Shift(1)
}

func log2(x value) value {
	const high = 0x1.71547652b82fep+0
	l := splitAnyLog(x)
	return logEdges(x, l.k.Add(l.times(high, math.Log2E-high, zero)))
}

func log10(x value) value {
	const high, ofTwo = 0x1.bcb7b1526e50ep-2, 0x1.34413509f79ffp-2
	l := splitAnyLog(x)
	return logEdges(x, l.k.FMA(num(ofTwo), l.times(high, math.Log10E-high, l.k.Scale(math.Ln2/math.Ln10-ofTwo))))
}

// log1p takes the minimum with x to mend −0, and the NaN that infinity gives.
func log1p(x value) value { return logOfPositive(x.Shift(1), splitLog1p(x).plus(zero).Min(x)) }

// log1pUnit returns log(1 + x) for −½ ≤ x ≤ 1, which needs no splitting.
func log1pUnit(x value) value {
	s, t := logTail(x, logWide)
	return s.FMA(t, x)
}

func log1pmx(x value) value {
	s, t := logTail(x, logWide)
	far := atMost(log1p(x), math.MaxFloat64).Sub(x)
	return below(x.Shift(-0.25).Abs(), 0.75).Select(s.Mul(t), far)
}

// logEither returns log x where direct holds, and elsewhere log(1 − q) for q ≤ ½, with one logarithm.
func logEither(direct graph.Cond, x, q value) value {
	rest, err := exactSum(one, q.Neg())
	return log(direct.Select(x, rest)).Add(direct.Select(zero, err.FMA(q, err)))
}

// logRootSum returns log(a + √(a² + c)) for c = ±1.
func logRootSum(a value, c float64) value {
	square, squareErr := exactProduct(a, a)
	radicand, radicandErr := exactSum(square.Max(num(c)), square.Min(num(c)))
	root := radicand.Sqrt()
	rootErr := root.Neg().FMA(root, radicand).Add(radicandErr.Add(squareErr)).Div(atLeast(root.Add(root), 0x1p-100))
	sum, sumErr := exactSum(a.Max(root), a.Min(root))
	modest := below(a, 0x1p28) // above it, the sum is 2a
	l := splitLog(modest.Select(sum, a))
	l.k = l.k.Add(modest.Not().Indicator())
	return l.plus(modest.Select(sumErr.Add(rootErr).Div(sum), zero)).Max(a.Shift(-math.MaxFloat64))
}

func asinh(x value) value { return below(x.Abs(), 0x1p-27).Select(x, odd(x, logRootSum(x.Abs(), 1))) }

func acosh(x value) value { return below(x, 1).Select(nan, logRootSum(x, -1)) }

func atanh(x value) value {
	a := x.Abs()
	rest, restErr := exactSum(one, a.Neg())
	ratio := a.Div(rest)
	ratioErr := ratio.Neg().FMA(restErr, ratio.Neg().FMA(rest, a)).Div(a.Shift(1))
	y := splitLog1p(ratio.Add(ratio)).plus(ratioErr.Add(ratioErr)).Scale(0.5)
	return odd(x, below(a, 1).Select(y, logOfPositive(rest, zero).Neg()))
}
