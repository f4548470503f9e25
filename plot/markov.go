package plot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// stateAxis has state i at first + i. It names up to 20 states. More get their own numbers if their
// labels count upwards, and are otherwise numbered from 1.
func stateAxis(c *markov.Chain, label string) (axis chart.Axis, first float64) {
	const mostNamed, mostNumerals = 20, 12
	n := c.Len()
	start, err := strconv.Atoi(c.Label(0))
	counting := err == nil
	for _, i := range spread(n, 1000) {
		counting = counting && c.Label(i) == strconv.Itoa(start+i)
	}
	switch {
	case counting && n > mostNumerals:
		first = float64(start)
	case n > mostNamed:
		first, label = 1, label+" (in order, from 1)"
	default:
		for i := range n {
			axis.Names = append(axis.Names, c.Label(i))
		}
	}
	return chart.Axis{Label: label, Min: first - 0.5, Max: first + float64(n) - 0.5, Whole: true, Names: axis.Names}, first
}

// probability shows a positive probability briefly, and never rounds it to 0 or 1.
func probability(p float64) string {
	text := fmt.Sprintf("%.2g", p)
	for digits := 3; text == "1" && p < 1-1e-12; digits++ {
		text = fmt.Sprintf("%.*g", digits, p)
	}
	return strings.NewReplacer("e-0", "e−", "e-", "e−").Replace(text)
}

// Matrix shows the transition probabilities as a heat map. In a large chain, a cell shows the
// likeliest move of a block of states.
func Matrix(c *markov.Chain) (*Figure, error) {
	const mostCells, mostNumbered, faintest = 200, 12, 0.08
	n := c.Len()
	side := min(n, mostCells)
	levels := make([]float64, side*side)
	for i := range n {
		to, p := c.Row(i)
		for k, j := range to {
			cell := &levels[i*side/n*side+int(j)*side/n]
			*cell = max(*cell, p[k])
		}
	}
	// The colours start above white, which is kept for moves that are impossible.
	highest, widest := slices.Max(levels), 0.0
	scale := &chart.Axis{Label: "probability", Min: -highest * faintest / (1 - faintest), Max: highest}
	panel := chart.Panel{Scale: scale, Equal: true, Marks: []chart.Mark{chart.Field{Columns: side, Levels: levels}}}
	for cell, p := range levels {
		if p == 0 {
			continue
		}
		levels[cell] = scale.Share(p)
		if n <= mostNumbered {
			text := label(pt(float64(cell%n), float64(cell/n)), probability(p), chart.Small, chart.Middle)
			if levels[cell] > 0.62 {
				text.Colour = chart.White
			}
			panel.Marks, widest = append(panel.Marks, text), max(widest, chart.TextWidth(text.Text, text.Size))
		}
	}
	panel.X, _ = stateAxis(c, "to")
	panel.Y, _ = stateAxis(c, "from")
	panel.Y.Min, panel.Y.Max = panel.Y.Max, panel.Y.Min
	caption := "The probability of each move; white is impossible."
	if side < n {
		caption = "The likeliest move between each two blocks of states; white is impossible."
	}
	const usual = 165 // the side of the frame
	grown := longestName(panel.X) + max(0, max(11, widest+5)*float64(len(panel.X.Names))-usual)
	return newFigure("matrix", "Transition matrix", caption, []chart.Panel{panel}).sized(panelWidth+grown, 200+grown), nil
}

// longestName returns the room that an axis gives its names.
func longestName(a chart.Axis) (width float64) {
	for _, name := range a.Names {
		width = max(width, chart.TextWidth(name, chart.Small))
	}
	return min(width, chart.NameRoom)
}

// statePanel shows distributions over the states: as bars, or as curves if the states are many.
func statePanel(c *markov.Chain, series ...bars) (panel chart.Panel, first float64) {
	panel.X, first = stateAxis(c, "state")
	panel.Y, panel.Rules = chart.Axis{Label: "probability"}, true
	for _, s := range series {
		panel.Y.Max = max(panel.Y.Max, 1.06*spanOf(s.heights...).high)
	}
	if c.Len() <= mostBars {
		panel.Marks = sideBySide(first, 1, series...)
		return panel, first
	}
	for _, s := range series {
		curve := Timeline{}.extremes(s.heights, 0, float64(c.Len()))
		for i := range curve {
			curve[i].X += first - 1
		}
		panel.Marks = append(panel.Marks, chart.Line(solid(s.colour, 0.9), curve...))
	}
	panel.X = span{first, first + float64(c.Len()-1)}.padded(0.02).axis(panel.X.Label)
	return panel, first
}

// Stationary shows the stationary distribution, or that of each closed class if there are several.
func Stationary(a *markov.Analysis) (*Figure, error) {
	if len(a.Stationary) == 0 {
		return nil, errors.New("the analysis has no stationary distribution")
	}
	caption := "The share of the time that the chain spends in each state, in the long run."
	series, legend := []bars{{a.WithinClasses(), chart.Blue}}, []chart.Key(nil)
	if classes := len(a.Stationary); classes > 1 {
		caption = fmt.Sprintf("Each of the %d closed classes has its own distribution, which sums to 1. Any mixture of them is stationary too.", classes)
		if classes <= chart.Hues {
			series = nil
			for k, s := range a.Stationary {
				series = append(series, bars{s.Full(a.Chain.Len()), chart.Hue(k)})
				legend = append(legend, areaKey("class of "+a.Chain.Label(s.States[0]), chart.Hue(k)))
			}
		}
	}
	panel, first := statePanel(a.Chain, series...)
	if a.Chain.Len() <= mostBars {
		panel.Marks = nil // classes share no states, so their bars need not make room for each other
		for _, s := range series {
			panel.Marks = append(panel.Marks, sideBySide(first, 1, s)...)
		}
	}
	return newFigure("stationary", "Stationary distribution", caption, []chart.Panel{panel}, legend...).sized(panelWidth, panelHeight+longestName(panel.X)/2), nil
}

// Frequencies shows an estimate of the stationary distribution with its 95% intervals, beside the
// exact one unless that is nil.
func Frequencies(c *markov.Chain, estimate markov.StationaryEstimate, exact []float64) (*Figure, error) {
	n := c.Len()
	if len(estimate.P) != n || len(estimate.Low) != n || len(estimate.High) != n || exact != nil && len(exact) != n {
		return nil, fmt.Errorf("the estimate does not have a value for each of the %d states", n)
	}
	series, legend := []bars{{estimate.P, tint(chart.Blue)}}, []chart.Key{areaKey("estimate", tint(chart.Blue))}
	if exact != nil {
		series, legend = append(series, bars{exact, chart.Orange}), append(legend, areaKey("exact", chart.Orange))
	}
	panel, first := statePanel(c, series...)
	if n <= mostBars {
		whiskers := chart.Lines{Pen: solid(chart.Ink, 0.9)}
		for i := range n {
			x := first + float64(i) + barCentre(0, len(series))
			whiskers.Runs = append(whiskers.Runs, []chart.Point{pt(x, estimate.Low[i]), pt(x, estimate.High[i])})
		}
		panel.Marks, panel.Y.Max = append(panel.Marks, whiskers), max(panel.Y.Max, 1.03*spanOf(estimate.High...).high)
		legend = slices.Insert(legend, 1, lineKey("95% interval", whiskers.Pen))
	} else {
		for k, s := range series {
			legend[k] = lineKey(legend[k].Label, solid(s.colour, 1))
		}
	}
	return newFigure("stationary", "Stationary distribution", "The estimated share of the time in each state.", []chart.Panel{panel}, legend...).
		sized(panelWidth, panelHeight+longestName(panel.X)/2), nil
}
