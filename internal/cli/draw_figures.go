package cli

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
	"github.com/carlo-mc/carlo/rng"
)

// oneVariable is a distribution of one number.
type oneVariable interface {
	Prob(x float64) float64
	CDF(x float64) float64
}

// firstDraws makes the first draws of a run again, since a run keeps none.
func (r *drawRun) firstDraws() *draws.Table {
	const mostDraws, mostNumbers = 1 << 20, 1 << 22
	names := r.source.names
	dim, fill := len(names), r.source.filler()
	t := draws.New(1, min(r.done, mostDraws, max(mostNumbers/dim, 1)), names, nil)
	block := make([]float64, r.perBlock()*dim)
	for done := 0; done < t.Draws; done += r.perBlock() {
		block = block[:min(r.perBlock(), t.Draws-done)*dim]
		// These draws have been made once without an error.
		_, _, _ = fill(context.Background(), rng.New(r.c.seed, uint64(done/r.perBlock())), block)
		for i, x := range block {
			t.Variables[i%dim].Values[done+i/dim] = x
		}
	}
	return t
}

func (r *drawRun) figures(summary []drawVariableJSON) func() report.Figures {
	return func() (list report.Figures) {
		source, t, exact := r.source, r.firstDraws(), report.Exact{}
		switch d := source.distribution.(type) {
		case oneVariable:
			if exact.Density = d.Prob; !source.distribution.Discrete() && plot.AllWhole(t.Variables[0].Values) {
				exact.Density = func(x float64) float64 { return d.CDF(x+0.5) - d.CDF(x-0.5) } // a CDF that only jumps
			}
		case *dist.Multivariate:
			if d.Dim() == 2 && !d.Discrete() {
				exact.Joint = func(x, y float64) float64 { return d.LogProb([]float64{x, y}) }
			}
		case nil:
			list.Add(plot.Rejection(source.rejection, rng.New(r.c.seed), source.names...))
			if len(source.names) == 1 {
				exact.Density = func(x float64) float64 { return source.rejection.Prob(x) }
			}
			exact.Joint = func(x, y float64) float64 { return math.Log(source.rejection.Prob(x, y)) }
		}
		variables := make([]diag.Variable, len(summary))
		for i, v := range summary {
			variables[i] = diag.Variable{Name: v.Name, SD: float64(v.SD), Q5: float64(v.Q5), Median: float64(v.Median), Q95: float64(v.Q95)}
		}
		list = append(report.Independent(t, variables, exact), list...)
		if t.Draws < r.done && len(list) > 0 {
			list[0].Caption += fmt.Sprintf(" Figures are of the first %s.", display.Counted(t.Draws, "draw"))
		}
		return list
	}
}

// printDrawn prints the table that draw leaves to its report.
func printDrawn(w io.Writer, variables []drawVariableJSON, n int) {
	var rows [][]string
	for _, v := range variables[:min(len(variables), longTable)] {
		row := []string{v.Name}
		for _, x := range []number{v.Mean, v.MCSEMean, v.SD} {
			row = append(row, display.Rounded(float64(x), float64(v.MCSEMean)))
		}
		for _, x := range []number{v.Q5, v.Median, v.Q95} {
			row = append(row, display.Significant(float64(x), 4))
		}
		rows = append(rows, row)
	}
	display.Table(w, []string{"variable", "mean", "mcse", "sd", "5%", "median", "95%"}, rows)
	if hidden := len(variables) - len(rows); hidden > 0 {
		fmt.Fprintf(w, "With %s left out; --json gives all.\n", display.Counted(hidden, "variable"))
	}
	fmt.Fprintf(w, "%s.\n", display.Counted(n, "independent draw"))
}
