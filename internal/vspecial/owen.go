package vspecial

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// OwensT returns Owen's T function: the integral from 0 to a of exp(−h²(1 + x²)/2)/(1 + x²), over 2π.
func OwensT(h, a graph.Value) graph.Value { return owensT().Apply(h, a) }

var owensT = sync.OnceValue(func() *graph.Func {
	return &graph.Func{
		Name: "OwensT", Arity: 2,
		Expand: func(x graph.Args) value {
			h, a := x[0].Abs(), x[1].Abs()
			// Past a = 1, T(h, a) + T(a·h, 1/a) has a closed form.
			wide, ah := a.Greater(one), h.Equal(zero).Select(zero, a.Mul(h))
			t := owensIntegral(wide.Select(ah, h), wide.Select(a.Inverse(), a))
			p, q := vmath.Phi(h.Neg()), vmath.Phi(ah.Neg())
			return wide.Select(p.Add(q).Scale(0.5).Sub(p.Mul(q)).Sub(t), t).Xor(x[1].And(graph.Bits(graph.SignBit)))
		},
		Partials: func(x graph.Args, _ value) graph.Args {
			h, a := x[0], x[1]
			byH := bell(h).Mul(vmath.Erf(a.Mul(h).Scale(1 / math.Sqrt2))).Scale(-0.5 / (math.Sqrt2 * math.SqrtPi))
			return graph.Args{byH, bell(h).Mul(bell(a.Mul(h))).Div(a.FMA(a, one).Scale(2 * math.Pi))}
		},
	}
})

func bell(z value) value { return vmath.Exp(z.Square().Scale(-0.5)) }

// owensIntegral is [OwensT] for h ≥ 0 and a from 0 to 1.
func owensIntegral(h, a value) value {
	const reach = 8.7 // standard deviations, past which the integrand is negligible
	h = graph.Const(40).Min(h)
	width, rule := graph.Const(reach).Div(h).Min(a), special.Legendre()
	decay := width.Mul(h).Square().Scale(-0.5)
	sum := graph.Dot(zero, len(rule.Nodes), func(i int) (_, _ value) {
		square := graph.Const(rule.Nodes[i] * rule.Nodes[i])
		return vmath.Exp(decay.Mul(square)), graph.Const(rule.Weights[i]).Div(width.Square().FMA(square, one))
	})
	return sum.Mul(width).Mul(bell(h)).Scale(0.5 / math.Pi)
}
