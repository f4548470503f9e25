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

// Sweeps runs Gauss–Seidel on an irreducible chain. It stops at the tolerance, or when it expects
// not to reach that within so many sweeps.
//
// It then disturbs the result, and sees whether that comes back. If some part of the chain is too
// loosely joined to the rest for sweeps to move mass between them, it does not.
func Sweeps(ctx context.Context, m *sparse.Matrix, tolerance float64, most int) (Solution, error) {
	n := m.Len()
	s := sweeper{m: m, stays: m.Exits(), inflow: make([]float64, n)}
	x := make([]float64, n)
	for i, exit := range s.stays {
		s.stays[i], s.inflow[i] = 1/exit, 1
	}
	estimate := run(ctx, func() float64 { return s.sweep(x, true).ratios.spread() }, true, tolerance, most)
	if !(estimate <= tolerance) {
		return Solution{x, math.Inf(1)}, ctx.Err()
	}
	random := rng.New(1)
	for i := range x {
		s.inflow[i] = x[i] / s.stays[i] * (0.5 + random.Float64()) * (1 + float64(i)/float64(n))
	}
	// A set of k states that keeps its disturbed mass is off by about 0.3/√k, which adds 0.3 to the
	// scatter whatever k is. It passes unseen once in ten thousand times or less.
	const returned = 3e-5
	if !(run(ctx, func() float64 { return s.sweep(x, false).scatter() }, false, returned, most) <= returned) {
		estimate = math.Inf(1)
	}
	return Solution{x, estimate}, ctx.Err()
}

// A sweeper holds all its state in what is waiting to enter each state.
type sweeper struct {
	m      *sparse.Matrix
	stays  []float64 // the mean length of a visit
	inflow []float64
}

// run sweeps until the gap that a sweep returns is within the tolerance, and returns it. If the gaps
// are changes, it allows for those still to come.
func run(ctx context.Context, sweep func() float64, changes bool, tolerance float64, most int) (distance float64) {
	const window, noise = 3, 1e-14
	var gaps []float64
	distance = math.Inf(1)
	for count := 1; count <= most && !(distance <= tolerance) && ctx.Err() == nil; count++ {
		gap, rate := sweep(), 1.0
		if gaps = append(gaps, gap); count > window {
			rate = math.Pow(gap/gaps[count-1-window], 1.0/window)
		}
		if distance = max(gap, noise); changes && gap > noise {
			distance *= max(1, rate/max(1-rate, 0))
		}
		if count > 2*window && !(gap*math.Pow(rate, float64(most-count)) <= tolerance) {
			break
		}
	}
	return distance
}

// sweep balances each state with its inflow, and passes its outflow on at once. It compares the new
// values with x, which they replace if follow is set.
func (s *sweeper) sweep(x []float64, follow bool) comparison {
	c, inflow := comparison{ratios: emptyInterval()}, s.inflow
	for i, stay := range s.stays {
		value := inflow[i] * stay
		to, p := s.m.Row(i)
		p = p[:len(to)]
		for k, j := range to {
			inflow[j] += value * p[k]
		}
		if inflow[i] = 0; !(value <= negligible && x[i] <= negligible) {
			ratio := x[i] / value
			if c.ratios.include(ratio); c.count == 0 {
				c.first = ratio
			}
			ratio -= c.first
			c.count, c.sum, c.squares = c.count+1, c.sum+ratio, c.squares+ratio*ratio
		}
		if follow {
			x[i] = value
		}
	}
	return c
}

// A comparison sums up the ratios of two vectors, measured from the first ratio to keep their digits.
type comparison struct {
	ratios                     interval
	first, count, sum, squares float64
}

// scatter returns the root of the sum of the squared relative gaps of the ratios from their mean.
func (c comparison) scatter() float64 {
	return math.Sqrt(math.Abs(c.squares-c.sum*c.sum/c.count)) / (c.first + c.sum/c.count)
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
