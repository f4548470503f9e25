// Package relax solves large sparse Markov chains by iteration, and estimates the error.
//
// A small residual proves nothing about a chain that mixes slowly, so the estimates come from
// comparing runs from different starts, or from bounds on both sides.
package relax

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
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

// Sweeps runs Gauss–Seidel on an irreducible chain. It stops at the tolerance, or when it expects
// not to reach that within 300 sweeps.
//
// A disturbed copy of the result must then come back to it. It does not if some part of the chain is
// too loosely joined to the rest for sweeps to move mass between them. The two are swept in turn:
// together they would share each trip to memory, but need twice the cache, and missing it costs more.
func Sweeps(ctx context.Context, m *sparse.Matrix, tolerance float64) (Solution, error) {
	s := newSweeper(m, m.Exits())
	for i, exit := range s.stays {
		s.stays[i], s.inflow[i] = 1/exit, 1
	}
	// A set of k states that keeps its disturbed mass is off by about 0.3/√k, which adds 0.3 to the
	// scatter whatever k is. It passes unseen once in ten thousand times or less.
	const returned = 3e-5
	changes, scatters := trend{target: tolerance}, trend{target: returned}
	estimate, gap := math.Inf(1), math.Inf(1)
	var disturbed *sweeper
	for !changes.hopeless && !scatters.hopeless && ctx.Err() == nil {
		switch {
		// The result has as many sweeps as the copy needs, lest a slow change hide behind a quick one.
		case !(estimate <= tolerance) || len(changes.gaps) < len(scatters.gaps):
			estimate = changes.add(s.sweep(), true)
		case gap <= returned:
			return Solution{s.x, estimate}, nil
		case disturbed == nil:
			disturbed = s.disturbed()
		default:
			disturbed.sweep()
			gap = scatters.add(scatter(s.x, disturbed.x), false)
		}
	}
	return Solution{s.x, math.Inf(1)}, ctx.Err()
}

// A trend follows a gap that should shrink to a target within 300 sweeps.
type trend struct {
	target   float64
	gaps     []float64
	hopeless bool
}

// add returns the distance left. If the gaps are changes, it allows for those still to come.
func (t *trend) add(gap float64, changes bool) (distance float64) {
	const window, most, noise = 3, 300, 1e-14
	t.gaps = append(t.gaps, gap)
	count, rate := len(t.gaps), 1.0
	if count > window {
		rate = math.Pow(gap/t.gaps[count-1-window], 1.0/window)
	}
	if distance = max(gap, noise); changes && gap > noise {
		distance *= max(1, rate/max(1-rate, 0))
	}
	t.hopeless = count >= 2*most ||
		!(distance <= t.target) && (count >= most || count > 2*window && !(gap*math.Pow(rate, float64(most-count)) <= t.target))
	return distance
}

// A sweeper holds all its state in what is waiting to enter each state.
type sweeper struct {
	m         *sparse.Matrix
	stays     []float64 // the mean length of a visit
	x, inflow []float64
}

func newSweeper(m *sparse.Matrix, stays []float64) *sweeper {
	return &sweeper{m, stays, vector.Large[float64](m.Len()), vector.Large[float64](m.Len())}
}

// disturbed returns a copy that begins from x with each entry scaled at random.
func (s *sweeper) disturbed() *sweeper {
	copied, random := newSweeper(s.m, s.stays), rng.New(1)
	for i, x := range s.x {
		copied.inflow[i] = x / s.stays[i] * (0.5 + random.Float64()) * (1 + float64(i)/float64(len(s.x)))
	}
	return copied
}

// sweep balances each state with its inflow, and passes its outflow on at once. It returns the spread
// of the relative changes in x.
func (s *sweeper) sweep() float64 {
	changes, x, inflow := emptyInterval(), s.x, s.inflow
	for i, stay := range s.stays {
		value := inflow[i] * stay
		to, p := s.m.Row(i)
		p = p[:len(to)]
		for k, j := range to {
			inflow[j] += value * p[k]
		}
		if !(value <= negligible && x[i] <= negligible) {
			changes.include(x[i] / value)
		}
		inflow[i], x[i] = 0, value
	}
	return changes.spread()
}

// scatter returns the root of the sum of the squared relative gaps between x and a multiple of y.
func scatter(x, y []float64) float64 {
	var first, count, sum, squares float64 // of the ratios, less the first to keep their digits
	for i := range x {
		if x[i] <= negligible && y[i] <= negligible {
			continue
		}
		ratio := x[i] / y[i]
		if count == 0 {
			first = ratio
		}
		ratio -= first
		count, sum, squares = count+1, sum+ratio, squares+ratio*ratio
	}
	return math.Sqrt(math.Abs(squares-sum*sum/count)) / (first + sum/count)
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
		if math.IsNaN(x) {
			r.low = x // which nothing then replaces
		}
	}
}

func (r interval) spread() float64 {
	if !(r.low > 0 && r.low <= r.high) {
		return math.MaxFloat64
	}
	return r.high/r.low - 1
}
