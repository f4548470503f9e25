package library

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// wiener defines the density of the time at which a diffusion first reaches its upper boundary.
// The arguments after the drift are its standard deviation, and a precision that is not needed.
func wiener(t table) {
	const params = "reals, reals, reals, reals, reals"
	for _, further := range []string{"", ", reals", ", reals, real"} {
		t.density("wiener", false, params+further, func(c call, a []value.Value) scalar {
			n, _ := c.rows(a)
			return sumOver(n, func(i int) scalar {
				y, separation, delay, bias, spread := a[0].At(i), a[1].At(i), a[2].At(i), a[3].At(i), zero
				if len(a) > 5 {
					spread = a[5].At(i)
				}
				c.positive("the boundary separation", separation)
				c.require(between(delay, zero, y), "the non-decision time", delay, "from 0 to the variate")
				c.probability("the bias", bias)
				c.require(spread.GreaterEq(zero), "the drift's standard deviation", spread, "0 or more")
				return firstPassage(y.Sub(delay), separation, one.Sub(bias), a[4].At(i), spread)
			})
		})
	}
}

// firstPassage takes the start as a share w of the separation away from the boundary that is reached.
func firstPassage(t, separation, w, drift, spread scalar) scalar {
	distance, widening := separation.Mul(w), spread.Square().Mul(t)
	exponent := spread.Mul(distance).Square().Add(distance.Scale(2).Sub(drift.Mul(t)).Mul(drift)).Div(widening.Shift(1).Scale(2))
	scale := vmath.Log(separation).Scale(2).Add(vmath.Log1p(widening).Scale(0.5))
	return standardPassage(t.Div(separation.Square()), w).Add(exponent).Sub(scale)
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
