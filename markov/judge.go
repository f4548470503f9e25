package markov

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// conclude sets the exact answer, the intervals and the verdict. ends holds the share of the paths
// that ended in each class. If the context ends, it does without what takes time.
func (f *Frequencies) conclude(ctx context.Context, r *run, stationary []Stationary, ends []float64) {
	s, t := r.Simulation, r.tally
	f.judge(t, stationary, ends)
	var shares []float64
	switch {
	case f.Exact == nil:
	case s.Paths > 1 && len(stationary) > 1:
		f.Exact = nil
		if longRun, err := f.Chain.LongRun(ctx, s.Start, stationary); err == nil {
			f.Exact, shares = longRun.P, longRun.Weights
		}
	default:
		for _, class := range stationary {
			shares = append(shares, math.Round(ends[f.Chain.Structure().ClassOf[class.States[0]]]))
		}
	}
	if t.batches == batches && f.widen(ctx, r, stationary, shares) != nil {
		f.Verdict.Fail("The intervals were not checked against the matrix, so those of rare states may be too narrow.", "Let the run finish.")
	}
	t.setIntervals(f)
	if f.Exact != nil && s.Paths > 1 && f.Verdict.OK() && f.isBiased(s) {
		f.Verdict.Fail("The paths are too short to forget their start. That biases the frequencies, however many paths there are, by more than their intervals allow for.", "Drop more steps as warm-up.")
	}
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
			biased += max(f.Exact[i], f.P[i])
		}
	}
	return biased > 0.05
}

// judge uses the exact answer, if it is known, since that shows what no path can: that it has missed
// part of the chain.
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
		// These bounds are about five standard errors away. The transient visits are judged apart.
		if low, high := wilson(f.P[i], t.effective[i], 5.5); exact < low-roundoff || exact*(1-transient) > high+8*roundoff {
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
