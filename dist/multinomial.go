package dist

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
)

// NewMultinomial returns the distribution of the counts of n trials, whose chances are in
// proportion to theta.
func NewMultinomial(theta []float64, n float64) (*Multivariate, error) {
	chances, err := scaleWeights("multinomial", "theta", theta)
	if err = cmp.Or(err, checkNumber("multinomial", "N", n, density.Count)); err != nil {
		return nil, err
	}
	total := floats.SumCompensated(chances)
	share := func(i int) float64 { return chances[i] / total }
	p := density.Numbers(tabulate(len(chances), share))
	return &Multivariate{
		shape:    []int{len(p)},
		discrete: true,
		logProb: func(x []float64) float64 {
			if checkVector("", "", x, density.Count) != nil || floats.Sum(x) != n {
				return math.Inf(-1)
			}
			return density.Multinomial(density.Numbers(x), p).Float()
		},
		draw:       func(d density.Drawer) []graph.Value { return density.DrawMultinomial(d, graph.Const(n), p) },
		mean:       func(i int) float64 { return n * share(i) },
		covariance: func(i, j int) float64 { return n * oneTrialCovariance(share, i, j) },
	}, nil
}
