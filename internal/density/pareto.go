package density

import "github.com/carlo-mc/carlo/internal/vmath"

type pareto struct{ least, alpha value }

func (p pareto) support() interval { return interval{low: p.least, high: inf} }

func (p pareto) logDensity(x value) value { return logRatio(p.alpha, x).Add(p.logTail(x, true)) }

func (p pareto) logTail(x value, upper bool) value {
	return fromLogSurvival(p.alpha.Neg().Mul(logRatio(x, p.least)), upper)
}

func (p pareto) quantile(c Chance) value {
	return p.least.Mul(vmath.Exp(c.logQ().Mul(p.alpha.Inverse().Neg())))
}

func (p pareto) moments() (mean, variance value) {
	return paretoType2{p.least, p.least, p.alpha}.moments()
}

func (p pareto) draw(d Drawer) value { return p.quantile(drawn(d)) }
