package mcmc

import (
	"cmp"
	"slices"
)

// A Flaw is a fault in the variables of a draw, such as a generated quantity that is undefined. It
// does not end the run, but fails its verdict if the draw is kept.
type Flaw struct {
	Place string // in the model; a run reports one flaw for each
	// Key is that of the draw. The flaw with the least is reported, so that the choice does not
	// depend on threads, shards or interruptions.
	Key           uint64
	Problem, Next string // as in a verdict
}

// Flaws is the error of an [Output] that has set all its values, but not all of them well.
type Flaws []Flaw

func (f Flaws) Error() string {
	if len(f) == 0 {
		return "no flaws"
	}
	return f[0].Problem
}

// with returns the flaw to report for each place, in order of place.
func (f Flaws) with(others Flaws) Flaws {
	f = slices.Concat(f, others)
	slices.SortFunc(f, func(a, b Flaw) int { return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Key, b.Key)) })
	return slices.CompactFunc(f, func(a, b Flaw) bool { return a.Place == b.Place })
}

func (s *State) flaws() (all Flaws) {
	for _, g := range s.Groups {
		for _, c := range g.Chains {
			all = all.with(c.Flaws)
		}
	}
	return all
}
