package dist

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// NewLKJCorr returns the distribution of correlation matrices with k rows and density ∝ det^(eta − 1).
func NewLKJCorr(k int, eta float64) (*Multivariate, error) {
	if k < 1 || k > maxRows {
		return nil, fmt.Errorf("lkj_corr: K is %d, but must be from 1 to %d", k, maxRows)
	}
	if err := checkNumber("lkj_corr", "eta", eta, density.Positive); err != nil {
		return nil, err
	}
	diagonal := func(i int) bool { return i/k == i%k }
	return &Multivariate{
		shape: []int{k, k},
		logProb: func(x []float64) float64 {
			l, ok := choleskyOfDraw(x, k)
			for i := range k {
				ok = ok && math.Abs(x[i*k+i]-1) <= linalg.Tolerance
			}
			if !ok {
				return math.Inf(-1)
			}
			return density.LKJ(l, graph.Const(eta)).Float()
		},
		build: func(d density.Drawer) []graph.Value {
			r := linalg.Gram(density.DrawLKJ(d, k, graph.Const(eta))).Map(func(x graph.Value) graph.Value {
				return graph.Const(1).Min(graph.Const(-1).Max(x))
			})
			for i := range k {
				r.Set(i, i, graph.Const(1))
			}
			return r.Elems
		},
		mean: func(i int) float64 { return graph.Bool(diagonal(i)).Indicator().Float() },
		covariance: func(i, j int) float64 {
			if diagonal(i) || i != j && i != j%k*k+j/k {
				return 0
			}
			return 1 / (2*eta + float64(k-1))
		},
	}, nil
}
