package markov

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/relax"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// A Method is a way of solving a chain. It is chosen automatically.
type Method string

// The methods.
const (
	Balance     Method = "detailed balance"
	Elimination Method = "elimination"
	Iteration   Method = "iteration"
	Multilevel  Method = "multilevel iteration"
)

// maxError is the estimated relative error above which a verdict fails.
const maxError = 1e-8

// Elimination is preferred while it takes a few seconds, and is the last resort while it takes
// about 3 GB and a minute.
var (
	quick      = reduce.Cost{Entries: 2e8, Products: 1e11}
	affordable = reduce.Cost{Entries: 3e8, Products: 1.5e12}
)

// A Stationary is the stationary distribution of one closed class. Every stationary distribution
// of the chain is a mixture of these.
type Stationary struct {
	States    []int
	P         []float64 // for each of States; its inverse is the mean return time
	Error     float64   // an estimate of the largest relative error in P, which may be +Inf
	Method    Method
	Imbalance *Imbalance // nil if the class is reversible
}

// Full returns the distribution over all n states of the chain.
func (s Stationary) Full(n int) []float64 {
	full := make([]float64, n)
	s.addTo(full, 1)
	return full
}

func withinClasses(stationary []Stationary, n int) []float64 {
	all := make([]float64, n)
	for _, s := range stationary {
		s.addTo(all, 1)
	}
	return all
}

func (s Stationary) addTo(full []float64, weight float64) {
	for k, i := range s.States {
		full[i] += weight * s.P[k]
	}
}

// Stationary returns the stationary distribution of each closed class. Look at each Error, or use
// [Analyse], which does.
func (c *Chain) Stationary(ctx context.Context) ([]Stationary, error) {
	closed := c.Structure().Closed
	all := make([]Stationary, len(closed))
	for k, class := range closed {
		if len(class.States) == 1 {
			all[k] = Stationary{States: class.States, P: []float64{1}, Method: Balance}
			continue
		}
		s, err := solve(ctx, c.within(class))
		if err != nil {
			return nil, err
		}
		if s.imbalance != nil {
			for at, i := range s.imbalance.Cycle {
				s.imbalance.Cycle[at] = class.States[i]
			}
		}
		all[k] = Stationary{class.States, wide.Floats(s.weights), s.err, s.method, s.imbalance}
	}
	return all, nil
}

type solution struct {
	weights   []wide.Number
	err       float64
	method    Method
	imbalance *Imbalance
}

// solve finds the stationary distribution of a tidy, irreducible matrix.
func solve(ctx context.Context, m *sparse.Matrix) (s solution, err error) {
	t, imbalance := balance(m)
	if imbalance == nil && (t.err() < 1e-10 || t.gap == 0) {
		s = solution{weights: t.weights, err: t.err(), method: Balance}
	} else if s, err = solveUnbalanced(ctx, m); err != nil {
		return s, err
	}
	s.imbalance = imbalance
	wide.Normalise(s.weights)
	return s, nil
}

// eliminationError allows a rounding for each state, as if all were in one direction.
func eliminationError(m *sparse.Matrix) float64 { return float64(m.Len()+4) * roundoff }

// iterationTolerance asks for more where a sweep costs little.
func iterationTolerance(m *sparse.Matrix) float64 {
	if len(m.To) < 1e6 {
		return 1e-12
	}
	return 4e-10
}

// An attempt is one method, set up for one chain.
type attempt func(context.Context, *sparse.Matrix) (solution, error)

func eliminating(budget reduce.Cost) attempt {
	return func(ctx context.Context, m *sparse.Matrix) (solution, error) {
		weights, err := reduce.Stationary(ctx, m, budget)
		return solution{weights: weights, err: eliminationError(m), method: Elimination}, err
	}
}

// eliminateIfDeep spares the ordering of a chain whose states are all a few steps apart, since
// elimination would fill its matrix.
func eliminateIfDeep(ctx context.Context, m *sparse.Matrix) (solution, error) {
	if m.Len() > 10_000 && float64(m.Depth()) < 2*math.Log2(float64(m.Len())) {
		return solution{}, reduce.ErrTooCostly
	}
	return eliminating(quick)(ctx, m)
}

func iterating(method Method, run func(context.Context, *sparse.Matrix, float64) (relax.Solution, error), tolerance float64) attempt {
	return func(ctx context.Context, m *sparse.Matrix) (solution, error) {
		s, err := run(ctx, m, tolerance)
		if sum := vector.Sum(s.X); !(sum > 0 && sum < math.MaxFloat64) {
			s = relax.Solution{X: slices.Repeat([]float64{1}, m.Len()), Error: math.Inf(1)}
		}
		return solution{weights: wide.From(s.X), err: s.Error, method: method}, err
	}
}

// attemptsFor lists the methods to try, those that are quick or give up quickly first.
func attemptsFor(m *sparse.Matrix) (attempts []attempt) {
	if n := m.Len(); n > smallChain && len(m.To)/n >= n/4 {
		attempts = append(attempts, iterating(Iteration, relax.Power, min(1e-13*float64(n), maxError/10)))
	}
	if reduce.IsObvious(m, 0) {
		attempts = append(attempts, eliminating(affordable))
	}
	return append(attempts,
		iterating(Iteration, relax.Sweeps, iterationTolerance(m)),
		eliminateIfDeep,
		iterating(Multilevel, relax.Multilevel, min(iterationTolerance(m), 4e-11)),
		eliminating(affordable))
}

// solveUnbalanced returns the first good solution, or else the best.
func solveUnbalanced(ctx context.Context, m *sparse.Matrix) (solution, error) {
	var best solution
	for _, attempt := range attemptsFor(m) {
		s, err := attempt(ctx, m)
		switch {
		case errors.Is(err, reduce.ErrTooCostly):
		case err != nil || s.method == Elimination || s.err <= maxError/10:
			return s, err
		case best.weights == nil || s.err <= best.err:
			best = s
		}
	}
	return best, nil
}
