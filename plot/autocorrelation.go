package plot

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// Autocorrelation shows each variable's correlation with its later draws, averaged over the chains.
// If thin is above 1, it also shows what is left when one draw in so many is kept.
func Autocorrelation(t *draws.Table, thin int) (*Figure, error) {
	if t.Draws < 4 {
		return nil, errors.New("an autocorrelation needs at least four draws in each chain")
	}
	thinned := chart.Dots{Colour: chart.Orange, Radius: 1.7}
	var centred []float64
	panels, err := eachVariable(t, func(_ int, v draws.Column) chart.Panel {
		centred = append(centred[:0], v.Values...)
		rho := correlogram(t, centred)
		// Follow it until it has died away, in at most so many bars.
		const fewestLags, mostLags, faded = 20, 50, 0.03
		last := fewestLags
		for last < t.Draws/2 && rho(last*3/4) > faded {
			last += last / 2
		}
		last = min(last, t.Draws/2)
		stride := (last-1)/mostLags + 1
		stems, dots, lowest := chart.Shapes{Colour: chart.Blue}, thinned, -0.05
		for lag := 0; lag <= last; lag += stride {
			x, y, half := float64(lag), rho(lag), 0.3*float64(stride)
			stems.Polygons, lowest = append(stems.Polygons, chart.Rectangle(x-half, 0, x+half, y)), spanOf(lowest, y).low
			if thin > 1 && lag <= t.Draws/2/thin {
				dots.Points = append(dots.Points, pt(x, rho(lag*thin)))
				lowest = spanOf(lowest, dots.Points[len(dots.Points)-1].Y).low
			}
		}
		panel := chart.Panel{X: chart.Axis{Label: "lag", Min: -float64(stride), Max: float64(last + stride), Whole: true}, Y: span{lowest - 0.04, 1.04}.axis("autocorrelation")}
		if panel.Marks = []chart.Mark{level(solid(chart.Grey, 0.5), panel.X, 0), stems, dots}; math.IsNaN(rho(0)) {
			panel.Note, panel.Marks = "never moves", nil
		}
		return panel
	})
	if err != nil {
		return nil, err
	}
	var legend []chart.Key
	if thin > 1 {
		legend = []chart.Key{areaKey("every draw", chart.Blue), dotKey(fmt.Sprintf("one draw in %d", thin), thinned)}
	}
	return newFigure("autocorrelation", "Autocorrelation", "How much a draw resembles the one so many draws later. The sooner this falls to 0, the more each draw is worth.", panels, legend...), nil
}

// correlogram centres each chain on its own mean, in place, and returns the autocorrelation at a lag.
func correlogram(t *draws.Table, values []float64) func(lag int) float64 {
	s := spanOf(values...)
	for c := range t.Chains {
		// Shares of the span cannot overflow, and with the first taken off, a frozen chain is exactly 0.
		chain, first, sum, n := t.Chain(values, c), math.NaN(), 0.0, 0.0
		for i, x := range chain {
			if x = s.share(x); finite(x) {
				if n == 0 {
					first = x
				}
				sum, n = sum+(x-first), n+1
			}
			chain[i] = x - first
		}
		for i, x := range chain {
			if chain[i] = x - sum/n; !finite(x) {
				chain[i] = 0
			}
		}
	}
	variance := floats.Dot(values, values)
	return func(lag int) (sum float64) {
		for c := range t.Chains {
			chain := t.Chain(values, c)
			sum += floats.Dot(chain[lag:], chain[:t.Draws-lag])
		}
		return sum / variance
	}
}
