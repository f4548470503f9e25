package reduce

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// addScaled adds scale·xs to the start of to.
func addScaled(to []float64, scale float64, xs []float64) { floats.AddScaled(to[:len(xs)], scale, xs) }

// dot multiplies xs with the start of ys.
func dot(xs, ys []float64) float64 { return floats.Dot(xs, ys[:len(xs)]) }

// each calls visit for every front, with its part of x as a dense vector, which it then copies back.
func (all fronts) each(x []float64, backward bool, visit func(f *front, local []float64)) {
	local := make([]float64, 0, len(all[0].places))
	for g := range all {
		f := &all[g]
		if backward {
			f = &all[len(all)-1-g]
		}
		local = local[:0]
		for _, at := range f.places {
			local = append(local, x[at])
		}
		visit(f, local)
		for i, at := range f.places {
			x[at] = local[i]
		}
	}
}

// passOn moves the mass that enters each state to where it first meets a later one.
func (f *front) passOn(x []float64) {
	for k := range f.exits {
		addScaled(x[k+1:], x[k], f.right(k))
	}
}

// visits turns the mass that [front.passOn] left at each state into its expected visits before
// the root. The root's own entry counts as visits to it.
func (all fronts) visits(x []float64) {
	all.each(x, true, func(f *front, x []float64) {
		for i := len(x) - 1; i >= 0; i-- {
			if i < len(f.exits) {
				x[i] /= f.exits[i]
			}
			addScaled(x, x[i], f.left(i))
		}
	})
}

// totals turns a reward for each step from a state into its expected total before the root.
func (all fronts) totals(x []float64) {
	all.each(x, false, (*front).collect)
	x[len(x)-1] = 0
	all.each(x, true, func(f *front, x []float64) {
		for k := len(f.exits) - 1; k >= 0; k-- {
			x[k] += dot(f.right(k), x[k+1:])
		}
	})
}

// collect gives each eliminated state its total reward until a later state, and each other state
// its reward for a step of the chain that remains.
func (f *front) collect(x []float64) {
	for i := range x {
		x[i] += dot(f.left(i), x)
		if i < len(f.exits) {
			x[i] /= f.exits[i]
		}
	}
}

// likeliest returns the place of the state with the most visits, however many they are.
func (all fronts) likeliest(n int) (best int) {
	x := make([]wide.Number, n)
	x[n-1], best = wide.Of(1), n-1
	for _, f := range slices.Backward(all) {
		for i, at := range slices.Backward(f.places) {
			if i < len(f.exits) {
				if x[at] = x[at].Div(wide.Of(f.exits[i])); x[best].Less(x[at]) {
					best = int(at)
				}
			}
			for k, entry := range f.left(i) {
				x[f.places[k]] = x[f.places[k]].Add(x[at].Mul(wide.Of(entry)))
			}
		}
	}
	return best
}

// underflowed reports whether the probability of leaving some state was lost.
func (all fronts) underflowed() bool {
	return slices.ContainsFunc(all, func(f front) bool { return slices.Contains(f.exits, leastExit) })
}
