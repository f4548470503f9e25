package vmath

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

var sinFunc, cosFunc, tanFunc, sinPiFunc, cosPiFunc graph.Func

func init() {
	sinFunc = unary("Sin", nil, func(x value) value { return nearZero(x, radians(x).sin()) }, func(x, _ value) value { return Cos(x) })
	cosFunc = unary("Cos", nil, func(x value) value { return radians(x).cos() }, func(x, _ value) value { return Sin(x).Neg() })
	tanFunc = unary("Tan", nil, func(x value) value { return nearZero(x, radians(x).tan()) }, func(_, y value) value { return y.FMA(y, one) })
	sinPiFunc = unary("SinPi", scalar.SinPi, func(x value) value {
		return below(x.Abs(), 0x1p-1000).Select(x.Scale(math.Pi), halfTurns(x).sin())
	}, func(x, _ value) value { return CosPi(x).Scale(math.Pi) })
	cosPiFunc = unary("CosPi", scalar.CosPi, func(x value) value { return halfTurns(x).cos() }, func(x, _ value) value { return SinPi(x).Scale(-math.Pi) })
}

// Sin returns the sine.
func Sin(x graph.Value) graph.Value { return sinFunc.Apply(x) }

// Cos returns the cosine.
func Cos(x graph.Value) graph.Value { return cosFunc.Apply(x) }

// Tan returns the tangent.
func Tan(x graph.Value) graph.Value { return tanFunc.Apply(x) }

// SinPi returns sin πx. It is much cheaper than [Sin].
func SinPi(x graph.Value) graph.Value { return sinPiFunc.Apply(x) }

// CosPi returns cos πx. It is much cheaper than [Cos].
func CosPi(x graph.Value) graph.Value { return cosPiFunc.Apply(x) }

// SinCosTurn returns the sine and cosine of 2πu, for |u| < 2⁴⁸. It is for generators, and
// cannot be differentiated.
func SinCosTurn(u graph.Value) (sin, cos graph.Value) {
	a := turns(u)
	return a.sin(), a.cos()
}

const (
	twoPiHigh = 0x1.921fb54442d18p+2
	twoPiLow  = 2*math.Pi - twoPiHigh
	tinyAngle = 0x1p-27 // below it, sin x and tan x round to x, and cos x to 1
)

func nearZero(x, f value) value { return below(x.Abs(), tinyAngle).Select(x, f) }

// An angle is a whole number of quarter turns, in the low bits of quadrant, plus high + low
// turns, at most an eighth.
type angle struct{ quadrant, high, low value }

func turns(u value) angle {
	const quarterShift = integerShift / 4
	shifted := u.Shift(quarterShift)
	return angle{quadrant: shifted, high: u.Sub(shifted.Shift(-quarterShift))}
}

func halfTurns(x value) angle {
	u := x.Scale(0.5)
	return turns(u.Sub(u.Round()))
}

func (a angle) withinOctant() (sin, cos value) {
	square := a.high.Square()
	tail := sinFit.horner(square, 1).FMA(square, num(twoPiLow)).FMA(a.high, a.low.Scale(twoPiHigh))
	return a.high.FMA(num(twoPiHigh), tail), cosFit.horner(square, 1).FMA(square, one)
}

// odd reports whether the angle is nearer to the vertical axis.
func (a angle) odd() graph.Cond { return a.quadrant.ShiftLeft(63).Or(one).Less(zero) }

func (a angle) sin() value {
	sin, cos := a.withinOctant()
	return odd(a.quadrant.ShiftLeft(62), a.odd().Select(cos, sin))
}

func (a angle) cos() value {
	sin, cos := a.withinOctant()
	return odd(a.quadrant.IntAdd(graph.Bits(1)).ShiftLeft(62), a.odd().Select(sin, cos))
}

func (a angle) tan() value {
	x, err := exactProduct(a.high, num(twoPiHigh))
	err = a.low.FMA(num(twoPiHigh), a.high.FMA(num(twoPiLow), err))
	square := x.Square()
	tan, tanErr := exactSum(x, tanFit.at(square).Mul(square).FMA(x, err.FMA(square, err)))
	cot := num(-1).Div(tan)
	return a.odd().Select(cot.FMA(cot.FMA(tanErr, cot.FMA(tan, one)), cot), tan)
}

// radians reduces x by the method of Payne and Hanek. With x = m·2ᵉ for a whole m, only the
// fraction of 2ᵉ/2π matters, and four of its digits outlast the cancellation of any float64.
func radians(x value) angle {
	x = below(x.Abs(), tinyAngle).Select(num(tinyAngle), x)
	const keep = graph.SignBit | mantissaMask
	m := x.And(graph.Bits(keep)).Or(num(0x1p52)).Add(x.Sub(x)) // NaN unless x is finite
	field := x.Abs().ShiftRight(mantissaBits)
	var factor, digit [4]value
	for i := range digit {
		factor[i] = m.Scale(math.Ldexp(1, -digitBits*i))
		digit[i] = turnDigits().Lookup(field.IntAdd(graph.Bits(uint64(digitBits * i))))
	}
	// Each product is cut where the digits are, so that the sums below are exact.
	cut := func(i int, shift float64) (high, low value) {
		high = factor[i].FMA(digit[i], num(shift)).Shift(-shift)
		return high, factor[i].FMA(digit[i], high.Neg())
	}
	high1, low1 := cut(1, integerShift/(1<<(digitBits-1)))
	high2, low2 := cut(2, integerShift/(1<<(2*digitBits-1)))
	a := turns(m.FMA(digit[0], m.Mul(digit[0]).Round().Neg()).Add(high1))
	a.high, a.low = exactSum(a.high, low1.Add(high2))
	a.high, a.low = exactSum(a.high, a.low.Add(factor[3].FMA(digit[3], low2)))
	return a
}

const digitBits = 50

// turnDigits holds, for each exponent field e + 1075, 2ᵉ/2π less its nearest integer, rounded to
// digitBits places. What that rounding leaves starts the entry digitBits further on.
var turnDigits = sync.OnceValue(func() *graph.Table {
	words := [...]uint64{ // of 1/2π, after two of zeros
		0, 0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
		0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
		0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
		0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,
		0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea,
	}
	const first = exponentBias + mantissaBits - 2*64 // the field whose digits start at words[0]
	entries := make([]float64, first+64*(len(words)-1))
	for bit := range entries[first:] {
		window := int64(words[bit/64]<<(bit%64) | words[bit/64+1]>>(64-bit%64))
		entries[first+bit] = float64((window>>(63-digitBits)+1)>>1) / (1 << digitBits)
	}
	return graph.NewTable(entries)
})
