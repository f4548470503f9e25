package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/chainfile"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/report"
)

func simulateCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "simulate CHAIN",
		Short: "Draw paths of a chain, and estimate its stationary distribution from them",
		Long:  "Draw paths of a chain, and estimate its stationary distribution from their visits.\n\n" + chainForms,
		Example: `  carlo markov simulate '.2 .4 .4; .3 .1 .6; .7 .2 .1' --steps 1e6 --warmup 1000
  carlo markov simulate weather.csv --start sunny --steps 365 --paths 100 -o years.csv`,
		Args: usage.Arguments(1, 1, "a file or a matrix"),
	}, withSeed|withThreads|withOutput|withReport|withFormula)
	c.describeTable("the paths")
	in := c.chainFlags()
	start := c.Flags().String("start", "", "begin each path at "+startUsage+" (default the first state)")
	steps := c.countFlag("steps", "n", 1e5, 1, "the steps to keep of each path")
	warmup := c.countFlag("warmup", "", 0, 0, "the steps to drop before those")
	paths := c.countFlag("paths", "", 1, 1, "how many paths to draw")
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		defer c.limitThreads()()
		if float64(*steps)*float64(*paths) > 1<<53 {
			return nil, badInputf("--steps times --paths is beyond the limit of 9e15")
		}
		out, separator, err := c.createTable(args[0])
		if err != nil {
			return nil, err
		}
		r, err := in.read(ctx, args[0], chainfile.ReadChain)
		if err != nil {
			return nil, err
		}
		s := markov.Simulation{Steps: *steps, Warmup: *warmup, Paths: *paths, Seed: c.seed}
		if s.Start, err = parseStart(r.Chain, *start); err != nil {
			return nil, err
		}
		s.Progress = func(done, total int) { c.progress("steps", done, total) }
		finish := func() error { return nil }
		if out != nil {
			s.Keep, finish = chainfile.PathWriter(out, r.Chain, separator)
		}
		f, err := markov.Simulate(ctx, r.Chain, s)
		if f == nil { // an interrupted run gives what it has
			return nil, err
		}
		figures := func() report.Figures { return report.Simulation(f) }
		found := &result{verdict: withReading(r, f.Verdict), figures: figures, print: func(w io.Writer) {
			printPaths(w, r.How, s, f)
			printFrequencies(w, f)
		}}
		wanted := c.json || c.given("warmup") || c.given("report") || c.given("figures") || out == nil && (s.Steps >= shownStates || s.Paths > 1)
		if !wanted && !f.Verdict.OK() { // the paths are exact, whatever they fail to show
			found = &result{certain: true, verdict: withReading(r, diag.Verdict{}), print: func(w io.Writer) { printPaths(w, r.How, s, f) }}
			found.verdict.Notef("No stationary distribution is estimated. %s", f.Verdict.Problems[0])
		}
		if c.json {
			found.lists = append(labelsJSON(r.Chain), intervalsJSON("intervals", f.StationaryEstimate))
			found.json = frequenciesJSON{newReadingJSON(r), s.Steps, s.Warmup, s.Paths, f.Visits, f.P, f.StdError, f.Exact}
		}
		return found, finish()
	})
}

type frequenciesJSON struct {
	readingJSON
	Steps       int     `json:"steps"`
	Warmup      int     `json:"warmup"`
	Paths       int     `json:"paths"`
	Visits      int     `json:"visits"`
	Frequencies numbers `json:"frequencies"`
	StdErrors   numbers `json:"std_errors"`
	Exact       numbers `json:"exact,omitempty"`
}

// intervalCells shows an estimate and its 95% interval to the digits that the width warrants.
func intervalCells(x, low, high float64) []string {
	se := (high - low) / 4
	return []string{display.Rounded(x, se), display.Rounded(low, se), display.Rounded(high, se)}
}

func printPaths(w io.Writer, how string, s markov.Simulation, f *markov.Frequencies) {
	chain := f.Chain
	fmt.Fprintf(w, "%s, read as %s.\n", display.Counted(chain.Len(), "state"), how)
	fmt.Fprintf(w, "%s of %s, after a warm-up of %s.\n", display.Counted(s.Paths, "path"), display.Counted(s.Steps, "step"), display.Counted(s.Warmup, "step"))
	var opening []string
	for _, state := range f.Opening[:min(len(f.Opening), s.Steps+1, shownStates)] {
		opening = append(opening, chain.Label(int(state)))
	}
	if s.Steps >= shownStates {
		opening = append(opening, "…")
	}
	fmt.Fprintf(w, "Path: %s\n\n", display.Harmless(strings.Join(opening, " ")))
}

func printFrequencies(w io.Writer, f *markov.Frequencies) {
	indices, remark := shown(f.P, "most visited")
	fmt.Fprintf(w, "Visits%s:\n", remark)
	header, rows := []string{"state", "frequency", "2.5%", "97.5%"}, make([][]string, len(indices))
	if f.Exact != nil {
		header = append(header, "exact")
	}
	for r, i := range indices {
		if rows[r] = append([]string{f.Chain.Label(i)}, intervalCells(f.P[i], f.Low[i], f.High[i])...); f.Exact != nil {
			rows[r] = append(rows[r], display.Significant(f.Exact[i], 6))
		}
	}
	display.Table(w, header, rows)
	fmt.Fprintln(w)
}
