package markov

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

const maxEigen = 1000

// SpectralGap returns 1 minus the second largest modulus of an eigenvalue, for an irreducible chain
// of at most 1,000 states. It is 0 for a periodic chain.
func (c *Chain) SpectralGap(ctx context.Context) (float64, error) {
	s, err := c.solveSmall(ctx, "the spectral gap", maxEigen)
	if err != nil || !c.Structure().Ergodic() {
		return 0, err
	}
	// Scaling by √π keeps the eigenvalues, and makes them as insensitive as they can be: a reversible
	// chain becomes symmetric. Taking away √π·√πᵀ turns the eigenvalue 1 into 0.
	n, pi := c.Len(), wide.Floats(s.weights)
	a := mat.NewDense(n, n, nil)
	for i, row := range c.Matrix() {
		for j, p := range row {
			scaled := s.weights[i].Mul(wide.Of(p)).Mul(wide.Of(p)).Div(s.weights[j])
			a.Set(i, j, math.Sqrt(scaled.Float())-math.Sqrt(pi[i]*pi[j]))
		}
	}
	values, err := eigenvalues(a, s.imbalance == nil)
	gap, nearOne := 1.0, false
	const small = 1e-5
	for _, value := range values {
		if cmplx.Abs(1-value) < small {
			nearOne = true
		} else {
			gap = min(gap, max(1-cmplx.Abs(value), 0))
		}
	}
	if err != nil || !nearOne {
		return gap, err
	}
	slow, err := c.slowGap(ctx, pi, s.imbalance == nil)
	return min(gap, slow), err
}

// slowGap returns the gap of the eigenvalue λ nearest 1, which cancellation hides. 1/(1 − λ) is the
// largest eigenvalue of the deviation matrix, and that comes accurately from the passage times.
func (c *Chain) slowGap(ctx context.Context, pi []float64, reversible bool) (float64, error) {
	passage, err := c.Passage(ctx)
	if err != nil {
		return 0, err
	}
	n := c.Len()
	mean, a := make([]float64, n), mat.NewDense(n, n, nil)
	for i, row := range passage.Times {
		floats.AddScaled(mean, pi[i], row)
	}
	if !(vector.Sum(mean) < math.MaxFloat64) {
		return math.NaN(), nil
	}
	for i, row := range passage.Times {
		for j, time := range row {
			a.Set(i, j, math.Sqrt(pi[i])*math.Sqrt(pi[j])*(mean[j]-time))
		}
	}
	values, err := eigenvalues(a, reversible)
	gap, largest := 1.0, 0.0
	for _, value := range values {
		largest = max(largest, cmplx.Abs(value))
	}
	for _, value := range values {
		if d := 1 / value; cmplx.Abs(value) > largest*1e-4 {
			gap = min(gap, max(2*real(d)-real(d*cmplx.Conj(d)), 0)/(1+cmplx.Abs(1-d)))
		}
	}
	return gap, err
}

func eigenvalues(a *mat.Dense, symmetric bool) ([]complex128, error) {
	var general mat.Eigen
	var quicker mat.EigenSym
	switch raw := a.RawMatrix(); {
	case symmetric && quicker.Factorize(mat.NewSymDense(raw.Rows, raw.Data), false):
		return cmplxs.Complex(make([]complex128, raw.Rows), quicker.Values(nil), make([]float64, raw.Rows)), nil
	case !symmetric && general.Factorize(a, mat.EigenNone):
		return general.Values(nil), nil
	}
	return nil, errors.New("the eigenvalues did not converge")
}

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
