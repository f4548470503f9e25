package markov

import (
	"context"
	"errors"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/markov/wide"
	"github.com/carlo-mc/carlo/rng"
)

const maxEigen = 1000

// A Gap is 1 minus the second largest modulus of an eigenvalue.
type Gap struct {
	Value float64

	// AtLeast says that Value is only a lower bound. Rounding scatters an eigenvalue that is repeated
	// with one eigenvector, as in a chain that counts a run of successes.
	AtLeast bool
}

// SpectralGap returns the gap of an irreducible chain of at most 1,000 states. It is 0 for a
// periodic chain, and NaN if it is too small for float64.
func (c *Chain) SpectralGap(ctx context.Context) (*Gap, error) {
	s, err := c.solveSmall(ctx, "the spectral gap", maxEigen)
	if err != nil {
		return nil, err
	}
	if !c.Structure().Ergodic() {
		return &Gap{}, nil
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
	reversible := s.imbalance == nil
	gap, nearOne, err := plainGap(a, reversible)
	if err != nil {
		return nil, err
	}
	if nearOne {
		slow, err := c.slowGap(ctx, pi, reversible)
		return &Gap{Value: min(gap, slow)}, err
	}
	if reversible {
		return &Gap{Value: gap}, nil
	}
	// If noise far above rounding hardly moves the gap, then rounding has left it six decimals.
	const noise, hardly = 1e-12, 1e-5
	random := rng.New(1)
	a.Apply(func(_, _ int, x float64) float64 { return x + noise*(random.Float64()-0.5) }, a)
	disturbed, _, err := plainGap(a, false)
	return &Gap{gap, math.Abs(gap-disturbed) > hardly}, err
}

// plainGap leaves out the eigenvalues that are near 1, and reports whether there are any.
func plainGap(a *mat.Dense, symmetric bool) (gap float64, nearOne bool, err error) {
	const near = 1e-5
	values, err := eigenvalues(a, symmetric)
	gap = 1
	for _, value := range values {
		if cmplx.Abs(1-value) < near {
			nearOne = true
		} else {
			gap = min(gap, max(1-cmplx.Abs(value), 0))
		}
	}
	return gap, nearOne, err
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
