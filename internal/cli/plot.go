package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot"
)

func init() { register(plotCommand) }

// A plotRun is the flags of carlo plot, and what it has to say.
type plotRun struct {
	c         *command
	draws     *drawsInput
	chain     *chainInput
	variables []string
	steps     *int
	zigzag    bool
	result    result
}

type plotJSON struct {
	Kind   string      `json:"kind"`
	File   string      `json:"file"`
	Format plot.Format `json:"format"`
}

func plotCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "plot KIND FILE...",
		Short: "Draw a figure of draws, or of a Markov chain",
		Long: `Plot draws one figure as SVG, PNG or PDF. The kinds for files of draws are:

  histogram        each variable, with --exact or --density over it
  scatter, pairs   each variable against each other, with divergences marked
  heatmap, surface the density of two variables, beside that of --density
  path             the first --steps of two variables
  trace            the draws in order, with --warmup marked
  rank             each chain's ranks among all the draws
  autocorrelation  before and after --thin
  acceptance       the running acceptance rate
  running          the running mean, with its band
  intervals        the median and central 90% of many variables

The kinds for a Markov chain are diagram, matrix, stationary and approach (from --start).
Other commands write the figures of their results with --figures or --report.`,
		Example: `  carlo plot trace draws.csv --variables mu,tau -o trace.pdf
  carlo plot histogram draws.csv --exact 'gamma(2.5, 1)' -o histogram.png
  carlo plot diagram '0.9 0.1; 0.5 0.5' -o chain.svg`,
		Args: arguments(2, -1, "a kind of figure and a file"),
	}, withThreads|withOutput|withFormula)
	p, flags := &plotRun{c: c, draws: c.drawsInputFlags()}, c.Flags()
	p.chain = c.chainLayoutFlags(p.draws.text)
	flags.Lookup("format").Usage = "the `FORMAT` of the figure: svg, png or pdf (default by its extension)"
	flags.StringArrayVar(&p.variables, "variables", nil, "show these `NAMES`, as in 'mu,beta,theta[1,*]' (default the first few)")
	flags.String("exact", "", "a `DISTRIBUTION` to compare each histogram with")
	flags.String("density", "", "the `FORMULA` of the exact density, which need not be normalised")
	flags.String("log-density", "", "the `FORMULA` of its logarithm")
	flags.StringArray("over", nil, "the `RANGE` of a variable of that density, such as x=0:inf")
	flags.String("start", "", "for approach, "+startUsage+" (default the first state)")
	flags.BoolVar(&p.zigzag, "zigzag", false, "draw each step of a path one variable at a time, as Gibbs sampling makes it")
	p.steps = c.countFlag("steps", "", 30, 1, "how many steps a path shows")
	c.MarkFlagsMutuallyExclusive("exact", "density", "log-density")
	return c.runs(p.run)
}

func (p *plotRun) run(ctx context.Context, args []string) (*result, error) {
	c, name, paths := p.c, strings.ToLower(args[0]), args[1:]
	kind, err := p.kind(name)
	if err != nil {
		return nil, badInput(err)
	}
	path := cmp.Or(c.output, "-")
	if path == "-" {
		if c.json || isTerminal(c.OutOrStdout()) {
			return nil, badInputf("a figure needs a file, as in -o %s.svg", name)
		}
		c.format = cmp.Or(c.format, string(plot.SVG))
	}
	format, err := figureFormat(c.format, path)
	if err != nil {
		return nil, err
	}
	out, err := c.create(path, paths...)
	if err != nil {
		return nil, err
	}
	figure, err := kind.draw(ctx, paths)
	if err != nil {
		return nil, badInput(err)
	}
	p.result.certain, p.result.json = true, plotJSON{name, path, format}
	if !c.stdoutTaken {
		p.result.print = func(w io.Writer) { fmt.Fprintf(w, "Wrote %s.\n", display.Harmless(path)) }
	}
	return &p.result, writeFigure(out, figure, format, &p.result)
}

// A plotKind is a kind of figure, with those of the particular flags that it takes.
type plotKind struct {
	name  string
	flags []string
	draw  figureReader
}

type figureReader = func(ctx context.Context, paths []string) (*plot.Figure, error)

func (p *plotRun) kinds() []plotKind {
	const every, few, fewPairs = 1 << 30, 12, 5
	density := []string{"density", "log-density", "over"}
	ofDraws := []plotKind{
		{"histogram", append([]string{"exact"}, density...), p.ofDraws(few, p.histogram)},
		{"scatter", nil, p.ofDraws(2, plot.Pairs)},
		{"pairs", nil, p.ofDraws(fewPairs, plot.Pairs)},
		{"heatmap", density, p.ofDraws(2, p.besideExact(plot.HeatMap))},
		{"surface", density, p.ofDraws(2, p.besideExact(plot.Surface))},
		{"path", []string{"steps", "zigzag"}, p.ofDraws(2, func(t *draws.Table) (*plot.Figure, error) {
			return plot.Path(t, plot.PathSettings{Steps: *p.steps, OneAtATime: p.zigzag})
		})},
		{"trace", nil, p.ofWholeChains(few, withTimeline(plot.Trace))},
		{"rank", nil, p.ofDraws(few, plot.Rank)},
		{"autocorrelation", nil, p.ofWholeChains(few, func(t *draws.Table, warmup, thin int) (*plot.Figure, error) {
			t, err := t.Thin(warmup, 1)
			if err != nil {
				return nil, err
			}
			return plot.Autocorrelation(t, thin)
		})},
		{"acceptance", nil, p.ofWholeChains(every, withTimeline(plot.Acceptance))},
		{"running", nil, p.ofDraws(few, plot.RunningMean)},
		{"intervals", nil, p.ofDraws(every, p.intervals)},
	}
	ofChains := []plotKind{
		{"diagram", nil, p.ofChain(func(_ context.Context, c *markov.Chain) (*plot.Figure, error) { return plot.Diagram(c) })},
		{"matrix", nil, p.ofChain(func(_ context.Context, c *markov.Chain) (*plot.Figure, error) { return plot.Matrix(c) })},
		{"stationary", nil, p.ofAnalysis(false, plot.Stationary)},
		{"approach", []string{"start"}, p.ofAnalysis(true, plot.Approach)},
	}
	return slices.Concat(taking(ofDraws, "variables", "warmup", "thin", "trim"), taking(ofChains, "layout", "from", "counts"))
}

// taking adds flags to each kind.
func taking(kinds []plotKind, flags ...string) []plotKind {
	for i, k := range kinds {
		kinds[i].flags = slices.Concat(k.flags, flags)
	}
	return kinds
}

// kind finds a kind, and refuses the flags of other kinds.
func (p *plotRun) kind(name string) (found plotKind, err error) {
	var names, flags []string
	for _, k := range p.kinds() {
		if names, flags = append(names, k.name), append(flags, k.flags...); k.name == name {
			found = k
		}
	}
	if found.draw == nil {
		return found, fmt.Errorf("unknown kind of figure %q; expected %s", name, display.OneOf(names))
	}
	for _, flag := range flags {
		if p.c.given(flag) && !slices.Contains(found.flags, flag) {
			return found, fmt.Errorf("--%s does not apply to the %s figure", flag, name)
		}
	}
	return found, nil
}
