package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// searchBelow is the mean below which a count is drawn by searching up from 0.
const searchBelow = 10

var poissonMethod = method{
	name: "drawByPoisson", draw: drawByPoisson,
	suits: func(p params) graph.Cond {
		return p[0].GreaterEq(number(searchBelow)).And(p[0].LessEq(number(spacedOut)))
	},
	attempt: func(d Drawer, p params) value { return poissonHat(p[0]).candidate(d) },
}

// spacedOut is a mean whose Poisson spread is below the spacing of float64.
const spacedOut = 0x1p110

func drawByPoisson(r stream, mean, _, _ float64) float64 {
	switch {
	case !(mean >= 0):
		return math.NaN()
	case mean < searchBelow:
		return searchUp(r, scalar.Exp(-mean), mean, 0)
	case mean > spacedOut:
		return mean
	}
	return retry(attemptPoisson, r, mean, 0, 0)
}

// binomialMethod takes a chance of at most a half.
var binomialMethod = method{
	name: "drawByBinomial", draw: drawByBinomial,
	suits:   func(p params) graph.Cond { return p[0].Mul(p[1]).GreaterEq(number(searchBelow)) },
	attempt: func(d Drawer, p params) value { return binomialHat(p[0], p[1]).candidate(d) },
}

func drawByBinomial(r stream, n, p, _ float64) float64 {
	switch {
	case !(Count.Holds(n) && p >= 0 && p <= 0.5):
		return math.NaN()
	case n*p < searchBelow:
		odds := p / (1 - p)
		return min(n, searchUp(r, scalar.Exp(n*scalar.Log1p(-p)), n*odds, odds))
	}
	return retry(attemptBinomial, r, n, p, 0)
}

// searchUp inverts the CDF of a law with the given mass at 0, whose next mass is (a − b·k)/(k + 1)
// times the one at k.
func searchUp(r stream, first, a, b float64) float64 {
	// Each step of a plain search is a branch that chance decides, so steps go eight at a time.
	const steps = 8
	for {
		u, passed := r.Float64(), 0
		for k, mass := 0.0, first; mass > 0; {
			for range steps {
				u -= mass
				passed += int(^math.Float64bits(u) >> 63)
				mass = float64(mass * ((a - float64(b*k)) / (k + 1)))
				k++
			}
			if u < 0 {
				return float64(passed)
			}
		}
	}
}

// A hat draws a count by Hörmann's transformed rejection (1993): PTRS for the Poisson law, and BTRS
// for the binomial.
type hat struct {
	a, b         value
	base, offset value // the centre, split so that no fraction is lost beside a huge count
	sd, top      value
	squeeze      value
	height       value
	logTarget    func(k value) value
	// cheapTarget may stand for logTarget where the law is small.
	cheapTarget func(k value) value
	small       graph.Cond
	// roughTarget, if set, returns logTarget to within an error.
	roughTarget func(k value) (log, within value)
}

// poissonHat is a little higher than the published one, and its squeeze lower: at some means those
// cross the masses by 0.6%.
func poissonHat(mean value) hat {
	sd, base := mean.Sqrt(), mean.Floor()
	b := sd.FMA(number(2.53), number(0.931))
	return hat{
		a: b.FMA(number(0.02483), number(-0.059)), b: b, base: base, offset: mean.Sub(base).Shift(0.43), sd: sd, top: inf,
		squeeze:     number(0.9277).Sub(number(3.6224).Div(b.Shift(-2))).Scale(0.98),
		height:      number(1.1328).Div(b.Shift(-3.4)).Shift(1.1239).Scale(1.01),
		logTarget:   poisson{lambda: mean}.carefulLogDensity,
		cheapTarget: poisson{lambda: mean}.logDensity, small: mean.Less(number(Large)),
	}
}

func binomialHat(n, p value) hat {
	l := binomial{n, Plain(p)}
	mean, variance := l.moments()
	sd, base := variance.Sqrt(), mean.Floor()
	b := sd.FMA(number(2.53), number(1.15))
	mode := n.Shift(1).Mul(p).Floor()
	return hat{
		a: b.FMA(number(0.0248), p.FMA(number(0.01), number(-0.0873))), b: b, base: base, offset: n.FMA(p, base.Neg()).Shift(0.5), sd: sd, top: n,
		squeeze:     number(0.92).Sub(number(4.2).Div(b)),
		height:      number(5.1).Div(b).Shift(2.83).Mul(sd),
		logTarget:   func(k value) value { return l.carefulLogDensity(k).Sub(l.carefulLogDensity(mode)) },
		cheapTarget: func(k value) value { return l.logDensity(k).Sub(l.logDensity(mode)) }, small: n.Less(number(Large)),
		roughTarget: func(k value) (log, within value) { // Kachitvichyanukul and Schmeiser (1988)
			gap := k.Sub(mode).Abs()
			share := gap.Div(variance)
			within = gap.FMA(number(1.0/3), number(0.625)).FMA(share, number(1.0/6).Div(variance)).Shift(0.5).Mul(share)
			return share.Mul(gap).Scale(-0.5), share.Less(number(0.25)).Select(within, inf)
		},
	}
}

func (h hat) candidate(d Drawer) value {
	u, v := d.Uniform().Shift(-0.5), d.Uniform()
	edge := half.Sub(u.Abs())
	k := h.a.Scale(2).Div(edge).Add(h.b).FMA(u, h.offset).Floor().Add(h.base)
	level := vmath.LogPositive(v.Mul(h.height).Div(h.a.Div(edge.Square()).Add(h.b)))
	logTarget := wideLogMass(h.logTarget, k, h.base, h.sd)
	if h.roughTarget != nil {
		rough, within := h.roughTarget(k)
		logTarget = d.shortcut(level.Sub(rough).Abs().Greater(within), func() value { return rough }, logTarget)
	}
	logTarget = d.shortcut(h.small, func() value { return h.cheapTarget(k) }, logTarget)
	accepted := level.LessEq(logTarget).Select(k, nan)
	return d.shortcut(edge.GreaterEq(number(0.07)).And(v.LessEq(h.squeeze)), func() value { return k }, k.Less(zero).Or(k.Greater(h.top)).Select(nan, accepted))
}

// wideLogMass returns the log mass of a bell-shaped law at the node k, for a test of acceptance. If
// the law is known to be wide, a short polynomial matches it to rounding within 13 standard
// deviations. Beyond them it is below e⁻⁸⁰ of its peak, which no pair of uniforms accepts.
func wideLogMass(logMass func(k value) value, k, centre, sd value) value {
	const wide, reach, points = 1000, 13, 9
	if !(sd.Float() >= wide) || k.Graph() == nil {
		return logMass(k)
	}
	var at, values [points]float64
	for i := range at {
		point := sd.Scale(reach * chebyshevPoint(i, points)).Round().Add(centre)
		at[i], values[i] = point.Sub(centre).Float(), logMass(point).Float()
	}
	divideDifferences(at[:], values[:])
	t := k.Sub(centre)
	return t.Abs().Less(sd.Scale(reach)).Select(newtonForm(t, at[:], func(i int) value { return number(values[i]) }), inf.Neg())
}
