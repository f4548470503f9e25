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

const runningCaption = "The estimate so far, with its 95% interval. It should settle as the band narrows."

// Running shows how estimates settle as their evaluations grow, with the exact answer unless that
// is NaN. Estimates of very different sizes get a logarithmic axis.
func Running(exact float64, results ...*estimate.Result) (*Figure, error) {
	if len(results) == 0 || slices.ContainsFunc(results, func(r *estimate.Result) bool { return len(r.Running) == 0 }) {
		return nil, errors.New("there is no history of the estimate")
	}
	var runs [][]estimate.Step
	var legend []chart.Key
	for i, r := range results {
		runs, legend = append(runs, r.Running), append(legend, lineKey(string(r.Method), solid(chart.Hue(i), 1)))
	}
	if finite(exact) {
		legend = append(legend, lineKey("exact", reference()))
	}
	return newFigure("running", "Convergence", runningCaption, []chart.Panel{runningPanel(exact, runs...)}, legend...), nil
}

func runningPanel(exact float64, runs ...[]estimate.Step) chart.Panel {
	var panel chart.Panel
	panel.X, panel.Y = runningAxes(exact, runs)
	var lines []chart.Mark
	for i, steps := range runs {
		var low, high, middle []chart.Point
		for _, s := range steps {
			if panel.Y.Log {
				s.Estimate = max(s.Estimate, panel.Y.Min) // 0 runs along the foot
			}
			n := float64(s.Evaluations)
			low, high, middle = append(low, pt(n, s.Low)), append(high, pt(n, s.High)), append(middle, pt(n, s.Estimate))
		}
		last, pen := len(middle)-1, solid(chart.Hue(i), 1)
		panel.Marks = append(panel.Marks, band(chart.Faded(pen.Colour, 0.2), low, high))
		lines = append(lines, chart.Line(pen, middle...), chart.Dots{Points: middle[last:], Colour: pen.Colour, Radius: 1.8})
		if last == 0 { // a band needs two steps
			lines = append(lines, chart.Line(pen, low[0], high[0]))
		}
	}
	panel.Marks = slices.Concat(panel.Marks, lines, []chart.Mark{level(reference(), panel.X, exact)})
	return panel
}

func runningAxes(exact float64, runs [][]estimate.Step) (across, up chart.Axis) {
	const manyTimes = 20
	x, y, ends, negative := spanOf(), spanOf(exact), spanOf(), false
	for _, steps := range runs {
		last := steps[len(steps)-1]
		from, to := float64(steps[0].Evaluations), float64(last.Evaluations)
		for _, s := range steps {
			// The first steps of a long run are wild, and would flatten the rest.
			if to < manyTimes*from || float64(s.Evaluations) >= from*math.Pow(to/from, 0.2) {
				y = y.join(spanOf(s.Low, s.Estimate, s.High))
			}
		}
		x, ends, negative = x.join(spanOf(from, to)), ends.join(spanOf(last.High)), negative || last.Estimate < 0
	}
	across = chart.Axis{Label: "evaluations", Min: x.low, Max: x.high * 1.05, Log: true, Whole: true}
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
		steps, finites := runningMeans(t, v.Values)
		panel := runningPanel(math.NaN(), steps)
		panel.X.Label, panel.Y.Label, panel.Note = "draws", "mean", leftOut(len(v.Values)-finites, len(v.Values))
		return panel
	})
	if err != nil {
		return nil, err
	}
	return newFigure("running", "Running mean", runningCaption, panels), nil
}

// runningMeans returns the mean of more and more draws, and how many of them are finite.
func runningMeans(t *draws.Table, values []float64) (steps []estimate.Step, finites int) {
	origin, done := values[max(0, slices.IndexFunc(values, finite))], 0
	var n, sum, squares float64
	for _, count := range logSpaced(t.Draws) {
		for c := range t.Chains {
			for _, x := range t.Chain(values, c)[done:count] {
				if finite(x) {
					n, sum, squares = n+1, sum+(x-origin), squares+(x-origin)*(x-origin)
				}
			}
		}
		const fewest = 10 // draws that are worth a point, if there are many more
		if done = count; count*t.Chains >= fewest || len(values) <= 2*fewest {
			steps = append(steps, estimate.Step{Evaluations: int64(count * t.Chains), Estimate: origin + sum/n})
		}
	}
	sd, ess := math.Sqrt((squares-sum*sum/n)/(n-1)), diag.ESS(values, t.Chains)
	for k, s := range steps {
		reach := 1.96 * sd / math.Sqrt(max(ess*float64(s.Evaluations)/n, 1))
		steps[k].Low, steps[k].High = s.Estimate-reach, s.Estimate+reach
	}
	return steps, int(n)
}
