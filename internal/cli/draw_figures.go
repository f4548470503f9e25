package cli

import (
	"fmt"
	"io"
	"math"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/drawrun"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
	"github.com/carlo-mc/carlo/rng"
)

// oneVariable is a distribution of one number.
type oneVariable interface {
	Prob(x float64) float64
	CDF(x float64) float64
}

func (r *drawRun) figures(summary []drawrun.Variable) func() report.Figures {
	return func() (list report.Figures) {
		t, exact := r.FirstDraws(), report.Exact{}
		switch d := r.Distribution.(type) {
		case oneVariable:
			if exact.Density = d.Prob; !r.Distribution.Discrete() && plot.AllWhole(t.Variables[0].Values) {
				exact.Density = func(x float64) float64 { return d.CDF(x+0.5) - d.CDF(x-0.5) } // a CDF that only jumps
			}
		case *dist.Multivariate:
			if d.Dim() == 2 && !d.Discrete() {
				exact.Joint = plot.Pointwise(func(x, y float64) float64 { return d.LogProb([]float64{x, y}) })
			}
		case nil:
			list.Add(plot.Rejection(r.Rejection, rng.New(r.Seed), r.Names...))
			if len(r.Names) == 1 {
				exact.Density = func(x float64) float64 { return r.Rejection.Prob(x) }
			}
			exact.Joint = plot.Pointwise(func(x, y float64) float64 { return math.Log(r.Rejection.Prob(x, y)) })
		}
		variables := make([]diag.Variable, len(summary))
		for i, v := range summary {
			variables[i] = diag.Variable{Name: v.Name, SD: v.SD, Q5: v.Q5, Median: v.Median, Q95: v.Q95}
		}
		list = append(report.Independent(t, variables, exact), list...)
		if t.Draws < r.Done && len(list) > 0 {
			list[0].Caption += fmt.Sprintf(" Figures are of the first %s.", display.Counted(t.Draws, "draw"))
		}
		return list
	}
}

// printDrawn prints the table that draw leaves to its report.
func printDrawn(w io.Writer, variables []drawrun.Variable, n int) {
	var rows [][]string
	for _, v := range variables[:min(len(variables), longTable)] {
		row := []string{v.Name}
		for _, x := range []float64{v.Mean, v.MCSEMean, v.SD} {
			row = append(row, display.Rounded(x, v.MCSEMean))
		}
		for _, x := range []float64{v.Q5, v.Median, v.Q95} {
			row = append(row, display.Significant(x, 4))
		}
		rows = append(rows, row)
	}
	display.Table(w, []string{"variable", "mean", "mcse", "sd", "5%", "median", "95%"}, rows)
	if hidden := len(variables) - len(rows); hidden > 0 {
		fmt.Fprintf(w, "With %s left out; --json gives all.\n", display.Counted(hidden, "variable"))
	}
	fmt.Fprintf(w, "%s.\n", display.Counted(n, "independent draw"))
}
