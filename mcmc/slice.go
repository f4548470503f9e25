package mcmc

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
)

// mostWidths limits how far a slice is stepped out.
const mostWidths = 32

// rowPhase is the first row of a slice, in the memory of a lockstep.
const rowPhase = rowOwn

// The phases of the search along one coordinate.
const (
	steppingDown = iota
	steppingUp
	shrinking
	settled
)

// newSlicer is Gibbs sampling from a density alone: it moves each coordinate by slice sampling,
// stepping out and then shrinking (Neal, 2003). Lanes meet after each coordinate, and if the
// density is costly, those that wait are made idle.
func newSlicer(density Evaluator, dim, lanes int, costly bool) *lockstep {
	s := newLockstep(density, dim, dim, rowPhase+len(new(slice).rows()), lanes)
	compile := func(job sliceJob) *kernel.Machine { return sliceProgram(job).Compile(lanes).NewMachine() }
	begin, search, searchAndTune := compile(beginSearch), compile(continueSearch), compile(continueAndTune)
	s.iterate = func(b *block) error {
		settle, phases := search, s.memory.row(rowPhase)[:len(s.chains)]
		if b.gain > 0 {
			settle = searchAndTune
		}
		for i := range dim {
			x, trial := s.x.row(i), s.proposal.row(i)
			for machine := begin; ; machine = settle {
				machine.Run(0, s.memory.values, s.tuning[:], s.steps.row(i), x, trial)
				if !slices.ContainsFunc(phases, func(phase float64) bool { return phase < settled }) {
					break
				}
				if costly {
					s.idleSettled()
				}
				if err := s.evaluate(); err != nil {
					return err
				}
			}
			if costly {
				copy(s.proposal.row(0), s.x.row(0))
			}
		}
		return nil
	}
	return s
}

func (s *lockstep) idleSettled() {
	for lane, phase := range s.memory.row(rowPhase) {
		if phase == settled {
			s.proposal.values[lane] = math.NaN()
		}
	}
}

// A slice is the state of the search, as values of a loop.
type slice struct {
	origin, width           graph.Value
	phase, level, low, high graph.Value
	lowBudget, highBudget   graph.Value // the steps that each end may still take
}

// rows returns what is kept in memory, from rowPhase on.
func (s *slice) rows() []*graph.Value {
	return []*graph.Value{&s.phase, &s.level, &s.low, &s.high, &s.lowBudget, &s.highBudget}
}

func (s *slice) in(phase float64) graph.Cond { return s.phase.Equal(graph.Const(phase)) }

type sliceJob int

const (
	beginSearch sliceJob = iota
	continueSearch
	continueAndTune
)

// sliceProgram begins a search, or else goes on with it from the density that was last asked for.
// Then it puts the next point to ask for in the trial.
func sliceProgram(job sliceJob) *kernel.Program {
	p := kernel.NewProgram()
	memory, tuning, width, x, trial := p.Argument(), p.Argument(), p.Argument().At(0), p.Argument().At(0), p.Argument().At(0)

	l := p.Loop(1)
	s := slice{origin: l.Load(x), width: l.Load(width)}
	var stream random.State
	for i := range stream {
		stream[i] = l.Load(memory.At(rowStreams + i))
	}
	source, held := random.From(stream.Next), l.Load(memory.At(rowCurrent))
	if job == beginSearch {
		s.begin(source, held)
	} else {
		for i, v := range s.rows() {
			*v = l.Load(memory.At(rowPhase + i))
		}
		at, tried := l.Load(trial), l.Load(memory.At(rowProposed))
		found := s.settle(at, tried)
		l.Store(memory.At(rowCurrent), found.Select(tried, held))
		if job == continueAndTune {
			// The share of the width that was travelled plays the part of an acceptance.
			travelled := at.Sub(s.origin).Abs().Div(s.width).Min(graph.Const(1))
			l.Store(width, found.Select(adaptedStep(s.width, travelled, l.Broadcast(tuning.At(0)), l.Broadcast(tuning.At(1))), s.width))
		}
		s.origin = found.Select(at, s.origin)
		l.Store(x, s.origin)
	}
	l.Store(trial, s.ask(source))
	for i := range stream { // a lane that waits for others must use no randomness
		l.Store(memory.At(rowStreams+i), s.in(settled).Select(l.Load(memory.At(rowStreams+i)), stream[i]))
	}
	for i, v := range s.rows() {
		l.Store(memory.At(rowPhase+i), *v)
	}
	l.Accumulate(memory.At(rowEvaluations), s.in(settled).Not().Indicator(), graph.Const(1))
	return p
}

// begin draws the level of a slice below the log density, and places the first interval.
func (s *slice) begin(source *random.Source, held graph.Value) {
	s.level, s.phase = held.Sub(source.Exponential()), graph.Const(steppingDown)
	s.low = s.origin.Sub(s.width.Mul(source.Uniform()))
	s.high = s.low.Add(s.width).Max(s.origin)
	s.lowBudget = source.Uniform().Scale(mostWidths).Floor()
	s.highBudget = graph.Const(mostWidths - 1).Sub(s.lowBudget)
}

// settle uses the log density at a point, and reports whether that point is the new state.
func (s *slice) settle(at, logDensity graph.Value) (found graph.Cond) {
	inside := s.level.LessEq(logDensity).And(logDensity.IsFinite())
	down, up, shrink := s.in(steppingDown).And(inside), s.in(steppingUp).And(inside), s.in(shrinking)
	found = shrink.And(inside.Or(at.Equal(s.origin)))
	below := at.Less(s.origin)
	s.low = shrink.And(below).Select(at, down.Select(s.low.Sub(s.width), s.low))
	s.high = shrink.And(below.Not()).Select(at, up.Select(s.high.Add(s.width), s.high))
	s.lowBudget, s.highBudget = s.lowBudget.Sub(down.Indicator()), s.highBudget.Sub(up.Indicator())
	s.phase = s.phase.Add(found.Or(s.phase.Less(graph.Const(shrinking)).And(inside.Not())).Indicator())
	return found
}

// ask returns the next point of the search.
func (s *slice) ask(source *random.Source) graph.Value {
	s.phase = s.phase.Add(s.in(steppingDown).And(s.lowBudget.Equal(graph.Const(0))).Indicator())
	s.phase = s.phase.Add(s.in(steppingUp).And(s.highBudget.Equal(graph.Const(0))).Indicator())
	within := source.Uniform().FMA(s.high.Sub(s.low), s.low)
	at := s.in(steppingDown).Select(s.low, s.in(steppingUp).Select(s.high, within))
	// If the interval has overflowed, the coordinate stays where it is.
	s.phase = at.IsFinite().Select(s.phase, s.phase.Max(graph.Const(shrinking)))
	return at.IsFinite().And(s.in(settled).Not()).Select(at, s.origin)
}
