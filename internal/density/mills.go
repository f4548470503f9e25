package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

// millsDrop returns log(M(a + gap)/M(a)) for gap ≥ 0, where M(t) = Φ(−t)/φ(t) is Mills' ratio. The
// tails of several laws are Φ(−a) times one plus or minus its exponential.
func millsDrop(a, gap value) value {
	b := a.Add(gap)
	short := gap.Less(a.Max(one).Scale(2e-3))
	return either(short, func() value {
		// The ends would cancel, so integrate the slope by two-point Gauss quadrature.
		const first = 0.5 - 0.28867513459481288225
		return millsSlope(gap.FMA(number(first), a)).Add(millsSlope(gap.FMA(number(1-first), a))).Mul(gap.Scale(0.5))
	}, func() value {
		return either(a.Less(zero).And(b.Less(number(5))),
			func() value { return vmath.LogPhi(b.Neg()).Sub(vmath.LogPhi(a.Neg())).Add(gap.Mul(gap.FMA(half, a))) },
			func() value { return logMills(b).Sub(logMills(a)) })
	})
}

func logMills(t value) value {
	return either(t.Less(zero),
		func() value { return t.Square().FMA(half, vmath.LogPhi(t.Neg())).Shift(logSqrt2Pi) },
		func() value { return vmath.Log(vmath.Erfcx(t.Scale(1 / math.Sqrt2))).Shift(logSqrt2Pi - math.Ln2) })
}

// millsSlope returns the derivative of log M.
func millsSlope(t value) value {
	return either(t.Greater(number(100)), func() value {
		s := t.Square().Inverse()
		return s.FMA(s.FMA(number(-10), number(2)), number(-1)).Div(t)
	}, func() value { return t.Sub(vmath.Exp(logMills(t).Neg())) })
}

// millsLogTails returns log(Φ(−a)·(1 − r)) if near, and else the log of its complement, where r is
// the exponential of millsDrop.
func millsLogTails(a, gap value, near bool) value {
	drop, base := millsDrop(a, gap), vmath.LogPhi(a.Neg())
	c := logs(base.Add(vmath.Log1mExp(drop)), vmath.LogSumExp(vmath.LogPhi(a), millsTerm(a, gap)))
	if near {
		return c.logP()
	}
	return c.logQ()
}

// millsTerm returns log(φ(a)·M(a + gap)).
func millsTerm(a, gap value) value {
	b := a.Add(gap)
	return either(b.Less(number(5)),
		func() value { return gap.FMA(gap.FMA(half, a), vmath.LogPhi(b.Neg())) },
		func() value { return a.Square().FMA(number(-0.5), logMills(b.Max(zero))).Shift(-logSqrt2Pi) })
}
