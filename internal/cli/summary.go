package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/report"
)

func summaryCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "summary FILE...",
		Short: "Summarise draws from any sampler, and judge them",
		Long: `Summary prints each variable's mean, error, quantiles, effective sample sizes and R-hat,
and a verdict. It reads tables of draws as CSV or Parquet, wide or long, the files of
CmdStan and JAGS, NumPy's npy and npz, or bare columns of numbers; - is standard input.`,
		Example: `  carlo summary draws.csv
  carlo summary output_*.csv --variables 'mu,theta[1]'
  carlo summary trace.csv --warmup 1000 --thin 2 -o kept.parquet`,
		Args: usage.Arguments(1, -1, "a file of draws"),
	}, withThreads|withOutput|withReport)
	in, out := c.drawsInputFlags(), c.drawsFlags()
	all := c.Flags().Bool("all", false, "show every variable, however many there are")
	return c.runs(func(ctx context.Context, paths []string) (*result, error) {
		if err := out.open(paths...); err != nil {
			return nil, err
		}
		whole, err := in.read(ctx, paths)
		if err != nil {
			return nil, err
		}
		chosen, err := out.choose(whole)
		if err != nil {
			return nil, err
		}
		s, err := diag.Summarise(ctx, chosen, diag.Settings{Threads: c.threads})
		if err != nil {
			return nil, err
		}
		return &result{
			verdict: s.Verdict, json: newSummaryJSON(s),
			figures: func() report.Figures { return report.Chains(chosen, s.Variables) },
			print:   func(w io.Writer) { printSummaryRows(w, s, *all) },
		}, out.write(whole)
	})
}

// A drawsInput is how a command reads files of draws.
type drawsInput struct {
	c            *command
	text         *table.Options
	warmup, thin *int
	trim         *bool
	axes         *string
}

func (c *command) drawsInputFlags() *drawsInput {
	return &drawsInput{
		c: c, text: c.tableFlags(),
		warmup: c.countFlag("warmup", "", 0, 0, "drop this many draws from the start of each chain, as warm-up (burn-in)"),
		thin:   c.countFlag("thin", "", 1, 1, "keep one draw in this many"),
		trim:   c.Flags().Bool("trim", false, "cut chains of unequal length to the shortest, and drop an unfinished last row"),
		axes:   c.Flags().String("axes", "", "the `ORDER` of the axes of an array, or of rows and columns, as in draw,chain"),
	}
}

func (in *drawsInput) read(ctx context.Context, paths []string) (*draws.Table, error) {
	t, err := interruptible(ctx, func() (*draws.Table, error) {
		return drawfile.Read(ctx, paths, drawfile.ReadOptions{
			Separator: in.text.Separator, Decimal: in.text.Decimal, Encoding: in.text.Encoding,
			Axes: *in.axes, Trim: *in.trim, Threads: in.c.threads, OnNote: func(note string) { in.c.remarkf("Note: %s", note) },
		})
	})
	if err == nil {
		t, err = t.Thin(*in.warmup, *in.thin)
	}
	if err != nil {
		return nil, badInput(err)
	}
	t.InferRoles()
	return t, nil
}
