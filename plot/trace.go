package plot

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A Timeline places draws among the iterations of a run. In the zero Timeline they are all of them.
type Timeline struct {
	Warmup     *draws.Table // the burn-in of some or all chains, or nil
	Iterations []int        // of each draw of Warmup; nil means 1, 2 and so on
	Thin       int          // the iterations for each draw that was kept; 0 means 1
}

// TimelineOf returns the timeline of the draws that t.Thin(warmup, thin) keeps.
func TimelineOf(t *draws.Table, warmup, thin int) Timeline {
	early := &draws.Table{Chains: t.Chains, Draws: min(max(warmup, 0), t.Draws), Variables: slices.Clone(t.Variables)}
	for i, v := range t.Variables {
		early.Variables[i].Values = nil
		for c := range t.Chains {
			early.Variables[i].Values = append(early.Variables[i].Values, t.Chain(v.Values, c)[:early.Draws]...)
		}
	}
	return Timeline{Warmup: early, Thin: thin}
}

// dropped returns how many draws of burn-in there are.
func (l Timeline) dropped() int {
	if l.Warmup == nil {
		return 0
	}
	return l.Warmup.Draws
}

// iteration returns that of draw i, counted from 0 at the start of the burn-in.
func (l Timeline) iteration(i int) float64 {
	switch n := l.dropped(); {
	case i < 0:
		return 0
	case i >= n:
		return l.iteration(n-1) + float64(i-n+1)*float64(max(l.Thin, 1))
	case i < len(l.Iterations):
		return float64(l.Iterations[i])
	}
	return float64(i + 1)
}

// burnIn returns a chain's values before those that were kept, or nil if they are not known.
func (l Timeline) burnIn(name string, chain int) []float64 {
	if l.Warmup == nil || chain >= l.Warmup.Chains || l.Warmup.Check() != nil || l.Warmup.Values(name) == nil {
		return nil
	}
	return l.Warmup.Chain(l.Warmup.Values(name), chain)
}

// traceColumns is how many places across a trace are told apart.
const traceColumns = 300

// extremes reduces draws, of which the first has the given index, to the least and greatest of each column.
func (l Timeline) extremes(values []float64, first int, end float64) (points []chart.Point) {
	for from := 0; from < len(values); {
		x := l.iteration(first + from)
		to := from + 1
		for to < len(values) && l.iteration(first+to) < x+end/traceColumns {
			to++
		}
		switch s := spanOf(values[from:to]...); {
		case s.low > s.high:
			points = append(points, pt(x, math.NaN()))
		case values[from] > values[to-1]:
			points = append(points, pt(x, s.high), pt(l.iteration(first+to-1), s.low))
		default:
			points = append(points, pt(x, s.low), pt(l.iteration(first+to-1), s.high))
		}
		from = to
	}
	return slices.Compact(points)
}

// ownColour is how many chains are told apart by colour.
const ownColour = 4

func chainPen(chain int, width float64) chart.Pen {
	return solid(chart.Faded(chart.Hue(chain), 0.8), width)
}

func chainKeys(chains int) (keys []chart.Key) {
	for c := range min(chains, ownColour) {
		keys = append(keys, lineKey(fmt.Sprint(c+1), solid(chart.Hue(c), 1)))
	}
	if keys[0].Label = "chain 1"; chains == 1 {
		return nil
	}
	if chains > ownColour {
		keys = append(keys, areaKey("others", others()))
	}
	return keys
}

func others() chart.Colour { return chart.Mix(chart.Grey, chart.White, 0.68) }

// chainMarks draws the first chains as lines, over a band that covers the rest.
func chainMarks(chains int, end, width float64, series func(chain int) []chart.Point) []chart.Mark {
	columns := slices.Repeat([]span{spanOf()}, traceColumns+1)
	for c := ownColour; c < chains; c++ {
		for _, p := range series(c) {
			k := int(math.Round(min(max(p.X/end, 0), 1) * traceColumns))
			columns[k] = columns[k].join(spanOf(p.Y))
		}
	}
	var low, high []chart.Point
	for k, s := range columns {
		if x := end * float64(k) / traceColumns; s.low <= s.high {
			low, high = append(low, pt(x, s.low)), append(high, pt(x, s.high))
		}
	}
	rest := band(others(), low, high)
	rest.Edge = solid(others(), width) // keeps a band of no width in sight
	marks := []chart.Mark{rest}
	for c := min(chains, ownColour) - 1; c >= 0; c-- {
		marks = append(marks, chart.Line(chainPen(c, width), series(c)...))
	}
	return marks
}

// Trace shows each variable's draws in order, with the burn-in shaded.
func Trace(t *draws.Table, l Timeline) (*Figure, error) {
	end, burnt := l.iteration(l.dropped()+t.Draws-1), l.iteration(l.dropped()-1)
	panels, err := eachVariable(t, func(_ int, v draws.Column) chart.Panel {
		// A start may be very far out: follow it only so far.
		y := spanOf(v.Values...)
		if reach := y.padded(0.3); l.Warmup != nil {
			early := spanOf(l.Warmup.Values(v.Name)...)
			y = y.join(span{max(early.low, reach.low), min(early.high, reach.high)})
		}
		y = y.padded(0.04)
		panel := chart.Panel{X: chart.Axis{Label: "iteration", Max: end, Whole: true}, Y: y.axis("")}
		panel.Marks = chainMarks(t.Chains, end, 0.45, func(c int) []chart.Point {
			return append(l.extremes(l.burnIn(v.Name, c), 0, end), l.extremes(t.Chain(v.Values, c), l.dropped(), end)...)
		})
		if burnt > 0 {
			shade := chart.Shape(chart.Pale, chart.Rectangle(0, y.low, burnt, y.high))
			panel.Marks = slices.Concat([]chart.Mark{shade}, panel.Marks, []chart.Mark{chart.Line(reference(), pt(burnt, y.low), pt(burnt, y.high))})
		}
		return panel
	})
	if err != nil {
		return nil, err
	}
	if len(panels) == 1 {
		panels[0].Y.Label, panels[0].Title = panels[0].Title, ""
	}
	legend := chainKeys(t.Chains)
	if burnt > 0 {
		legend = append(legend, chart.Key{Label: "burn-in", Sample: chart.Shapes{Colour: chart.Pale, Edge: solid(chart.Grey, 0.4)}})
	}
	return newFigure("trace", "Trace", "The draws in order. Chains that mix well overlap in a level band, with no drift or flat stretch.", panels, legend...), nil
}

// Acceptance shows each chain's acceptance rate so far. Where the table does not record it, it is
// the share of the draws at which a variable changed.
func Acceptance(t *draws.Table, l Timeline) (*Figure, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	recorded, name := t.Values(draws.Acceptance), "acceptance rate"
	if recorded == nil {
		if name = "share of draws that moved"; t.Draws < 2 {
			return nil, errors.New("an acceptance rate needs at least two draws")
		}
	}
	end := l.iteration(l.dropped() + t.Draws - 1)
	marks := chainMarks(t.Chains, end, 1, func(c int) (points []chart.Point) {
		sum, count := 0.0, 0.0
		for i := range t.Draws {
			at := c*t.Draws + i
			switch {
			case recorded != nil:
				sum += recorded[at]
			case i == 0:
				continue
			case slices.ContainsFunc(t.Variables, func(v draws.Column) bool { return v.Values[at] != v.Values[at-1] }):
				sum++
			}
			if count++; i%(t.Draws/traceColumns+1) == 0 || i == t.Draws-1 {
				points = append(points, pt(l.iteration(l.dropped()+i), sum/count))
			}
		}
		return points
	})
	panel := chart.Panel{
		X: chart.Axis{Label: "iteration", Min: l.iteration(l.dropped() - 1), Max: end, Whole: true},
		Y: chart.Axis{Label: name, Max: 1.02}, Rules: true, Marks: marks,
	}
	return newFigure("acceptance", "Acceptance rate", "The share of proposals accepted since the burn-in. A random walk does best from about 0.2 to 0.5, and NUTS at 0.8 or more.",
		[]chart.Panel{panel}, chainKeys(t.Chains)...), nil
}
