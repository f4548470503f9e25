package markov

import (
	"context"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// MixingTime returns the least steps after which the distribution is within 1/4, in total variation,
// of the stationary one from every start. The chain must be irreducible, with at most 3,000 states.
// The result is +Inf for a periodic chain, and beyond 1e60.
func (c *Chain) MixingTime(ctx context.Context) (float64, error) {
	s, err := c.solveSmall(ctx, "the mixing time", maxCubic)
	if err != nil || !c.Structure().Ergodic() {
		return math.Inf(1), err
	}
	const threshold = 0.25 + 1e-13 // so that rounding cannot break an exact tie
	pi, row := wide.Floats(s.weights), make([]float64, c.Len())
	if 1-slices.Min(pi) <= threshold {
		return 0, nil
	}
	mixed := func(d *reduce.Dense) bool {
		for i := range pi {
			if d.GetRow(row, i, 0); distance(row, pi) > threshold {
				return false
			}
		}
		return true
	}
	// Square until mixed, then find the bits of the answer from the top with the powers on the way.
	const digits = 40
	var powers []*reduce.Dense
	steps := 0.5
	for power := c.dense(); !mixed(power); power = square(power, row) {
		if steps *= 2; steps > 1e60 || ctx.Err() != nil {
			return math.Inf(1), ctx.Err()
		}
		powers = append(powers[max(len(powers)-digits, 0):], power)
	}
	if len(powers) == 0 {
		return 1, nil
	}
	unmixed, bit := powers[len(powers)-1], steps
	for _, power := range slices.Backward(powers[:len(powers)-1]) {
		bit /= 2
		if next := unmixed.Mul(power); !mixed(next) {
			unmixed, steps = next, steps+bit
		}
	}
	return steps + 1, ctx.Err()
}
