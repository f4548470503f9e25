package plot

import (
	"cmp"
	"math"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// MaxPairs is the most variables of [Pairs].
const MaxPairs = 8

// A cloud is the draws that scatter plots show: a sample of a table, and every divergent one.
type cloud struct {
	t                 *draws.Table
	sample, divergent []int
}

func newCloud(t *draws.Table, points int) cloud {
	c := cloud{t: t, sample: spread(t.Chains*t.Draws, points)}
	for i, mark := range t.Values(draws.Divergent) {
		if mark > 0 {
			c.divergent = append(c.divergent, i)
		}
	}
	return c
}

func (c cloud) span(variable int) span {
	values := c.t.Variables[variable].Values
	s := bulk(values)
	for _, i := range c.divergent {
		s = s.join(spanOf(values[i]))
	}
	return s.padded(0.04)
}

func (c cloud) points(x, y int, indices []int) []chart.Point {
	points := make([]chart.Point, len(indices))
	for k, i := range indices {
		points[k] = pt(c.t.Variables[x].Values[i], c.t.Variables[y].Values[i])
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
		text = "Each dot is one of an even sample of the draws."
	}
	if c.divergent != nil {
		text += " Crosses mark all the divergences: where they gather, the sampler cannot follow the target."
	}
	return text
}

// Pairs shows each variable against each other, with their histograms, and marks divergences. Two
// variables give one scatter plot.
func Pairs(t *draws.Table) (*Figure, error) {
	if err := checkVariables(t, 2, MaxPairs); err != nil {
		return nil, err
	}
	n := len(t.Variables)
	if n == 2 {
		c := newCloud(t, 4000)
		panel := chart.Panel{X: c.span(0).axis(t.Variables[0].Name), Y: c.span(1).axis(t.Variables[1].Name), Marks: c.marks(0, 1, 1.1)}
		return newFigure("pairs", "Pairs", c.caption(), []chart.Panel{panel}, c.legend()...).sized(panelWidth, squareHeight), nil
	}
	c, axes, panels := newCloud(t, 1200), make([]chart.Axis, n), make([]chart.Panel, n*n)
	for i, v := range t.Variables {
		axes[i] = c.span(i).axis(v.Name)
	}
	for i := range panels {
		row, column, panel := i/n, i%n, &panels[i]
		switch {
		case column > row:
			panel.Bare = true
		case column == row:
			*panel, _ = newBins(t.Variables[row].Values, 0).panel(nil)
			panel.Note, panel.Y.Label = "", axes[row].Label
		default:
			panel.Y, panel.Marks = axes[row], c.marks(column, row, 0.8)
		}
		if panel.X = axes[column]; row < n-1 {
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
	Steps int // how many to show; 0 means 30
	// OneAtATime draws each step as a move across and then a move up, as Gibbs sampling and
	// componentwise Metropolis–Hastings make it.
	OneAtATime bool
	// Warmup, if set, holds the first iterations, in place of the table.
	Warmup *draws.Table
}

// Path shows the first steps of the first chain over the draws of two variables.
func Path(t *draws.Table, s PathSettings) (*Figure, error) {
	if err := checkVariables(t, 2, 2); err != nil {
		return nil, err
	}
	c, source := newCloud(t, 2000), cmp.Or(s.Warmup, t)
	panel := chart.Panel{Marks: []chart.Mark{c.dots(0, 1, tint(chart.Grey), 1)}}
	var steps [2][]float64
	for i, axis := range []*chart.Axis{&panel.X, &panel.Y} {
		v := t.Variables[i]
		values := source.Values(v.Name)
		steps[i] = values[:min(len(values), source.Draws, max(cmp.Or(s.Steps, 30), 0)+1)]
		*axis = bulk(v.Values).join(spanOf(steps[i]...)).padded(0.04).axis(v.Name)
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
	panel.Marks = append(panel.Marks, chart.Line(solid(chart.Blue, 0.7), route...), chart.Dots{Points: stops, Colour: chart.Blue, Radius: 1.6}, start)
	return newFigure("path", "First steps", "The first steps of the first chain, over the draws.", []chart.Panel{panel},
		dotKey("first draw", start), lineKey("steps", solid(chart.Blue, 1)), dotKey("all draws", chart.Dots{Colour: tint(chart.Grey)}),
	).sized(panelWidth, squareHeight), nil
}
