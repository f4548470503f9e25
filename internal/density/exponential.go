package density

import "github.com/carlo-mc/carlo/internal/vmath"

type exponential struct {
	halfLine
	rate value
}

func (e exponential) logDensity(x value) value { return vmath.Log(e.rate).Sub(times(x, e.rate)) }

func (e exponential) tail(x value, upper bool) value {
	if upper {
		return vmath.Exp(e.logTail(x, true))
	}
	return vmath.Expm1(e.logTail(x, true)).Neg()
}

func (e exponential) logTail(x value, upper bool) value {
	return fromLogSurvival(x.Mul(e.rate.Neg()), upper)
}

func (e exponential) quantile(c Chance) value { return c.logQ().Abs().Div(e.rate) }
func (e exponential) moments() (mean, variance value) {
	return e.rate.Inverse(), e.rate.Inverse().Square()
}
func (e exponential) draw(d Drawer) value { return d.Exponential().Mul(e.rate.Inverse()) }
