package mcmc

import (
	"context"
	"errors"
)

// A worker holds the machines and memory of one goroutine. It keeps nothing of a chain between
// blocks, so any worker can run any chains.
type worker struct {
	model      Model
	job        *job
	proposal   Proposal
	evaluators map[int]Evaluator // by the number of lanes
	samplers   map[int]sampler
	fitter     *fitter

	output    Output
	x, values rows
	keys      []uint64
}

// lanesFor returns the lanes that so many chains need: vector code works on eight at a time.
func lanesFor(chains int) int { return roundUp(chains, 8) }

// evaluator returns the evaluator that the method needs.
func (w *worker) evaluator(lanes int) (Evaluator, error) {
	if w.evaluators[lanes] == nil {
		if target := w.model.(Target); w.job.Method == NUTS {
			w.evaluators[lanes] = target.NewGradient(lanes)
		} else {
			w.evaluators[lanes] = target.NewDensity(lanes)
		}
	}
	if w.evaluators[lanes] == nil {
		return nil, badSettings(errors.New("the method nuts needs a gradient, and this target has none"))
	}
	return w.evaluators[lanes], nil
}

func (w *worker) newSampler(lanes int) (sampler, error) {
	j := w.job
	switch {
	case j.Method == Simulation:
		return newSweeper(func([]float64, []uint64) error { return nil }, 0, lanes), nil
	case j.Conditional:
		return newSweeper(w.model.(Conditionals).NewSweep(lanes), j.Dim, lanes), nil
	}
	evaluate, err := w.evaluator(lanes)
	switch {
	case err != nil:
		return nil, err
	case j.Method == NUTS:
		return newNUTS(evaluate, j.Description, lanes), nil
	case j.Method == Componentwise:
		return newComponentwise(evaluate, j.Dim, lanes, j.tuned()), nil
	case j.Method == Gibbs:
		return newSlicer(evaluate, j.Dim, lanes, gradientCost(j.Description) > 1000), nil
	case j.OwnProposal:
		return newHastings(evaluate, w.proposal, j.Dim, lanes), nil
	}
	return newRandomWalk(evaluate, j.Dim, lanes, j.tuned()), nil
}

// advance runs a block, and leaves its draws in the chains' traces.
func (w *worker) advance(ctx context.Context, b *block, chains []*chain) (err error) {
	for _, c := range chains {
		c.begin(b)
	}
	lanes := lanesFor(len(chains))
	if w.samplers[lanes] == nil {
		if w.samplers[lanes], err = w.newSampler(lanes); err != nil {
			return err
		}
	}
	return w.samplers[lanes].advance(ctx, b, chains)
}
