package plot

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// Trace shows each variable's draws in order, with the warm-up shaded.
func Trace(t *draws.Table, l Timeline) (*Figure, error) {
	if err := checkVariables(t, 1, mostPanels); err != nil {
		return nil, err
	}
	end, warm, chains := l.iteration(l.dropped()+t.Draws-1), l.iteration(l.dropped()-1), newChainStyle(t, t.Variables)
	panels := panelsOf(t, func(_ int, v draws.Column) chart.Panel {
		r := rulerOf(v.Values)
		y := r.all
		if reach := y.padded(0.3); l.Warmup != nil { // a start may be very far out: follow it only so far
			early := spanOf(l.Warmup.Values(v.Name)...)
			y = y.join(spanOf(max(r.place(early.low), reach.low), min(r.place(early.high), reach.high)))
		}
		y = y.padded(0.04)
		panel := chart.Panel{X: chart.Axis{Label: "iteration", Max: end, Whole: true}, Y: r.axisOver(y, "")}
		panel.Marks = chains.marks(panel, 0.45, func(c int) []chart.Point {
			points := append(l.extremes(l.early(v.Name, c), 0, end), l.extremes(t.Chain(v.Values, c), l.dropped(), end)...)
			for i, p := range points {
				points[i].Y = r.place(p.Y)
			}
			return points
		})
		if warm > 0 {
			panel.X.Label += " (warm-up shaded)"
			shade := chart.Shape(chart.Pale, chart.Rectangle(0, y.low, warm, y.high))
			panel.Marks = slices.Concat([]chart.Mark{shade}, panel.Marks, []chart.Mark{chart.Line(reference(), pt(warm, y.low), pt(warm, y.high))})
		}
		return panel
	})
	if len(panels) == 1 {
		panels[0].Y.Label, panels[0].Title = panels[0].Title, ""
	}
	caption := "The draws in order. Chains that mix well overlap in a level band, with no drift or flat stretch." + chains.caption()
	if warm > 0 {
		caption += " The shaded warm-up, or burn-in, is left out of the results."
	}
	return newFigure("trace", "Trace", caption, panels, chains.keys()...), nil
}

// Acceptance shows each chain's acceptance rate so far. Where the table does not record it, it is
// the share of the draws at which a variable changed.
func Acceptance(t *draws.Table, l Timeline) (*Figure, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	accepted, skipped, name := t.Values(draws.Acceptance), 0, "acceptance rate"
	if accepted == nil {
		if t.Draws < 2 {
			return nil, errors.New("an acceptance rate needs at least two draws")
		}
		accepted, skipped, name = moved(t), 1, "share of draws that moved"
	}
	chains := newChainStyle(t, []draws.Column{{Values: accepted}})
	panel := chart.Panel{
		X: chart.Axis{Label: "iteration", Min: l.iteration(l.dropped() - 1), Max: l.iteration(l.dropped() + t.Draws - 1), Whole: true},
		Y: chart.Axis{Label: name, Max: 1.02}, Rules: true,
	}
	panel.Marks = chains.marks(panel, 1, func(c int) (points []chart.Point) {
		chain, sum, done, stride := t.Chain(accepted, c)[skipped:], 0.0, 0, t.Draws/traceColumns+1
		for part := range slices.Chunk(chain, stride) {
			sum, done = sum+floats.Sum(part), done+len(part)
			points = append(points, pt(l.iteration(l.dropped()+skipped+done-1), sum/float64(done)))
		}
		return points
	})
	caption := "The share of proposals accepted since the warm-up. A random walk does best from about 0.2 to 0.5, and NUTS at 0.8 or more."
	return newFigure("acceptance", "Acceptance rate", caption+chains.caption(), []chart.Panel{panel}, chains.keys()...), nil
}

// moved returns 1 for each draw that differs from the one before it, and otherwise 0.
func moved(t *draws.Table) []float64 {
	marks := make([]float64, t.Chains*t.Draws)
	for i := 1; i < len(marks); i++ {
		if slices.ContainsFunc(t.Variables, func(v draws.Column) bool { return v.Values[i] != v.Values[i-1] && finite(v.Values[i]) }) {
			marks[i] = 1
		}
	}
	return marks
}
