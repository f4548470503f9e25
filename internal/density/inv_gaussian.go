package density

import "github.com/carlo-mc/carlo/internal/vmath"

type invGaussian struct {
	openHalfLine
	mu, lambda value
}

func (g invGaussian) logDensity(x value) value {
	relative := x.Sub(g.mu).Div(g.mu)
	fall := relative.Div(x).Mul(relative).Mul(g.lambda.Scale(0.5))
	return vmath.Log(g.lambda).FMA(half, number(-logSqrt2Pi)).Sub(vmath.Log(x).Scale(1.5)).Sub(fall)
}

func (g invGaussian) logTail(x value, upper bool) value {
	root := g.lambda.Sqrt().Div(x.Sqrt())
	return millsLogTails(x.Sub(g.mu).Div(g.mu).Mul(root), root.Scale(2), upper)
}

func (g invGaussian) moments() (mean, variance value) {
	return g.mu, g.mu.Square().Mul(g.mu.Div(g.lambda))
}

// draw picks one of the roots μ/r and μ·r of a quadratic (Michael, Schucany and Haas, 1976). Written
// so, nothing cancels when μ is far above λ.
func (g invGaussian) draw(d Drawer) value {
	w := d.Normal().Square().Mul(g.mu.Div(g.lambda).Scale(0.5))
	r := w.Sqrt().FMA(w.Shift(2).Sqrt(), w.Shift(1))
	return d.Uniform().Mul(r.Shift(1)).Less(one).Select(g.mu.Mul(r), g.mu.Div(r))
}
