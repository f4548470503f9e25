package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A quantile that has to be solved for takes microseconds, a lane at a time. Where the parameters
// are numbers it is tabulated instead, against z = Φ⁻¹(p), which spreads both tails out evenly.

// zReach is the greatest |z| whose Φ is still above 0 in float64. A table ends there.
const zReach = 38.5

// tabulatedQuantile returns the quantile at Φ(z) as vector code, unless no table of a fair size is
// accurate enough.
func (f *Family) tabulatedQuantile(z value, p []value) (value, bool) {
	exact := func(z float64) float64 { return f.FromNormal(number(z), p...).Float() }
	if f.Discrete {
		return f.searchSteps(z, p, exact(-zReach), exact(zReach))
	}
	low, high := f.Support(p...)
	// Extremes are left out, where x runs out of exponent.
	const tiny, huge = 1e-300, 1e300
	zAt := func(x float64) float64 {
		return logs(f.LogCDF(number(x), p...), f.LogSurvival(number(x), p...)).probit().Float()
	}
	c := curve{from: max(-zReach, zAt(-huge)), to: min(zReach, zAt(huge)), straighten: vmath.Log, restore: vmath.Exp}
	if low == zero {
		c.from = max(c.from, zAt(tiny))
	} else {
		middle := placement{number(exact(0)), number(exact(0.5) - exact(-0.5))}
		c.straighten = func(x value) value { return vmath.Asinh(middle.standardise(x)) }
		c.restore = func(y value) value { return middle.place(vmath.Sinh(y)) }
		c.noise = math.Abs(middle.mu.Float()) / middle.sigma.Float()
	}
	for c.pieces = graph.SmallTable; c.from < c.to && c.pieces <= 256; c.pieces *= 4 {
		if c.fit(exact) {
			x := high.Min(low.Max(c.at(z)))
			if c.from > -zReach {
				x = z.Less(number(c.from)).Select(low, x)
			}
			if c.to < zReach {
				x = z.Greater(number(c.to)).Select(high, x)
			}
			return x, true
		}
	}
	return nan, false
}

// searchSteps bisects a table of the z at which a discrete quantile steps up.
func (f *Family) searchSteps(z value, p []value, first, last float64) (value, bool) {
	const mostSteps = 1 << 12
	if !(last-first < mostSteps) {
		return nan, false
	}
	steps := graph.NewTable(make([]float64, int(last-first)+1))
	for i := range steps.Entries() {
		steps.Entries()[i] = math.Inf(1)
		if k := number(first + float64(i)); k.Float() < last {
			steps.Entries()[i] = logs(f.LogCDF(k, p...), f.LogSurvival(k, p...)).probit().Float()
		}
	}
	passed := z.IsNaN().Select(nan, number(0x1p52)) // as a table's index
	for stride := float64(len(steps.Entries()) / 2); stride >= 1; stride /= 2 {
		passed = steps.Lookup(passed.Shift(stride-1)).Less(z).Select(passed.Shift(stride), passed)
	}
	return passed.Shift(-0x1p52).Shift(first), true
}

// A curve is a piecewise polynomial for a straightened quantile. Its pieces are shortest near z = 0.
type curve struct {
	from, to            float64 // in z
	straighten, restore func(value) value
	noise               float64 // the rounding of a straightened value, in units of that of 1
	pieces              int
	points              [curvePoints]float64 // within a piece, from 0 to 1
	coefficients        [curvePoints]*graph.Table
}

const (
	curvePoints    = 14
	curveTolerance = 2e-12
	curveKnee      = 8 // the |z| up to which pieces are of about one length
)

func warp(z value) value { return z.Div(z.FMA(z, number(curveKnee*curveKnee)).Sqrt()) }

func unwarp(w value) value { return w.Scale(curveKnee).Div(w.Neg().FMA(w, one).Sqrt()) }

// layout maps the number of a piece, with its fraction, to warped z.
func (c *curve) layout() placement {
	from := warp(number(c.from))
	return placement{from, warp(number(c.to)).Sub(from).Div(number(float64(c.pieces)))}
}

// fit interpolates the function, and reports whether each piece is right where it errs most.
func (c *curve) fit(exact func(z float64) float64) bool {
	for i := range c.points {
		c.points[i], c.coefficients[i] = (1+chebyshevPoint(i, curvePoints))/2, graph.NewTable(make([]float64, c.pieces))
	}
	for piece := range c.pieces {
		straight := func(t float64) float64 {
			return c.straighten(number(exact(unwarp(c.layout().place(number(float64(piece) + t))).Float()))).Float()
		}
		var values [curvePoints]float64
		for i, t := range c.points {
			values[i] = straight(t)
		}
		size := 1 + max(math.Abs(values[0]), math.Abs(values[curvePoints-1]))/16 + c.noise/1000
		divideDifferences(c.points[:], values[:])
		for _, t := range []float64{0, 0.5, 1} {
			fitted := newtonForm(number(t), c.points[:], func(i int) value { return number(values[i]) })
			if !(math.Abs(fitted.Float()-straight(t)) < curveTolerance*size) {
				return false
			}
		}
		for i, v := range values {
			c.coefficients[i].Entries()[piece] = v
		}
	}
	return true
}

func (c *curve) at(z value) value {
	place := c.layout().standardise(warp(number(c.to).Min(number(c.from).Max(z))))
	piece := number(float64(c.pieces - 1)).Min(zero.Max(place.Floor()))
	index := piece.Shift(0x1p52)
	return c.restore(newtonForm(place.Sub(piece), c.points[:], func(i int) value { return c.coefficients[i].Lookup(index) }))
}
