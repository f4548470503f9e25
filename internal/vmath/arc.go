package vmath

import (
	"github.com/carlo-mc/carlo/internal/graph"
)

var asinFunc, acosFunc, atanFunc, atan2Func graph.Func

func init() {
	asinFunc = unary("Asin", nil, asin, func(x, _ value) value { return oneMinusSquare(x).Sqrt().Inverse() })
	acosFunc = unary("Acos", nil, acos, func(x, _ value) value { return num(-1).Div(oneMinusSquare(x).Sqrt()) })
	atanFunc = unary("Atan", nil, func(x value) value { return atan2(x, one) }, func(x, _ value) value { return x.FMA(x, one).Inverse() })
	atan2Func = binary("Atan2", nil, atan2, func(y, x, _ value) (value, value) {
		square := x.FMA(x, y.Square())
		return x.Div(square), y.Neg().Div(square)
	})
}

// Asin returns the arcsine.
func Asin(x graph.Value) graph.Value { return asinFunc.Apply(x) }

// Acos returns the arccosine.
func Acos(x graph.Value) graph.Value { return acosFunc.Apply(x) }

// Atan returns the arctangent.
func Atan(x graph.Value) graph.Value { return atanFunc.Apply(x) }

// Atan2 returns the angle of the point (x, y), from −π to π.
func Atan2(y, x graph.Value) graph.Value { return atan2Func.Apply(y, x) }

// fromAxis returns quarters·π/2 + weight·(head + tail).
func fromAxis(quarters, weight, head, tail value) value {
	return weight.FMA(head, quarters.Scale(twoPiHigh/4)).Add(weight.FMA(tail, quarters.Scale(twoPiLow/4)))
}

// arcsine returns head + tail, the arcsine of |x| where near holds, and elsewhere of √((1 − |x|)/2).
func arcsine(x value) (near graph.Cond, head, tail value) {
	a := x.Abs()
	near = a.LessEq(num(0.5))
	square := near.Select(a.Square(), a.FMA(num(-0.5), num(0.5)))
	head = near.Select(a, square.Sqrt())
	return near, head, asinFit.at(square).Mul(square).Mul(head)
}

func asin(x value) value {
	near, head, tail := arcsine(x)
	return odd(x, near.Select(head.Add(tail), fromAxis(one, num(-2), head, tail)))
}

func acos(x value) value {
	near, head, tail := arcsine(x)
	quarters := near.Select(one, x.Less(zero).Select(num(2), zero))
	return fromAxis(quarters, odd(x, near.Select(num(-1), num(2))), head, tail)
}

func atan2(y, x value) value {
	a, b := y.Abs(), x.Abs()
	steep, left := b.Less(a), odd(x, one).Less(zero)
	ratio := steep.Select(b, a).Div(steep.Select(a, b))
	ratio = a.Equal(b).Select(zero.Less(a).Indicator(), ratio) // two zeros or two infinities
	square := ratio.Square()
	quarters := steep.Select(one, left.Select(num(2), zero))
	weight := odd(x, steep.Select(num(-1), one))
	return odd(y, fromAxis(quarters, weight, ratio, atanFit.at(square).Mul(square).Mul(ratio)))
}
