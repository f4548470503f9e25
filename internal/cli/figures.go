package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
	"github.com/carlo-mc/carlo/rng"
)

// A figureMaker draws the figures of a result. It is called only if they are wanted.
type figureMaker = func() report.Figures

func summaryFigures(t *draws.Table, s *diag.Summary) figureMaker {
	return func() report.Figures { return report.Draws(t, s.Variables, report.DrawsSettings{}) }
}

func (c *command) sampleFigures(r *mcmc.Result, chosen *draws.Table, variables []diag.Variable) figureMaker {
	return func() report.Figures {
		s := report.DrawsSettings{
			Walk:       r.Method == mcmc.Metropolis || r.Method == mcmc.Componentwise,
			OneAtATime: r.Method == mcmc.Gibbs || r.Method == mcmc.Componentwise,
			Timeline:   plot.Timeline{Warmup: r.WarmupDraws, Iterations: r.WarmupIterations, Thin: r.Thin},
		}
		s.Exact, s.Joint, _ = c.exactDensity(chosen) // the draws of a density that cannot be normalised are shown alone
		return report.Draws(chosen, variables, s)
	}
}

// exactDensity returns the density of the command's --density or --log-density, if it has one. The
// formula must be in the table's first variable, or in its first two.
func (c *command) exactDensity(t *draws.Table) (exact []plot.Density, joint plot.LogDensity, err error) {
	kind := "density"
	if !c.given(kind) {
		if kind = "log-density"; !c.given(kind) {
			return nil, nil, nil
		}
	}
	over, _ := c.Flags().GetStringArray("over") // it comes with --density
	target, err := newTypedTarget(kind, c.flagText(kind), over)
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, v := range t.Variables[:min(len(t.Variables), len(target.variables))] {
		names = append(names, v.Name)
	}
	if len(names) > 2 || !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(target.variables))) {
		return nil, nil, fmt.Errorf("the formula is in %q, but must be in the first one or two variables of the figure, %q", target.variables, names)
	}
	if len(names) == 1 {
		low, high := target.bounds(0)
		inverse, err := dist.InvertDensity(target.function, low, high, t.Variables[0].Values[0])
		if err != nil {
			return nil, nil, err
		}
		return []plot.Density{inverse.Prob}, nil, nil
	}
	formula, err := model.NewFormula(c.flagText(kind), names...)
	if err != nil {
		return nil, nil, err
	}
	if kind == "density" {
		formula = formula.Log()
	}
	return nil, confined(formula, target.region), nil
}

// confined returns a formula of two variables as a log density that is −∞ outside a region.
func confined(f *model.Formula, region *model.Region) plot.LogDensity {
	return func(x, y float64) float64 {
		var point []graph.Value
		for _, name := range region.Variables() {
			point = append(point, graph.Const([]float64{x, y}[slices.Index(f.Variables(), name)]))
		}
		bounds := region.Graph().Apply(point...)
		for i, v := range point {
			if v.Float() < bounds[2*i].Float() || v.Float() > bounds[2*i+1].Float() {
				return math.Inf(-1)
			}
		}
		return f.Graph().Apply(graph.Const(x), graph.Const(y))[0].Float()
	}
}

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

func (r *drawRun) figures(summary []drawVariableJSON) figureMaker {
	return func() (list report.Figures) {
		source, t, s := r.source, r.firstDraws(), report.DrawsSettings{Independent: true}
		switch d := source.distribution.(type) {
		case oneVariable:
			if s.Exact = []plot.Density{d.Prob}; !source.distribution.Discrete() && plot.AllWhole(t.Variables[0].Values) {
				s.Exact[0] = func(x float64) float64 { return d.CDF(x+0.5) - d.CDF(x-0.5) } // a CDF that only jumps
			}
		case *dist.Multivariate:
			if d.Dim() == 2 && !d.Discrete() {
				s.Joint = func(x, y float64) float64 { return d.LogProb([]float64{x, y}) }
			}
		case nil:
			list.Add(plot.Rejection(source.rejection, rng.New(r.c.seed), source.names...))
			if len(source.names) == 1 {
				s.Exact = []plot.Density{func(x float64) float64 { return source.rejection.Prob(x) }}
			}
			s.Joint = func(x, y float64) float64 { return math.Log(source.rejection.Prob(x, y)) }
		}
		variables := make([]diag.Variable, len(summary))
		for i, v := range summary {
			variables[i] = diag.Variable{Name: v.Name, SD: float64(v.SD), Q5: float64(v.Q5), Median: float64(v.Median), Q95: float64(v.Q95)}
		}
		list = append(report.Draws(t, variables, s), list...)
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

func analysisFigures(a *markov.Analysis) figureMaker {
	return func() report.Figures {
		list := report.Chain(a.Chain)
		list.Add(plot.Stationary(a))
		list.Add(plot.Approach(a))
		return list
	}
}

func frequencyFigures(f *markov.Frequencies) figureMaker {
	return func() report.Figures {
		list := report.Chain(f.Chain)
		list.Add(plot.Frequencies(f.Chain, markov.FittedStationary{P: f.P, Low: f.Low, High: f.High}, f.Exact))
		list.Add(plot.Visits(f))
		return list
	}
}

func fitFigures(r *markov.Review) figureMaker {
	return func() report.Figures {
		list := report.Chain(r.Chain)
		if r.Stationary != nil {
			list.Add(plot.Frequencies(r.Chain, *r.Stationary, nil))
		}
		return list
	}
}
