package relax

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// Power follows a tidy, irreducible chain from one state, and suits a dense one that forgets its
// start in a few moves. It gives up unless the changes shrink fourfold at each.
//
// It follows z, the distribution of the chain's moves, with stays left out. Let z change by a factor
// within 1±ε in a move, and let k moves from state r give each state at least half its share of z.
// Then the reversed chain is at r after k moves with probability z[r]/2 or more, wherever it began
// (Doeblin's condition), and so no entry of z is off by more than 4kε/z[r], relatively.
// That bound is exact to first order in kε, but takes ε as computed. For the rounding in a move, the
// error allows one for each state, as that of elimination does.
func Power(ctx context.Context, m *sparse.Matrix, tolerance float64) (Solution, error) {
	const roundoff = 0x1p-53
	n, exits := m.Len(), m.Exits()
	to, p := m.Row(0)
	r := to[slices.Index(p, slices.Max(p))] // likely to have a fair share
	history := [][]float64{make([]float64, n)}
	history[0][r] = 1
	for allowed := 4.0; ctx.Err() == nil; allowed /= 4 {
		z, next := history[len(history)-1], make([]float64, n)
		for i, mass := range z {
			if entered := next[i]; mass != 0 {
				m.AddRow(next, mass/exits[i], i)
				next[i] = entered
			}
		}
		if history = append(history, next); len(history) <= 3 {
			continue
		}
		factors := ratios(next, z)
		change := max(factors.high-1, 1-factors.low, roundoff)
		if !(change <= allowed && slices.Min(z) > negligible) {
			break
		}
		k := slices.IndexFunc(history, func(earlier []float64) bool { return ratios(earlier, z).low >= 0.5 })
		if bound := 4*float64(k)*change/z[r] + float64(n)*roundoff; bound <= tolerance {
			floats.Div(next, exits)
			return Solution{next, bound}, nil
		}
	}
	return Solution{Error: math.Inf(1)}, ctx.Err()
}

func ratios(x, y []float64) interval {
	r := emptyInterval()
	for i := range x {
		r.include(x[i] / y[i])
	}
	return r
}
