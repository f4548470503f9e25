// Package relax solves large sparse Markov chains by iteration, and estimates the error.
//
// A small residual proves nothing about a chain that mixes slowly, so the estimates come from
// comparing runs from different starts, or from bounds on both sides.
package relax

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/rng"
)

// Relative errors are not measured below negligible, and no probability falls below floor.
const (
	negligible = 1e-250
	floor      = 1e-290
)

// A Solution is a multiple of a stationary distribution.
type Solution struct {
	X     []float64
	Error float64 // an estimate of the largest relative error of an entry
}

// A pair holds a value from each of two runs, which then share their cache misses.
type pair struct{ a, b float64 }

// Sweeps runs Gauss–Seidel on an irreducible chain from two starts. It stops at the tolerance, or
// when it expects not to reach that within so many sweeps.
func Sweeps(ctx context.Context, m *sparse.Matrix, tolerance float64, most int) (Solution, error) {
	n, random := m.Len(), rng.New(1)
	exits, x, inflow := m.Exits(), make([]pair, n), make([]pair, n)
	// What enters a state from later ones is all that a sweep needs in order to begin.
	for i := range inflow {
		inflow[i] = pair{1, 2 * random.Float64()}
	}
	const window = 4
	var gaps []float64
	totals, estimate := pair{1, 1}, math.Inf(1)
	for count := 1; count <= most && !(estimate <= tolerance); count++ {
		if err := ctx.Err(); err != nil {
			return Solution{}, err
		}
		var ratios, changes interval
		totals, ratios, changes = sweepPair(m, exits, x, inflow, negligible*totals.a)
		gaps = append(gaps, max(ratios.spread(), changes.spread(), 0x1p-52))
		if count <= window {
			continue
		}
		gap := gaps[count-1]
		rate := math.Pow(gap/gaps[count-1-window], 1.0/window)
		if estimate = gap; gap > tolerance/16 { // else the rate is that of rounding noise
			estimate = max(gap, changes.spread()*rate/max(1-rate, 0))
		}
		if count >= 2*window && !(gap*math.Pow(rate, float64(most-count)) <= tolerance) {
			break
		}
	}
	for i := range x {
		exits[i] = x[i].a / totals.a
	}
	return Solution{exits, estimate}, nil
}

// An interval is the range of some ratios, which are all equal if two vectors are proportional.
type interval struct{ low, high float64 }

func emptyInterval() interval { return interval{math.Inf(1), 0} }

func (r *interval) include(x float64) {
	if x < r.low {
		r.low = x
	}
	if !(x <= r.high) {
		r.high = x
	}
}

func (r interval) spread() float64 {
	if !(r.low > 0 && r.low <= r.high) {
		return math.MaxFloat64
	}
	return r.high/r.low - 1
}

// sweepPair sets each state to balance its inflow, and passes its outflow on at once. It compares
// the two runs, and the first with its previous values, at the states above least.
func sweepPair(m *sparse.Matrix, exits []float64, x, inflow []pair, least float64) (totals pair, ratios, changes interval) {
	ratios, changes = emptyInterval(), emptyInterval()
	for i := range x {
		stay := 1 / exits[i]
		v := pair{inflow[i].a * stay, inflow[i].b * stay}
		to, p := m.Row(i)
		p = p[:len(to)]
		for k, j := range to {
			in := &inflow[j]
			in.a, in.b = in.a+v.a*p[k], in.b+v.b*p[k]
		}
		if v.a > least || x[i].a > least {
			inverse := 1 / v.a
			ratios.include(v.b * inverse)
			changes.include(x[i].a * inverse)
		}
		x[i], inflow[i], totals = v, pair{}, pair{totals.a + v.a, totals.b + v.b}
	}
	return totals, ratios, changes
}
