package mcmc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/rng"
)

// ErrNoStart is wrapped by the error of a run that has no valid point to start from.
var ErrNoStart = errors.New("no valid start")

// The search for starts widens as its rounds go by.
const (
	usualRounds     = 30  // coordinates from −2 to 2
	narrowRounds    = 100 // closer to 0; after that, on any scale, or near another chain's start
	maxRounds       = 20000
	dispersedRounds = 300 // that dispersed chains spend far out, before they do as the others
)

// A startSearch looks for a start for each chain of a group.
type startSearch struct {
	*worker
	chains  []*chain // one for each lane: those past the wanted help to search, and to compare with
	wanted  int
	random  [GroupSize]rng.Stream
	missing laneSet
	given   laneSet // whole, by the user
	x       rows
}

// start gives each chain a valid position, and the group its first metric and steps.
func (w *worker) start(ctx context.Context, g *group) error {
	lanes := lanesFor(len(g.Chains))
	s := startSearch{worker: w, chains: slices.Clone(g.Chains), wanted: len(g.Chains), missing: firstLanes(lanes), x: newRows(w.job.Dim, lanes)}
	for lane := range lanes {
		if lane >= s.wanted {
			s.chains = append(s.chains, &chain{Number: g.Chains[0].Number})
		}
		s.chains[lane].X = make([]float64, w.job.Dim)
		s.random[lane].Seed(w.job.Seed, s.chains[lane].key(lane, forStart))
	}
	g.Metric = unitMetric(w.job.Dim)
	var err error
	if w.job.Conditional {
		err = s.forSweeps()
	} else if w.job.Dim > 0 {
		err = s.forDensity(ctx, g.Metric)
	}
	for _, c := range g.Chains {
		c.Steps = w.job.firstSteps()
	}
	return err
}

func (s *startSearch) forDensity(ctx context.Context, first *metric) error {
	evaluate, err := s.evaluator(s.x.lanes)
	if err != nil {
		return err
	}
	logDensity, gradient := newRows(1, s.x.lanes).values, newRows(s.job.Dim, s.x.lanes)
	slopes := make([][]float64, len(s.chains))
	var invalid []float64 // the first such point, which is of the kind that users expect
	rounds := min(maxRounds, 2*narrowRounds+200_000_000/gradientCost(s.job.Description))
	for round := 0; s.missing != 0; round++ {
		if err := errors.Join(s.propose(round), ctx.Err()); err != nil {
			return err
		}
		if err := evaluate(s.x.values, logDensity, gradient.values); err != nil {
			return err
		}
		for lane := range s.missing.all {
			c := s.chains[lane]
			c.LogDensity, slopes[lane] = logDensity[lane], gradient.appendLane(slopes[lane][:0], lane)
			switch {
			case finite(c.LogDensity) && allFinite(slopes[lane]) && allFinite(c.X):
				s.missing &^= 1 << lane
			case s.given&(1<<lane) != 0:
				return fmt.Errorf("%w: at the one given, %w", ErrNoStart, s.explain(c.X, c.LogDensity))
			case invalid == nil:
				invalid = append(slices.Clone(c.X), c.LogDensity)
			case round >= rounds:
				return fmt.Errorf("%w among %d points tried; give one with --init. At the first, %w",
					ErrNoStart, rounds*len(s.chains), s.explain(invalid[:len(c.X)], invalid[len(c.X)]))
			}
		}
		if s.missing == 0 && round < usualRounds {
			s.missing = s.farBelow()
		}
	}
	if s.job.Method == NUTS && s.job.Step == 0 {
		guessScale(first.scale(), slopes)
	}
	return s.climb(ctx, evaluate, logDensity, gradient)
}

// farBelow returns the random starts that are so far below the others, as in an explosive
// recurrence, that their chains would only be restarted later.
func (s *startSearch) farBelow() (lanes laneSet) {
	levels := make([]float64, len(s.chains))
	for lane, c := range s.chains {
		levels[lane] = -c.LogDensity
	}
	slices.Sort(levels)
	const times = 1000
	worst := levels[0] + times*(levels[len(levels)/4]-levels[0]+100)
	for lane, c := range s.chains {
		lanes |= laneIf(-c.LogDensity > worst && !c.Dispersed, lane)
	}
	return lanes &^ s.given
}

// explain says why a point is no start.
func (s *startSearch) explain(x []float64, logDensity float64) error {
	if err := s.model.(Target).Explain(x); err != nil {
		return err
	}
	if finite(logDensity) {
		return errors.New("the gradient is not finite")
	}
	return fmt.Errorf("the log density is %v", logDensity)
}

// guessScale fits a diagonal metric to the gradients at starts that are about 1 apart.
func guessScale(scale []float64, gradients [][]float64) {
	sizes := make([]float64, len(gradients))
	for i := range scale {
		for lane, gradient := range gradients {
			sizes[lane] = math.Abs(gradient[i])
		}
		scale[i] = 1 / math.Sqrt(max(median(sizes), 0.01))
	}
}

// propose puts a point in each lane that lacks a start.
func (s *startSearch) propose(round int) error {
	s.x.setIdle(0)
	for lane := range s.missing.all {
		c := s.chains[lane]
		s.scatter(lane, round)
		complete, err := s.model.Start(c.Number, c.X)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrNoStart, err)
		}
		c.Dispersed = c.Dispersed && !complete
		s.given |= laneIf(complete, lane)
		s.x.setLane(lane, c.X)
	}
	return nil
}

// scatter gives a chain a random position, of the kind that the round calls for.
func (s *startSearch) scatter(lane, round int) {
	c, r := s.chains[lane], &s.random[lane]
	dispersed := s.job.dispersesStarts() && s.wanted >= 4 && 2*lane >= s.wanted && lane < s.wanted
	if c.Dispersed = dispersed && round < dispersedRounds; c.Dispersed {
		s.job.scatterFar(c.X, r, lane, round)
		return
	} else if dispersed {
		round -= dispersedRounds
	}
	other := pick(r, len(s.chains))
	switch {
	case round < usualRounds:
		scatterWithin(c.X, r, 2)
	case round < narrowRounds:
		scatterWithin(c.X, r, math.Ldexp(1, -pick(r, 6)))
	case s.missing&(1<<other) == 0:
		near := math.Ldexp(1, -pick(r, round/4))
		for i, x := range s.chains[other].X {
			c.X[i] = x + near*math.Abs(x)*(2*r.Float64()-1)
		}
	default:
		scatterAnywhere(c.X, r)
	}
}

func pick(r *rng.Stream, n int) int { return int(r.Uint64() % uint64(n)) }

func scatterWithin(x []float64, r *rng.Stream, width float64) {
	for i := range x {
		x[i] = width * (2*r.Float64() - 1)
	}
}

// scatterAnywhere tries any scale, and the signs and orders that walls often ask for.
func scatterAnywhere(x []float64, r *rng.Stream) {
	scale, apart, positive := 0.0, pick(r, 2) == 0, pick(r, 2) == 0
	for i := range x {
		if apart || i == 0 {
			scale = math.Ldexp(1+r.Float64(), int(10*r.Normal()))
		}
		if x[i] = scale * r.Float64(); !positive && pick(r, 2) == 0 {
			x[i] = -x[i]
		}
	}
	if pick(r, 4) == 0 {
		if slices.Sort(x); pick(r, 2) == 0 {
			slices.Reverse(x)
		}
	}
}

// forSweeps finds starts from which a sweep succeeds: a scale, say, may have to be positive.
func (s *startSearch) forSweeps() error {
	sweep, keys := s.model.(Conditionals).NewSweep(s.x.lanes), make([]uint64, s.x.lanes)
	for lane := range s.wanted {
		s.missing = 1 << lane
		for round := 0; ; round++ {
			if err := s.propose(round * 4); err != nil {
				return err
			}
			keys[lane] = s.random[lane].Uint64()
			if err := sweep(s.x.values, keys); err == nil {
				break
			} else if s.given&s.missing != 0 || round == 2*narrowRounds {
				return fmt.Errorf("%w: %w", ErrNoStart, err)
			}
		}
	}
	return nil
}
