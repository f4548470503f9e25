package drawrun

import (
	"context"
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

// A Source is what draws come from: a distribution, or else accept–reject sampling.
type Source struct {
	Distribution dist.Distribution
	Rejection    *dist.Rejection
	Names        []string // of the numbers in a draw
}

// Shape returns nil if a draw is a number, and else the sizes of a vector or a matrix.
func (s Source) Shape() []int {
	switch {
	case s.Rejection == nil:
		return s.Distribution.Shape()
	case len(s.Names) > 1:
		return []int{len(s.Names)}
	}
	return nil
}

// A filler fills a block from a stream, and counts the proposals made and accepted.
type filler func(ctx context.Context, stream *rng.Stream, dst []float64) (proposed, accepted int64, err error)

// filler returns a filler for one goroutine.
func (s Source) filler() filler {
	if s.Rejection == nil {
		sampler := s.Distribution.Sampler(rng.New(0))
		return func(_ context.Context, stream *rng.Stream, dst []float64) (proposed, accepted int64, err error) {
			sampler.Reset(stream)
			sampler.Fill(dst)
			return 0, 0, nil
		}
	}
	sampler := s.Rejection.Sampler(rng.New(0))
	return func(ctx context.Context, stream *rng.Stream, dst []float64) (proposed, accepted int64, err error) {
		sampler.Reset(stream)
		err = sampler.Fill(ctx, dst)
		proposed, accepted = sampler.Counts()
		return proposed, accepted, err
	}
}

// CheckWork refuses n draws that would take too many proposals, of which nearly all are wasted.
func (s Source) CheckWork(n int) error {
	const poorAcceptance, mostProposals = 1e-3, 5e9
	if s.Rejection == nil {
		return nil
	}
	if rate := s.Rejection.Acceptance(); rate < poorAcceptance && float64(n)/rate > mostProposals {
		return fmt.Errorf("%w: at about %.2g, %d draws would take %.1g proposals", dist.ErrHopeless, rate, n, float64(n)/rate)
	}
	return nil
}

// Verdict says whether the draws that were made can be trusted.
func (r *Run) Verdict() (v diag.Verdict) {
	switch d := r.Distribution.(type) {
	case *dist.Inverse:
		// An error matters once it nears the sampling error of a probability.
		if d.Accuracy()*math.Sqrt(float64(r.Draws)) > 0.1 {
			low, high := d.Support()
			v.Fail(fmt.Sprintf("The formula could be inverted only to %.1g in probability, from %.6g to %.6g.", d.Accuracy(), low, high),
				"Narrow its range with --over, or give a --proposal.")
		}
	case *dist.Univariate:
		if r.Summarise && !(d.Variance() < math.Inf(1)) {
			v.Notef("The distribution has no finite variance, so rely on the quantiles and not on the mean or sd.")
		}
	case nil:
		v = judgeReach(r.Rejection.Unreached())
	}
	if r.Done < r.Draws {
		v.Notef("The run was stopped after %d of %d draws.", r.Done, r.Draws)
	}
	if n := r.counts.Overflowed; n > 0 {
		v.Fail(fmt.Sprintf("The draws hold values beyond the range of floating point, %d in all.", n), "Truncate the distribution, or rescale it.")
	}
	return v
}

func judgeReach(unreached float64) (v diag.Verdict) {
	const worthNoting, tooMuch = 1e-9, 0.01
	digits := 2
	if unreached > 0.95 {
		digits = 3
	}
	missed := fmt.Sprintf("The proposal cannot reach %.*g%% of the target's mass, so the draws are from the rest.", digits, 100*unreached)
	switch {
	case math.IsNaN(unreached):
		v.Notef("The formula's mass seems infinite where the proposal cannot reach, so the draws are from the part that it can.")
	case unreached > tooMuch:
		v.Fail(missed, "Choose a proposal that covers the target, or confine the target with --over.")
	case unreached > worthNoting:
		v.Notef("%s", missed)
	}
	return v
}
