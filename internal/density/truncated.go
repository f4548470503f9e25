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
		Name: f.Name, Discrete: f.Discrete,
		Params: append(slices.Clone(f.Params), Param{"the lower bound", Bound}, Param{"the upper bound", Bound}),
		bind:   func(p params) law { return newTruncated(f, p[:n], p[n], p[n+1]) },
		rule: &rule{"the bounds must enclose some probability", func(p params) graph.Cond {
			return f.obeys(p[:n]).And(newTruncated(f, p[:n], p[n], p[n+1]).logMass().IsFinite())
		}},
	}
}

// truncated works with the logs of both tails, so that the interval may lie anywhere.
type truncated struct {
	family    *Family
	p         []value
	whole     law
	low, high value
}

func newTruncated(f *Family, p []value, low, high value) truncated {
	whole := f.law(p)
	if f.Discrete {
		low, high = low.Neg().Floor().Neg(), high.Floor()
	}
	s := whole.support()
	t := truncated{f, p, whole, s.low, s.high}
	if low != inf.Neg() {
		t.low = low.Max(s.low)
	}
	if high != inf {
		t.high = high.Min(s.high)
	}
	return t
}

func (t truncated) support() interval { return interval{low: t.low, high: t.high} }

// start returns the greatest point whose tail is cut off below.
func (t truncated) start() value {
	if t.family.Discrete {
		return t.low.Shift(-1)
	}
	return t.low
}

func (t truncated) wholeTail(x value, upper bool) value {
	if s := t.whole.support(); x == s.low && !t.family.Discrete { // known even for a node
		return graph.Bool(upper).Select(zero, inf.Neg())
	} else if x == s.high {
		return graph.Bool(upper).Select(inf.Neg(), zero)
	}
	return t.family.logTail(t.whole, x, upper)
}

func (t truncated) wholeDensity(x value) value { return t.family.LogDensity(x, t.p...) }

func (t truncated) logMass() value {
	mass, _ := t.logBetween(t.start(), t.high)
	return mass
}

// logBetween returns log P(a < X ≤ b), and whether the interval is known to be so narrow that the
// tails at its ends cancel, while the log density is all but straight.
func (t truncated) logBetween(a, b value) (logMass value, narrow bool) {
	above, below := t.wholeTail(a, true), t.wholeTail(b, false)
	switch {
	case b == t.whole.support().high:
		return above, false
	case t.wholeTail(a, false) == inf.Neg():
		return below, false
	}
	logMass = either(above.Less(below),
		func() value { return vmath.LogDiffExp(above, t.wholeTail(b, true)) },
		func() value { return vmath.LogDiffExp(below, t.wholeTail(a, false)) })
	if width := b.Sub(a); width.Float() > 0 && !(logMass.Sub(above.Min(below)).Float() > -11) && above.Graph() == nil && below.Graph() == nil {
		if t.family.Discrete {
			a, width = a.Shift(1), width.Shift(-1)
		}
		first, middle, last := t.wholeDensity(a), t.wholeDensity(t.round(width.FMA(half, a))), t.wholeDensity(b)
		if rise := last.Sub(first).Float(); math.Abs(rise) < 1e-3 && math.Abs(middle.Sub(first).Float()) < 1e-3 {
			if t.family.Discrete {
				width = width.Shift(1)
			}
			return middle.Scale(4).Add(first).Add(last).Scale(1.0 / 6).Shift(rise * rise / 24).Add(vmath.Log(width)), true
		}
	}
	return logMass, false
}

func (t truncated) round(x value) value {
	if t.family.Discrete {
		return x.Floor()
	}
	return x
}

func (t truncated) logDensity(x value) value { return t.wholeDensity(x).Sub(t.logMass()) }

func (t truncated) logTail(x value, upper bool) value {
	below, _ := t.logBetween(t.start(), x)
	above, _ := t.logBetween(x, t.high)
	mass := t.logMass()
	c := logs(below.Sub(mass), above.Sub(mass))
	if upper {
		return c.logQ()
	}
	return c.logP()
}

func (t truncated) quantile(c Chance) value {
	mass, narrow := t.logBetween(t.start(), t.high)
	var x value
	if narrow {
		share := c.p()
		if rise := t.wholeDensity(t.high).Sub(t.wholeDensity(t.low)); rise.Float() != 0 {
			share = vmath.Log1p(share.Mul(vmath.Expm1(rise))).Div(rise)
		}
		x = t.round(share.Mul(t.high.Sub(t.start()))).Add(t.low)
	} else {
		plus := func(cut, kept value) value {
			if cut == inf.Neg() {
				return kept.Add(mass)
			}
			return vmath.LogSumExp(cut, kept.Add(mass))
		}
		x = t.family.Invert(logs(plus(t.wholeTail(t.start(), false), c.logP()), plus(t.wholeTail(t.high, true), c.logQ())), t.p...)
	}
	return t.high.Min(t.low.Max(x))
}

func (t truncated) draw(d Drawer) value {
	// Rejection is quicker while enough draws land inside, and a quantile without a formula is dear.
	worthwhile := -6.0
	if _, ok := t.whole.(invertibleLaw); ok {
		worthwhile = -1.5
	}
	if t.logMass().Float() > worthwhile && d.reject() {
		x := t.whole.draw(d)
		return x.GreaterEq(t.low).And(x.LessEq(t.high)).Select(x, nan)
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
