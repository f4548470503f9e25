package vspecial

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// BesselK returns the modified Bessel function of the second kind, for an order of 0 or more. Its
// recurrence is stable upward.
func BesselK(order int, x graph.Value) graph.Value {
	k, next := lowOrders()[0].Apply(x), lowOrders()[1].Apply(x)
	for n := range order {
		k, next = next, x.Inverse().Scale(2*float64(n+1)).FMA(next, k)
	}
	return k
}

// lowOrders returns K₀ and K₁, whose expansions share their nodes.
var lowOrders = sync.OnceValue(func() *[2]graph.Func {
	var k [2]graph.Func
	for order := range k {
		k[order] = graph.Func{Name: "BesselK", Arity: 1, Expand: func(args graph.Args) value {
			x := args[0]
			return x.Greater(graph.Const(2)).Select(besselKFar(x)[order], x.Greater(zero).Select(besselKNear(x)[order], nan))
		}}
	}
	k[0].Partials = func(x graph.Args, _ value) graph.Args { return graph.Args{k[1].Apply(x[0]).Neg()} }
	k[1].Partials = func(x graph.Args, y value) graph.Args { return graph.Args{k[0].Apply(x[0]).Add(y.Div(x[0])).Neg()} }
	return &k
})

// besselKNear sums the series in x²/4 (Abramowitz and Stegun 9.6.11), for x up to 2.
func besselKNear(x value) [2]value {
	const euler, terms = 0.57721566490153286061, 13
	log, quarter := vmath.Log(x).Shift(euler-math.Ln2), x.Square().Scale(0.25)
	k0, k1, term, harmonic := zero, zero, one, 0.0
	for n := 1.0; n <= terms; n++ {
		k0 = term.FMA(graph.Const(harmonic).Sub(log), k0)
		k1 = term.Scale(1/n).FMA(log.Shift(-harmonic-0.5/n), k1)
		term, harmonic = term.Mul(quarter.Scale(1/(n*n))), harmonic+1/n
	}
	return [2]value{k0, x.Scale(0.5).FMA(k1, x.Inverse())}
}

// besselKFar takes K₀ = e⁻ˣ·∫ 2·exp(−u²)/√(2x + u²) du over u > 0, and K₁ likewise with a factor
// of 1 + u²/x, by the trapezoidal rule. That converges geometrically here.
func besselKFar(x value) [2]value {
	const step, points = 0.28125, 23
	sum, moment := zero, zero
	for i := range points {
		square := graph.Const(step * step * float64(i*i))
		weight := vmath.Exp(square.Neg()).Scale(step * float64(min(i+1, 2)))
		term := weight.Div(x.Add(x).Add(square).Sqrt())
		sum, moment = sum.Add(term), term.FMA(square, moment)
	}
	decay := vmath.Exp(x.Neg())
	return [2]value{sum.Mul(decay), moment.Div(x).Add(sum).Mul(decay)}
}
