package vspecial

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// LogBesselI returns the logarithm of the modified Bessel function of the first kind.
func LogBesselI(order, x graph.Value) graph.Value { return logBesselI().Apply(order, x) }

// LogBesselIScaled returns [LogBesselI] less x.
func LogBesselIScaled(order, x graph.Value) graph.Value { return logBesselIScaled().Apply(order, x) }

var (
	logBesselI       = sync.OnceValue(func() *graph.Func { return bessel("special.LogBesselI", special.LogBesselI, 0) })
	logBesselIScaled = sync.OnceValue(func() *graph.Func { return bessel("special.LogBesselIScaled", special.LogBesselIScaled, -1) })
)

// bessel returns the function log I + shift·x, which f gives for numbers.
func bessel(name string, f func(order, x float64) float64, shift float64) *graph.Func {
	const cost = 500
	at := func(order, x, _ float64) float64 { return f(order, x) }
	byX := func(order, x, _ float64) float64 { return special.LogBesselIByPoint(order, x) + shift }
	r := iterate.OrElse(besselSeries(shift).Routine(name, cost), onLists(at, byX))
	slope := output(r, 1, byX, nil)
	byOrder := pointwise("special.LogBesselIByOrder", 2, func(order, x, _ float64) float64 { return special.LogBesselIByOrder(order, x) }, nil)
	return output(r, 0, at, func(x graph.Args, _ value) graph.Args {
		return graph.Args{byOrder.Apply(x[0], x[1]), slope.Apply(x[0], x[1])}
	})
}

// besselSeries sums the power series, while that is quicker than an expansion a lane at a time.
// Its state is the order, x, the count n of terms, the last term, and the sums of terms and of n·terms.
func besselSeries(shift float64) iterate.Loop {
	const longest = 200 // the largest x, whose series has fewer terms than that
	return iterate.Loop{
		Inputs: 2, Outputs: 2, MaxSteps: longest,
		Start: func(in []value) ([]value, graph.Cond) {
			order, x := in[0], in[1]
			suits := order.Greater(one.Neg()).And(x.Greater(zero)).And(x.Max(order).Less(graph.Const(longest)))
			return []value{order, x, zero, one, suits.Select(zero, nan), zero}, suits
		},
		Step: func(s []value) ([]value, graph.Cond) {
			order, x, n, term, sum, moment := s[0], s[1], s[2], s[3], s[4], s[5]
			for range 2 * termsPerStep {
				n = n.Shift(1)
				term = term.Mul(x.Scale(0.5).Square().Div(order.Add(n).Mul(n)))
				sum, moment = sum.Add(term), n.FMA(term, moment)
			}
			return []value{order, x, n, term, sum, moment}, term.Greater(sum.Scale(0x1p-54))
		},
		Finish: func(s []value, _ graph.Cond) []value {
			order, x, sum, moment := s[0], s[1], s[4], s[5]
			log := order.FMA(vmath.Log(x).Shift(-math.Ln2), vmath.Log1p(sum).Sub(vmath.LgammaPositive(order.Shift(1))))
			return []value{x.FMA(graph.Const(shift), log), moment.Scale(2).Div(sum.Shift(1)).Add(order).Div(x).Shift(shift)}
		},
	}
}
