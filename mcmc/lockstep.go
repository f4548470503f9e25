package mcmc

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// The rows of a lockstep's memory.
const (
	rowHeld     = iota // the log density of the chain's state
	rowTried           // and that of the trial
	rowQueries         // densities asked for since the last draw
	rowAccepted        // and proposals accepted
	rowStreams
	rowOwn = rowStreams + random.StateRows // the first that is the method's own
)

// A lockstep runs a method that needs no gradient, with all lanes at the same iteration.
type lockstep struct {
	iterate         func(l *leg) error
	density         Evaluator
	x, trial, steps rows
	memory          rows
	tuning          [2]float64 // the acceptance to aim at, and the gain
	random          [GroupSize]rng.Stream
	chains          []*chain
	ctx             context.Context // of the leg; one sweep may be too long to wait for
}

func newLockstep(density Evaluator, dim, steps, memory, lanes int) *lockstep {
	return &lockstep{
		density: density, x: newRows(dim, lanes), trial: newRows(dim, lanes),
		steps: newRows(steps, lanes), memory: newRows(memory, lanes),
	}
}

func (s *lockstep) advance(ctx context.Context, l *leg, chains []*chain) error {
	s.chains, s.ctx, s.tuning = chains, ctx, [2]float64{l.acceptance, l.gain}
	s.x.setChains(chains)
	copy(s.trial.values, s.x.values)
	for lane, c := range chains {
		s.steps.setLane(lane, c.Steps)
	}
	if err := s.density(s.x.values, s.memory.row(rowHeld), nil); err != nil {
		return err
	}
	for i := range l.draws {
		if err := s.draw(l, i); err != nil {
			return err
		}
	}
	for lane, c := range chains {
		c.trace.steps = s.steps.appendLane(c.trace.steps[:0], lane)
	}
	return nil
}

func (s *lockstep) draw(l *leg, i int) error {
	for lane, c := range s.chains {
		c.seed(&s.random[lane], l, i)
		s.memory.seedLane(rowStreams, lane, &s.random[lane])
	}
	held, queries, accepted := s.memory.row(rowHeld), s.memory.row(rowQueries), s.memory.row(rowAccepted)
	clear(queries)
	clear(accepted)
	for range l.thin {
		if err := s.iterate(l); err != nil {
			return err
		}
	}
	for lane, c := range s.chains {
		c.trace.record(move{logDensity: held[lane], acceptance: accepted[lane] / queries[lane], evaluations: int(queries[lane])}, s.x, lane)
	}
	return nil
}

// evaluate finds the log density of the trial.
func (s *lockstep) evaluate() error {
	tried := s.memory.row(rowTried)
	if err := s.density(s.trial.values, tried, nil); err != nil {
		return err
	}
	for lane, logDensity := range tried[:len(s.chains)] {
		if math.IsNaN(logDensity) {
			s.chains[lane].trace.noteUndefined(s.trial, lane)
		}
	}
	return s.ctx.Err()
}
