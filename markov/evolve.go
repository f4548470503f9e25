package markov

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// From returns the distribution that is certain of one state, to use as a start.
func (c *Chain) From(state int) []float64 {
	start := make([]float64, c.Len())
	start[state] = 1
	return start
}

// checkStart returns a copy of a distribution over the states that sums to 1.
func (c *Chain) checkStart(start []float64) ([]float64, error) {
	if len(start) != c.Len() {
		return nil, fmt.Errorf("the start has %d probabilities, but there are %d states", len(start), c.Len())
	}
	if sum := vector.Sum(start); !(slices.Min(start) >= 0 && math.Abs(sum-1) <= Tolerance) {
		return nil, fmt.Errorf("the start must be probabilities that sum to 1, but the least is %v and they sum to %.10g", slices.Min(start), sum)
	}
	return vector.Normalise(slices.Clone(start)), nil
}

// After returns the distribution so many steps after a start.
func (c *Chain) After(ctx context.Context, start []float64, steps int) ([]float64, error) {
	x, err := c.checkStart(start)
	if err != nil {
		return nil, err
	}
	if steps < 0 {
		return nil, fmt.Errorf("the steps are %d, but cannot be negative", steps)
	}
	const vectorSpeed, mostProducts = 25, 1e12
	n, next := float64(c.Len()), make([]float64, c.Len())
	if n > maxCubic || float64(steps)*float64(c.Moves()) < float64(bits.Len(uint(steps)))*n*n*n/vectorSpeed {
		if most := int(mostProducts / float64(c.Moves())); steps > most {
			return nil, fmt.Errorf("%w: it can be followed for at most %d steps", ErrTooLarge, most)
		}
		for ; steps > 0 && ctx.Err() == nil; steps-- {
			c.m.Advance(next, x)
			x, next = next, x
		}
		return vector.Normalise(x), ctx.Err()
	}
	row := make([]float64, c.Len())
	for power := c.dense(); steps > 0 && ctx.Err() == nil; steps >>= 1 {
		if steps&1 == 1 {
			clear(next)
			for i, mass := range x {
				power.GetRow(row, i, 0)
				floats.AddScaled(next, mass, row)
			}
			x, next = next, x
		}
		if steps > 1 {
			power = square(power, row)
		}
	}
	return vector.Normalise(x), ctx.Err()
}

func (c *Chain) dense() *reduce.Dense { return reduce.Pack(c.Matrix()) }

// square also rescales each row, through the given one, or rounding would compound.
func square(d *reduce.Dense, row []float64) *reduce.Dense {
	d = d.Mul(d)
	for i := range row {
		d.GetRow(row, i, 0)
		d.SetRow(i, vector.Normalise(row))
	}
	return d
}

// A LongRun is where the chain spends its time, on average over all paths from a start.
type LongRun struct {
	P        []float64 // for each state
	Weights  []float64 // the probability of ending in each closed class
	Periodic bool      // it may end in a periodic class, so the distribution may cycle about P for ever
	Error    float64   // an estimate of the largest relative error in Weights
}

// LongRun returns the long-run distribution from a start, given the result of [Chain.Stationary].
func (c *Chain) LongRun(ctx context.Context, start []float64, stationary []Stationary) (*LongRun, error) {
	start, err := c.checkStart(start)
	if err != nil {
		return nil, err
	}
	closed := c.Structure().Closed
	if len(stationary) != len(closed) {
		return nil, fmt.Errorf("there are %d stationary distributions for %d closed classes", len(stationary), len(closed))
	}
	l := &LongRun{P: make([]float64, c.Len()), Weights: []float64{1}}
	if len(closed) > 1 {
		if l.Weights, l.Error, err = c.endings(ctx, start); err != nil {
			return nil, err
		}
	}
	for k, weight := range l.Weights {
		stationary[k].addTo(l.P, weight)
		l.Periodic = l.Periodic || weight > 0 && closed[k].Period > 1
	}
	return l, nil
}

// endings returns the probability of ending in each closed class. They are the shares of the visits
// of a chain that starts afresh, through a new state 0, whenever it enters one.
func (c *Chain) endings(ctx context.Context, start []float64) (weights []float64, estimate float64, err error) {
	s := c.Structure()
	first := 1 + len(s.Transient)
	states, rename := s.numberTransient(func(k int) int32 { return int32(first + k) })
	m := &sparse.Matrix{Start: []int{0}}
	for i, p := range start {
		if p > 0 {
			m.Append(rename[i], p)
		}
	}
	m.EndRow()
	m.AppendRows(c.m, states, rename)
	for range s.Closed {
		m.Append(0, 1)
		m.EndRow()
	}
	restarting := &Chain{m: m.Tidy()}
	reached := restarting.Structure().Closed[0]
	solved, err := solve(ctx, restarting.within(reached))
	if err != nil {
		return nil, 0, err
	}
	visits := make([]wide.Number, len(s.Closed))
	for k, i := range reached.States {
		if i >= first {
			visits[i-first] = solved.weights[k]
		}
	}
	wide.Normalise(visits)
	return wide.Floats(visits), solved.err, nil
}

// An Approach follows the distribution from a start, step by step from 0.
type Approach struct {
	Distance []float64   // in total variation from the long-run distribution
	States   []int       // a few: those that are likeliest at the start or in the long run
	P        [][]float64 // at each step, for each of States
}

// approach stops when the distance is too small to see, or after a limited amount of work.
func (c *Chain) approach(start, longRun []float64) *Approach {
	const fewest, most, products, invisible = 10, 200, 2e7, 1e-4
	x, next := slices.Clone(start), make([]float64, c.Len())
	a := &Approach{States: vector.Largest(floats.AddTo(next, start, longRun), followed)}
	for step := range min(most, products/c.Moves()) + 1 {
		a.Distance, a.P = append(a.Distance, distance(x, longRun)), append(a.P, pick(x, a.States))
		if step >= fewest && a.Distance[step] < invisible {
			break
		}
		c.m.Advance(next, x)
		x, next = next, x
	}
	return a
}

// followed is how many states a figure can show.
const followed = 8

func distance(p, q []float64) float64 { return floats.Distance(p, q, 1) / 2 }

func pick(values []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for k, i := range indices {
		picked[k] = values[i]
	}
	return picked
}
