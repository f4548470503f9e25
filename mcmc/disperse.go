package mcmc

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/carlo-mc/carlo/rng"
)

// dispersesStarts reports whether half of the chains start far out. They need a warm-up that waits for
// them, and that is long where a scale parameter can grow to excuse their distance.
func (j *job) dispersesStarts() bool {
	const maxDim, maxCost = 10, 2000
	simple := len(j.Plain) == j.Dim && j.Dim <= maxDim || j.Dim <= 2
	return j.Warmup == 0 && j.tuned() && simple && j.Cost <= maxCost
}

// scatterFar places a dispersed chain, along the plain coordinates if there are any.
func (j *job) scatterFar(x []float64, r *rng.Stream, lane, round int) {
	if len(j.Plain) > 0 {
		scatterAlong(x, r, j.Plain, lane, round)
		return
	}
	// A bounded coordinate is about the logarithm of a distance.
	scatterAlong(x, r, []int{0, 1}[:len(x)], lane, round)
	for i, distance := range x {
		x[i] = math.Copysign(log(1+math.Abs(distance)), distance)
	}
}

// scatterAlong sends the two chains of a pair opposite ways in the first round, each pair to another
// distance along another diagonal. If that has no density, they try anywhere as far.
func scatterAlong(x []float64, r *rng.Stream, coordinates []int, lane, round int) {
	scatterWithin(x, r, 2)
	if round == 0 {
		for k, i := range coordinates {
			side := lane + bits.OnesCount(uint(k&(lane/2)))
			x[i] = float64(1-side%2*2) * []float64{6, 30, 150, 1000}[lane/2%4] * (1 + x[i]/8)
		}
		return
	}
	far, distance := coordinates[pick(r, len(coordinates))], math.Ldexp(1, 1+min(pick(r, 9), pick(r, 12)))
	x[far] = math.Copysign(1, x[far]) + x[far]/2
	for _, i := range coordinates {
		if i == far || pick(r, 2) == 0 {
			x[i] *= distance
		}
	}
}

// climb takes each dispersed chain uphill in short steps, so that it stops at the first mode on its way. A
// sampler that falls from so far often leaps over that mode. In many dimensions, steps at random
// would gain too little.
func (s *startSearch) climb(ctx context.Context, evaluate Evaluator, logDensity []float64, gradient rows) error {
	const maxDim, rounds, stride = 3, 96, 0.25
	var dispersed laneSet
	for lane, c := range s.chains {
		dispersed |= laneIf(c.Dispersed, lane)
	}
	if dispersed == 0 || s.job.Dim > maxDim {
		return nil
	}
	trial := slices.Clone(s.chains[0].X)
	for range rounds {
		s.x.setIdle(0)
		for lane := range dispersed.all {
			c := s.chains[lane]
			scatterWithin(trial, &s.random[lane], stride)
			for i, x := range c.X {
				trial[i] = math.FMA(x, trial[i], x)
			}
			if _, err := s.model.Start(c.Number, trial); err != nil {
				return err
			}
			s.x.setLane(lane, trial)
		}
		if err := cmp.Or(evaluate(s.x.values, logDensity, gradient.values), ctx.Err()); err != nil {
			return err
		}
		for lane := range dispersed.all {
			c := s.chains[lane]
			if found := logDensity[lane]; found > c.LogDensity && finite(found) && allFinite(gradient.appendLane(trial[:0], lane)) &&
				allFinite(s.x.appendLane(trial[:0], lane)) {
				c.LogDensity = found
				copy(c.X, trial)
			}
		}
	}
	return nil
}
