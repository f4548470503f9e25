package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A gammaDraw is the variate body·exp(−penalty/shape), in parts, since it underflows for small shapes.
type gammaDraw struct{ shape, body, penalty value }

// drawGamma draws at rate 1. A shape below 1 is drawn as gamma(shape + 1)·U^(1/shape).
func drawGamma(d Drawer, shape value) gammaDraw {
	if halves := 2 * shape.Float(); d.bulk() && halves <= mostHalves && halves == math.Floor(halves) {
		return gammaDraw{shape: shape, body: sumOfHalves(d, int(halves))}
	}
	small := shape.Less(one)
	return gammaDraw{
		shape:   shape,
		body:    d.exactly(&gammaMethod, params{small.Select(shape.Shift(1), shape)}),
		penalty: unless(small.Not(), zero, d.Exponential),
	}
}

// mostHalves is twice the greatest shape for which a sum is quicker than rejection.
const mostHalves = 12

// sumOfHalves draws gamma(halves/2) as a sum of exponentials, which takes one log, and a squared normal.
func sumOfHalves(d Drawer, halves int) value {
	product := one
	for range halves / 2 {
		product = product.Mul(d.Uniform())
	}
	sum := zero.Sub(vmath.LogPositive(product))
	if halves%2 == 1 {
		return d.Normal().Square().FMA(half, sum)
	}
	return sum
}

func (g gammaDraw) value() value {
	return unless(g.shape.GreaterEq(one), g.body, func() value {
		return g.body.Mul(vmath.Exp(g.penalty.Div(g.shape.Neg())))
	})
}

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
	unit := a.Min(b)
	least := x.scaledPenalty(unit).Min(y.scaledPenalty(unit))
	small := unit.Less(one)
	return shares(small.Select(x.relativeTo(least, unit), x.body), small.Select(y.relativeTo(least, unit), y.body))
}

// gammaMethod is that of Marsaglia and Tsang (2000), for shapes of at least 1.
var gammaMethod = method{name: "drawByGamma", draw: drawByGamma, attempt: gammaCandidate, cheap: true}

func drawByGamma(r stream, shape, _, _ float64) float64 {
	if !(shape >= 1 && shape <= math.MaxFloat64) {
		return math.NaN()
	}
	return retry(attemptGamma, r, shape, 0, 0)
}

// hugeShape is where the terms of the test of acceptance start to cancel.
const hugeShape = 1e4

func gammaCandidate(d Drawer, p params) value {
	return marsagliaTsang(d, p[0], p[0].Less(number(hugeShape)))
}

// AttemptGamma returns a gamma variate of rate 1, or NaN for the caller to draw again. Bounds on the
// shape spare it the cases that cannot arise.
func AttemptGamma(d Drawer, shape graph.Value, least, greatest float64) graph.Value {
	modest := graph.Bool(greatest < hugeShape).Or(shape.Less(number(hugeShape)))
	if least >= 1 {
		return marsagliaTsang(d, shape, modest)
	}
	return gammaDraw{shape, marsagliaTsang(d, shape.Less(one).Select(shape.Shift(1), shape), modest), d.Exponential()}.value()
}

func marsagliaTsang(drawer Drawer, shape value, modest graph.Cond) value {
	z, u := drawer.Normal(), drawer.Uniform()
	d := shape.Shift(-1.0 / 3)
	c := d.Sqrt().Scale(3).Inverse()
	root := z.FMA(c, one)
	x := root.Square().Mul(root.Mul(d))
	logRatio := either(modest, // of the target to its bound
		func() value { return vmath.LogPositive(root).FMA(d.Scale(3), z.Scale(0.5).FMA(z, d.Sub(x))) },
		func() value {
			w := z.Mul(c)
			return vmath.Log1pmx(w).Scale(3).Add(w.Square().Mul(number(1.5).Sub(w))).Mul(d)
		})
	sure := u.Less(z.Square().Square().FMA(number(-0.0331), one))
	return drawer.shortcut(sure, func() value { return x }, root.Greater(zero).And(vmath.LogPositive(u).Less(logRatio)).Select(x, nan))
}
