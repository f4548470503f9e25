package markov

import (
	"context"
	"math"
	"slices"
)

// mostClustered is the most states for which the clustering of visits is found exactly.
const mostClustered = 500

// widen mends the intervals of a run in which some state was seldom entered. Batch means know only
// the stays that the paths happened to make, but the matrix says how long and varied they can be.
// shares holds the probability of ending in each closed class, and is nil if that is unknown.
func (f *Frequencies) widen(ctx context.Context, r *run, stationary []Stationary, shares []float64) error {
	t, steps, clustering := r.tally, r.Steps, f.clusteringOfStays()
	r.random.Seed(r.Seed, uint64(r.Paths))
	for i, exact := range f.Exact {
		// In a large chain, only the states that have had too few visits are worth a trial.
		if due := exact * float64(f.Visits); len(f.P) > mostClustered && t.isSeldom(i) && f.P[i]*float64(f.Visits) < due-2*math.Sqrt(due) && ctx.Err() == nil {
			clustering[i] = max(clustering[i], r.clusteringOfReturns(i, exact))
		}
	}
	for k, share := range shares {
		class := stationary[k]
		if share > 0 && f.Chain.Len() <= mostClustered && (share < 1 || slices.ContainsFunc(class.States, t.isSeldom)) {
			times, err := (&Chain{m: f.Chain.within(f.Chain.Structure().Closed[k])}).Passage(ctx)
			if err != nil {
				return err
			}
			for at, i := range class.States {
				clustering[i] = clusteringOf(at, class.P, times.Times)
			}
		}
		for at, i := range class.States {
			if 0 < share && share < 1 { // a path gives all its steps to one class
				clustering[i] += float64(steps) * class.P[at] * (1 - share) / (1 - class.P[at]*share)
			}
		}
	}
	for i, visits := range clustering {
		if effective := float64(f.Visits) / min(visits, float64(steps)); visits > 0 && effective < t.effective[i] {
			p := f.P[i]
			if f.Exact != nil {
				p = f.Exact[i]
			}
			t.effective[i], f.StdError[i] = effective, max(f.StdError[i], math.Sqrt(p*(1-p)/effective))
		}
	}
	return ctx.Err()
}

// clusteringOf returns the variance of the visits to a state in a long path, over that of as many
// independent draws (Kemeny and Snell, 1960, section 4.6).
func clusteringOf(state int, pi []float64, passage [][]float64) float64 {
	var time, elsewhere float64
	for i, p := range pi {
		if i != state && p > 0 {
			time, elsewhere = time+p*passage[i][state], elsewhere+p
		}
	}
	if elsewhere == 0 {
		return 0
	}
	return 2*pi[state]*time/elsewhere - 1
}

// clusteringOfReturns estimates it from a few paths that begin at the state, and go on for as long as
// they keep coming back to it.
func (r *run) clusteringOfReturns(state int, probability float64) float64 {
	const trials, patience = 16, 200
	excess, piece := 0.0, r.piece[:patience]
	for range trials {
		for at, done, back := state, 0, true; back && done <= r.Steps*grouped/batches; done += patience {
			at, back = r.walker.Walk(piece, at, &r.random), false
			for _, visited := range piece {
				if int(visited) == state {
					excess, back = excess+1, true
				}
			}
			excess -= patience * probability
		}
	}
	return 1 + 2*excess/trials
}

// clusteringOfStays is the clustering that comes from staying put, as if all other states were one.
// It is 0 for a state that was entered often.
func (f *Frequencies) clusteringOfStays() []float64 {
	clustering, s := make([]float64, len(f.P)), f.Chain.Structure()
	for i, exit := range f.Chain.m.Exits() {
		if exit > 0 && s.Classes[s.ClassOf[i]].Closed && f.P[i]*float64(f.Visits)*exit < often {
			clustering[i] = 2*(1-f.P[i])/exit - 1
		}
	}
	return clustering
}
