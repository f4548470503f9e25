package mcmc

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/rng"
)

// mostWidths limits how far a slice is stepped out.
const mostWidths = 32

// A slicer is Gibbs sampling from a density alone: it moves each coordinate by slice sampling,
// stepping out and then shrinking (Neal, 2003). Each lane asks for one density a tick, so none
// waits for another.
type slicer struct {
	density    Evaluator
	x          rows // the chains' states, but for the coordinate that each lane is trying
	logDensity []float64
	slices     [GroupSize]slice
	leg        *leg
}

// A slice is the search along one coordinate of one lane.
type slice struct {
	chain           *chain
	random          rng.Stream
	coordinate      int
	origin, level   float64
	ends            [2]float64
	budget          [2]int // the steps that each end may still take
	side            int    // the end that is being stepped out, or 2 while shrinking
	sweeps, queries int    // since the last draw
}

func newSlicer(density Evaluator, dim, lanes int) *slicer {
	return &slicer{density: density, x: newRows(dim, lanes), logDensity: newRows(1, lanes).values}
}

func (s *slicer) advance(ctx context.Context, l *leg, chains []*chain) error {
	s.leg = l
	s.x.setChains(chains)
	if err := s.density(s.x.values, s.logDensity, nil); err != nil {
		return err
	}
	for lane, c := range chains {
		s.slices[lane] = slice{chain: c}
		s.begin(lane)
	}
	for active := firstLanes(len(chains)); active != 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.density(s.x.values, s.logDensity, nil); err != nil {
			return err
		}
		for lane := range active.all {
			if s.settle(lane) && !s.next(lane) {
				active &^= 1 << lane
				s.x.values[lane] = math.NaN()
			}
		}
	}
	return nil
}

// begin draws the level of a slice below the lane's log density, and places the first interval.
func (s *slicer) begin(lane int) {
	t := &s.slices[lane]
	if t.sweeps == 0 && t.coordinate == 0 {
		t.chain.seed(&t.random, s.leg, len(t.chain.trace.moves))
	}
	width := t.chain.trace.steps[t.coordinate]
	t.origin, t.level = *s.tried(lane), s.logDensity[lane]+log(t.random.Float64())
	t.ends[0] = t.origin - width*t.random.Float64()
	t.ends[1] = max(t.ends[0]+width, t.origin)
	t.budget[0] = int(mostWidths * t.random.Float64())
	t.budget[1], t.side = mostWidths-1-t.budget[0], 0
	s.ask(lane)
}

func (s *slicer) tried(lane int) *float64 {
	return &s.x.values[s.slices[lane].coordinate*s.x.lanes+lane]
}

// ask puts the next point of the search in the lane.
func (s *slicer) ask(lane int) {
	t := &s.slices[lane]
	for t.side < 2 && t.budget[t.side] == 0 {
		t.side++
	}
	x := t.ends[t.side&1]
	if t.side == 2 {
		x += t.random.Float64() * (t.ends[1] - x)
	}
	if !finite(x) { // the interval has overflowed, so the coordinate stays where it is
		x, t.side = t.origin, 2
	}
	*s.tried(lane) = x
	t.queries++
}

// settle uses the density that was asked for, and reports whether the point is the new state.
func (s *slicer) settle(lane int) bool {
	t, x, logDensity := &s.slices[lane], *s.tried(lane), s.logDensity[lane]
	if math.IsNaN(logDensity) {
		t.chain.trace.noteUndefined(s.x, lane)
	}
	switch inside := logDensity >= t.level && finite(logDensity); {
	case t.side < 2 && inside:
		t.ends[t.side] += float64(2*t.side-1) * t.chain.trace.steps[t.coordinate]
		t.budget[t.side]--
	case t.side < 2:
		t.side++
	case inside || x == t.origin:
		return true
	case x < t.origin:
		t.ends[0] = x
	default:
		t.ends[1] = x
	}
	s.ask(lane)
	return false
}

// next goes on to the next coordinate, and reports whether the lane has more to do.
func (s *slicer) next(lane int) bool {
	t := &s.slices[lane]
	trace := &t.chain.trace
	if width := &trace.steps[t.coordinate]; s.leg.gain > 0 {
		// The share of the width that was travelled plays the part of an acceptance.
		*width = nudged(*width, min(1, math.Abs(*s.tried(lane)-t.origin) / *width), s.leg)
	}
	if t.coordinate++; t.coordinate == len(trace.steps) {
		t.coordinate = 0
		t.sweeps++
	}
	if t.sweeps == s.leg.thin {
		trace.record(move{logDensity: s.logDensity[lane], acceptance: 1, evaluations: t.queries}, s.x, lane)
		if t.sweeps, t.queries = 0, 0; len(trace.moves) == s.leg.draws {
			return false
		}
	}
	s.begin(lane)
	return true
}
