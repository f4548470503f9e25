package vmath

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// The functions are assigned in init because their derivatives refer to each other.
var expFunc, exp2Func, expm1Func, sinhFunc, coshFunc, tanhFunc graph.Func

func init() {
	expFunc = unary("Exp", scalar.Exp, exp, func(_, y value) value { return y })
	exp2Func = unary("Exp2", nil, exp2, func(_, y value) value { return y.Scale(math.Ln2) })
	expm1Func = unary("Expm1", scalar.Expm1, expm1, func(x, _ value) value { return Exp(x) })
	sinhFunc = unary("Sinh", nil, sinh, func(x, _ value) value { return Cosh(x) })
	coshFunc = unary("Cosh", nil, cosh, func(x, _ value) value { return Sinh(x) })
	tanhFunc = unary("Tanh", nil, tanh, func(x, _ value) value {
		e := decay(x.Add(x))
		return e.Scale(4).Div(e.Shift(1).Square())
	})
}

// Exp returns eˣ.
func Exp(x graph.Value) graph.Value { return expFunc.Apply(x) }

// Exp2 returns 2ˣ.
func Exp2(x graph.Value) graph.Value { return exp2Func.Apply(x) }

// Expm1 returns eˣ − 1.
func Expm1(x graph.Value) graph.Value { return expm1Func.Apply(x) }

// Sinh returns the hyperbolic sine.
func Sinh(x graph.Value) graph.Value { return sinhFunc.Apply(x) }

// Cosh returns the hyperbolic cosine.
func Cosh(x graph.Value) graph.Value { return coshFunc.Apply(x) }

// Tanh returns the hyperbolic tangent.
func Tanh(x graph.Value) graph.Value { return tanhFunc.Apply(x) }

const (
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High
	// Past these limits eˣ is 0, and eˣ/2 is infinite.
	expFloor, expCeiling = -746, 711
	// headroom is the power of 2 that is kept back from a result and applied last, so that the
	// multiplication overflows or underflows gradually.
	headroom = 64
	// stepBits is the number of bits of an exponent's fraction that expSteps looks up.
	stepBits = 4
	// stepShift, added to an exponent, rounds it to a step and leaves it, biased, in the low bits.
	stepShift = integerShift/(1<<stepBits) + exponentBias
)

// expSteps holds what turns the bits of 1 + j/16 into those of 2^(j/16).
var expSteps = func() *graph.Table {
	var entries [1 << stepBits]float64
	for j, root := range rootsOfTwo {
		entries[j] = num(root).IntSub(num(1 + float64(j)/(1<<stepBits))).Float()
	}
	return graph.NewTable(entries[:])
}()

var expStepErrors = graph.NewTable(rootErrors[:])

// reduceExp splits x into k·ln2High + high, where k is as coarse as offset. Shifted is k + offset.
func reduceExp(x, offset value) (shifted, k, high value) {
	shifted = x.FMA(num(math.Log2E), offset)
	k = shifted.Sub(offset)
	return shifted, k, k.FMA(num(-ln2High), x)
}

// stepExp returns 2ᵏ·eʳ, given k + stepShift, for |r| ≤ (log 2)/32. It is within about 1 ulp.
func stepExp(shifted, r value) value {
	power := shifted.ShiftLeft(mantissaBits - stepBits).IntAdd(expSteps.Lookup(shifted))
	return power.FMA(expFit.horner(r, 1).FMA(r.Square(), r), power)
}

// exponentRoom returns the offset for reduceExp and the factor that undoes it.
func exponentRoom(small graph.Cond) (offset, factor value) {
	return small.Select(num(stepShift+headroom), num(stepShift-headroom)),
		small.Select(num(1.0/(1<<headroom)), num(1<<headroom))
}

// splitExp returns the arguments of stepExp for any x, and the factor for its result.
func splitExp(x value) (shifted, r, factor value) {
	offset, factor := exponentRoom(below(x, -600))
	shifted, k, high := reduceExp(atMost(atLeast(x, expFloor), expCeiling), offset)
	return shifted, k.FMA(num(-ln2Low), high), factor
}

func exp(x value) value {
	shifted, r, factor := splitExp(x)
	return stepExp(shifted, r).Mul(factor)
}

// fineExp returns c·exp(x + tail), where tail is a rounding error and c is 1 or ½. It allows for
// the rounding of the table too, so that a power that is a float64 comes out exactly.
func fineExp(x, tail value, c float64) value {
	shifted, r, factor := splitExp(x)
	return stepExp(shifted, r.Add(tail.Add(expStepErrors.Lookup(shifted)))).Mul(factor.Scale(c))
}

// decay returns exp(−|x|), which is cheaper than exp as it cannot overflow.
func decay(x value) value {
	shifted, k, high := reduceExp(atLeast(x.Or(graph.Bits(graph.SignBit)), expFloor), num(stepShift+headroom))
	return stepExp(shifted, k.FMA(num(-ln2Low), high)).Scale(1.0 / (1 << headroom))
}

func exp2(x value) value {
	x = atMost(atLeast(x, -1080), 1030)
	offset, factor := exponentRoom(below(x, -900))
	shifted := x.Add(offset)
	return stepExp(shifted, x.Sub(shifted.Sub(offset)).Scale(math.Ln2)).Mul(factor)
}

func expm1(x value) value {
	shifted, k, r := reduceExp(atMost(atLeast(x, -40), 710), num(integerShift+exponentBias-2))
	low := k.Scale(-ln2Low)
	tail := expm1Fit.at(r).Mul(r.Square())
	tail = tail.Add(low.FMA(r.Add(tail), low))
	quarter := shifted.ShiftLeft(mantissaBits) // of 2ᵏ, which may overflow when the result does not
	y := quarter.FMA(tail, quarter.FMA(r, quarter.Shift(-0.25))).Scale(4)
	return below(x.Abs(), 0x1p-54).Select(x, y)
}

func sinh(x value) value {
	a, square := x.Abs(), x.Square()
	half := fineExp(a, zero, 0.5)
	near := sinhFit.at(square).Mul(square).FMA(a, a)
	return odd(x, below(a, 1).Select(near, half.Sub(num(0.25).Div(half))))
}

func cosh(x value) value {
	half := fineExp(x.Abs(), zero, 0.5)
	return half.Add(num(0.25).Div(half))
}

func tanh(x value) value {
	a, square, e := x.Abs(), x.Square(), decay(x.Add(x))
	near := below(a, 1)
	ratio := selectFraction(near, tanhFit.fraction(square), fraction{e, e.Shift(1)})
	return odd(x, near.Select(ratio.Mul(square).FMA(a, a), ratio.FMA(num(-2), one)))
}
