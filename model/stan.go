package model

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/trace"
)

// A Program is a Stan program that is ready for its data.
type Program struct {
	code  *trace.Program
	notes []string
}

// Compile compiles the text of a Stan program. The name stands for it in errors. The text may not
// use #include, so it cannot reach any file.
func Compile(name, source string) (*Program, error) {
	return compile(syntax.ParseProgram(name, source, nil))
}

// CompileFile compiles the Stan program in a file.
func CompileFile(path string) (*Program, error) { return compile(syntax.ParseFile(path)) }

func compile(source *syntax.Program, err error) (*Program, error) {
	if err != nil {
		return nil, err
	}
	doubts, err := check.Program(source)
	if err != nil {
		return nil, err
	}
	p := &Program{}
	for _, doubt := range doubts {
		p.notes = append(p.notes, doubt.Summary()+".")
	}
	if p.code, err = trace.Compile(source); err != nil {
		return nil, err
	}
	return p, nil
}

// Notes names the places that are valid Stan but probably slips, such as 1 / 2, which is 0. The
// verdict of a run repeats them.
func (p *Program) Notes() []string { return slices.Clone(p.notes) }

// Settings are those of [Program.Bind]. The zero value serves.
type Settings struct {
	// Seed fixes the draws of the transformed data block.
	Seed uint64
	// Starts gives starting values for some or all parameters: one Data for all chains, or several,
	// which the chains take in turn.
	Starts []Data
	// Output receives what the program prints, a line at a time. By default that is dropped.
	Output io.Writer
}

// Bind checks the data against the program's declarations, runs its transformed data block and
// returns the posterior. The context bounds this call alone.
func (p *Program) Bind(ctx context.Context, data Data, settings Settings) (*Posterior, error) {
	if settings.Output != nil {
		settings.Output = &lockedWriter{writer: settings.Output}
	}
	m, err := p.code.Bind(ctx, data.set, settings.Seed, settings.Output)
	if err != nil {
		return nil, err
	}
	posterior := &Posterior{model: m, starts: settings.Starts, notes: p.Notes()}
	posterior.smooth = sync.OnceValue(posterior.isSmooth)
	variables, err := m.Variables()
	if err != nil {
		return nil, err
	}
	density, err := m.Density(ctx)
	if err != nil {
		return nil, err
	}
	if at := density.Uneven; at.Source != nil {
		posterior.notes = append(posterior.notes, at.String()+": as in Stan, ~ drops constants, but here the parameters decide "+
			"which, and that changes the posterior. To keep them, write target += and the _lpdf or _lpmf.")
	}
	outputs, err := m.Outputs(ctx)
	if err != nil {
		return nil, err
	}
	posterior.density, posterior.outputs = newRung(density), newRung(posterior.report(variables, outputs))
	for _, start := range settings.Starts {
		if err := posterior.checkStart(start); err != nil {
			return nil, err
		}
	}
	m.Compact()
	return posterior, nil
}
