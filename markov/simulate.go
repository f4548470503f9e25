package markov

import (
	"context"
	"errors"
	"fmt"
	"math"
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
	f.judge(r.tally, stationary, vector.Normalise(ends))
	if f.Exact != nil && s.Paths > 1 && len(stationary) == 1 && f.Verdict.OK() && f.isBiased(s) {
		f.Verdict.Fail("The paths are too short to forget their start. That biases the frequencies, however many paths there are, by more than their intervals allow for.", "Drop more steps as warm-up.")
	}
	if f.Exact != nil && s.Paths > 1 && len(stationary) > 1 {
		f.Exact = nil
		if longRun, err := c.LongRun(ctx, s.Start, stationary); err == nil { // else interrupted
			f.Exact = longRun.P
		}
	}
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
		const often = 1 << 16
		before := r.tally.visits
		if r.tally.add(piece); r.Progress != nil && r.tally.visits/often > before/often {
			r.Progress(r.tally.visits, r.tally.planned)
		}
		err = keep(r.Warmup+done+1, piece)
	}
	return err
}

// isBiased follows the distribution from the start, for as long as that is cheap, and reports whether
// the expected frequencies are so far from the exact ones that intervals would cover under 90%.
func (f *Frequencies) isBiased(s Simulation) bool {
	const products, forgotten, tolerable = 1e8, 1e-9, 0.65 // standard errors
	x, next, excess := slices.Clone(s.Start), make([]float64, len(f.P)), make([]float64, len(f.P))
	for step := 1; step <= min(s.Warmup+s.Steps, products/f.Chain.Moves()) && distance(x, f.Exact) > forgotten; step++ {
		f.Chain.m.Advance(next, x)
		if x, next = next, x; step > s.Warmup {
			floats.Add(excess, floats.SubTo(next, x, f.Exact))
		}
	}
	biased := 0.0
	for i, visits := range excess {
		if math.Abs(visits)/float64(s.Steps) > tolerable*f.StdError[i] {
			biased += f.Exact[i]
		}
	}
	return biased > 0.05
}

// judge uses the exact answer, if it is known, since that shows what no path can: that it has missed
// part of the chain. ends holds the share of the paths that ended in each class.
func (f *Frequencies) judge(t *tally, stationary []Stationary, ends []float64) {
	s := f.Chain.Structure()
	var absorbed, transient, unseen, missed float64
	for i, k := range s.ClassOf {
		share := ends[k] / float64(len(s.Classes[k].States))
		if !s.Classes[k].Closed {
			transient += f.P[i]
		} else if absorbed += share; f.P[i] == 0 {
			unseen += share
		}
	}
	if stationary != nil && absorbed >= 0.99 {
		f.Exact = make([]float64, len(f.P))
		for _, class := range stationary {
			class.addTo(f.Exact, ends[s.ClassOf[class.States[0]]])
		}
	}
	for i, exact := range f.Exact {
		// These bounds are about five standard errors away.
		if low, high := wilson(f.P[i], t.effective[i], 5.5); exact < low-roundoff || exact > high+8*roundoff {
			missed += max(exact, f.P[i])
		}
	}
	const longer = "Take more steps, with a longer warm-up."
	switch {
	case t.batches < batches:
		f.Verdict.Fail(fmt.Sprintf("Only %d visits were counted, in too few batches to judge the error.", f.Visits), longer)
	case absorbed < 0.99 || transient > 0.01:
		f.Verdict.Fail(fmt.Sprintf("%.3g%% of the visits were to transient states, which have no share of the long run.", 100*transient), "Drop more steps as warm-up.")
	case missed > 0.05:
		f.Verdict.Fail(fmt.Sprintf("The frequencies are %.2g from the stationary distribution in total variation, more than their intervals allow: the paths have not seen enough of the chain.", distance(f.P, f.Exact)), longer)
	case t.correlation > 0.5:
		f.Verdict.Fail("The paths are too short, for how slowly the chain mixes, to give honest intervals.", longer)
	case f.Exact == nil && unseen > 0.01:
		f.Verdict.Fail(fmt.Sprintf("%.3g%% of the states were never visited, and no path can show that they are rare.", 100*unseen), "Take more steps, or analyse the chain.")
	}
	if len(s.Closed) > 1 {
		f.Verdict.Notef("The chain has %d closed classes, each with a stationary distribution of its own. A path stays in the one that it enters, and shows nothing of the others; many paths show the mixture that this start leads to.", len(s.Closed))
	} else if len(s.Transient) > 0 {
		f.Verdict.Notef("The chain is reducible: a path leaves the transient states for good, so it shows the stationary distribution but not how long leaving takes.")
	}
}
