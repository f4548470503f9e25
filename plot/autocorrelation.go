package plot

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/diag"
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
	panels, err := eachVariable(t, func(_ int, v draws.Column) chart.Panel {
		rho := correlogram(t, v.Values)
		// Follow it for a few correlation times, in at most so many bars.
		const mostLags = 50
		last := 20
		if time := float64(len(v.Values)) / diag.ESS(v.Values, t.Chains); time > 8 {
			last = int(2.5 * time)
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
			panel.Note, panel.Marks = "undefined", nil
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
	return newFigure("autocorrelation", "Autocorrelation", "How much a draw resembles those after it. The sooner this falls to 0, the more each draw is worth.", panels, legend...), nil
}

// correlogram returns the autocorrelation at a lag, with each chain about its own mean.
func correlogram(t *draws.Table, values []float64) func(lag int) float64 {
	centred, s := make([]float64, len(values)), spanOf(values...)
	for i, x := range values {
		centred[i] = s.share(x)
	}
	for c := range t.Chains {
		chain := t.Chain(centred, c)
		floats.AddConst(-floats.Sum(chain)/float64(t.Draws), chain)
	}
	variance := floats.Dot(centred, centred)
	return func(lag int) (sum float64) {
		for c := range t.Chains {
			chain := t.Chain(centred, c)
			sum += floats.Dot(chain[lag:], chain[:t.Draws-lag])
		}
		return sum / variance
	}
}
