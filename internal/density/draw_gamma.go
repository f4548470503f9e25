package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// A gammaDraw is the variate body·exp(−penalty/shape), in parts, since it underflows for small shapes.
type gammaDraw struct{ shape, body, penalty value }

// drawGamma draws at rate 1. A shape below 1 is drawn as gamma(shape + 1)·U^(1/shape).
func drawGamma(d Drawer, shape value) gammaDraw {
	small := shape.Less(one)
	return gammaDraw{
		shape:   shape,
		body:    d.exactly(&gammaMethod, params{small.Select(shape.Shift(1), shape)}),
		penalty: unless(small.Not(), zero, func() value { return standardExponential(d) }),
	}
}

func (g gammaDraw) value() value { return g.relativeTo(zero, g.shape) }

// scaledPenalty returns penalty·unit/shape, which cannot overflow if no shape is below the unit.
func (g gammaDraw) scaledPenalty(unit value) value {
	if g.penalty == zero {
		return zero
	}
	return g.penalty.Mul(unit.Div(g.shape))
}

// relativeTo returns the variate times exp(least/unit).
func (g gammaDraw) relativeTo(least, unit value) value {
	if g.penalty == zero && least == zero {
		return g.body
	}
	return g.body.Mul(vmath.Exp(least.Sub(g.scaledPenalty(unit)).Mul(number(math.MaxFloat64).Min(unit.Inverse()))))
}

// drawBeta returns a beta variate as the share of one gamma variate in the sum of two.
func drawBeta(d Drawer, a, b value) Chance {
	x, y := drawGamma(d, a), drawGamma(d, b)
	if x.penalty == zero && y.penalty == zero {
		return shares(x.body, y.body)
	}
	unit := a.Min(b)
	least := x.scaledPenalty(unit).Min(y.scaledPenalty(unit))
	return shares(x.relativeTo(least, unit), y.relativeTo(least, unit))
}

// gammaMethod is that of Marsaglia and Tsang (2000), for shapes of at least 1.
var gammaMethod = method{
	name: "gamma",
	attempt: func(d Drawer, p params) (value, bool) {
		return gammaCandidate(p[0].Float(), d.Normal(), d.Uniform()), true
	},
	draw: func(r *rng.Stream, shape, _, _ float64) float64 {
		if !(shape >= 1 && shape <= math.MaxFloat64) {
			return math.NaN()
		}
		d, c := gammaConstants(shape)
		for {
			z, u := r.Normal(), r.Float64()
			if square := z * z; u < math.FMA(-0.0331*square, square, 1) {
				root := math.FMA(c, z, 1)
				return root * root * (root * d)
			}
			if x := gammaCandidate(shape, number(z), number(u)).Float(); x > 0 {
				return x
			}
		}
	},
}

func gammaConstants(shape float64) (d, c float64) {
	d = shape - 1.0/3
	return d, 1 / (3 * math.Sqrt(d))
}

func gammaCandidate(shape float64, z, u value) value {
	d, c := gammaConstants(shape)
	root := z.FMA(number(c), one)
	x := root.Square().Mul(root.Scale(d))
	var logRatio value // of the target to its bound
	if shape < 1e4 {
		logRatio = vmath.LogPositive(root).FMA(number(3*d), z.Scale(0.5).FMA(z, number(d).Sub(x)))
	} else {
		w := z.Scale(c)
		logRatio = vmath.Log1pmx(w).Scale(3).Add(w.Square().Mul(number(1.5).Sub(w))).Scale(d)
	}
	return root.Greater(zero).And(vmath.LogPositive(u).Less(logRatio)).Select(x, nan)
}
