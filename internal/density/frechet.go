package density

import "github.com/carlo-mc/carlo/internal/vmath"

type frechet struct {
	openHalfLine
	alpha, sigma value
}

// reversed returns the formulas of the Weibull law with shape −α, whose tails are exchanged.
func (f frechet) reversed() weibull { return weibull{alpha: f.alpha.Neg(), sigma: f.sigma} }

func (f frechet) logDensity(x value) value {
	t := f.alpha.Mul(logRatio(f.sigma, x))
	return logRatio(f.alpha, x).Add(t).Sub(vmath.Exp(t))
}

func (f frechet) logTail(x value, upper bool) value { return f.reversed().logTail(x, !upper) }
func (f frechet) quantile(c Chance) value           { return f.reversed().quantile(c.Complement()) }
func (f frechet) draw(d Drawer) value               { return f.reversed().draw(d) }

func (f frechet) moments() (mean, variance value) {
	mean, variance = f.reversed().moments()
	return beyond(f.alpha, 1, mean), beyond(f.alpha, 2, variance)
}
