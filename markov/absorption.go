package markov

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/relax"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// An Absorption says how the chain leaves its transient states. It has an entry for each of
// [Structure.Transient].
type Absorption struct {
	Steps         []float64   // the mean steps until a closed class is entered
	Probabilities [][]float64 // of entering each of Structure.Closed; nil if not asked for
	Error         float64     // an estimate of the largest relative error
}

// Absorption returns the mean steps to absorption, and the probabilities if they are wanted; they
// take a solution for each closed class.
func (c *Chain) Absorption(ctx context.Context, probabilities bool) (*Absorption, error) {
	s := c.Structure()
	if len(s.Transient) == 0 {
		return &Absorption{}, nil
	}
	const most = 1e8
	if probabilities && float64(len(s.Transient))*float64(len(s.Closed)) > most {
		return nil, fmt.Errorf("%w: it has more than 1e8 absorption probabilities; ask for those from one start", ErrTooLarge)
	}
	states, rename := s.numberTransient(func(int) int32 { return 0 })
	m := &sparse.Matrix{Start: []int{0, 0}}
	m.AppendRows(c.m, states, rename)
	solver := totalling{m: m, iterate: !reduce.IsObvious(m, 0)}
	totals, err := solver.totals(ctx, slices.Repeat([]float64{1}, m.Len()))
	if err != nil {
		return nil, err
	}
	a := &Absorption{Steps: make([]float64, len(states))}
	for k, i := range s.Transient {
		a.Steps[k] = totals[rename[i]]
	}
	if probabilities {
		a.Probabilities = slices.Collect(slices.Chunk(slices.Repeat([]float64{1}, len(states)*len(s.Closed)), len(s.Closed)))
	}
	for column := 0; probabilities && len(s.Closed) > 1 && column < len(s.Closed); column++ {
		if totals, err = solver.totals(ctx, c.chancesOfEntering(s.Closed[column], states)); err != nil {
			return nil, err
		}
		for k, i := range s.Transient {
			a.Probabilities[k][column] = min(totals[rename[i]], 1)
		}
	}
	a.Error = solver.err
	return a, nil
}

// numberTransient lists the transient states so that they mostly lead to earlier ones, and numbers
// them from 1. The states of each closed class get the number that closed gives.
func (s *Structure) numberTransient(closed func(k int) int32) (states []int, rename []int32) {
	states, rename = make([]int, 0, len(s.Transient)), make([]int32, len(s.ClassOf))
	for _, k := range s.sinkFirst {
		if class := s.Classes[k]; !class.Closed {
			states = append(states, class.States...)
		}
	}
	for k, i := range states {
		rename[i] = int32(k + 1)
	}
	for k, class := range s.Closed {
		for _, i := range class.States {
			rename[i] = closed(k)
		}
	}
	return states, rename
}

// chancesOfEntering returns 0, then the probability that a step from each state enters the class.
func (c *Chain) chancesOfEntering(class Class, states []int) []float64 {
	chances, classOf := make([]float64, len(states)+1), c.Structure().ClassOf
	wanted := classOf[class.States[0]]
	for at, i := range states {
		to, p := c.m.Row(i)
		for k, j := range to {
			if classOf[j] == wanted {
				chances[at+1] += p[k]
			}
		}
	}
	return chances
}

// totalling finds expected total rewards until state 0. It iterates for as long as that is quick.
type totalling struct {
	m          *sparse.Matrix
	iterate    bool
	eliminated func(reward []float64) []wide.Number
	tooCostly  bool
	err        float64
}

func (t *totalling) totals(ctx context.Context, reward []float64) ([]float64, error) {
	if t.iterate {
		totals, bound, err := relax.Totals(ctx, t.m, reward, iterationTolerance(t.m), 300)
		if t.iterate = bound <= iterationTolerance(t.m); err != nil || t.iterate {
			t.err = max(t.err, bound, eliminationError(t.m))
			return totals, err
		}
	}
	if t.eliminated == nil && !t.tooCostly {
		var err error
		t.eliminated, err = reduce.Totals(ctx, t.m.Tidy(), 0, affordable)
		if t.tooCostly = errors.Is(err, reduce.ErrTooCostly); err != nil && !t.tooCostly {
			return nil, err
		}
	}
	if !t.tooCostly {
		t.err = max(t.err, eliminationError(t.m))
		return wide.Floats(t.eliminated(reward)), ctx.Err()
	}
	const products = 3e10
	totals, bound, err := relax.Totals(ctx, t.m, reward, maxError/10, int(products/float64(len(t.m.To))))
	t.err = max(t.err, bound)
	return totals, err
}
