package density

import "github.com/carlo-mc/carlo/internal/vmath"

type invGamma struct {
	openHalfLine
	shape, scale value
}

func (g invGamma) logDensity(x value) value {
	constant := g.shape.Mul(vmath.Log(g.scale)).Sub(vmath.LgammaPositive(g.shape))
	return constant.Sub(times(vmath.Log(x), g.shape.Shift(1))).Sub(times(x.Inverse(), g.scale))
}

func (g invGamma) carefulLogDensity(x value) value {
	y := g.scale.Div(x)
	return either(y.Less(one).Or(y.Equal(inf)), func() value { return g.logDensity(x) }, func() value {
		return saddlePoisson(g.shape, y, y.Sub(g.shape)).Add(logRatio(g.shape, x))
	})
}

func (g invGamma) logTail(x value, upper bool) value {
	return gammaLogTail(g.shape, g.scale.Div(x), !upper)
}

func (g invGamma) moments() (mean, variance value) {
	mean = g.scale.Div(g.shape.Shift(-1))
	return beyond(g.shape, 1, mean), beyond(g.shape, 2, mean.Square().Div(g.shape.Shift(-2)))
}

func (g invGamma) draw(d Drawer) value { return g.scale.Div(drawGamma(d, g.shape).value()) }

func (g invGamma) standard() (string, []value, placement) {
	return "inv_gamma", []value{g.shape, one}, placement{zero, g.scale}
}
