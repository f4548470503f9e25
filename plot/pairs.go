package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A cloud is the draws that scatter plots show: a sample of a table, and every divergent one.
type cloud struct {
	t                 *draws.Table
	rulers            []ruler
	axes              []chart.Axis
	jitter            []float64 // how widely each variable's dots are scattered about their values
	sample, divergent []int
}

func newCloud(t *draws.Table, points int) cloud {
	c := cloud{t: t, sample: spread(t.Chains*t.Draws, points), jitter: make([]float64, len(t.Variables))}
	for i, mark := range t.Values(draws.Divergent) {
		if mark > 0 {
			c.divergent = append(c.divergent, i)
		}
	}
	for k, v := range t.Variables {
		r := rulerOf(v.Values)
		s := r.span
		if bars := r.cut(s, mostBars, 1); bars.each {
			if s = bars.span; r.all.half() > 0 {
				c.jitter[k] = 0.6 * r.unit // or they would hide each other
			}
		}
		for _, i := range c.divergent {
			s = s.join(spanOf(r.place(v.Values[i])))
		}
		c.rulers, c.axes = append(c.rulers, r), append(c.axes, r.axisOver(s.padded(0.04), v.Name))
	}
	return c
}

func (c cloud) points(x, y int, indices []int) []chart.Point {
	place := func(variable, i int) float64 {
		return c.rulers[variable].place(c.t.Variables[variable].Values[i]) + c.jitter[variable]*(scramble(i*mostPairs+variable)-0.5)
	}
	points := make([]chart.Point, len(indices))
	for k, i := range indices {
		points[k] = pt(place(x, i), place(y, i))
	}
	return points
}

// dots fades the sample the more, the larger it is.
func (c cloud) dots(x, y int, colour chart.Colour, radius float64) chart.Dots {
	opacity := min(0.8, 16/math.Sqrt(float64(len(c.sample))))
	return chart.Dots{Points: c.points(x, y, c.sample), Colour: chart.Faded(colour, opacity), Radius: radius}
}

func (c cloud) marks(x, y int, radius float64) []chart.Mark {
	return []chart.Mark{c.dots(x, y, chart.Blue, radius), crosses(c.points(x, y, c.divergent))}
}

// panel shows marks over the first two variables, and says what share of their draws lies outside.
func (c cloud) panel(marks ...chart.Mark) chart.Panel {
	x, y, hidden := span{c.axes[0].Min, c.axes[0].Max}, span{c.axes[1].Min, c.axes[1].Max}, 0
	xs, ys, xRuler, yRuler := c.t.Variables[0].Values, c.t.Variables[1].Values, c.rulers[0], c.rulers[1]
	for i := range xs {
		if !x.holds(xRuler.place(xs[i])) || !y.holds(yRuler.place(ys[i])) {
			hidden++
		}
	}
	return chart.Panel{X: c.axes[0], Y: c.axes[1], Marks: marks, Note: leftOut(hidden, len(xs))}
}

func crosses(points []chart.Point) chart.Dots {
	return chart.Dots{Points: points, Colour: chart.Red, Radius: 1.8, Crosses: true}
}

func (c cloud) legend() []chart.Key {
	if c.divergent == nil {
		return nil
	}
	return []chart.Key{dotKey("draw", chart.Dots{Colour: chart.Blue}), dotKey("divergence", crosses(nil))}
}

func (c cloud) caption() string {
	text := "Each dot is a draw."
	if len(c.sample) < c.t.Chains*c.t.Draws {
		text = "Each dot is a draw, from a sample that is spread over the whole run."
	}
	if slices.Max(c.jitter) > 0 {
		text += " Discrete values are jittered, so that their dots do not hide each other."
	}
	if c.divergent != nil {
		text += " Crosses mark all the divergences: where they gather, the sampler cannot follow the target."
	}
	return text
}

const mostPairs = 8

// Pairs shows each of up to 8 variables against each other, with their histograms, and marks
// divergences. Two variables give one scatter plot.
func Pairs(t *draws.Table) (*Figure, error) {
	if err := checkVariables(t, 2, mostPairs); err != nil {
		return nil, err
	}
	n := len(t.Variables)
	if n == 2 {
		c := newCloud(t, 4000)
		return newFigure("pairs", "Pairs", c.caption(), []chart.Panel{c.panel(c.marks(0, 1, 1.1)...)}, c.legend()...).sized(panelWidth, squareHeight), nil
	}
	c, panels := newCloud(t, 1200), make([]chart.Panel, n*n)
	for i := range panels {
		row, column, panel := i/n, i%n, &panels[i]
		switch {
		case column > row:
			panel.Bare = true
		case column == row:
			*panel = newBins(t.Variables[row].Values, c.rulers[row], 0).panel()
			panel.Note, panel.Y.Label = "", c.axes[row].Label
		default:
			panel.Y, panel.Marks = c.axes[row], c.marks(column, row, 0.8)
		}
		if panel.X = c.axes[column]; row < n-1 {
			panel.X.Label, panel.X.Unmarked = "", true
		}
		if panel.Y.Unmarked = column > 0 || row == 0; column > 0 {
			panel.Y.Label = ""
		}
	}
	side := max(90, 420/float64(n))
	f := newFigure("pairs", "Pairs", c.caption(), panels, c.legend()...).sized(side, side)
	f.whole, f.sheet.Columns, f.sheet.Gap = true, n, 0
	return f, nil
}

// squareHeight makes the frame of a panel about square.
const squareHeight = 235.0

// PathSettings adjust [Path].
type PathSettings struct {
	Steps int // how many to show, up to 10,000; 0 means 30
	// OneAtATime draws each step as a move across and then a move up, as Gibbs sampling and
	// componentwise Metropolis–Hastings make it.
	OneAtATime bool
	// Warmup, if set, holds the first iterations, in place of the table.
	Warmup *draws.Table
}

// Path shows the first steps of the first chain over the draws of two variables.
func Path(t *draws.Table, s PathSettings) (*Figure, error) {
	const mostSteps = 10_000
	if err := checkVariables(t, 2, 2); err != nil {
		return nil, err
	} else if s.Steps < 0 || s.Steps > mostSteps {
		return nil, fmt.Errorf("a path cannot show %d steps; the most is %d", s.Steps, mostSteps)
	}
	c, source := newCloud(t, 2000), cmp.Or(s.Warmup, t)
	var steps [2][]float64
	for k, v := range t.Variables {
		values, r := source.Values(v.Name), c.rulers[k]
		for _, x := range values[:min(len(values), source.Draws, cmp.Or(s.Steps, 30)+1)] {
			steps[k] = append(steps[k], r.place(x))
		}
		c.axes[k] = r.axisOver(span{c.axes[k].Min, c.axes[k].Max}.join(spanOf(steps[k]...).padded(0.05)), v.Name)
	}
	var stops, route []chart.Point
	for i := range min(len(steps[0]), len(steps[1])) {
		if s.OneAtATime && i > 0 {
			route = append(route, pt(steps[0][i], steps[1][i-1]))
		}
		stops = append(stops, pt(steps[0][i], steps[1][i]))
		route = append(route, stops[i])
	}
	start := chart.Dots{Points: stops[:min(1, len(stops))], Colour: chart.Orange, Radius: 3.2}
	panel := c.panel(c.dots(0, 1, tint(chart.Grey), 1), chart.Line(solid(chart.Blue, 0.7), route...), chart.Dots{Points: stops, Colour: chart.Blue, Radius: 1.6}, start)
	return newFigure("path", "First steps", "The first steps of the first chain, over the draws.", []chart.Panel{panel},
		dotKey("first draw", start), lineKey("steps", solid(chart.Blue, 1)), dotKey("all draws", chart.Dots{Colour: tint(chart.Grey)}),
	).sized(panelWidth, squareHeight), nil
}
