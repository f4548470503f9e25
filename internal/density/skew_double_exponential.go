package density

import "math"

// skewDoubleExponential has the share tau of its mass below mu.
type skewDoubleExponential struct {
	placement
	tau Chance
}

// decay returns the fall of the log density from its peak.
func (e skewDoubleExponential) decay(z value) value {
	return z.Less(zero).Select(e.tau.q().Scale(-2), e.tau.p().Scale(2)).Mul(z)
}

func (e skewDoubleExponential) logDensity(x value) value {
	return e.tau.logP().Add(e.tau.logQ()).Sub(e.logScale(-math.Ln2)).Sub(e.decay(e.standardise(x)))
}

func (e skewDoubleExponential) logTail(x value, upper bool) value {
	z := e.standardise(x)
	return either(z.Less(zero),
		func() value { return fromLogSurvival(e.tau.logP().Sub(e.decay(z)), !upper) },
		func() value { return fromLogSurvival(e.tau.logQ().Sub(e.decay(z)), upper) })
}

func (e skewDoubleExponential) quantile(c Chance) value {
	left := c.logP().Sub(e.tau.logP()).Div(e.tau.q().Scale(2))
	right := e.tau.logQ().Sub(c.logQ()).Div(e.tau.p().Scale(2))
	return e.place(left.Less(zero).Select(left, right))
}

func (e skewDoubleExponential) moments() (mean, variance value) {
	right, left := half.Div(e.tau.p()), half.Div(e.tau.q())
	return e.place(right.Sub(left)), right.Square().Add(left.Square()).Mul(e.sigma.Square())
}

func (e skewDoubleExponential) draw(d Drawer) value { return e.quantile(drawn(d)) }
