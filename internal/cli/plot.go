package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/plot"
)

// A plotKind is a kind of figure, either of draws or of a Markov chain.
type plotKind struct {
	name, shows string
	flags       string // those that it takes, beside the flags of its input
	variables   int    // how many it shows without --variables; 0 for a figure of a chain
	draw        func(p *plotRun) (*plot.Figure, error)
}

func plotKinds() []plotKind {
	const few, all, density = 12, 1 << 30, "density log-density over"
	return []plotKind{
		{"histogram", "each variable, with the curve of --exact or --density", "bins exact " + density, few, (*plotRun).histogram},
		{"scatter", "one variable against another, with divergences marked", "", 2, ofDraws(plot.Pairs)},
		{"pairs", "each variable against each other", "", 5, ofDraws(plot.Pairs)},
		{"heatmap", "the density of two variables, beside that of --density", density, 2, besideExact(plot.HeatMap)},
		{"surface", "the same in three dimensions", density, 2, besideExact(plot.Surface)},
		{"intervals", "the median and central 90% of many variables", "", all, (*plotRun).intervals},
		{"path", "the first --steps of the first chain, in two variables", "steps zigzag", 2, (*plotRun).path},
		{"trace", "the draws in order, with --warmup shaded", "", few, withTimeline(plot.Trace)},
		{"rank", "where each chain's draws rank among all the draws", "", few, ofDraws(plot.Rank)},
		{"autocorrelation", "how much a draw resembles later ones, before and after --thin", "", few, (*plotRun).autocorrelation},
		{"acceptance", "the acceptance rate so far", "", all, withTimeline(plot.Acceptance)},
		{"running", "the mean so far, with its 95% interval", "", few, ofDraws(plot.RunningMean)},
		{"diagram", "the states, with an arrow for each move", "", 0, ofChain(plot.Diagram)},
		{"matrix", "the transition probabilities, as a heat map", "", 0, ofChain(plot.Matrix)},
		{"stationary", "the stationary distribution", "", 0, (*plotRun).stationary},
		{"approach", "the distribution step by step, from --start", "start", 0, (*plotRun).approach},
	}
}

func plotKindNames() (names []string) {
	for _, k := range plotKinds() {
		names = append(names, k.name)
	}
	return names
}

func (k plotKind) ofChain() bool { return k.variables == 0 }

func (k plotKind) takes() []string {
	if k.ofChain() {
		return strings.Fields(k.flags + " layout from counts")
	}
	return strings.Fields(k.flags + " variables warmup thin trim axes")
}

func plotHelp() string {
	var ofDraws, ofChains string
	for _, k := range plotKinds() {
		if line := fmt.Sprintf("  %-16s %s\n", k.name, k.shows); k.ofChain() {
			ofChains += line
		} else {
			ofDraws += line
		}
	}
	return "Plot draws one figure as SVG, PNG or PDF. Other commands draw all the figures of their results\n" +
		"with --report or --figures.\n\nKinds for files of draws:\n" + ofDraws + "\nKinds for a Markov chain:\n" + ofChains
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
		Example: `  carlo plot trace draws.csv --variables mu,tau -o trace.pdf
  carlo plot histogram draws.csv --exact 'gamma(2.5, 1)' -o histogram.png
  carlo plot diagram '0.9 0.1; 0.5 0.5' -o chain.svg`,
		SuggestFor: plotKindNames(),
		Args:       usage.Arguments(2, -1, "a kind of figure and a file, as in carlo plot histogram draws.csv"),
	}, withThreads|withOutput|withFormula)
	c.SetHelpFunc(func(cmd *cobra.Command, args []string) { // so that other commands do not wait for the text
		cmd.Long = plotHelp()
		cmd.Root().HelpFunc()(cmd, args)
	})
	c.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return plotKindNames(), cobra.ShellCompDirectiveNoFileComp
	}
	p, flags := &plotRun{c: c}, c.Flags()
	flags.Lookup("output").Usage = "write the figure to `FILE` (default SVG to standard output)"
	flags.Lookup("format").Usage = "the `FORMAT` of -o: svg, png or pdf (default by its extension)"
	flags.StringArrayVar(&p.variables, "variables", nil, "show these `NAMES`, as in 'mu,beta,theta[1,*]' (default the first few)")
	p.bins = c.countFlag("bins", "", 0, 1, "how many bins a histogram has (default by the number of draws)")
	flags.String("exact", "", "a `DISTRIBUTION` to compare each histogram with")
	flags.String("density", "", "the `FORMULA` of the exact density, which need not be normalised")
	flags.String("log-density", "", "the `FORMULA` of its logarithm")
	flags.StringArray("over", nil, "the `RANGE` of a variable of that density, such as x=0:inf")
	p.steps = c.countFlag("steps", "", 30, 1, "how many steps a path shows")
	flags.BoolVar(&p.zigzag, "zigzag", false, "draw each step of a path one variable at a time, as Gibbs sampling makes it")
	flags.String("start", "", "begin the approach at "+startUsage+" (default the first state)")
	p.drawsInput = c.drawsInputFlags()
	p.chainInput = c.chainLayoutFlags(p.drawsInput.text)
	c.allowOneOf("exact", "density", "log-density")
	return c.runs(p.run)
}

func (p *plotRun) run(ctx context.Context, args []string) (*result, error) {
	c, paths := p.c, args[1:]
	kind, err := p.findKind(args[0])
	if err != nil {
		return nil, badInput(err)
	}
	path := cmp.Or(c.output, "-")
	if path == "-" {
		if c.json || display.IsTerminal(c.OutOrStdout()) {
			return nil, badInputf("a figure needs a file, as in -o %s.svg", kind.name)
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
	if err := p.read(ctx, kind, paths); err != nil {
		return nil, badInput(err)
	}
	figure, err := kind.draw(p)
	if err != nil {
		return nil, badInput(err)
	}
	r := &result{verdict: p.verdict, certain: true, json: plotJSON{kind.name, path, format}}
	return r, c.writeFigure(out, figure, format, r)
}

// findKind finds a kind, and refuses the flags of other kinds.
func (p *plotRun) findKind(name string) (plotKind, error) {
	kinds, at := plotKinds(), slices.Index(plotKindNames(), strings.ToLower(name))
	if at < 0 && statInput(name) != nil {
		return plotKind{}, fmt.Errorf("the kind of figure comes before the file, as in carlo plot histogram %s", name)
	} else if at < 0 {
		return plotKind{}, fmt.Errorf("unknown kind of figure %q; %s", name, display.Expected(name, plotKindNames()))
	}
	for _, other := range kinds {
		for _, flag := range other.takes() {
			if p.c.given(flag) && !slices.Contains(kinds[at].takes(), flag) {
				return plotKind{}, fmt.Errorf("--%s does not apply to the %s figure", flag, kinds[at].name)
			}
		}
	}
	if p.c.given("over") && !p.c.given("density") && !p.c.given("log-density") {
		return plotKind{}, errors.New("--over is the range of a --density or --log-density, but there is none")
	}
	return kinds[at], nil
}
