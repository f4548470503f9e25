package density

import "github.com/carlo-mc/carlo/internal/vmath"

type lognormal struct {
	openHalfLine
	log normal
}

func (l lognormal) logDensity(x value) value {
	y := vmath.Log(x)
	return l.log.logDensity(y).Sub(y)
}

func (l lognormal) tail(x value, upper bool) value    { return l.log.tail(vmath.Log(x), upper) }
func (l lognormal) logTail(x value, upper bool) value { return l.log.logTail(vmath.Log(x), upper) }
func (l lognormal) quantile(c Chance) value           { return vmath.Exp(l.log.quantile(c)) }
func (l lognormal) draw(d Drawer) value               { return vmath.Exp(l.log.draw(d)) }

func (l lognormal) moments() (mean, variance value) {
	spread := l.log.sigma.Square()
	mean = vmath.Exp(spread.FMA(half, l.log.mu))
	return mean, vmath.Expm1(spread).Mul(mean.Square())
}
