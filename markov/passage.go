package markov

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// maxCubic is the most states for work that grows as their cube.
const maxCubic = 3000

// A Passage holds the mean first-passage times of an irreducible chain.
type Passage struct {
	Times   [][]float64 // from each state to each other, with 0 on the diagonal; +Inf beyond 1e308
	Returns []float64   // the mean time from each state back to itself
	Kemeny  float64     // the mean time to a state drawn from the stationary distribution, from any state
}

// Passage returns the mean first-passage times of an irreducible chain of at most 3,000 states.
func (c *Chain) Passage(ctx context.Context) (*Passage, error) {
	s, err := c.solveSmall(ctx, "passage times", maxCubic)
	if err != nil {
		return nil, err
	}
	times, err := reduce.PassageTimes(ctx, c.m)
	if err != nil {
		return nil, err
	}
	p := &Passage{Times: times, Returns: make([]float64, c.Len())}
	for i, weight := range s.weights {
		p.Returns[i] = wide.Of(1).Div(weight).Float()
	}
	if times != nil {
		p.Kemeny = floats.Dot(times[0], wide.Floats(s.weights))
		return p, nil
	}
	// Some times are beyond float64, so solve for one target at a time in wide numbers.
	p.Times = reduce.Table(c.Len())
	ones := slices.Repeat([]float64{1}, c.Len())
	for j := range c.Len() {
		totals, err := reduce.Totals(ctx, c.m, j, affordable)
		if err != nil {
			return nil, err
		}
		column := totals(ones)
		for i, time := range column {
			p.Times[i][j] = time.Float()
		}
		p.Kemeny += column[0].Mul(s.weights[j]).Float()
	}
	return p, nil
}

// solveSmall returns the stationary distribution of a chain that must be irreducible and small.
func (c *Chain) solveSmall(ctx context.Context, work string, most int) (solution, error) {
	switch {
	case !c.Structure().Irreducible():
		return solution{}, errors.New("the chain is not irreducible")
	case c.Len() > most:
		return solution{}, fmt.Errorf("%w: %s can be found for at most %d states, and it has %d", ErrTooLarge, work, most, c.Len())
	}
	return solve(ctx, c.m)
}
