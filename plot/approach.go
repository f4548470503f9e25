package plot

import (
	"errors"
	"slices"
	"strconv"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// Approach shows the distribution step by step from the start of an analysis, and its distance
// from the long-run distribution.
func Approach(a *markov.Analysis) (*Figure, error) {
	p := a.Approach
	if p == nil || len(p.Distance) == 0 {
		return nil, errors.New("the analysis does not follow the chain from a start")
	}
	shown := stepsToShow(a)
	steps := span{0, max(1, float64(shown-1))}.padded(0.02).axis("step")
	steps.Whole = true
	curve := func(colour chart.Colour, values []float64) []chart.Mark {
		points := make([]chart.Point, shown)
		for step, y := range values[:shown] {
			points[step] = pt(float64(step), y)
		}
		if shown > 40 {
			return []chart.Mark{chart.Line(solid(colour, 1), points...)}
		}
		return []chart.Mark{chart.Line(solid(colour, 1), points...), chart.Dots{Points: points, Colour: colour, Radius: 1.6}}
	}
	states, highest := chart.Panel{X: steps, Rules: true}, 0.0
	var legend []chart.Key
	for k, state := range p.States {
		values := make([]float64, len(p.P))
		for step, row := range p.P {
			values[step] = row[k]
		}
		states.Marks, legend = append(states.Marks, curve(stateColour(k), values)...), append(legend, stateKey(a.Chain, state, k))
		highest = max(highest, slices.Max(values))
	}
	states.Y = span{0, highest}.padded(0.02).axis("probability")
	distance := chart.Panel{X: steps, Y: span{-0.02, 1.02}.axis("distance from the long run"), Rules: true, Marks: curve(chart.Ink, p.Distance)}
	if s := spanOf(p.Distance...); s.low > 1e-14 && s.low < s.high/30 {
		distance.Y.Min, distance.Y.Max, distance.Y.Log = s.low/2, 1.5, true
	}
	f := newFigure("approach", "Approach to stationarity", "The probability of the main states at each step from the start, and how far the whole distribution is from its long-run one (the total variation distance).",
		[]chart.Panel{states, distance}, legend...)
	f.lastUnkeyed = true
	return f, nil
}

// stepsToShow stops a few cycles after a periodic chain has come as near as it will.
func stepsToShow(a *markov.Analysis) int {
	distance, period := a.Approach.Distance, 1
	last := distance[len(distance)-1]
	for _, class := range a.Closed {
		period = max(period, class.Period)
	}
	if period == 1 || last < 0.01 {
		return len(distance)
	}
	settled := slices.IndexFunc(distance, func(d float64) bool { return d < last+0.001 })
	return min(len(distance), settled+4*period+1)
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
			pen := reference()
			pen.Colour = stateColour(k)
			panel.Marks, y = append(panel.Marks, level(pen, panel.X, f.Exact[state])), y.join(spanOf(f.Exact[state]))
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
	return [...]chart.Colour{chart.Mix(chart.Grey, chart.White, 0.3), chart.Ink}[k%2]
}

func stateKey(c *markov.Chain, state, k int) chart.Key {
	name := c.Label(state)
	if _, err := strconv.Atoi(name); err == nil {
		name = "state " + name
	}
	return lineKey(name, solid(stateColour(k), 1))
}
