package density

import "github.com/carlo-mc/carlo/internal/vmath"

type normal struct{ placement }

func (n normal) logDensity(x value) value {
	return n.standardise(x).Square().Scale(-0.5).Sub(n.logScale(logSqrt2Pi))
}

func (n normal) tail(x value, upper bool) value { return vmath.Phi(mirror(n.standardise(x), upper)) }

func (n normal) logTail(x value, upper bool) value {
	return vmath.LogPhi(mirror(n.standardise(x), upper))
}

func (n normal) quantile(c Chance) value         { return n.place(c.probit()) }
func (n normal) moments() (mean, variance value) { return n.mu, n.sigma.Square() }
func (n normal) draw(d Drawer) value             { return n.place(d.Normal()) }

// tailCandidate draws from a small share of the law, between two numbers, by rejection from an
// exponential law (Robert, 1995).
func (n normal) tailCandidate(d Drawer, low, high value) value {
	if low.Sub(n.mu).Float() < n.mu.Sub(high).Float() {
		return normal{placement{n.mu.Neg(), n.sigma}}.tailCandidate(d, high.Neg(), low.Neg()).Neg()
	}
	start, width := n.standardise(low), high.Sub(low).Div(n.sigma)
	rate := vmath.Hypot(start, number(2)).Add(start).Scale(0.5)
	excess := vmath.Log1p(d.Uniform().Mul(vmath.Expm1(width.Mul(rate).Neg()))).Mul(rate.Inverse().Neg())
	// The ratio of the densities peaks at an excess of 1/rate.
	miss := func(excess value) value { return excess.Sub(rate.Inverse()).Square().Scale(0.5) }
	accepted := d.Exponential().Greater(miss(excess).Sub(miss(width.Min(rate.Inverse()))))
	return accepted.Select(excess.FMA(n.sigma, low), nan)
}
