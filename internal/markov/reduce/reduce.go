// Package reduce solves Markov chains by removing one state after another, without subtraction
// (Grassmann, Taksar and Heyman, 1985), so that every entry of a result has a small relative error.
//
// All states go but one, the root, which each must be able to reach. The work is done in float64 on
// the vector engine, then checked for harm from underflow, and done again in wide numbers if need be.
// A matrix must be tidy. Its diagonal is ignored: it is whatever the rest of the row leaves.
package reduce

import (
	"context"
	"errors"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// negligible is the probability, relative to the largest, below which accuracy is not promised.
const negligible = 1e-280

// A shape is what decides how a matrix is best eliminated.
type shape int

const (
	narrow shape = iota // tiny, or with a narrow band
	full                // small, or with many entries
	scattered
)

func shapeOf(m *sparse.Matrix, root int) shape {
	const tiny, band, small, largest = 24, 5, 200, 12_000
	n := m.Len()
	banded := true
	for i := 0; i < n && n > tiny && banded; i++ {
		banded = i == root || !slices.ContainsFunc(m.Targets(i), func(j int32) bool {
			return int(j) != root && max(int(j)-i, i-int(j)) > band
		})
	}
	switch {
	case banded:
		return narrow
	case n <= small || len(m.To)/n >= n/16 && n <= largest:
		return full
	}
	return scattered
}

// IsObvious reports whether no other method is worth trying before elimination.
func IsObvious(m *sparse.Matrix, root int) bool {
	return m.Len() <= 1500 || shapeOf(m, root) != scattered
}

// An elimination has fronts or rows.
type elimination struct {
	*plan
	fronts fronts
	rows   *rows
}

func newElimination(ctx context.Context, m *sparse.Matrix, root int, budget Cost, mass []float64) (e elimination, err error) {
	shape := shapeOf(m, root)
	if shape != scattered {
		e.plan = naturalPlan(m.Len(), root)
	} else if e.plan, err = sparsePlan(ctx, m, root, budget); err != nil {
		return e, err
	}
	if shape == narrow {
		e.rows, err = eliminateRows(ctx, m, e.plan)
	} else {
		e.fronts, err = eliminateFronts(ctx, m, e.plan, mass)
	}
	return e, err
}

// widen repeats the elimination in wide numbers.
func (e *elimination) widen(ctx context.Context, m *sparse.Matrix, budget Cost) (err error) {
	if e.cost.exceeds(Cost{budget.Entries / 2, budget.Products / 20}) {
		return ErrTooCostly
	}
	e.fronts = nil
	e.rows, err = eliminateRows(ctx, m, e.plan)
	return err
}

func permuted[T any](x []T, from []int32) []T {
	out := make([]T, len(x))
	for i, at := range from {
		out[i] = x[at]
	}
	return out
}

// Stationary returns a multiple of the stationary distribution of an irreducible chain.
func Stationary(ctx context.Context, m *sparse.Matrix, budget Cost) ([]wide.Number, error) {
	var effect []float64
	if !returnsOften(m) {
		effect = slices.Repeat([]float64{1}, m.Len())
	}
	e, err := newElimination(ctx, m, 0, budget, effect)
	for attempt := 0; err == nil && e.rows == nil; attempt++ {
		if x, ok := e.fronts.stationary(m.Len(), effect); ok {
			return wide.From(permuted(x, e.place)), nil
		}
		// Underflow does no harm when it is only on the way from the root to unlikely states.
		if root := int(e.order[e.fronts.likeliest(m.Len())]); attempt == 0 && (root != 0 || effect == nil) {
			e.fronts, effect = nil, slices.Repeat([]float64{1}, m.Len())
			e, err = newElimination(ctx, m, root, budget, effect)
		} else {
			err = e.widen(ctx, m, budget)
		}
	}
	if err != nil {
		return nil, err
	}
	return permuted(e.rows.visits(), e.place), nil
}

// often is a probability so far above underflow that its inverse is a harmless number of steps.
const often = 1e-100

// returnsOften reports whether every state often moves straight to state 0, as in most dense chains.
func returnsOften(m *sparse.Matrix) bool {
	for i := 1; i < m.Len(); i++ {
		if to, p := m.Row(i); to[0] != 0 || p[0] < often {
			return false
		}
	}
	return true
}

// stationary returns the visits to each of n states for one to the root, and whether underflow cannot
// have spoilt them. It acts like a tiny extra flow into each state, so effect must be a unit of mass
// for each, passed on. It may be nil if the chain returns often, which bounds the visits of that mass.
func (all fronts) stationary(n int, effect []float64) (x []float64, ok bool) {
	x = make([]float64, n)
	x[n-1] = 1
	all.visits(x)
	most := slices.Max(x)
	if !(most < 1/negligible) || all.underflowed() {
		return nil, false
	}
	if effect == nil {
		effect = slices.Repeat([]float64{float64(n) / often}, n)
	} else {
		effect[n-1] = 0
		all.visits(effect)
	}
	const lost, tolerance = 0x1p-1074, 1e-12
	for i := range x {
		if !(effect[i]*float64(n)*(lost/tolerance) <= max(x[i]/most, negligible)) {
			return nil, false
		}
	}
	return x, true
}

// Totals returns a function that takes a reward of at most 1 for a step from each state, and gives
// the expected total from each state until the root is reached.
func Totals(ctx context.Context, m *sparse.Matrix, root int, budget Cost) (func(reward []float64) []wide.Number, error) {
	e, err := newElimination(ctx, m, root, budget, nil)
	if err == nil && e.rows == nil {
		// Underflow adds at most its own size for each step taken. After up to 1e200 steps it can
		// spoil only totals below 1e-100, which is better than no answer.
		steps := slices.Repeat([]float64{1}, m.Len())
		if e.fronts.totals(steps); !(slices.Max(steps) < 1e24) {
			if err = e.widen(ctx, m, budget); errors.Is(err, ErrTooCostly) && slices.Max(steps) < 1e200 {
				err = nil
			}
		}
	}
	return func(reward []float64) []wide.Number {
		x := permuted(reward, e.order)
		if e.rows == nil {
			e.fronts.totals(x)
			return wide.From(permuted(x, e.place))
		}
		totals := wide.From(x)
		e.rows.totals(totals)
		return permuted(totals, e.place)
	}, err
}
