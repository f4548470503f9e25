package relax

import (
	"context"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// A level is a chain, with the coarser chain whose states are aggregates of its own.
type level struct {
	m             *sparse.Matrix
	exits, inflow []float64
	coarse        *level  // nil if the chain is small enough to eliminate
	aggregate     []int32 // of each state
	entry         []int32 // of the coarse matrix, for each entry
	mass, solved  []float64
}

const coarsest = 200

// newLevel builds the levels for a chain, given a guess at its stationary distribution.
func newLevel(m *sparse.Matrix, x []float64) *level {
	l := &level{m: m, exits: m.Exits(), inflow: vector.Large[float64](m.Len())}
	if m.Len() <= coarsest {
		return l
	}
	if l.coarsen(x, 0.02); 5*l.coarse.m.Len() > 4*m.Len() {
		l.coarsen(x, 0)
	}
	l.coarse = newLevel(l.coarse.m, l.mass)
	return l
}

// coarsen pairs states twice, for aggregates of about four. Where that hardly thins the entries, the
// chain has no geometry, and only far larger aggregates pay.
func (l *level) coarsen(x []float64, slow float64) {
	l.coarse, l.aggregate = &level{m: l.m}, nil
	pace := l.exits
	for round := 0; round < 2 || 2*len(l.coarse.m.To) > len(l.m.To) && len(pace) > coarsest; round++ {
		pairs, count := pairUp(l.coarse.m, pace, slow)
		if round == 0 {
			l.aggregate = pairs
		} else {
			for i, a := range l.aggregate {
				l.aggregate[i] = pairs[a]
			}
		}
		l.coarse.m = l.pattern(count)
		if l.restrict(x); 10*count > 9*len(pace) {
			return
		}
		pace = make([]float64, count)
		for i, a := range l.aggregate {
			pace[a] += x[i] / l.mass[a] * l.exits[i]
		}
	}
}

// pairUp pairs each state with a free state that it often moves to, or else adds it to the
// aggregate of the likeliest. Rare moves thus stay between aggregates, for a coarser level to see.
//
// Smoothing must be able to move mass within an aggregate. So a state stays apart if it is left far
// more slowly than the pace at which its own parts, or those of its partner, are.
func pairUp(m *sparse.Matrix, pace []float64, slow float64) (aggregate []int32, count int) {
	aggregate, exits := slices.Repeat([]int32{-1}, m.Len()), m.Exits()
	for i := range int32(m.Len()) {
		if aggregate[i] >= 0 {
			continue
		}
		to, p := m.Row(int(i))
		likeliest, free, most, mostFree := i, i, 0.0, 0.0
		for k, j := range to {
			if j == i || exits[i] < slow*max(pace[i], pace[j]) || exits[j] < slow*pace[j] || p[k] < slow*exits[i]/float64(len(to)) {
				continue
			}
			if p[k] > most {
				likeliest, most = j, p[k]
			}
			if p[k] > mostFree && aggregate[j] < 0 {
				free, mostFree = j, p[k]
			}
		}
		if mostFree >= most/4 {
			aggregate[i], aggregate[free] = int32(count), int32(count)
			count++
		} else {
			aggregate[i] = aggregate[likeliest]
		}
	}
	return aggregate, count
}

// pattern returns the coarse matrix, without its values, and finds each entry's place in it.
func (l *level) pattern(count int) *sparse.Matrix {
	members := &sparse.Matrix{Start: make([]int, l.m.Len()+1), To: l.aggregate, P: l.inflow}
	for i := range members.Start {
		members.Start[i] = i
	}
	members = members.Transpose()
	coarse, place := &sparse.Matrix{Start: []int{0}}, slices.Repeat([]int32{-1}, count)
	l.entry = slices.Grow(l.entry[:0], len(l.m.To))[:len(l.m.To)]
	for a := range count {
		for _, i := range members.Targets(a) {
			for k := l.m.Start[i]; k < l.m.Start[i+1]; k++ {
				b := l.aggregate[l.m.To[k]]
				if int(place[b]) < coarse.Start[a] {
					place[b], coarse.To = int32(len(coarse.To)), append(coarse.To, b)
				}
				l.entry[k] = place[b]
			}
		}
		coarse.EndRow()
	}
	coarse.P, l.mass, l.solved = make([]float64, len(coarse.To)), make([]float64, count), make([]float64, count)
	return coarse
}

// restrict fills in the coarse chain, with the states of each aggregate weighted by x.
func (l *level) restrict(x []float64) {
	coarse := l.coarse.m.P
	clear(l.mass)
	for k := range coarse {
		coarse[k] = floor // keeps the chain irreducible
	}
	for i, a := range l.aggregate {
		l.mass[a] += x[i]
	}
	for i, a := range l.aggregate {
		share, p := x[i]/l.mass[a], l.m.P[l.m.Start[i]:l.m.Start[i+1]]
		for k, at := range l.entry[l.m.Start[i]:][:len(p)] {
			coarse[at] += share * p[k]
		}
	}
}

// smooth does a damped Gauss–Seidel sweep.
func (l *level) smooth(x []float64, backward bool) {
	const damping = 0.1
	inflow := l.inflow
	clear(inflow)
	n := len(x)
	// The first pass gathers what enters each state from those that the sweep will reach after it.
	for step := range 2 * n {
		i := step
		if step >= n {
			i -= n
		}
		if backward {
			i = n - 1 - i
		}
		if step >= n {
			x[i] = max(damping*x[i]+(1-damping)*inflow[i]/l.exits[i], floor)
		}
		to, p := l.m.Row(i)
		mass := x[i]
		for k, j := range to {
			inflow[j] += mass * p[k]
		}
		inflow[i] = 0
	}
}

// cycle improves x by smoothing it and correcting the mass of each aggregate (Horton and
// Leutenegger, 1994).
func (l *level) cycle(ctx context.Context, x []float64) error {
	if l.coarse == nil {
		exact, err := reduce.Stationary(ctx, l.m.Clone().Tidy(), reduce.Cost{Entries: math.Inf(1), Products: math.Inf(1)})
		wide.Normalise(exact)
		for i, p := range exact {
			x[i] = max(p.Float(), floor)
		}
		return err
	}
	l.smooth(x, false)
	l.restrict(x)
	l.coarse.exits = l.coarse.m.Exits()
	copy(l.solved, l.mass)
	visits := 1
	if l.coarse.coarse != nil && 3*len(l.coarse.m.To) < len(l.m.To) {
		visits = 2
	}
	for range visits {
		if err := l.coarse.cycle(ctx, l.solved); err != nil {
			return err
		}
	}
	for i, a := range l.aggregate {
		x[i] = max(x[i]/l.mass[a]*l.solved[a], floor)
	}
	l.smooth(x, true)
	return nil
}
