package density

import "github.com/carlo-mc/carlo/internal/vmath"

type paretoType2 struct{ mu, lambda, alpha value }

func (p paretoType2) support() interval { return interval{low: p.mu, high: inf} }

func (p paretoType2) logExcess(x value) value { return vmath.Log1p(x.Sub(p.mu).Div(p.lambda)) }

func (p paretoType2) logDensity(x value) value {
	return logRatio(p.alpha, p.lambda).Sub(p.alpha.Shift(1).Mul(p.logExcess(x)))
}

func (p paretoType2) logTail(x value, upper bool) value {
	return fromLogSurvival(p.alpha.Neg().Mul(p.logExcess(x)), upper)
}

func (p paretoType2) quantile(c Chance) value {
	return vmath.Expm1(c.logQ().Mul(p.alpha.Inverse().Neg())).FMA(p.lambda, p.mu)
}

func (p paretoType2) moments() (mean, variance value) {
	excess := p.lambda.Div(p.alpha.Shift(-1))
	return beyond(p.alpha, 1, p.mu.Add(excess)), beyond(p.alpha, 2, excess.Square().Mul(p.alpha.Div(p.alpha.Shift(-2))))
}

func (p paretoType2) draw(d Drawer) value { return p.quantile(drawn(d)) }
