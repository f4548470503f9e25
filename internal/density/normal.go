package density

import "github.com/carlo-mc/carlo/internal/vmath"

type normal struct{ placement }

func (n normal) logDensity(x value) value {
	return n.standardise(x).Square().Scale(-0.5).Sub(n.logScale(logSqrt2Pi))
}

func (n normal) tail(x value, upper bool) value { return vmath.Phi(mirror(n.standardise(x), upper)) }

func (n normal) logTail(x value, upper bool) value {
	return vmath.LogPhi(mirror(n.standardise(x), upper))
}

func (n normal) quantile(c Chance) value         { return n.place(c.probit()) }
func (n normal) moments() (mean, variance value) { return n.mu, n.sigma.Square() }
func (n normal) draw(d Drawer) value             { return n.place(d.Normal()) }
