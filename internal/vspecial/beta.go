package vspecial

import (
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// LogBeta returns the log of a tail at x of the beta distribution: of the regularised incomplete
// beta function Iₓ(a, b), or of its complement on the upper side.
func LogBeta(side special.Side, a, b, x graph.Value) graph.Value {
	return beta().logTail(side, a, b, x)
}

// LogBetaOfLogit is [LogBeta] at the x whose logit is t.
func LogBetaOfLogit(side special.Side, a, b, t graph.Value) graph.Value {
	return betaOfLogit().logTail(side, a, b, t)
}

// BetaI returns Iₓ(a, b).
func BetaI(a, b, x graph.Value) graph.Value { return probability(LogBeta(special.Lower, a, b, x)) }

// InvBetaI returns the x at which [BetaI] is p.
func InvBetaI(a, b, p graph.Value) graph.Value { return invBetaI().Apply(a, b, p) }

var invBetaI = sync.OnceValue(func() *graph.Func {
	forward := beta().newFunc(variant{special.Lower, [maxShapes]bool{true, true}})
	return pointwise("special.InvBeta", 3, special.InvBeta, func(args graph.Args, x value) graph.Args {
		slopes := forward.Partials(graph.Args{args[0], args[1], x}, nan)
		byLog := slopes[2].Inverse()
		return graph.Args{slopes[0].Mul(byLog).Neg(), slopes[1].Mul(byLog).Neg(), byLog.Div(args[2])}
	})
})

var (
	beta = betaFamily("special.Beta", special.Beta, special.BetaByPoint, func(x value) share {
		y := one.Sub(x)
		return share{x, y, vmath.Log(x), vmath.Log1m(x), x.Mul(y).Inverse()}
	})
	betaOfLogit = betaFamily("special.BetaOfLogit", special.BetaOfLogit, special.BetaByLogit, func(t value) share {
		return share{vmath.InvLogit(t), vmath.InvLogit(t.Neg()), vmath.LogInvLogit(t), vmath.LogInvLogit(t.Neg()), one}
	})
)

// A share is a point x, with y = 1 − x and the derivative of logit x by the argument that gave them.
type share struct{ x, y, logX, logY, slope value }

func betaFamily(name string, form special.BetaForm, byPoint slope, shareAt func(point value) share) func() *family {
	return sync.OnceValue(func() *family {
		return &family{
			name: name, tails: form, slopes: []slope{form.ByShape, form.BySecondShape, byPoint},
			prepare: func(args []value) []value {
				s := shareAt(args[2])
				return []value{args[0], args[1], s.x, s.y, s.logX, s.logY, s.slope}
			},
			expand: func(v []value, varies [maxShapes]bool) expansion {
				return expandBeta(variable(v, 0, varies), variable(v, 1, varies), share{v[2], v[3], v[4], v[5], v[6]})
			},
		}
	})
}

// expandBeta has the fraction that [special.Beta] has, for whichever tail is further from the mean.
func expandBeta(a, b dual, s share) expansion {
	short := a.timesPlus(constant(s.y), b.times(constant(s.x.Neg()))) // a − (a + b)·x
	upper := short.Add(s.y).Less(s.x)
	e := expansion{upper: upper, logPower: logBetaPower(a.value, b.value, short.value, s), slope: upper.Select(s.slope.Neg(), s.slope)}

	sum, x, y := a.plus(b), constant(upper.Select(s.y, s.x)), upper.Select(s.x, s.y)
	a, b, short = choose(upper, b, a), choose(upper, a, b), choose(upper, short.negated(), short).shift(one)
	e.first = a.times(a.shift(one).inverse()).times(short)
	e.term = func(taken value, offset float64) (_, _ dual) {
		// Written so that neighbouring terms share their nodes.
		n, before := taken.Shift(offset), taken.Shift(offset-1)
		reciprocal := func(k float64) dual { return a.shift(taken.Add(taken).Shift(k)).inverse() }
		ratio := func(k float64) dual { return a.shift(taken.Shift(k)).times(reciprocal(2*k + 1)) }
		w := b.shift(n.Neg()).times(constant(n.Mul(x.value))).times(reciprocal(2*offset - 1))
		return ratio(offset - 1).times(sum.shift(before).times(x)).times(w),
			ratio(offset).timesPlus(short.shift(n.Mul(y.Shift(1))), w.shift(n))
	}
	return e
}

// logBetaPower returns log(xᵃ·yᵇ/B(a, b)), without cancellation at large shapes.
func logBetaPower(a, b, short value, s share) dual {
	sum, widenA, widenB := a.Add(b), vmath.Log1p(b.Div(a)), vmath.Log1p(a.Div(b))
	logRatioA, logRatioB := s.logX.Add(widenA), s.logY.Add(widenB)
	stirling := vmath.StirlingRemainder(sum).Sub(vmath.StirlingRemainder(a)).Sub(vmath.StirlingRemainder(b))
	scale := vmath.Log(a.Div(sum).Mul(b)).FMA(graph.Const(0.5), stirling).Shift(-logSqrt2Pi)
	return dual{
		deviance(a, short.Neg(), logRatioA).Add(deviance(b, short, logRatioB)).Add(scale),
		[...]value{logRatioA.Add(digammaLessLog(sum).Sub(digammaLessLog(a))), logRatioB.Add(digammaLessLog(sum).Sub(digammaLessLog(b)))},
	}
}
