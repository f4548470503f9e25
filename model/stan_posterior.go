package model

import (
	"errors"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/stan/trace"
	"github.com/carlo-mc/carlo/mcmc"
)

// A Posterior is a Stan program with its data. It is an [mcmc.Target], whose coordinates are
// Stan's unconstrained parameters.
type Posterior struct {
	model            *trace.Model
	variables        []mcmc.Variable
	copies           []mcmc.Copy
	places           []int // of each variable among the program's, which include the copies
	starts           []Data
	density, outputs *rung
	notes            []string
	smooth           func() bool
}

// Describe implements [mcmc.Model].
func (p *Posterior) Describe() mcmc.Description {
	const pointAtATime = 1_000_000
	d := mcmc.Description{Dim: p.model.Dim, Variables: p.variables, Copies: p.copies, Smooth: p.smooth(), Cost: pointAtATime, Plain: p.model.Plain}
	if p.density.kernels != nil {
		d.Cost = p.density.kernels.cost()
	}
	return d
}

// Verdict has notes on what the program may not mean. [mcmc.Sample] adds them to its own.
func (p *Posterior) Verdict() diag.Verdict { return diag.Verdict{Notes: slices.Clone(p.notes)} }

// Start implements [mcmc.Model].
func (p *Posterior) Start(chain int, x []float64) (complete bool, err error) {
	if len(p.starts) == 0 {
		return false, nil
	}
	complete, err = p.model.Start(p.starts[chain%len(p.starts)].set, x)
	if err != nil { // Bind has seen it fit, so it misses a bound that these random values set
		x[0] = math.NaN()
	}
	return complete, nil
}

// checkStart returns an error unless a start fits some random values of the other parameters.
func (p *Posterior) checkStart(start Data) (err error) {
	const tries = 100
	for x := range p.model.RandomPoints(tries) {
		if _, err = p.model.Start(start.set, x); err == nil {
			break
		}
	}
	return err
}

// Explain implements [mcmc.Target].
func (p *Posterior) Explain(x []float64) error { return p.model.Explain(x) }

// NewDensity implements [mcmc.Target].
func (p *Posterior) NewDensity(lanes int) mcmc.Evaluator {
	evaluate := p.newEvaluator(lanes, func(c *compiled, lanes int) mcmc.Evaluator {
		if !c.vast {
			return c.newDensity(lanes)
		}
		evaluate, unwanted := c.newGradient(lanes), kernel.Aligned(p.model.Dim*lanes)
		return func(x, logDensity, _ []float64) error { return evaluate(x, logDensity, unwanted) }
	})
	return func(x, logDensity, _ []float64) error { return evaluate(x, logDensity, nil) }
}

// NewGradient implements [mcmc.Target].
func (p *Posterior) NewGradient(lanes int) mcmc.Evaluator {
	return p.newEvaluator(lanes, (*compiled).newGradient)
}

// newEvaluator runs a kernel, and then on its own each point that the kernel leaves in doubt.
func (p *Posterior) newEvaluator(lanes int, newKernel func(*compiled, int) mcmc.Evaluator) mcmc.Evaluator {
	var evaluate mcmc.Evaluator
	if p.density.Deeper != nil || p.density.kernels == nil {
		evaluate = p.newLadder(lanes)
	} else {
		evaluate = newKernel(p.density.kernels, lanes)
	}
	if !p.density.Recheck {
		return evaluate
	}
	// The first points of a run are wild. Later ones that pass a limit mean a loop with no end.
	const wildBatches, mostSlow = 64, 8
	batches, slow := 0, 0
	point, partials := make([]float64, p.model.Dim), make([]float64, p.model.Dim)
	return func(x, logDensity, gradient []float64) error {
		batches++
		err := evaluate(x, logDensity, gradient)
		for lane := 0; lane < lanes && err == nil; lane++ {
			if !math.IsNaN(logDensity[lane]) || !readLane(point, x, lanes, lane) {
				continue
			}
			switch {
			case !p.density.Partial:
				_, err = p.model.DensityAt(point, nil)
			case gradient == nil:
				logDensity[lane], err = p.model.DensityAt(point, nil)
			default:
				logDensity[lane], err = p.model.DensityAt(point, partials)
				writeLane(gradient, partials, lanes, lane)
			}
			if rejection, ok := errors.AsType[*trace.Rejection](err); ok {
				if rejection.Slow && batches > wildBatches {
					if slow++; slow > mostSlow {
						return rejection.Cause
					}
				}
				logDensity[lane], err = math.NaN(), nil
			}
		}
		return err
	}
}

// newLadder returns an evaluator for a density that has deeper traces, or no graph at all.
func (p *Posterior) newLadder(lanes int) mcmc.Evaluator {
	size := p.model.Dim * lanes
	inputs, value, partials := kernel.Aligned(size+lanes), kernel.Aligned(lanes), kernel.Aligned(size+lanes)
	c := newClimber(p.density, lanes, func(r *rung) func() []float64 {
		evaluate := r.kernels.newGradient(lanes)
		return func() []float64 {
			_ = evaluate(inputs, value, partials)
			return partials[size:]
		}
	})
	return func(x, logDensity, gradient []float64) error {
		copy(inputs[:size], x)
		c.climb(inputs, logDensity, func(lane int) {
			logDensity[lane] = value[lane]
			copyLane(gradient, partials, lanes, lane)
		})
		return nil
	}
}

// readLane copies one lane of some rows, and reports whether it is all finite.
func readLane(point, rows []float64, lanes, lane int) bool {
	for i := range point {
		if point[i] = rows[i*lanes+lane]; !(math.Abs(point[i]) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

func writeLane(rows, point []float64, lanes, lane int) {
	for i, x := range point {
		rows[i*lanes+lane] = x
	}
}

func copyLane(to, from []float64, lanes, lane int) {
	for i := lane; i < min(len(to), len(from)); i += lanes {
		to[i] = from[i]
	}
}
