package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type rayleigh struct {
	halfLine
	sigma value
}

func (r rayleigh) weibull() weibull {
	return weibull{alpha: number(2), sigma: r.sigma.Scale(math.Sqrt2)}
}

func (r rayleigh) logDensity(x value) value {
	return x.Div(r.sigma).Square().Scale(-0.5).Add(vmath.Log(x)).Sub(vmath.Log(r.sigma).Scale(2))
}

func (r rayleigh) logTail(x value, upper bool) value { return r.weibull().logTail(x, upper) }
func (r rayleigh) quantile(c Chance) value           { return r.weibull().quantile(c) }
func (r rayleigh) moments() (mean, variance value)   { return r.weibull().moments() }
func (r rayleigh) draw(d Drawer) value               { return d.Exponential().Scale(2).Sqrt().Mul(r.sigma) }
