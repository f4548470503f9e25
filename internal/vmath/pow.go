package vmath

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

var powFunc, cbrtFunc, hypotFunc graph.Func

func init() {
	powFunc = binary("Pow", scalar.Pow, pow, func(x, y, f value) (value, value) {
		// An infinite slope at 0 counts as none, as for a square root.
		flat := x.Equal(zero)
		return flat.Select(y.Equal(one).Indicator(), y.Mul(f).Div(x)), flat.Select(zero, XLogY(f, x))
	})
	cbrtFunc = unary("Cbrt", nil, cbrt, func(_, y value) value { return num(1.0 / 3).Div(y.Square()) })
	hypotFunc = binary("Hypot", nil, hypot, func(x, y, f value) (value, value) { return x.Div(f), y.Div(f) })
}

// Pow returns xʸ. A few small constant exponents become products and roots.
func Pow(x, y graph.Value) graph.Value {
	switch y.Float() {
	case 0:
		return one
	case 1:
		return x
	case 2:
		return x.Square()
	case 3:
		return x.Square().Mul(x)
	case 4:
		return x.Square().Square()
	case -1:
		return x.Inverse()
	case -2:
		return x.Inverse().Square()
	case 0.5:
		return root(x)
	case -0.5:
		return root(x).Inverse()
	default:
		return powFunc.Apply(x, y)
	}
}

// root is the square root, with the values that a power has at −∞ and −0.
func root(x value) value {
	return x.Equal(infinity.Neg()).Or(x.Equal(zero)).Select(x.Neg().Max(zero), x).Sqrt()
}

// Cbrt returns the cube root.
func Cbrt(x graph.Value) graph.Value { return cbrtFunc.Apply(x) }

// Hypot returns √(x² + y²), without overflow or underflow on the way.
func Hypot(x, y graph.Value) graph.Value { return hypotFunc.Apply(x, y) }

// fineLog returns log x, for a positive finite x, as a sum that is good to about 64 bits.
func fineLog(x value) (high, low value) {
	const twoThirds = 0x1.5555555555555p-1
	l := splitAnyLog(x)
	inverse := l.f.Shift(2).Inverse()
	s := l.f.Mul(inverse)
	sErr := s.Neg().FMA(l.f, s.FMA(num(-2), l.f)).Mul(inverse)
	square, squareErr := exactProduct(s, s)
	cube, cubeErr := exactProduct(square, s)
	cubeErr = squareErr.FMA(s, cubeErr)
	factor, factorErr := exactSum(num(twoThirds), logFineFit.at(square).Mul(square))
	tail, tailErr := exactProduct(cube, factor)
	tailErr = cube.FMA(factorErr.Shift(2.0/3-twoThirds), cubeErr.FMA(factor, tailErr))
	mantissa, mantissaErr := exactSum(s.Add(s), tail)
	whole, wholeErr := exactProduct(l.k, num(ln2High))
	high, low = exactSum(whole, mantissa)
	slope := square.FMA(square, square).FMA(num(2), num(2)) // of 2·artanh s
	return high, low.Add(sErr.FMA(slope, tailErr.Add(mantissaErr)).Add(l.k.FMA(num(ln2Low), wholeErr)))
}

func pow(x, y value) value {
	a := x.Abs()
	high, low := fineLog(a)
	product, err := exactProduct(logEdges(a, high), y)
	f := fineExp(product, below(product.Abs(), 1000).Select(low.FMA(y, err), zero), 1)

	whole, half := y.Round().Equal(y), y.Scale(0.5)
	f = whole.And(half.Round().Equal(half).Not()).Select(odd(x, f), f)
	f = x.Less(zero).And(a.Less(infinity)).And(whole.Not()).Select(nan, f)
	return y.Equal(zero).Or(x.Equal(one)).Or(a.Equal(one).And(y.Abs().Equal(infinity))).Select(one, f)
}

func cbrt(x value) value {
	a := x.Abs()
	guess := exp(splitAnyLog(a).natural().Scale(1.0 / 3))
	// One step of Newton's method, with the residual guess² − a/guess found exactly.
	quotient := a.Div(guess)
	residual := guess.FMA(guess, quotient.Neg()).Add(quotient.FMA(guess, a.Neg()).Div(guess))
	y := residual.Div(guess).FMA(num(-1.0/3), guess)
	return zero.Less(a).And(a.Less(infinity)).Select(odd(x, y), x)
}

func hypot(x, y value) value {
	a, b := x.Abs(), y.Abs()
	larger, smaller := a.Max(b), b.Min(a) // a NaN in either reaches one of them
	scale := below(larger, 0x1p500).Select(below(larger, 0x1p-400).Select(num(0x1p600), one), num(0x1p-600))
	larger = larger.Mul(scale)
	f := larger.FMA(larger, smaller.Mul(scale).Square()).Sqrt().Div(scale)
	return a.Equal(infinity).Or(b.Equal(infinity)).Select(infinity, f)
}
