package markov

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/rng"
)

// A Simulation says which paths to draw.
type Simulation struct {
	Steps  int       // kept of each path
	Warmup int       // steps dropped before those
	Paths  int       // 0 means 1
	Start  []float64 // the distribution of each path's first state; nil means state 0
	Seed   uint64

	// Keep, if set, is given each path in pieces, with the time of the piece's first state. A path
	// begins with its state at the end of the warm-up, which is not counted as a visit.
	Keep func(path, time int, states []int32) error

	Progress func(done, total int) // if set, is told now and then how many visits have been counted
}

// Frequencies are the shares of the time that paths spent in each state.
type Frequencies struct {
	Chain  *Chain
	Visits int // fewer than were asked for, if the run was interrupted
	StationaryEstimate
	StdError []float64 // allowing for autocorrelation, as the intervals do
	Exact    []float64 // what P tends to: for one path, in the class that it entered; nil if unknown

	Opening []int32     // the first states of the first path
	States  []int       // a few of the likeliest, if the exact answer is known
	Running [][]float64 // their frequencies so far, at each of Times
	Times   []int

	Verdict diag.Verdict
}

// Simulate draws paths and counts their visits. If the context ends after some of them, it
// returns those with its error.
func Simulate(ctx context.Context, c *Chain, s Simulation) (*Frequencies, error) {
	s.Paths = max(s.Paths, 1)
	if s.Steps < 1 || s.Warmup < 0 || float64(s.Steps)*float64(s.Paths) > 1<<53 {
		return nil, errors.New("a simulation needs from 1 to 9e15 steps in all, and a warm-up that is not negative")
	}
	if s.Start == nil {
		s.Start = c.From(0)
	}
	start, err := c.checkStart(s.Start)
	if err != nil {
		return nil, err
	}
	s.Start = start
	const mostSolved = 100_000 // beyond which solving may take far longer than the paths
	var stationary []Stationary
	if c.Len() <= mostSolved {
		if stationary, err = c.Stationary(ctx); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(stationary, func(s Stationary) bool { return !(s.Error < 1e-3) }) {
		stationary = nil
	}
	r := &run{Simulation: s, walker: c.Walker(), start: floats.CumSum(make([]float64, len(start)), start), piece: make([]int32, 4000)}
	f := &Frequencies{Chain: c}
	r.tally = newTally(c.Len(), s.Steps*s.Paths, vector.Largest(withinClasses(stationary, c.Len()), followed))
	ends := make([]float64, len(c.Structure().Classes))
	for path := 0; path < s.Paths && err == nil; path++ {
		err = r.walk(ctx, path)
		ends[c.Structure().ClassOf[r.state]]++
	}
	if err != nil && (ctx.Err() == nil || r.tally.visits == 0) {
		return nil, err
	}
	if t := r.tally; t.batches == 0 { // interrupted early: what there is becomes the first batch
		t.planned = t.visits * batches
		t.endBatch()
	}
	f.Opening = r.opening
	r.tally.summarise(f)
	f.conclude(ctx, r, stationary, vector.Normalise(ends))
	return f, ctx.Err()
}

type run struct {
	Simulation
	walker         *Walker
	start          []float64 // cumulative
	tally          *tally
	random         rng.Stream
	state          int
	piece, opening []int32
}

func (r *run) walk(ctx context.Context, path int) error {
	r.random.Seed(r.Seed, uint64(path))
	r.state, _ = slices.BinarySearch(r.start, r.random.Float64()*r.start[len(r.start)-1])
	keep := func(time int, states []int32) error {
		const shown = 200
		if path == 0 {
			r.opening = append(r.opening, states[:min(len(states), shown-len(r.opening))]...)
		}
		if r.Keep == nil {
			return ctx.Err()
		}
		return errors.Join(r.Keep(path, time, states), ctx.Err())
	}
	for left := r.Warmup; left > 0 && ctx.Err() == nil; left -= len(r.piece) {
		r.state = r.walker.Walk(r.piece[:min(left, len(r.piece))], r.state, &r.random)
	}
	r.piece[0] = int32(r.state)
	err := keep(r.Warmup, r.piece[:1])
	for done := 0; done < r.Steps && err == nil; done += len(r.piece) {
		piece := r.piece[:min(r.Steps-done, len(r.piece))]
		r.state = r.walker.Walk(piece, r.state, &r.random)
		const every = 1 << 16
		before := r.tally.visits
		if r.tally.add(piece); r.Progress != nil && r.tally.visits/every > before/every {
			r.Progress(r.tally.visits, r.tally.planned)
		}
		err = keep(r.Warmup+done+1, piece)
	}
	return err
}
