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
// Once the result is roughly right, a disturbed copy is swept beside it, at little cost since the
// two share each trip to memory. If some part of the chain is too loosely joined to the rest for
// sweeps to move mass between them, the copy does not come back.
func Sweeps(ctx context.Context, m *sparse.Matrix, tolerance float64) (Solution, error) {
	n := m.Len()
	s := sweeper{m: m, stays: m.Exits(), x: vector.Large[float64](n), inflow: vector.Large[[2]float64](n)}
	for i, exit := range s.stays {
		s.stays[i], s.inflow[i] = 1/exit, [2]float64{1, 1}
	}
	// A set of k states that keeps its disturbed mass is off by about 0.3/√k, which adds 0.3 to the
	// scatter whatever k is. It passes unseen once in ten thousand times or less.
	const roughly, returned = 0.5, 3e-5
	changes, scatters := trend{target: tolerance}, trend{target: returned}
	for disturbed := false; !changes.hopeless && !scatters.hopeless && ctx.Err() == nil; {
		change, scatter := s.sweep()
		estimate := changes.add(change, true)
		switch {
		case !disturbed && estimate < roughly:
			s.disturb()
			disturbed = true
		case disturbed && scatters.add(scatter, false) <= returned && estimate <= tolerance:
			return Solution{s.x, estimate}, nil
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

// A sweeper holds all its state in what is waiting to enter each state: of x, and of its copy.
type sweeper struct {
	m      *sparse.Matrix
	stays  []float64 // the mean length of a visit
	x      []float64
	inflow [][2]float64
}

func (s *sweeper) disturb() {
	random := rng.New(1)
	for i, x := range s.x {
		s.inflow[i][1] = x / s.stays[i] * (0.5 + random.Float64()) * (1 + float64(i)/float64(len(s.x)))
	}
}

// sweep balances each state with its inflow, and passes its outflow on at once. It returns the spread
// of the relative changes in x, and the root of the sum of the squared relative gaps from the copy.
func (s *sweeper) sweep() (change, scatter float64) {
	var first, count, sum, squares float64 // of the ratios to the copy, less the first to keep their digits
	changes, inflow := emptyInterval(), s.inflow
	for i, stay := range s.stays {
		value, copied := inflow[i][0]*stay, inflow[i][1]*stay
		to, p := s.m.Row(i)
		p = p[:len(to)]
		for k, j := range to {
			waiting := &inflow[j]
			waiting[0] += value * p[k]
			waiting[1] += copied * p[k]
		}
		if inflow[i] = [2]float64{}; !(value <= negligible && s.x[i] <= negligible) {
			changes.include(s.x[i] / value)
		}
		if s.x[i] = value; !(value <= negligible && copied <= negligible) {
			ratio := value / copied
			if count == 0 {
				first = ratio
			}
			ratio -= first
			count, sum, squares = count+1, sum+ratio, squares+ratio*ratio
		}
	}
	return changes.spread(), math.Sqrt(math.Abs(squares-sum*sum/count)) / (first + sum/count)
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
