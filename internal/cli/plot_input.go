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

type tableFigure = func(t *draws.Table) (*plot.Figure, error)

// A chainsFigure is given all the draws, with the values of --warmup and --thin.
type chainsFigure = func(t *draws.Table, warmup, thin int) (*plot.Figure, error)

// ofDraws draws the variables of --variables, in that order, or else the first few.
func (p *plotRun) ofDraws(few int, draw tableFigure) figureReader {
	return func(ctx context.Context, paths []string) (*plot.Figure, error) {
		whole, err := p.draws.read(ctx, paths)
		if err != nil {
			return nil, err
		}
		t := *whole
		if t.Variables = nil; p.variables == nil {
			if t.Variables = whole.Variables[:min(few, len(whole.Variables))]; few < len(whole.Variables) {
				p.result.verdict.Notef("The figure shows the first %d of %s; --variables picks others.", few, display.Counted(len(whole.Variables), "variable"))
			}
		}
		for _, list := range p.variables {
			for _, pattern := range splitNames(list) {
				if i := slices.IndexFunc(whole.Sampler, func(c draws.Column) bool { return c.Name == pattern }); i >= 0 {
					t.Variables = append(t.Variables, whole.Sampler[i])
					continue
				}
				chosen, err := whole.Select(pattern)
				if err != nil {
					return nil, err
				}
				t.Variables = append(t.Variables, chosen.Variables...)
			}
		}
		return draw(&t)
	}
}

func (p *plotRun) ofWholeChains(few int, draw chainsFigure) figureReader {
	return func(ctx context.Context, paths []string) (*plot.Figure, error) {
		warmup, thin := *p.draws.warmup, *p.draws.thin
		*p.draws.warmup, *p.draws.thin = 0, 1
		return p.ofDraws(few, func(t *draws.Table) (*plot.Figure, error) { return draw(t, warmup, thin) })(ctx, paths)
	}
}

// withTimeline marks the burn-in rather than dropping it.
func withTimeline(draw func(*draws.Table, plot.Timeline) (*plot.Figure, error)) chainsFigure {
	return func(t *draws.Table, warmup, thin int) (*plot.Figure, error) {
		kept, err := t.Thin(warmup, thin)
		if err != nil {
			return nil, err
		}
		early := &draws.Table{Chains: t.Chains, Draws: warmup, Variables: slices.Clone(t.Variables)}
		for i, v := range t.Variables {
			early.Variables[i].Values = nil
			for c := range t.Chains {
				early.Variables[i].Values = append(early.Variables[i].Values, t.Chain(v.Values, c)[:warmup]...)
			}
		}
		return draw(kept, plot.Timeline{Warmup: early, Thin: thin})
	}
}

func (p *plotRun) histogram(t *draws.Table) (*plot.Figure, error) {
	exact, err := p.c.typedDensity(t)
	switch {
	case err != nil:
		return nil, err
	case exact.Joint != nil:
		return nil, errors.New("a histogram needs a density of one variable; try heatmap or surface")
	case p.c.given("exact"):
		_, d, err := parseNamed(p.c.flagText("exact"))
		if err != nil {
			return nil, err
		}
		one, ok := d.(oneVariable)
		if !ok {
			return nil, errors.New("--exact needs a distribution of one variable")
		}
		return plot.Histogram(t, slices.Repeat([]plot.Density{one.Prob}, len(t.Variables))...)
	}
	return plot.Histogram(t, exact.Density)
}

func (p *plotRun) besideExact(draw func(*draws.Table, plot.LogDensity) (*plot.Figure, error)) tableFigure {
	return func(t *draws.Table) (*plot.Figure, error) {
		exact, err := p.c.typedDensity(t)
		if err != nil {
			return nil, err
		} else if exact.Density != nil {
			return nil, errors.New("this figure needs a density of two variables")
		}
		return draw(t, exact.Joint)
	}
}

func (p *plotRun) intervals(t *draws.Table) (*plot.Figure, error) {
	s, err := diag.Summarise(p.c.Context(), t, diag.Settings{Threads: p.c.threads})
	if err != nil {
		return nil, err
	}
	return plot.Intervals(s.Variables)
}

func (p *plotRun) ofChain(draw func(context.Context, *markov.Chain) (*plot.Figure, error)) figureReader {
	return func(ctx context.Context, paths []string) (*plot.Figure, error) {
		if len(paths) > 1 {
			return nil, fmt.Errorf("this figure is of one chain, but there are %d; put quotes around a matrix", len(paths))
		}
		r, err := p.chain.read(ctx, paths[0], chainfile.ReadChain)
		if err != nil {
			return nil, err
		}
		p.result.verdict = withReading(r, p.result.verdict)
		return draw(ctx, r.Chain)
	}
}

func (p *plotRun) ofAnalysis(fromStart bool, draw func(*markov.Analysis) (*plot.Figure, error)) figureReader {
	return p.ofChain(func(ctx context.Context, chain *markov.Chain) (*plot.Figure, error) {
		start, err := parseStart(chain, p.c.flagText("start"))
		if err != nil {
			return nil, err
		}
		if start == nil && fromStart {
			start = chain.From(0)
		}
		a, err := interruptible(ctx, func() (*markov.Analysis, error) {
			return markov.Analyse(ctx, chain, markov.Settings{Only: markov.StationaryPart, Start: start})
		})
		if err != nil {
			return nil, err
		}
		p.result.verdict.Add(a.Verdict)
		return draw(a)
	})
}
