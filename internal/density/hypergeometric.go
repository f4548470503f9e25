package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// hypergeometric counts the successes in n draws, without replacement, from a successes and b failures.
type hypergeometric struct{ n, a, b value }

var hypergeometricRule = rule{text: "N must be at most a + b, and that at most 2^53", holds: func(p params) graph.Cond {
	return p[0].LessEq(p[1].Add(p[2])).And(p[1].LessEq(number(MaxCount).Sub(p[2])))
}}

func (h hypergeometric) support() interval {
	return interval{low: h.n.Sub(h.b).Max(zero), high: h.n.Min(h.a)}
}

func (h hypergeometric) logDensity(k value) value {
	j := h.n.Sub(k)
	return logChoose(k, h.a.Sub(k)).Add(logChoose(j, h.b.Sub(j))).Sub(logChoose(h.n, h.a.Add(h.b).Sub(h.n)))
}

func (h hypergeometric) carefulLogDensity(k value) value {
	rest := h.a.Add(h.b).Sub(h.n)
	return h.logWays(k).Sub(saddleBinomial(h.n, rest, shares(h.n, rest)))
}

// logWays returns the part of the careful log mass that depends on k.
func (h hypergeometric) logWays(k value) value {
	j, c := h.n.Sub(k), shares(h.n, h.a.Add(h.b).Sub(h.n))
	return saddleBinomial(k, h.a.Sub(k), c).Add(saddleBinomial(j, h.b.Sub(j), c))
}

var hypergeometricTails = summedTails{name: "hypergeometric", fixed: 3, series: hypergeometricSeries}

func hypergeometricSeries(n, a, b float64) series {
	return series{
		low: max(0, n-b), high: min(n, a), centre: n * a / (a + b),
		logMass: hypergeometric{number(n), number(a), number(b)}.carefulLogDensity,
		ratio:   func(k float64) float64 { return (a - k) / (k + 1) * ((n - k) / (b - n + k + 1)) },
	}
}

func (h hypergeometric) logTail(k value, upper bool) value {
	return hypergeometricTails.logTail(k, upper, h.n, h.a, h.b)
}

func (h hypergeometric) moments() (mean, variance value) {
	total := h.a.Add(h.b).Max(one)
	mean = h.n.Mul(h.a).Div(total)
	return mean, mean.Mul(h.b.Div(total)).Mul(total.Sub(h.n).Div(total.Shift(-1).Max(one)))
}

func (h hypergeometric) draw(d Drawer) value {
	return d.exactly(&hypergeometricMethod, params{h.n, h.a, h.b})
}

var hypergeometricMethod = method{name: "drawByHypergeometric", draw: drawByHypergeometric, attempt: hypergeometricCandidate}

func drawByHypergeometric(r stream, n, a, b float64) float64 {
	if n == 0 { // the population may be empty
		return 0
	}
	return retry(attemptHypergeometric, r, n, a, b)
}

// hypergeometricCandidate is Stadlober's ratio of uniforms (1990).
func hypergeometricCandidate(d Drawer, p params) value {
	h := hypergeometric{p[0], p[1], p[2]}
	mean, variance := h.moments()
	width := variance.Shift(0.5).Sqrt().FMA(number(1.7155277699214135), number(0.8989161620588988))
	mode := h.n.Shift(1).Mul(h.a.Shift(1)).Div(h.a.Add(h.b).Shift(2)).Floor()
	u, base := d.Uniform(), mean.Floor()
	k := d.Uniform().Shift(-0.5).Div(u).FMA(width, mean.Sub(base).Shift(0.5)).Floor().Add(base)
	s := h.support()
	return unless(k.Less(s.low).Or(k.Greater(s.high)), nan, func() value {
		return vmath.LogPositive(u).Scale(2).LessEq(wideLogMass(h.logWays, k, base, variance.Sqrt()).Sub(h.logWays(s.high.Min(mode)))).Select(k, nan)
	})
}
