package cli

import (
	"math"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
)

// keptPoints returns how many points of an estimate its figures need.
func (c *command) keptPoints(variables []string) int {
	if c.wantsFigures() && len(variables) == 2 {
		return 2500
	}
	return 0
}

// historyOf never shows a miss as 0 ± 0.
func historyOf(r *estimate.Result) plot.Run {
	run := plot.Run{Name: string(r.Method)}
	for _, step := range r.Running {
		s := plot.Stage{N: float64(step.Evaluations), Estimate: step.Estimate, Low: step.Low, High: step.High}
		if r.NoHits {
			// The bound of n misses is in inverse proportion to n.
			s.Low, s.High = r.Low, r.High*float64(r.Running[len(r.Running)-1].Evaluations)/s.N
		} else if s.Low == s.High && r.StdError > 0 {
			s.Low, s.High = math.NaN(), math.NaN()
		}
		run.Stages = append(run.Stages, s)
	}
	return run
}

// estimateFigures takes the names of the variables, or nil if they are not known.
func estimateFigures(r *estimate.Result, variables []string) figureMaker {
	return func() (list report.Figures) {
		list.Add(plot.Running("evaluations", math.NaN(), historyOf(r)))
		if len(variables) != 2 {
			return list
		}
		t, inside := draws.New(1, len(r.Sample), variables, nil), make([]bool, len(r.Sample))
		for i, p := range r.Sample {
			if p.Value != 0 && p.Value != 1 {
				return list
			}
			t.Variables[0].Values[i], t.Variables[1].Values[i], inside[i] = p.X[0], p.X[1], p.Value == 1
		}
		list.Add(plot.Hits(t, inside))
		return list
	}
}
