package library

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/quadrature"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// wiener defines the law of the time at which a diffusion first reaches its upper boundary. After
// the drift may come its standard deviation, then the ranges of the start and of the non-decision
// time, and last a precision that is not needed.
func wiener(t table) {
	params := func(n int) string { return "reals" + strings.Repeat(", reals", n-1) }
	overRows := func(n int, f func(passage) scalar) func(call, []value.Value) scalar {
		return func(c call, a []value.Value) scalar {
			rows, _ := c.rows(a)
			return sumOver(rows, func(i int) scalar { return f(c.passage(a[:n], i)) })
		}
	}
	t.density("wiener", false, params(5), overRows(5, passage.logDensity))
	for _, precision := range []string{"", ", real"} {
		for _, n := range []int{6, 8} {
			t.density("wiener", false, params(n)+precision, overRows(n, passage.logDensity))
		}
		for _, n := range []int{5, 8} {
			for name, tail := range map[string]func(passage) scalar{"wiener_lcdf_unnorm": passage.logCDF, "wiener_lccdf_unnorm": passage.logSurvival} {
				t.def(name, params(n)+precision+" -> real", func(c call, a []value.Value) value.Value { return value.RealOf(overRows(n, tail)(c, a)) })
			}
		}
	}
}

// A diffusion starts a share w of the separation away from the boundary that is reached. From
// trial to trial its drift is normal, and w is uniform.
type diffusion struct{ separation, w, drift, driftSpread, startRange scalar }

// A passage is an observation of a diffusion, whose decision time is uniform from latest − delayRange to latest.
type passage struct {
	diffusion
	latest, delayRange scalar
}

func (c call) passage(a []value.Value, row int) passage {
	var x [8]scalar
	for i, v := range a {
		x[i] = v.At(row)
	}
	y, delay, bias := x[0], x[2], x[3]
	p := passage{diffusion{x[1], one.Sub(bias), x[4], x[5], x[6]}, y.Sub(delay), x[7]}
	c.positive("the boundary separation", p.separation)
	c.require(between(delay, zero, y), "the non-decision time", delay, "from 0 to the variate")
	c.probability("the bias", bias)
	c.require(p.driftSpread.GreaterEq(zero), "the drift's standard deviation", p.driftSpread, "0 or more")
	if p.startRange != zero {
		c.require(between(p.startRange, zero, bias.Min(p.w).Scale(2)), "the range of the start", p.startRange, "0 or more, and within the boundaries")
	}
	c.require(p.delayRange.GreaterEq(zero), "the range of the non-decision time", p.delayRange, "0 or more")
	return p
}

// earliest returns the least decision time that fits the observation.
func (p passage) earliest() scalar { return p.latest.Sub(p.delayRange).Max(zero) }

func (p passage) logDensity() scalar {
	switch {
	case p.delayRange != zero:
		return vmath.Log(p.overDelays(p.delayRange.Inverse(), zero))
	case p.startRange != zero:
		return vmath.Log(p.density(p.latest))
	}
	return p.fixedStart(p.latest)
}

func (p passage) logCDF() scalar {
	slope := p.delayRange.Inverse()
	return vmath.Log(p.integral(zero, p.earliest(), one, zero).Add(p.overDelays(p.latest.Mul(slope), slope.Neg())))
}

func (p passage) logSurvival() scalar {
	slope := p.delayRange.Inverse()
	return vmath.Log(p.integral(p.latest, infinity, one, zero).Add(p.overDelays(one.Sub(p.latest.Mul(slope)), slope)))
}

// overDelays is [diffusion.integral] over the decision times that fit the observation.
func (p passage) overDelays(intercept, slope scalar) scalar {
	if p.delayRange == zero {
		return zero
	}
	return p.integral(p.earliest(), p.latest, intercept, slope)
}

const wienerTolerance = 1e-7 // of the last change; the rule doubles its digits at each level

func (d diffusion) list() []scalar {
	return []scalar{d.separation, d.w, d.drift, d.driftSpread, d.startRange}
}

func diffusionOf(x []scalar) diffusion { return diffusion{x[0], x[1], x[2], x[3], x[4]} }

// integral integrates the density of the decision time t, weighted by intercept + slope·t.
func (d diffusion) integral(from, to, intercept, slope scalar) scalar {
	rule := overTimes[0]
	if d.startRange != zero {
		rule = overTimes[1]
	}
	return rule().Over(from, to, slices.Concat([]scalar{intercept, slope}, d.list()))
}

// overTimes has a rule for a fixed start and one for a varying start.
var overTimes = [...]func() *quadrature.Rule{timeRule(false), timeRule(true)}

func timeRule(startVaries bool) func() *quadrature.Rule {
	return sync.OnceValue(func() *quadrature.Rule {
		return quadrature.New(graph.Trace(9, func(x []scalar) []scalar {
			t, d := x[0], diffusionOf(x[4:])
			if !startVaries {
				d.startRange = zero
			}
			return []scalar{t.Equal(zero).Select(zero, d.density(t)).Mul(t.FMA(x[3], x[2]))}
		}), wienerTolerance)
	})
}

func (d diffusion) density(t scalar) scalar {
	if d.startRange == zero {
		return vmath.Exp(d.fixedStart(t))
	}
	// Early passages come from the nearest starts alone, and the rule must not step over those.
	const reach = 9 // standard deviations
	half, travelled := graph.Const(0.5), d.drift.Mul(t)
	nearest := d.w.Sub(d.startRange.Mul(half)).Mul(d.separation)
	variance := d.driftSpread.Square().Mul(t).Shift(1).Mul(t)
	furthest := nearest.Sub(travelled).Max(zero).Square().Add(variance.Scale(reach * reach)).Sqrt().Add(travelled)
	end := furthest.Div(d.separation).Sub(d.w).Div(d.startRange).Min(half)
	return overStarts().Over(half.Neg(), end, append(d.list(), t))
}

var overStarts = sync.OnceValue(func() *quadrature.Rule {
	return quadrature.Gauss(graph.Trace(8, func(x []scalar) []scalar {
		d := diffusionOf(x[2:])
		d.w = x[0].FMA(d.startRange, d.w)
		return []scalar{vmath.Exp(d.fixedStart(x[7]))}
	}))
})

// fixedStart returns the log density of the decision time, without the range of the start.
func (d diffusion) fixedStart(t scalar) scalar {
	distance, widening := d.separation.Mul(d.w), d.driftSpread.Square().Mul(t)
	exponent := d.driftSpread.Mul(distance).Square().Add(distance.Scale(2).Sub(d.drift.Mul(t)).Mul(d.drift)).Div(widening.Shift(1).Scale(2))
	scale := vmath.Log(d.separation).Scale(2).Add(vmath.Log1p(widening).Scale(0.5))
	return standardPassage(t.Div(d.separation.Square()), d.w).Add(exponent).Sub(scale)
}

// standardPassage is the log density with no drift and a separation of 1. Of the series for small
// and for large times (Navarro and Fuss 2009), each is exact to rounding on its side of ½.
func standardPassage(t, w scalar) scalar {
	decay := t.Inverse().Scale(-0.5)
	images := sumOver(7, func(i int) scalar {
		k := float64(2 * (i - 3))
		return w.Shift(k).Mul(vmath.Exp(w.Scale(2).Shift(k).Scale(k).Mul(decay)))
	})
	early := vmath.Log(images.Div(t.Mul(t.Scale(2 * math.Pi).Sqrt()))).Add(w.Square().Mul(decay))
	rate := t.Scale(-math.Pi * math.Pi / 2)
	modes := sumOver(4, func(i int) scalar {
		k := float64(i + 1)
		return vmath.SinPi(w.Scale(k)).Scale(k * math.Pi).Mul(vmath.Exp(rate.Scale(k*k - 1)))
	})
	return t.Less(graph.Const(0.5)).Select(early, vmath.Log(modes).Add(rate))
}
