package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/drawrun"
)

func drawCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "draw [DISTRIBUTION]",
		Short: "Draw from a named distribution, or from a density, CDF or mass function",
		Long: `Draw prints independent draws as CSV, or writes them as csv, tsv, parquet or npy. With --json
it prints their mean, sd and quantiles.

A formula of one variable is inverted, after a search for its mass in steps of about 1%. If it has a
peak narrower than that, say where with --hint.

With --proposal, a density of any number of variables is drawn by accepting and rejecting.`,
		Example: `  carlo draw 'gamma(2.5, 1)' -n 1e6 -o draws.npy
  carlo draw 'normal(0, 1) T[45, ]' --json
  carlo draw 'multi_normal([1, 2], [[9, 3], [3, 4]])'
  carlo draw --density 'x^2*exp(-x)' --over x=0:inf
  carlo draw --cdf '1 - exp(-2*x)' --over x=0:inf
  carlo draw --pmf '2^k/tgamma(k + 1)' --over k=0:inf
  carlo draw --density 'exp(-x^2/2)' --proposal 'cauchy(0, 1)'`,
		Args: usage.Arguments(0, 1, "a distribution"),
	}, withSeed|withThreads|withOutput|withReport|withFormula|withShards)
	c.Flags().Lookup("output").Usage = "write the draws to `FILE`; - is standard output"
	c.Flags().Lookup("format").Usage = "the `FORMAT` of -o: csv, tsv, parquet or npy (default by its extension)"
	in := c.drawInputFlags()
	n := c.countFlag("draws", "n", 1000, 1, "how many draws to make")
	list := c.Flags().Bool("list", false, "list the named distributions and their parameters")
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		if *list {
			c.features &^= withSeed
			return listDistributions(), nil
		}
		run := &drawRun{Run: drawrun.Run{Draws: *n}, c: c}
		if err := run.open(); err != nil {
			return nil, err
		}
		var err error
		if run.source, err = interruptible(ctx, func() (*drawSource, error) { return in.source(args, *n) }); err != nil {
			return nil, err
		}
		return run.pursue(ctx)
	})
}

type catalogueJSON struct {
	Distributions []entryJSON `json:"distributions"`
}

type entryJSON struct {
	Name       string      `json:"name"`
	Discrete   bool        `json:"discrete"`
	Parameters []paramJSON `json:"parameters"`
}

type paramJSON struct {
	Name        string `json:"name"`
	Rank        int    `json:"rank"`
	Requirement string `json:"requirement"`
}

func listDistributions() *result {
	var catalogue catalogueJSON
	var rows [][]string
	for _, e := range dist.Catalogue() {
		entry, rules := entryJSON{e.Name, e.Discrete, []paramJSON{}}, []string{}
		for _, p := range e.Params {
			entry.Parameters = append(entry.Parameters, paramJSON(p))
			rules = append(rules, fmt.Sprint(p.Name, [...]string{"", " (vector)", " (matrix)"}[p.Rank], ": ", p.Requirement))
		}
		catalogue.Distributions, rows = append(catalogue.Distributions, entry), append(rows, []string{e.String(), strings.Join(rules, "; ")})
	}
	return &result{certain: true, json: catalogue, print: func(w io.Writer) {
		display.Table(w, nil, rows)
		fmt.Fprintln(w, "\nAdd T[low, high] to truncate a distribution of one variable; leave a bound out for none.")
	}}
}
