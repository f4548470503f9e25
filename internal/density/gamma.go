package density

import (
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

type gamma struct {
	halfLine
	shape, rate value
}

func (g gamma) logDensity(x value) value {
	constant := g.shape.Mul(vmath.Log(g.rate)).Sub(vmath.LgammaPositive(g.shape))
	return weigh(g.shape.Shift(-1), vmath.Log(x)).Sub(times(x, g.rate)).Add(constant)
}

func (g gamma) carefulLogDensity(x value) value {
	y := x.Mul(g.rate)
	return either(y.Less(one).Or(y.Equal(inf)), func() value { return g.logDensity(x) }, func() value {
		return saddlePoisson(g.shape, y, x.FMA(g.rate, g.shape.Neg())).Add(logRatio(g.shape, x))
	})
}

func (g gamma) logTail(x value, upper bool) value { return gammaLogTail(g.shape, x.Mul(g.rate), upper) }

func gammaLogTail(shape, x value, upper bool) value {
	return vspecial.LogGamma(special.Side(upper), shape, x)
}

func (g gamma) moments() (mean, variance value) {
	mean = g.shape.Div(g.rate)
	return mean, mean.Div(g.rate)
}

func (g gamma) draw(d Drawer) value { return drawGamma(d, g.shape).value().Mul(g.rate.Inverse()) }

func (g gamma) standard() (string, []value, placement) {
	return "gamma", []value{g.shape, one}, placement{zero, g.rate.Inverse()}
}
