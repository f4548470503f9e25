package density

// geometric counts the failures before the first success.
type geometric struct {
	halfLine
	success Chance
}

func (g geometric) logDensity(k value) value { return g.success.logP().Add(weigh(k, g.success.logQ())) }

func (g geometric) logTail(k value, upper bool) value {
	return fromLogSurvival(k.Shift(1).Mul(g.success.logQ()), upper)
}

func (g geometric) quantile(c Chance) value {
	trials := c.logQ().Div(g.success.logQ()).Scale(1 - 0x1p-50).Neg().Floor().Neg()
	return unless(g.success.q().Equal(zero), zero, func() value { return zero.Max(trials.Shift(-1)) })
}

func (g geometric) moments() (mean, variance value) {
	return negBinomial{r: one, success: g.success}.moments()
}

func (g geometric) draw(d Drawer) value {
	return d.Exponential().Mul(g.success.logQ().Inverse().Abs()).Floor()
}
