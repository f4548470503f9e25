package mcmc

import (
	"cmp"
	"slices"
)

// A DrawError is a fault in the variables of a draw, such as a generated quantity that is undefined. It
// does not end the run, but fails its verdict if the draw is kept.
type DrawError struct {
	Place string // in the model; a run reports one error for each
	// Key is that of the draw. The error with the least is reported, so that the choice does not
	// depend on threads, shards or interruptions.
	Key           uint64
	Problem, Next string // as in a verdict
}

// DrawErrors is the error of an [Output] that has set all its values, but not all of them well.
type DrawErrors []DrawError

func (f DrawErrors) Error() string {
	if len(f) == 0 {
		return "no errors"
	}
	return f[0].Problem
}

// with returns the error to report for each place, in order of place.
func (f DrawErrors) with(others DrawErrors) DrawErrors {
	f = slices.Concat(f, others)
	slices.SortFunc(f, func(a, b DrawError) int { return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Key, b.Key)) })
	return slices.CompactFunc(f, func(a, b DrawError) bool { return a.Place == b.Place })
}

func (s *State) drawErrors() (all DrawErrors) {
	for _, g := range s.Groups {
		for _, c := range g.Chains {
			all = all.with(c.Errors)
		}
	}
	return all
}
