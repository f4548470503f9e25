package plot

import (
	"errors"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A Run is the history of an estimate.
type Run struct {
	Name   string
	Stages []Stage // in order
}

// A Stage is an estimate after so much work, with its 95% interval, whose ends may be NaN.
type Stage struct{ N, Estimate, Low, High float64 }

// History returns that of an integral or an expectation. It never shows a miss as 0 ± 0.
func History(r *estimate.Result) Run {
	run := Run{Name: string(r.Method)}
	for _, step := range r.Running {
		run.Stages = append(run.Stages, Stage{N: float64(step.Evaluations), Estimate: step.Estimate, Low: step.Low, High: step.High})
	}
	return run
}

const runningCaption = "The estimate so far, with its 95% interval. It should settle as the band narrows."

// Running shows how estimates settle, with the exact answer unless that is NaN. The work is named
// in the plural, as in "evaluations". Runs of very different sizes get a logarithmic axis.
func Running(work string, exact float64, runs ...Run) (*Figure, error) {
	if len(runs) == 0 || slices.ContainsFunc(runs, func(r Run) bool { return len(r.Stages) == 0 }) {
		return nil, errors.New("there is no history of the estimate")
	}
	var legend []chart.Key
	for i, r := range runs {
		legend = append(legend, lineKey(r.Name, solid(chart.Hue(i), 1)))
	}
	if finite(exact) {
		legend = append(legend, lineKey("exact", reference()))
	}
	panel := runningPanel(work, exact, runs)
	return newFigure("running", "Convergence", runningCaption, []chart.Panel{panel}, legend...), nil
}

func runningPanel(work string, exact float64, runs []Run) chart.Panel {
	var panel chart.Panel
	panel.X, panel.Y = runningAxes(work, exact, runs)
	var lines []chart.Mark
	for i, r := range runs {
		var low, high, middle []chart.Point
		for _, s := range r.Stages {
			if panel.Y.Log {
				s.Estimate = max(s.Estimate, panel.Y.Min) // 0 runs along the foot
			}
			low, high, middle = append(low, pt(s.N, s.Low)), append(high, pt(s.N, s.High)), append(middle, pt(s.N, s.Estimate))
		}
		last, pen := len(middle)-1, solid(chart.Hue(i), 1)
		panel.Marks = append(panel.Marks, band(chart.Faded(pen.Colour, 0.2), low, high))
		lines = append(lines, chart.Line(pen, middle...), chart.Dots{Points: middle[last:], Colour: pen.Colour, Radius: 1.8})
		if last == 0 { // a band needs two stages
			lines = append(lines, chart.Line(pen, low[0], high[0]))
		}
	}
	panel.Marks = slices.Concat(panel.Marks, lines, []chart.Mark{level(reference(), panel.X, exact)})
	return panel
}

func runningAxes(work string, exact float64, runs []Run) (across, up chart.Axis) {
	const manyTimes = 20
	x, y, ends, negative := spanOf(), spanOf(exact), spanOf(), false
	for _, r := range runs {
		first, last := r.Stages[0], r.Stages[len(r.Stages)-1]
		for _, s := range r.Stages {
			// The first stages of a long run are wild, and would flatten the rest.
			if last.N < manyTimes*first.N || s.N >= first.N*math.Pow(last.N/first.N, 0.2) {
				y = y.join(spanOf(s.Low, s.Estimate, s.High))
			}
		}
		x, ends, negative = x.join(spanOf(first.N, last.N)), ends.join(spanOf(last.High)), negative || last.Estimate < 0
	}
	across = chart.Axis{Label: work, Min: x.low, Max: x.high * 1.05, Log: true, Whole: true}
	if x.high < manyTimes*x.low {
		across.Min, across.Log = 0, false
	}
	if up = y.padded(0.05).axis("estimate"); !negative && ends.low > 0 && ends.high > manyTimes*ends.low {
		up.Min, up.Max, up.Log = ends.low/manyTimes, 2*y.high, true
	}
	return across, up
}

// RunningMean shows how the mean of each variable settles, over all chains together. Its band is
// the standard error of all the draws, which allows for autocorrelation, scaled to each count.
func RunningMean(t *draws.Table) (*Figure, error) {
	panels, err := eachVariable(t, func(_ int, v draws.Column) chart.Panel {
		counts, done, sum, squares := logSpaced(t.Draws), 0, 0.0, 0.0
		stages, origin, n := make([]Stage, len(counts)), v.Values[max(0, slices.IndexFunc(v.Values, finite))], 0.0
		for k, count := range counts {
			for c := range t.Chains {
				for _, x := range t.Chain(v.Values, c)[done:count] {
					if finite(x) {
						n, sum, squares = n+1, sum+(x-origin), squares+(x-origin)*(x-origin)
					}
				}
			}
			done, stages[k].N = count, float64(count*t.Chains)
			stages[k].Estimate = origin + sum/n
		}
		sd, ess := math.Sqrt((squares-sum*sum/n)/(n-1)), diag.ESS(v.Values, t.Chains)
		for k, s := range stages {
			reach := 1.96 * sd / math.Sqrt(max(ess*s.N/n, 1))
			stages[k].Low, stages[k].High = s.Estimate-reach, s.Estimate+reach
		}
		const fewest = 10
		stages = stages[max(0, slices.IndexFunc(stages, func(s Stage) bool { return s.N >= fewest && s.N < n })):]
		panel := runningPanel("draws", math.NaN(), []Run{{Stages: stages}})
		panel.Y.Label, panel.Note = "mean", leftOut(len(v.Values)-int(n), len(v.Values))
		return panel
	})
	if err != nil {
		return nil, err
	}
	return newFigure("running", "Running mean", runningCaption, panels), nil
}
