package dist

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// NewDirichlet returns the distribution on the simplex with density ∝ Π x[i]^(alpha[i] − 1).
func NewDirichlet(alpha []float64) (*Multivariate, error) {
	if err := checkVector("dirichlet", "alpha", alpha, density.Positive); err != nil {
		return nil, err
	}
	a, total := density.Numbers(alpha), floats.SumCompensated(alpha)
	if err := checkNumber("dirichlet", "the sum of alpha", total, density.Positive); err != nil {
		return nil, err
	}
	share := func(i int) float64 { return a[i].Float() / total }
	return &Multivariate{
		shape: []int{len(a)},
		logProb: func(x []float64) float64 {
			if slices.Min(x) < 0 || math.Abs(floats.SumCompensated(x)-1) > linalg.Tolerance {
				return math.Inf(-1)
			}
			return density.Dirichlet(density.Numbers(x), a).Float()
		},
		draw:       func(d density.Drawer) []graph.Value { return density.DrawDirichlet(d, a) },
		mean:       share,
		covariance: func(i, j int) float64 { return oneTrialCovariance(share, i, j) / (total + 1) },
	}, nil
}

func oneTrialCovariance(share func(i int) float64, i, j int) float64 {
	if i == j {
		return share(i) * (1 - share(i))
	}
	return -share(i) * share(j)
}
