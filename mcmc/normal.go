package mcmc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/rng"
)

// NormalConditionals returns the exact full conditionals of a multivariate normal distribution.
// With precision P, coordinate i given the rest has variance 1/Pᵢᵢ and mean
// μᵢ − Σⱼ Pᵢⱼ(xⱼ − μⱼ)/Pᵢᵢ, summed over j ≠ i.
func NormalConditionals(mean []float64, covariance [][]float64) (GibbsFuncs, error) {
	precision, err := invertCovariance(mean, covariance)
	if err != nil {
		return GibbsFuncs{}, fmt.Errorf("normal conditionals: %w", err)
	}
	mean = slices.Clone(mean)
	g := GibbsFuncs{Space: Space{Dim: len(mean)}}
	for i, centre := range mean {
		slopes, sd := conditionalSlopes(precision, i), 1/math.Sqrt(precision.At(i, i))
		g.Conditionals = append(g.Conditionals, func(r *rng.Stream, x []float64) float64 {
			shift := 0.0
			for j, slope := range slopes {
				shift += slope * (x[j] - mean[j])
			}
			return centre + (shift + sd*r.Normal())
		})
	}
	return g, nil
}

func invertCovariance(mean []float64, covariance [][]float64) (*mat.SymDense, error) {
	n := len(mean)
	if n == 0 || !allFinite(mean) {
		return nil, fmt.Errorf("the mean, %v, is not one or more finite numbers", mean)
	}
	if len(covariance) != n || slices.ContainsFunc(covariance, func(row []float64) bool { return len(row) != n }) {
		return nil, fmt.Errorf("the covariance is not %d by %d, as the mean needs", n, n)
	}
	for i, row := range covariance {
		for j, v := range row[:i] {
			if !(math.Abs(v-covariance[j][i]) <= 1e-8*math.Sqrt(math.Abs(row[i]*covariance[j][j]))) {
				return nil, fmt.Errorf("the covariance is not symmetric: [%d,%d] is %v and [%d,%d] is %v", i+1, j+1, v, j+1, i+1, covariance[j][i])
			}
		}
	}
	precision, ok := inverse(mat.NewSymDense(n, slices.Concat(covariance...)))
	if !ok {
		return nil, errors.New("the covariance is not positive definite")
	}
	return precision, nil
}
