// Package vmath builds mathematical functions from the primitives of package graph.
//
// Each function is written once, without branches, and gives the same bits on every back end.
// The elementary functions are within 2 ulp over their whole range, and follow C99 at infinities,
// NaN and zeros. Error and gamma functions are within about 10 ulp, away from the zeros that the
// latter have on the negative axis. An argument outside a function's domain gives NaN.
package vmath

//go:generate go test -run TestGenerated -update

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

type value = graph.Value

const (
	// integerShift, added to a number below 2⁵¹, rounds it to an integer held in the low bits.
	integerShift = 0x1.8p52
	mantissaBits = 52
	mantissaMask = 1<<mantissaBits - 1
	exponentMask = 0x7ff << mantissaBits
	exponentBias = 1023
)

var (
	zero     = graph.Const(0)
	one      = graph.Const(1)
	infinity = graph.Bits(exponentMask)
	nan      = graph.Const(math.NaN())
)

func num(x float64) value { return graph.Const(x) }

// unary returns the function of one argument with the given expansion and derivative. Printed, if
// not nil, is the expansion as scalar Go.
func unary(name string, printed func(float64) float64, expand func(x value) value, slope func(x, y value) value) graph.Func {
	f := graph.Func{
		Name: name, Arity: 1,
		Expand:   func(x graph.Args) value { return expand(x[0]) },
		Partials: func(x graph.Args, y value) graph.Args { return graph.Args{slope(x[0], y)} },
	}
	if printed != nil {
		f.Fold = func(x, _, _ float64) float64 { return printed(x) }
	}
	return f
}

// binary is unary for two arguments. The last argument of partials is the function's value.
func binary(name string, printed func(x, y float64) float64, expand func(x, y value) value, partials func(x, y, f value) (value, value)) graph.Func {
	f := graph.Func{
		Name: name, Arity: 2,
		Expand: func(x graph.Args) value { return expand(x[0], x[1]) },
		Partials: func(x graph.Args, f value) graph.Args {
			byX, byY := partials(x[0], x[1], f)
			return graph.Args{byX, byY}
		},
	}
	if printed != nil {
		f.Fold = func(x, y, _ float64) float64 { return printed(x, y) }
	}
	return f
}

// A polynomial holds coefficients from the constant up.
type polynomial []float64

// horner evaluates every stride-th coefficient.
func (p polynomial) horner(x value, stride int) value {
	i := (len(p) - 1) / stride * stride
	sum := num(p[i])
	for i -= stride; i >= 0; i -= stride {
		sum = sum.FMA(x, num(p[i]))
	}
	return sum
}

// at sums the even and odd terms apart, which halves the latency for one more instruction.
func (p polynomial) at(x value) value {
	square := x.Square()
	return p[1:].horner(square, 2).FMA(x, p.horner(square, 2))
}

// A rational is a ratio of polynomials.
type rational struct{ numerator, denominator polynomial }

// A fraction is a division put off, so that several can share one.
type fraction struct{ above, below value }

func (r rational) fraction(x value) fraction {
	return fraction{r.numerator.horner(x, 1), r.denominator.horner(x, 1)}
}

func (r rational) at(x value) value { return r.fraction(x).value() }

func (f fraction) value() value { return f.above.Div(f.below) }

func selectFraction(c graph.Cond, yes, no fraction) value {
	return c.Select(yes.above, no.above).Div(c.Select(yes.below, no.below))
}

func sign(x value) value { return x.And(graph.Bits(graph.SignBit)) }

// odd extends f(|x|) to an odd function of x.
func odd(x, ofAbs value) value { return ofAbs.Xor(sign(x)) }

func below(x value, limit float64) graph.Cond { return x.Less(num(limit)) }

// atMost and atLeast clamp x and keep a NaN.
func atMost(x value, limit float64) value  { return num(limit).Min(x) }
func atLeast(x value, limit float64) value { return num(limit).Max(x) }

// exactSum returns x + y and its rounding error, for |x| ≥ |y|.
func exactSum(x, y value) (sum, err value) {
	sum = x.Add(y)
	return sum, y.Sub(sum.Sub(x))
}

// exactProduct returns x·y and its rounding error.
func exactProduct(x, y value) (product, err value) {
	product = x.Mul(y)
	return product, x.FMA(y, product.Neg())
}

// oneMinusSquare returns 1 − x², rounded once.
func oneMinusSquare(x value) value { return x.Neg().FMA(x, one) }
