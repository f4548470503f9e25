package model

import (
	"context"
	"io"

	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/trace"
)

// A Program is a Stan program that is ready for its data.
type Program struct{ code *trace.Program }

// Compile compiles the text of a Stan program. The name stands for it in errors. The text may not
// use #include, so it cannot reach any file.
func Compile(name, source string) (*Program, error) {
	return compile(syntax.ParseProgram(name, source, nil))
}

// CompileFile compiles the Stan program in a file.
func CompileFile(path string) (*Program, error) { return compile(syntax.ParseFile(path)) }

func compile(source *syntax.Program, err error) (*Program, error) {
	if err == nil {
		err = check.Program(source)
	}
	if err != nil {
		return nil, err
	}
	code, err := trace.Compile(source)
	if err != nil {
		return nil, err
	}
	return &Program{code}, nil
}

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
	posterior := &Posterior{model: m, starts: settings.Starts}
	variables, err := m.Variables()
	if err != nil {
		return nil, err
	}
	density, err := m.Density(ctx)
	if err != nil {
		return nil, err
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
