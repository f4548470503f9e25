package trace

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/data"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/rng"
)

// A Model is a program with its data. It is safe for concurrent use.
type Model struct {
	program *Program
	output  io.Writer
	set     *data.Set
	frame   []variable // the data and transformed data, which no run changes
	restore func()     // puts back what Compact took from the frame
	// Dim is the number of free coordinates.
	Dim int
	// Plain lists the coordinates that are parameters as they stand.
	Plain []int
}

// Bind reads the data and runs the transformed data block, which draws from the seed. Output,
// unless it is nil, receives what the program prints.
func (p *Program) Bind(ctx context.Context, set *data.Set, seed uint64, output io.Writer) (*Model, error) {
	set, err := set.Bind(p.source.Data)
	if err != nil {
		return nil, err
	}
	m := p.newMachine(ctx)
	m.maxTurns, m.output, m.draws.key = MaxTurns, output, graph.Bits(rng.New(seed).Uint64())
	b := &Model{program: p, output: output, set: set, frame: m.frame, restore: func() {}}
	err = m.run(func() {
		m.readData(set)
		p.transformedData.run(m)
		for _, d := range p.parameters.declared {
			d.typ.eachPart(d.shape(m, d.typ), 0, func(t *declaredType, s *value.Shape, _ int) {
				if set := d.setOf(t, s); set == nil {
					for i := 0; t.isPlain() && i < min(s.Size, MaxParameters); i++ {
						b.Plain = append(b.Plain, b.Dim+i)
					}
					b.Dim += s.Size
				} else if s.Size > 0 {
					b.Dim += s.Size / s.Element().Size * set.Free()
				}
			})
			if m.at = d.at; b.Dim > MaxParameters {
				m.stop("the program has more than the limit of %d parameters", MaxParameters)
			}
		}
	})
	return b, err
}

// Printing reports whether what the program prints goes anywhere.
func (b *Model) Printing() bool { return b.output != nil }

// Compact frees the evaluator's copy of large data, which takes twice the memory of the numbers
// themselves, until a run needs it again. It must not be called during a run.
func (b *Model) Compact() {
	const large, vast = 1 << 16, 1 << 22
	var freed []*declaration
	total := 0
	for _, d := range b.program.data.declared {
		if v := &b.frame[d.slot]; len(v.Elems) >= large {
			v.Elems, freed, total = nil, append(freed, d), total+v.Size
		}
	}
	if total >= vast {
		runtime.GC() // compiling comes next, and can then reuse that memory
	}
	b.restore = sync.OnceFunc(func() {
		for _, d := range freed {
			given, _ := b.set.Get(d.name)
			b.frame[d.slot].Elems = d.convert(d.name, given, nil, b.frame[d.slot].Shape)
		}
	})
}

func (b *Model) newMachine() *machine {
	b.restore()
	m := b.program.newMachine(context.Background())
	copy(m.frame, b.frame)
	return m
}

// defineParameters takes the free coordinates from next.
func (m *machine) defineParameters(next func(n int) []graph.Value) {
	for _, d := range m.program.parameters.declared {
		m.constrain(d, next)
	}
}

// density returns the log density of the coordinates that next gives.
func (m *machine) density(next func(n int) []graph.Value) graph.Value {
	m.defineParameters(next)
	m.program.transformedParameters.run(m)
	m.program.model.run(m)
	return m.poisoned(m.sum)
}

// A Trace is the graph of a run.
type Trace struct {
	// Function is nil if every point must be run on its own.
	*graph.Function
	// Recheck says that a point that the graph rejects must be run on its own, since it may hold a
	// fault of the program or, if Partial is set too, be a valid point that the graph does not cover.
	Recheck, Partial bool
	// Prints says that the run may reach a print statement.
	Prints bool
	// Branches says that it holds a condition on the parameters, or a function with steps.
	Branches bool
	// Uneven is a place where the constants that are dropped differ from point to point, or nowhere.
	Uneven syntax.Pos
	// Deeper, if set, returns a trace that unrolls loops further. Its Function is nil if there is none.
	Deeper func() Trace
}

// Density traces the map from the free coordinates to the log density.
//
// A trace with a deeper one has one more input, which must be 0. Its derivative is other than 0
// where the deeper trace is needed; unlike the log density, that cannot be lost to a NaN.
func (b *Model) Density(ctx context.Context) (Trace, error) {
	t, err := b.trace(ctx, MaxNodes, func(m *machine, next func(int) []graph.Value) []graph.Value {
		logDensity := m.density(next)
		if m.rung == firstRung {
			m.uneven = m.unevenConstants(b)
		}
		if m.laddered {
			logDensity = logDensity.Add(m.shortfall(m.graph.Input()))
		}
		return []graph.Value{logDensity}
	})
	if err == nil && t.Function != nil {
		err = b.checkPossible(t.Outputs()[0])
	}
	if err == nil && t.Partial {
		err = b.checkEnds(ctx)
	}
	return t, err
}

// A recipe computes outputs from the free coordinates.
type recipe func(m *machine, next func(n int) []graph.Value) []graph.Value

func (b *Model) trace(ctx context.Context, maxNodes int, run recipe) (Trace, error) {
	m := b.newMachine()
	m.ctx, m.maxNodes = ctx, maxNodes
	t, err := m.record(run)
	switch {
	case err != nil || !t.Partial:
		return t, err
	case m.shortened || t.Function == nil: // the size of the graph so far says nothing of what is needed
		return b.ladder(ctx, firstRung, min(m.graph.Len()+vastNodes, MaxNodes-1), run)
	default:
		return b.ladder(ctx, firstRung, min(m.graph.Len()+ladderNodes, MaxNodes-1), run)
	}
}

func (m *machine) record(run recipe) (Trace, error) {
	m.graph, m.recording, m.ranges = graph.New(), true, map[graph.Value]interval{}
	var outputs []graph.Value
	switch err := m.run(func() { outputs = run(m, m.newInputs) }); {
	case errors.Is(err, errUntraceable):
		return Trace{Recheck: true, Partial: true, Prints: m.printed}, nil
	case err != nil:
		return Trace{}, err
	}
	return Trace{Function: m.graph.Function(outputs...), Recheck: m.recheck, Partial: m.partial, Prints: m.printed, Branches: m.branches, Uneven: m.uneven}, nil
}
