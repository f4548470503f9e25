package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type gumbel struct{ placement }

func (g gumbel) logDensity(x value) value {
	t := g.standardise(x).Neg()
	return t.Sub(vmath.Exp(t)).Sub(g.logScale(0))
}

func (g gumbel) logTail(x value, upper bool) value {
	return hazardLogTail(g.standardise(x).Neg(), !upper)
}

func (g gumbel) quantile(c Chance) value { return g.place(c.Complement().logHazard().Neg()) }
func (g gumbel) draw(d Drawer) value     { return g.quantile(drawn(d)) }

func (g gumbel) moments() (mean, variance value) {
	const eulerGamma = 0.57721566490153286061
	return g.place(number(eulerGamma)), g.sigma.Square().Scale(math.Pi * math.Pi / 6)
}
