package density

import "github.com/carlo-mc/carlo/internal/vmath"

type weibull struct {
	halfLine
	alpha, sigma value
}

func (w weibull) logDensity(x value) value {
	r := logRatio(x, w.sigma)
	return logRatio(w.alpha, w.sigma).Add(weigh(w.alpha.Shift(-1), r)).Sub(vmath.Exp(w.alpha.Mul(r)))
}

func (w weibull) logTail(x value, upper bool) value {
	return hazardLogTail(w.alpha.Mul(logRatio(x, w.sigma)), upper)
}

func (w weibull) quantile(c Chance) value {
	return w.sigma.Mul(vmath.Exp(c.logHazard().Mul(w.alpha.Inverse())))
}

func (w weibull) draw(d Drawer) value { return w.quantile(drawn(d)) }

func (w weibull) moments() (mean, variance value) {
	first := vmath.LgammaPositive(w.alpha.Inverse().Shift(1))
	second := vmath.LgammaPositive(number(2).Div(w.alpha).Shift(1))
	mean = w.sigma.Mul(vmath.Exp(first))
	return mean, mean.Square().Mul(vmath.Expm1(second.Sub(first.Scale(2))))
}
