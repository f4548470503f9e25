package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type logistic struct{ placement }

func (l logistic) logDensity(x value) value {
	z := l.standardise(x).Abs().Neg()
	return vmath.Log1pExp(z).FMA(number(-2), z).Sub(l.logScale(0))
}

func (l logistic) at(x value, upper bool) Chance     { return logit(mirror(l.standardise(x), upper)) }
func (l logistic) tail(x value, upper bool) value    { return l.at(x, upper).p() }
func (l logistic) logTail(x value, upper bool) value { return l.at(x, upper).logP() }
func (l logistic) quantile(c Chance) value           { return l.place(c.logOdds()) }
func (l logistic) draw(d Drawer) value               { return l.quantile(drawn(d)) }

func (l logistic) moments() (mean, variance value) {
	return l.mu, l.sigma.Square().Scale(math.Pi * math.Pi / 3)
}
