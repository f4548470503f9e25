package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// searchBelow is the mean below which a count is drawn by searching up from 0.
const searchBelow = 10

var poissonMethod = method{
	name: "poisson",
	attempt: func(d Drawer, p params) (value, bool) {
		if p[0].Float() < searchBelow {
			return nan, false
		}
		h := poissonHat(p[0].Float())
		return h.candidate(d.Uniform(), d.Uniform()), true
	},
	draw: func(r *rng.Stream, mean, _, _ float64) float64 {
		switch {
		case !(mean >= 0):
			return math.NaN()
		case mean < searchBelow:
			return searchUp(r, scalar.Exp(-mean), mean, 0)
		case mean > 0x1p110: // the spread is below the spacing of float64
			return mean
		}
		h := poissonHat(mean)
		return h.draw(r)
	},
}

// binomialMethod takes a chance of at most a half.
var binomialMethod = method{
	name: "binomial",
	attempt: func(d Drawer, p params) (value, bool) {
		if p[0].Mul(p[1]).Float() < searchBelow {
			return nan, false
		}
		h := binomialHat(p[0].Float(), p[1].Float())
		return h.candidate(d.Uniform(), d.Uniform()), true
	},
	draw: func(r *rng.Stream, n, p, _ float64) float64 {
		switch {
		case !(n >= 0 && n <= MaxCount && n == math.Floor(n) && p >= 0 && p <= 0.5):
			return math.NaN()
		case n*p < searchBelow:
			odds := p / (1 - p)
			return min(n, searchUp(r, scalar.Exp(n*scalar.Log1p(-p)), n*odds, odds))
		}
		h := binomialHat(n, p)
		return h.draw(r)
	},
}

// searchUp inverts the CDF of a law with the given mass at 0, whose next mass is (a − b·k)/(k + 1)
// times the one at k.
func searchUp(r *rng.Stream, first, a, b float64) float64 {
	for {
		u := r.Float64()
		for k, mass := 0.0, first; mass > 0; k++ {
			if u -= mass; u < 0 {
				return k
			}
			mass = float64(mass * (math.FMA(-b, k, a) / (k + 1)))
		}
	}
}

// A hat draws a count by Hörmann's transformed rejection (1993): PTRS for the Poisson law, and BTRS
// for the binomial.
type hat struct {
	a, b         float64
	base, offset float64 // the centre, split so that no fraction is lost beside a huge count
	squeeze      float64
	height       float64
	n, p         float64 // of a binomial; n is infinite for a Poisson law of mean p
}

func poissonHat(mean float64) hat {
	b := math.FMA(2.53, math.Sqrt(mean), 0.931)
	base := math.Floor(mean)
	return hat{
		a: math.FMA(0.02483, b, -0.059), b: b, base: base, offset: mean - base + 0.43,
		squeeze: 0.9277 - 3.6224/(b-2), height: 1.1239 + 1.1328/(b-3.4), n: math.Inf(1), p: mean,
	}
}

func binomialHat(n, p float64) hat {
	sd := math.Sqrt(n * p * (1 - p))
	b := math.FMA(2.53, sd, 1.15)
	base := math.Floor(n * p)
	return hat{
		a: math.FMA(0.0248, b, math.FMA(0.01, p, -0.0873)), b: b, base: base, offset: math.FMA(n, p, -base) + 0.5,
		squeeze: 0.92 - 4.2/b, height: (2.83 + 5.1/b) * sd, n: n, p: p,
	}
}

func (h *hat) draw(r *rng.Stream) float64 {
	for {
		u, v := r.Float64(), r.Float64()
		if edge := 0.5 - math.Abs(u-0.5); edge >= 0.07 && v <= h.squeeze {
			return math.Floor(math.FMA(2*h.a/edge+h.b, u-0.5, h.offset)) + h.base
		}
		if k := h.candidate(number(u), number(v)).Float(); k >= 0 {
			return k
		}
	}
}

func (h *hat) candidate(u, v value) value {
	u = u.Shift(-0.5)
	edge := half.Sub(u.Abs())
	k := number(2*h.a).Div(edge).Shift(h.b).FMA(u, number(h.offset)).Floor().Shift(h.base)
	return unless(k.Less(zero).Or(k.Greater(number(h.n))), nan, func() value {
		level := v.Scale(h.height).Div(number(h.a).Div(edge.Square()).Shift(h.b))
		return vmath.LogPositive(level).LessEq(h.logTarget(k)).Select(k, nan)
	})
}

// logTarget returns the log mass, which BTRS takes relative to the mode.
func (h *hat) logTarget(k value) value {
	if math.IsInf(h.n, 1) {
		return poisson{lambda: number(h.p)}.carefulLogDensity(k)
	}
	b := binomial{number(h.n), Plain(number(h.p))}
	return b.carefulLogDensity(k).Sub(b.carefulLogDensity(number(math.Floor((h.n + 1) * h.p))))
}
