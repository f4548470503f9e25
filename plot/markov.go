package plot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// namedStates is the most states that an axis names.
const namedStates = 20

// stateAxis has state i at first + i. Too many to name are numbered from 1.
func stateAxis(c *markov.Chain, label string) (axis chart.Axis, first float64) {
	if n := c.Len(); n > namedStates {
		return chart.Axis{Label: label + " (in order, from 1)", Min: 0.5, Max: float64(n) + 0.5, Whole: true}, 1
	}
	axis = chart.Axis{Label: label, Min: -0.5, Max: float64(c.Len()) - 0.5}
	for i := range c.Len() {
		axis.Names = append(axis.Names, c.Label(i))
	}
	return axis, 0
}

// probability shows a positive probability briefly, and never rounds it to 0 or 1.
func probability(p float64) string {
	text := fmt.Sprintf("%.2g", p)
	for digits := 3; text == "1" && p < 1-1e-12; digits++ {
		text = fmt.Sprintf("%.*g", digits, p)
	}
	return text
}

// Matrix shows the transition probabilities as a heat map. In a large chain, a cell shows the
// likeliest move of a block of states.
func Matrix(c *markov.Chain) (*Figure, error) {
	const mostCells, mostWritten, faintest = 200, 7, 0.08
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
	highest := slices.Max(levels)
	panel := chart.Panel{Scale: &chart.Axis{Label: "probability", Max: highest}, Equal: true, Marks: []chart.Mark{chart.Field{Columns: side, Levels: levels}}}
	for cell, p := range levels {
		if p == 0 {
			continue
		}
		levels[cell] = max(p/highest, faintest) // only an impossible move is white
		if n <= mostWritten {
			text := label(pt(float64(cell%n), float64(cell/n)), probability(p), chart.Small, chart.Middle)
			if levels[cell] > 0.62 {
				text.Colour = chart.White
			}
			panel.Marks = append(panel.Marks, text)
		}
	}
	panel.X, _ = stateAxis(c, "to")
	panel.Y, _ = stateAxis(c, "from")
	panel.Y.Min, panel.Y.Max = panel.Y.Max, panel.Y.Min
	caption := "The probability of each move; white is impossible."
	if side < n {
		caption = "The likeliest move between each two blocks of states; white is impossible."
	}
	grown := longestName(panel.X) + 5*float64(max(len(panel.X.Names)-10, 0))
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
		panel.Marks = sideBySide(first, series...)
		return panel, first
	}
	for _, s := range series {
		panel.Marks = append(panel.Marks, chart.Line(solid(s.colour, 0.9), Timeline{}.extremes(s.heights, 0, float64(c.Len()))...))
	}
	panel.X = span{1, float64(c.Len())}.padded(0.02).axis(panel.X.Label)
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
			panel.Marks = append(panel.Marks, sideBySide(first, s)...)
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
	}
	return newFigure("stationary", "Stationary distribution", "The estimated share of the time in each state.", []chart.Panel{panel}, legend...).
		sized(panelWidth, panelHeight+longestName(panel.X)/2), nil
}

// Approach shows the distribution step by step from the start of an analysis, and its distance
// from the long-run distribution.
func Approach(a *markov.Analysis) (*Figure, error) {
	p := a.Approach
	if p == nil || len(p.Distance) == 0 {
		return nil, errors.New("the analysis does not follow the chain from a start")
	}
	steps := span{0, max(1, float64(len(p.Distance)-1))}.padded(0.02).axis("step")
	steps.Whole = true
	curve := func(colour chart.Colour, values []float64) []chart.Mark {
		points := make([]chart.Point, len(values))
		for step, y := range values {
			points[step] = pt(float64(step), y)
		}
		if len(values) > 40 {
			return []chart.Mark{chart.Line(solid(colour, 1), points...)}
		}
		return []chart.Mark{chart.Line(solid(colour, 1), points...), chart.Dots{Points: points, Colour: colour, Radius: 1.6}}
	}
	states := chart.Panel{X: steps, Y: span{-0.02, 1.02}.axis("probability"), Rules: true}
	var legend []chart.Key
	for k, state := range p.States {
		values := make([]float64, len(p.P))
		for step, row := range p.P {
			values[step] = row[k]
		}
		states.Marks, legend = append(states.Marks, curve(stateColour(k), values)...), append(legend, stateKey(a.Chain, state, k))
	}
	distance := chart.Panel{X: steps, Y: span{-0.02, 1.02}.axis("distance from the long run"), Rules: true, Marks: curve(chart.Ink, p.Distance)}
	if s := spanOf(p.Distance...); s.low > 1e-14 && s.low < s.high/30 {
		distance.Y.Min, distance.Y.Max, distance.Y.Log = s.low/2, 1.5, true
	}
	f := newFigure("approach", "Approach to stationarity", "The probability of the main states at each step from the start, and the distance, in total variation, from the long-run distribution.",
		[]chart.Panel{states, distance}, legend...)
	f.lastUnkeyed = true
	return f, nil
}

// Visits shows how the frequencies of the likeliest states settle along simulated paths.
func Visits(f *markov.Frequencies) (*Figure, error) {
	if len(f.Times) < 2 {
		return nil, errors.New("the paths are too short for a running estimate")
	}
	panel := chart.Panel{X: chart.Axis{Label: "steps", Min: float64(f.Times[0]), Max: float64(f.Times[len(f.Times)-1]), Log: true, Whole: true}}
	y, legend := spanOf(), []chart.Key(nil)
	for k, state := range f.States {
		points := make([]chart.Point, len(f.Times))
		for i, time := range f.Times {
			points[i] = pt(float64(time), f.Running[i][k])
			y = y.join(spanOf(points[i].Y))
		}
		panel.Marks, legend = append(panel.Marks, chart.Line(solid(stateColour(k), 1), points...)), append(legend, stateKey(f.Chain, state, k))
		if f.Exact != nil {
			panel.Marks, y = append(panel.Marks, level(reference(), panel.X, f.Exact[state])), y.join(spanOf(f.Exact[state]))
		}
	}
	if panel.Y = y.padded(0.05).axis("frequency so far"); f.Exact != nil {
		legend = append(legend, lineKey("exact", reference()))
	}
	return newFigure("running", "Convergence", "The share of the steps so far that were spent in each of the main states.", []chart.Panel{panel}, legend...), nil
}

// stateColour returns that of the kth state that a figure follows.
func stateColour(k int) chart.Colour {
	if k < chart.Hues {
		return chart.Hue(k)
	}
	return [...]chart.Colour{chart.Grey, others()}[k%2]
}

func stateKey(c *markov.Chain, state, k int) chart.Key {
	name := c.Label(state)
	if _, err := strconv.Atoi(name); err == nil {
		name = "state " + name
	}
	return lineKey(name, solid(stateColour(k), 1))
}
