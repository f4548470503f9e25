package mcmc

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// The rows of a lockstep's memory.
const (
	rowCurrent     = iota // the log density of the chain's state
	rowProposed           // and that of the proposal
	rowEvaluations        // densities asked for since the last draw
	rowAccepted           // and proposals accepted
	rowStreams
	rowOwn = rowStreams + random.StateRows // the first that is the method's own
)

// A lockstep runs a method that needs no gradient, with all lanes at the same iteration.
type lockstep struct {
	iterate            func(b *block) error
	density            Evaluator
	x, proposal, steps rows
	memory             rows
	tuning             [2]float64 // the acceptance to aim at, and the gain
	random             [GroupSize]rng.Stream
	chains             []*chain
	ctx                context.Context // of the block; one sweep may be too long to wait for
}

func newLockstep(density Evaluator, dim, steps, memory, lanes int) *lockstep {
	return &lockstep{
		density: density, x: newRows(dim, lanes), proposal: newRows(dim, lanes),
		steps: newRows(steps, lanes), memory: newRows(memory, lanes),
	}
}

func (s *lockstep) advance(ctx context.Context, b *block, chains []*chain) error {
	s.chains, s.ctx, s.tuning = chains, ctx, [2]float64{b.acceptance, b.gain}
	s.x.setChains(chains)
	copy(s.proposal.values, s.x.values)
	for lane, c := range chains {
		s.steps.setLane(lane, c.Steps)
	}
	if err := s.density(s.x.values, s.memory.row(rowCurrent), nil); err != nil {
		return err
	}
	for i := range b.draws {
		if err := s.draw(b, i); err != nil {
			return err
		}
	}
	for lane, c := range chains {
		c.trace.steps = s.steps.appendLane(c.trace.steps[:0], lane)
	}
	return nil
}

func (s *lockstep) draw(b *block, i int) error {
	for lane, c := range s.chains {
		c.seed(&s.random[lane], b, i)
		s.memory.seedLane(rowStreams, lane, &s.random[lane])
	}
	current, evaluations, accepted := s.memory.row(rowCurrent), s.memory.row(rowEvaluations), s.memory.row(rowAccepted)
	clear(evaluations)
	clear(accepted)
	for range b.thin {
		if err := s.iterate(b); err != nil {
			return err
		}
	}
	for lane, c := range s.chains {
		c.trace.record(move{logDensity: current[lane], acceptance: accepted[lane] / evaluations[lane], evaluations: int(evaluations[lane])}, s.x, lane)
	}
	return nil
}

// evaluate finds the log density of the proposal.
func (s *lockstep) evaluate() error {
	proposed := s.memory.row(rowProposed)
	if err := s.density(s.proposal.values, proposed, nil); err != nil {
		return err
	}
	for lane, logDensity := range proposed[:len(s.chains)] {
		if math.IsNaN(logDensity) {
			s.chains[lane].trace.noteUndefined(s.proposal, lane)
		}
	}
	return s.ctx.Err()
}
