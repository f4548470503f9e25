package dist

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// An ellipse is a centre and a matrix sigma = factor·factorᵀ. The factor is Cholesky's if that
// exists. If not it has a column for each dimension of the subspace, and equals basis·inner.
type ellipse struct {
	mu            []graph.Value
	sigma, factor linalg.Matrix
	singular      bool
	basis, inner  linalg.Matrix // orthonormal columns, and a Cholesky factor in their coordinates
}

func newEllipse(family string, mu []float64, rows [][]float64) (*ellipse, error) {
	sigma, err := symmetric(family, "Sigma", rows)
	if err = cmp.Or(checkVector(family, "mu", mu, density.Real), err); err != nil {
		return nil, err
	}
	if len(mu) != sigma.Rows {
		return nil, fmt.Errorf("%s: mu has %d elements, but Sigma has %d rows", family, len(mu), sigma.Rows)
	}
	l, ok := cholesky(sigma)
	e := &ellipse{mu: density.Numbers(mu), sigma: sigma, factor: l, singular: !ok}
	if e.singular && !e.decompose() {
		return nil, fmt.Errorf("%s: Sigma must be positive semidefinite, but has an eigenvalue of %.3g", family, leastEigenvalue(sigma))
	}
	return e, nil
}

// decompose factorises sigma by the eigenvectors of its correlations, so that units do not decide
// its rank. It reports whether sigma is positive semidefinite.
func (e *ellipse) decompose() bool {
	k := e.sigma.Rows
	sd := tabulate(k, func(i int) float64 { return math.Sqrt(e.sigma.At(i, i).Float()) })
	correlation := linalg.Symmetric(k, func(i, j int) graph.Value {
		if c := e.sigma.At(i, j).Float(); c != 0 {
			return graph.Const(c / sd[i] / sd[j])
		}
		return graph.Const(0)
	})
	if checkVector("", "", numbersOf(correlation.Elems), density.Real) != nil {
		return false
	}
	values, vectors := linalg.EigenSym(correlation)
	greatest := values[k-1].Float()
	flat := 0
	for flat < k && values[flat].Float() <= roundingOf(k)*greatest {
		flat++
	}
	e.factor = linalg.Build(k, k-flat, func(i, j int) graph.Value { return vectors.At(i, flat+j).Mul(values[flat+j].Sqrt()).Scale(sd[i]) })
	if flat < k {
		// With the columns reversed on both sides, QR's upper triangle becomes a lower one.
		q, r := linalg.QR(e.factor, k-flat)
		last := k - flat - 1
		e.basis = linalg.Build(k, k-flat, func(i, j int) graph.Value { return q.At(i, last-j) })
		e.inner = linalg.Build(k-flat, k-flat, func(i, j int) graph.Value { return r.At(last-i, last-j) })
	}
	return values[0].Float() >= -linalg.Tolerance*greatest
}

// distribution returns all but the draws, given the log density, its fall from the peak at a squared
// distance, and the moments of a coordinate of the standard law.
func (e *ellipse) distribution(logDensity func(deviation, l linalg.Matrix) graph.Value, fall func(square float64) float64, mean, variance float64) *Multivariate {
	d := &Multivariate{
		shape:      []int{len(e.mu)},
		logProb:    func(x []float64) float64 { return e.logProbInSubspace(x, logDensity) },
		mean:       func(i int) float64 { return e.mu[i].Float() + mean },
		covariance: func(i, j int) float64 { return e.sigma.At(i, j).Float() * variance },
	}
	if !e.singular {
		d.logDensity = func(x []graph.Value) graph.Value { return logDensity(e.deviation(x), e.factor) }
		peak, mu, factor := d.logDensity(e.mu).Float(), numbersOf(e.mu), numbersOf(e.factor.Elems)
		d.logProb = func(x []float64) float64 { return peak - fall(squaredDistance(x, mu, factor)) }
	}
	return d
}

// squaredDistance returns |factor⁻¹·(x − mu)|², for a lower triangular factor.
func squaredDistance(x, mu, factor []float64) float64 {
	z, square := make([]float64, 0, 32), 0.0
	for i := range x {
		row, rest := factor[i*len(x):][:i+1], x[i]-mu[i]
		for j, earlier := range z {
			rest -= row[j] * earlier
		}
		z = append(z, rest/row[i])
		square += z[i] * z[i]
	}
	return square
}

func (e *ellipse) deviation(x []graph.Value) linalg.Matrix {
	return linalg.Build(len(x), 1, func(i, _ int) graph.Value { return x[i].Sub(e.mu[i]) })
}

func (e *ellipse) logProbInSubspace(x []float64, logDensity func(deviation, l linalg.Matrix) graph.Value) float64 {
	deviation := e.deviation(density.Numbers(x))
	if e.factor.Cols == 0 {
		return scalar.Log(graph.Bool(slices.Equal(x, numbersOf(e.mu))).Indicator().Float())
	}
	within := linalg.Mul(e.basis.T(), deviation)
	size := floats.Norm(x, 2) + floats.Norm(numbersOf(e.mu), 2)
	if floats.Distance(numbersOf(linalg.Mul(e.basis, within).Elems), numbersOf(deviation.Elems), 2) > 1e-12*size+linalg.Tolerance*floats.Norm(numbersOf(within.Elems), 2) {
		return math.Inf(-1)
	}
	return logDensity(within, e.inner).Float()
}
