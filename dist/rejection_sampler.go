package dist

import (
	"context"
	"fmt"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/rng"
)

// trialBatch is the number of proposals that are judged at once.
const trialBatch = evalTurns * lanes

// logUniforms makes the logarithms of uniform numbers.
var logUniforms lazyRecipe

// A RejectionSampler makes the draws of a [Rejection], in a sequence that does not depend on how
// it is cut into calls. It is not safe for concurrent use.
type RejectionSampler struct {
	rejection *Rejection
	proposer  *proposer
	uniforms  *Sampler
	ratio     *evaluator

	points, ratios, levels []float64
	pending                []float64 // accepted but not yet handed out
	proposed, accepted     int64
}

// Sampler returns a sampler whose draws are fixed by the state of stream, which it advances.
func (r *Rejection) Sampler(stream *rng.Stream) *RejectionSampler {
	return &RejectionSampler{
		rejection: r, ratio: r.ratio.clone(), proposer: r.proposal.proposer(stream),
		uniforms: logUniforms.get(func() recipe {
			return newNumberLoop(func(a *density.Attempt) graph.Value { return a.Exponential().Neg() }).compile()
		}).sampler(stream),
		points: kernel.Aligned(trialBatch * r.Dim()), ratios: kernel.Aligned(trialBatch), levels: kernel.Aligned(trialBatch),
	}
}

// Reset makes s what a new sampler on stream would be, and advances stream.
func (s *RejectionSampler) Reset(stream *rng.Stream) {
	for _, sampler := range s.proposer.samplers {
		sampler.Reset(stream)
	}
	s.uniforms.Reset(stream)
	s.pending, s.proposed, s.accepted = nil, 0, 0
}

// Counts returns how many points have been proposed and accepted, which is a few hundred ahead of
// the draws handed out.
func (s *RejectionSampler) Counts() (proposed, accepted int64) { return s.proposed, s.accepted }

// Fill overwrites dst with the next numbers; those of a draw follow one another. It stops if a
// proposal exceeds the bound, and all the draws so far are then in doubt.
func (s *RejectionSampler) Fill(ctx context.Context, dst []float64) error {
	for len(dst) > 0 {
		if len(s.pending) == 0 {
			if err := s.try(ctx); err != nil {
				return err
			}
		}
		n := copy(dst, s.pending)
		dst, s.pending = dst[n:], s.pending[n:]
	}
	return nil
}

// try judges one batch of proposals.
func (s *RejectionSampler) try(ctx context.Context) error {
	if float64(s.proposed)*leastAcceptance > float64(10*s.accepted+50) {
		return fmt.Errorf("%w: %d of %d proposals were accepted", ErrHopeless, s.accepted, s.proposed)
	}
	s.proposer.fill(s.points)
	s.ratio.eval(s.points, s.ratios)
	s.uniforms.Fill(s.levels)
	points, levels, dim, bound, kept := s.points, s.levels[:len(s.ratios)], s.proposer.dim, s.rejection.logBound, 0
	for i, ratio := range s.ratios {
		if !(ratio <= bound) {
			return s.rejection.fault(points[i*dim:][:dim], ratio)
		}
		// Every point is copied and only the count depends on chance, so no branch is mispredicted.
		if points[kept] = points[i*dim]; dim > 1 {
			for j := 1; j < dim; j++ {
				points[kept+j] = points[i*dim+j]
			}
		}
		step := 0
		if levels[i] < ratio-bound {
			step = 1
		}
		kept += step * dim
	}
	s.pending, s.proposed, s.accepted = points[:kept], s.proposed+trialBatch, s.accepted+int64(kept/dim)
	return ctx.Err()
}
