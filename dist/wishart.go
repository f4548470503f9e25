package dist

import (
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// NewWishart returns the distribution of a sum of nu outer products of normal vectors with
// covariance scale. For K rows, nu is any number above K − 1.
func NewWishart(nu float64, scale [][]float64) (*Multivariate, error) {
	d, s, err := newWishart("wishart", nu, scale, density.Wishart, density.DrawWishart)
	if err != nil {
		return nil, err
	}
	k := len(scale)
	d.mean = func(i int) float64 { return nu * s(i/k, i%k) }
	d.covariance = func(i, j int) float64 { return nu * (s(i/k, j/k)*s(i%k, j%k) + s(i/k, j%k)*s(i%k, j/k)) }
	return d, nil
}

// NewInvWishart returns the distribution of a matrix whose inverse is Wishart, with the inverse scale.
func NewInvWishart(nu float64, scale [][]float64) (*Multivariate, error) {
	d, s, err := newWishart("inv_wishart", nu, scale, density.InvWishart, density.DrawInvWishart)
	if err != nil {
		return nil, err
	}
	k := len(scale)
	spare := nu - float64(k)
	d.mean = func(i int) float64 {
		if spare <= 1 {
			return math.NaN()
		}
		return s(i/k, i%k) / (spare - 1)
	}
	d.covariance = func(i, j int) float64 {
		if spare <= 3 {
			return math.NaN()
		}
		crossed := s(i/k, j/k)*s(i%k, j%k) + s(i/k, j%k)*s(i%k, j/k)
		return (2*s(i/k, i%k)*s(j/k, j%k) + (spare-1)*crossed) / (spare * (spare - 1) * (spare - 1) * (spare - 3))
	}
	return d, nil
}

// newWishart returns a distribution that lacks its moments, and the elements of its scale.
func newWishart(family string, nu float64, scale [][]float64,
	logDensity func(w linalg.Matrix, nu graph.Value, s linalg.Matrix) graph.Value,
	draw func(d density.Drawer, nu graph.Value, s linalg.Matrix) linalg.Matrix,
) (*Multivariate, func(i, j int) float64, error) {
	l, err := positiveDefinite(family, "Sigma", scale)
	if err != nil {
		return nil, nil, err
	}
	k := l.Rows
	if !(nu > float64(k-1)) || math.IsInf(nu, 1) {
		return nil, nil, fmt.Errorf("%s: nu is %v, but must be finite and above %d, since Sigma has %d rows", family, nu, k-1, k)
	}
	elements := slices.Concat(scale...)
	return &Multivariate{
		shape: []int{k, k},
		logProb: func(x []float64) float64 {
			if w, ok := choleskyOfDraw(x, k); ok {
				return logDensity(w, graph.Const(nu), l).Float()
			}
			return math.Inf(-1)
		},
		build: func(d density.Drawer) []graph.Value { return linalg.Gram(draw(d, graph.Const(nu), l)).Elems },
	}, func(i, j int) float64 { return elements[i*k+j] }, nil
}
