package density

import "github.com/carlo-mc/carlo/internal/vmath"

// expModNormal is the sum of a normal variate and an exponential one.
type expModNormal struct {
	placement
	rate value
}

func (e expModNormal) logDensity(x value) value {
	return vmath.Log(e.rate).Add(millsTerm(e.standardise(x).Neg(), e.rate.Mul(e.sigma)))
}

func (e expModNormal) logTail(x value, upper bool) value {
	return millsLogTails(e.standardise(x).Neg(), e.rate.Mul(e.sigma), !upper)
}

func (e expModNormal) moments() (mean, variance value) {
	return e.mu.Add(e.rate.Inverse()), e.sigma.Square().Add(e.rate.Inverse().Square())
}

func (e expModNormal) draw(d Drawer) value {
	return e.place(d.Normal()).Add(exponential{rate: e.rate}.draw(d))
}
