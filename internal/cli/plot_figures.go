package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/chainfile"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot"
)

// A plotRun is the flags of carlo plot, and what it has read.
type plotRun struct {
	c           *command
	drawsInput  *drawsInput
	chainInput  *chainInput
	variables   []string
	bins, steps *int
	zigzag      bool

	// whole holds all the draws of the chosen variables, and kept what --warmup and --thin leave.
	whole, kept  *draws.Table
	warmup, thin int
	chain        *markov.Chain
	verdict      diag.Verdict
}

func (p *plotRun) read(ctx context.Context, kind plotKind, paths []string) error {
	if kind.ofChain() {
		return p.readChain(ctx, paths)
	}
	// Some figures show what these two would drop.
	p.warmup, p.thin, *p.drawsInput.warmup, *p.drawsInput.thin = *p.drawsInput.warmup, *p.drawsInput.thin, 0, 1
	t, err := p.drawsInput.read(ctx, paths)
	if err != nil {
		return err
	}
	if t.Variables, err = p.choose(t, kind.variables); err != nil {
		return err
	}
	p.whole = t
	p.kept, err = t.Thin(p.warmup, p.thin)
	return err
}

// choose returns the columns of --variables, in that order, or else the first few variables.
func (p *plotRun) choose(t *draws.Table, few int) (columns []draws.Column, err error) {
	if p.variables == nil {
		if few < len(t.Variables) {
			p.verdict.Notef("The figure shows the first %d of %s; --variables picks others.", few, display.Counted(len(t.Variables), "variable"))
		}
		return t.Variables[:min(few, len(t.Variables))], nil
	}
	for _, list := range p.variables {
		for _, pattern := range splitNames(list) {
			if i := slices.IndexFunc(t.Sampler, func(c draws.Column) bool { return c.Name == pattern }); i >= 0 {
				columns = append(columns, t.Sampler[i])
				continue
			}
			chosen, err := t.Select(pattern)
			if err != nil {
				return nil, err
			}
			columns = append(columns, chosen.Variables...)
		}
	}
	return columns, nil
}

func (p *plotRun) readChain(ctx context.Context, paths []string) error {
	if len(paths) > 1 {
		return fmt.Errorf("this figure is of one chain, but there are %d; put quotes around a matrix", len(paths))
	}
	r, err := p.chainInput.read(ctx, paths[0], chainfile.ReadChain)
	if err == nil {
		p.chain, p.verdict = r.Chain, withReading(r, p.verdict)
	}
	return err
}

func ofDraws(draw func(*draws.Table) (*plot.Figure, error)) func(*plotRun) (*plot.Figure, error) {
	return func(p *plotRun) (*plot.Figure, error) { return draw(p.kept) }
}

func ofChain(draw func(*markov.Chain) (*plot.Figure, error)) func(*plotRun) (*plot.Figure, error) {
	return func(p *plotRun) (*plot.Figure, error) { return draw(p.chain) }
}

// withTimeline marks the warm-up rather than dropping it.
func withTimeline(draw func(*draws.Table, plot.Timeline) (*plot.Figure, error)) func(*plotRun) (*plot.Figure, error) {
	return func(p *plotRun) (*plot.Figure, error) {
		return draw(p.kept, plot.TimelineOf(p.whole, p.warmup, p.thin))
	}
}

func besideExact(draw func(*draws.Table, plot.LogDensity) (*plot.Figure, error)) func(*plotRun) (*plot.Figure, error) {
	return func(p *plotRun) (*plot.Figure, error) {
		exact, err := p.c.typedDensity(p.kept)
		if err != nil {
			return nil, err
		} else if exact.Density != nil {
			return nil, errors.New("this figure needs a density of two variables")
		}
		return draw(p.kept, exact.Joint)
	}
}

func (p *plotRun) histogram() (*plot.Figure, error) {
	typed, err := p.c.typedDensity(p.kept)
	if err != nil {
		return nil, fmt.Errorf("%w; check the formula of the density, and its range in --over", err)
	} else if typed.Joint != nil {
		return nil, errors.New("a histogram needs a density of one variable; try heatmap or surface")
	}
	s := plot.HistogramSettings{Bins: *p.bins, Exact: []plot.Density{typed.Density}}
	if p.c.given("exact") {
		_, d, err := parseNamed(p.c.flagText("exact"))
		if err != nil {
			return nil, err
		}
		one, ok := d.(interface{ Prob(x float64) float64 })
		if !ok {
			return nil, errors.New("--exact needs a distribution of one variable")
		}
		s.Exact = slices.Repeat([]plot.Density{one.Prob}, len(p.kept.Variables))
	}
	return plot.Histogram(p.kept, s)
}

func (p *plotRun) path() (*plot.Figure, error) {
	return plot.Path(p.kept, plot.PathSettings{Steps: *p.steps, OneAtATime: p.zigzag})
}

func (p *plotRun) autocorrelation() (*plot.Figure, error) {
	t, err := p.whole.Thin(p.warmup, 1)
	if err != nil {
		return nil, err
	}
	return plot.Autocorrelation(t, p.thin)
}

func (p *plotRun) intervals() (*plot.Figure, error) {
	s, err := diag.Summarise(p.c.Context(), p.kept, diag.Settings{Threads: p.c.threads})
	if err != nil {
		return nil, err
	}
	return plot.Intervals(s.Variables)
}

func (p *plotRun) stationary() (*plot.Figure, error) { return p.analyse(nil, plot.Stationary) }

func (p *plotRun) approach() (*plot.Figure, error) {
	start, err := parseStart(p.chain, p.c.flagText("start"))
	if err != nil {
		return nil, err
	} else if start == nil {
		start = p.chain.From(0)
	}
	return p.analyse(start, plot.Approach)
}

func (p *plotRun) analyse(start []float64, draw func(*markov.Analysis) (*plot.Figure, error)) (*plot.Figure, error) {
	ctx := p.c.Context()
	a, err := interruptible(ctx, func() (*markov.Analysis, error) {
		return markov.Analyse(ctx, p.chain, markov.Settings{Only: markov.StationaryPart, Start: start})
	})
	if err != nil {
		return nil, err
	}
	p.verdict.Add(a.Verdict)
	return draw(a)
}
