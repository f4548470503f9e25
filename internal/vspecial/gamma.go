package vspecial

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// LogGamma returns the log of a tail at x of the gamma distribution with shape a and rate 1: of the
// regularised incomplete gamma function P(a, x), or of Q(a, x) on the upper side.
func LogGamma(side special.Side, a, x graph.Value) graph.Value { return gamma.logTail(side, a, x) }

// GammaP returns P(a, x).
func GammaP(a, x graph.Value) graph.Value { return probability(LogGamma(special.Lower, a, x)) }

// GammaQ returns Q(a, x).
func GammaQ(a, x graph.Value) graph.Value { return probability(LogGamma(special.Upper, a, x)) }

var gamma = family{
	name:  "special.Gamma",
	tails: func(a, x, _ float64) special.Tails { return special.Gamma(a, x) },
	slopes: []slope{
		func(side special.Side, a, x, _ float64) float64 { return special.GammaByShape(side, a, x) },
		func(side special.Side, a, x, _ float64) float64 { return special.GammaByPoint(side, a, x) },
	},
	prepare: func(args []value) []value { return args },
	expand:  expandGamma,
}

// expandGamma has Legendre's fraction for the upper tail, and the power series for the lower one,
// as Euler's fraction.
func expandGamma(args []value, varies [maxShapes]bool) expansion {
	a, x := variable(args, 0, varies), args[1]
	// The upper fraction is slow near 0, so the lower one goes on while the upper tail keeps its digits.
	upper := x.Greater(a.Shift(1).Max(a.Scale(4).Shift(1).Min(graph.Const(3))))
	ratio := x.Div(a.value)
	logRatio := vmath.Log(ratio.Less(graph.Const(0x1p-1000)).Select(nan, ratio))
	logPower := deviance(a.value, x.Sub(a.value), logRatio).Add(vmath.Log(a.value).Scale(0.5).Sub(vmath.StirlingRemainder(a.value)).Shift(-logSqrt2Pi))
	return expansion{
		upper: upper, slope: upper.Select(one.Neg(), one).Div(x),
		logPower: dual{logPower, [maxShapes]value{logRatio.Sub(digammaLessLog(a.value))}},
		first:    choose(upper, a.negated().shift(x.Shift(1)), a),
		term: func(n value, offset float64) (_, _ dual) {
			n = n.Shift(offset)
			return a.shift(upper.Select(n.Neg(), n.Shift(-1))).times(constant(upper.Select(n, x.Neg()))),
				choose(upper, a.negated().shift(x.Shift(1)), a.shift(x)).shift(upper.Select(n.Add(n), n))
		},
	}
}
