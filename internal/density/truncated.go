package density

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Truncated returns the family confined to an interval, whose ends are two more parameters. They
// belong to it, and may be infinite. A family that is already truncated returns itself.
func (f *Family) Truncated() *Family { return f.prepared().truncated }

func (f *Family) isTruncated() bool {
	return len(f.Params) > 0 && f.Params[len(f.Params)-1].Domain == Bound
}

func truncate(f *Family) *Family {
	if f.isTruncated() {
		return f
	}
	n := len(f.Params)
	return &Family{
		Name: f.Name, Discrete: f.Discrete, tame: f.tame,
		Params: append(slices.Clone(f.Params), Param{"the lower bound", Bound}, Param{"the upper bound", Bound}),
		bind:   func(p params) law { return newTruncated(f, p[:n], p[n], p[n+1]) },
		rule: &rule{"the bounds must enclose some probability", func(p params) graph.Cond {
			t := newTruncated(f, p[:n], p[n], p[n+1])
			return t.low.LessEq(t.high).And(t.logMass.IsFinite())
		}, f.rule},
	}
}

// truncated works with the logs of both tails, so that the interval may lie anywhere.
type truncated struct {
	family     *Family
	p          []value
	whole      law
	low, high  value
	start, end station // the last point cut off below, and the last one kept
	logMass    value
	narrow     bool
}

// A station is a point with the log tails of the whole law there.
type station struct{ x, below, above value }

// cancelled is the log of the share of a tail below which a difference of tails keeps too few digits.
const cancelled = -11

func newTruncated(f *Family, p []value, low, high value) truncated {
	t := truncated{family: f, p: p, whole: f.law(p)}
	s := t.whole.support()
	t.low, t.high = s.low, s.high
	if low != inf.Neg() {
		t.low = s.low.Max(zero.Sub(t.round(low.Neg())))
	}
	if high != inf {
		t.high = s.high.Min(t.round(high))
	}
	t.start, t.end = station{t.low.Sub(t.step()), inf.Neg(), zero}, station{t.high, zero, inf.Neg()}
	if t.low != s.low {
		t.start = t.station(t.start.x)
	}
	if t.high != s.high {
		t.end = t.station(t.high)
	}
	t.logMass, t.narrow = t.logBetween(t.start, t.end)
	return t
}

func (t truncated) support() interval { return interval{low: t.low, high: t.high} }

// step returns the distance between neighbouring points.
func (t truncated) step() value { return graph.Bool(t.family.Discrete).Indicator() }

func (t truncated) round(x value) value {
	if t.family.Discrete {
		return x.Floor()
	}
	return x
}

func (t truncated) station(x value) station {
	return station{x, t.family.logTail(t.whole, x, false), t.family.logTail(t.whole, x, true)}
}

func (t truncated) wholeDensity(x value) value { return t.family.logDensity(t.whole, x, large(t.p...)) }

// logBetween returns log P(a < X ≤ b), and whether the interval is known to be so narrow that the
// tails at its ends cancel, while the log density is all but straight.
func (t truncated) logBetween(a, b station) (logMass value, narrow bool) {
	switch inf.Neg() {
	case b.above:
		return a.above, false
	case a.below:
		return b.below, false
	}
	logMass = either(a.above.Less(b.below),
		func() value { return vmath.LogDiffExp(a.above, b.above) },
		func() value { return vmath.LogDiffExp(b.below, a.below) })
	width := b.x.Sub(a.x)
	if logMass.Graph() != nil || !(width.Float() > 0) || logMass.Sub(a.above.Min(b.below)).Float() > cancelled {
		return logMass, false
	}
	from := a.x.Add(t.step())
	first, middle, last := t.wholeDensity(from), t.wholeDensity(t.round(b.x.Sub(from).FMA(half, from))), t.wholeDensity(b.x)
	if rise := last.Sub(first); rise.Abs().Float() < 1e-3 && middle.Sub(first).Abs().Float() < 1e-3 {
		simpson := middle.FMA(number(4), first.Add(last)).Div(number(6))
		return rise.Square().FMA(number(1.0/24), simpson).Add(vmath.Log(width)), true
	}
	return logMass, false
}

func (t truncated) logDensity(x value) value { return t.wholeDensity(x).Sub(t.logMass) }

// smoothLogMass continues the log mass of a discrete law between whole numbers.
func (t truncated) smoothLogMass(k float64) float64 {
	if careful, ok := t.whole.(carefulLaw); ok {
		return careful.carefulLogDensity(number(k)).Sub(t.logMass).Float()
	}
	return t.whole.logDensity(number(k)).Sub(t.logMass).Float()
}

func (t truncated) logTail(x value, upper bool) value {
	here := t.station(x)
	below, _ := t.logBetween(t.start, here)
	above, _ := t.logBetween(here, t.end)
	if upper {
		below, above = above, below
	}
	return logs(below.Sub(t.logMass), above.Sub(t.logMass)).logP()
}

func (t truncated) quantile(c Chance) value {
	below, above := c.logP().Add(t.logMass), c.logQ().Add(t.logMass)
	x, near := t.besideBound(t.start, below, 1)
	if !near {
		x, near = t.besideBound(t.end, above, -1)
	}
	switch {
	case t.narrow:
		share := c.p()
		if rise := t.wholeDensity(t.high).Sub(t.wholeDensity(t.low)); rise.Float() != 0 {
			share = vmath.Log1p(share.Mul(vmath.Expm1(rise))).Div(rise)
		}
		x = t.round(share.Mul(t.high.Sub(t.start.x))).Add(t.low)
	case !near:
		x = t.family.Invert(logs(logPlus(t.start.below, below), logPlus(t.end.above, above)), t.p...)
	}
	return t.high.Min(t.low.Max(x))
}

func logPlus(cut, kept value) value {
	if cut == inf.Neg() {
		return kept
	}
	return vmath.LogSumExp(cut, kept)
}

// besideBound returns the point that lies a mass inside a bound, in the given direction, if the
// mass is known to be so small that the tails at the bound would swamp it.
func (t truncated) besideBound(bound station, logMass value, direction float64) (value, bool) {
	if t.family.Discrete || !(logMass.Sub(bound.below.Min(bound.above)).Float() < cancelled) {
		return nan, false
	}
	reach := func(x value) value { return vmath.Exp(logMass.Sub(t.wholeDensity(x))).Scale(direction) }
	rough := reach(bound.x)
	better := reach(rough.FMA(half, bound.x))
	return bound.x.Add(better), better.Sub(rough).Abs().Float() <= 1e-4*rough.Abs().Float()
}

// rejectionPays reports whether enough draws of the whole law land inside to beat inversion.
func (t truncated) rejectionPays() bool {
	if solved(t) {
		return t.logMass.Float() > -3
	}
	return t.logMass.Float() > -1.5
}

func (t truncated) draw(d Drawer) value {
	if t.rejectionPays() && d.reject() {
		x := t.whole.draw(d)
		return x.GreaterEq(t.low).And(x.LessEq(t.high)).Select(x, nan)
	}
	if n, ok := t.whole.(normal); ok && !t.narrow && t.logMass.Float() < 0 && d.reject() {
		return t.high.Min(t.low.Max(n.tailCandidate(d, t.low, t.high)))
	}
	if solved(t) && d.bulk() && !t.family.Discrete {
		return t.family.Truncated().FromNormal(d.Normal(), append(slices.Clone(t.p), t.low, t.high)...)
	}
	return t.quantile(drawn(d))
}

// diverge corrects moments that were integrated over a finite range, where a heavy tail remains.
func (t truncated) diverge(mean, variance float64) (float64, float64) {
	l, ok := t.whole.(momentLaw)
	left, right := t.low == inf.Neg(), t.high == inf
	if !ok || !left && !right {
		return mean, variance
	}
	wholeMean, wholeVariance := l.moments()
	if left && right {
		return wholeMean.Float(), wholeVariance.Float()
	}
	if wholeMean.IsFinite() != graph.Bool(true) {
		mean = mirror(inf, left).Float()
	}
	if wholeVariance.IsFinite() != graph.Bool(true) {
		variance = math.Inf(1)
	}
	return mean, variance
}
