package dist_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

func TestCategoricalDraws(t *testing.T) {
	r := rng.New(2)
	uneven := make([]float64, 5000)
	for i := range uneven {
		uneven[i] = math.Floor(3 * r.Exponential() * r.Exponential())
	}
	for _, weights := range [][]float64{{5}, {1, 0, 3}, {1e308, 1e308, 0}, {1e-320, 3e-320}, slices.Repeat([]float64{0.1}, 16), uneven} {
		c := must(dist.NewCategorical(weights))
		draws := fill(c, 25*sampleSize())
		for i := range len(draws) / 5 {
			draws[i] = float64(c.Draw(r))
		}
		counts := make([]float64, len(weights))
		for _, k := range draws {
			counts[int(k)]++
		}
		statistic, cells := 0.0, 0.0
		for k, count := range counts {
			if expected := c.Prob(float64(k)) * float64(len(draws)); count > 0 || expected > 0 {
				statistic, cells = statistic+(count-expected)*(count-expected)/expected, cells+1
			}
		}
		if p := (distuv.ChiSquared{K: max(1, cells-1)}).Survival(statistic); !(p > 1e-4) {
			t.Errorf("%d weights: χ² is %v on %v cells", len(weights), statistic, cells)
		}
	}
}

func TestCategoricalFunctions(t *testing.T) {
	c := must(dist.NewCategorical([]float64{0, 1, 0, 3, 0}))
	got := []float64{c.Prob(3), c.Prob(1.5), c.Prob(9), c.CDF(-1), c.CDF(2.5), c.Survival(1), c.LogCDF(inf), c.Quantile(0), c.Quantile(0.25), c.Quantile(1), c.Mean(), c.Variance()}
	if want := []float64{0.75, 0, 0, 0, 0.25, 0.75, 0, 1, 1, 3, 2.5, 0.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	named := must(dist.Named("categorical", dist.Argument{Shape: []int{2}, Values: []float64{0, 1}}))
	if got := fill(named, 1)[0]; got != 2 {
		t.Errorf("by name, the second category is %v", got)
	}
}

func TestDrawDistinct(t *testing.T) {
	const n = 4000
	r := rng.New(1)
	secondIsOne := func(count int, want float64, weights ...float64) {
		c, hits := must(dist.NewCategorical(weights)), 0.0
		for range n {
			got, err := c.DrawDistinct(r, count)
			if err != nil || len(slices.Compact(slices.Sorted(slices.Values(got)))) != count {
				t.Fatalf("drew %v, with error %v", got, err)
			}
			if got[1] == 1 {
				hits++
			}
		}
		if math.Abs(hits-n*want) > 4*math.Sqrt(n*want*(1-want)) {
			t.Errorf("weights %v: index 1 came second %v times in %d", weights, hits, n)
		}
	}
	secondIsOne(3, 0.5, 1e16, 1, 1)
	secondIsOne(3, 0.25, 1e300, 1e-300, 3e-300)
	secondIsOne(2, 0.5*5/9, 1, 5, 1, 0, 1, 1, 1, 0)
	if _, err := must(dist.NewCategorical([]float64{1, 0, 1})).DrawDistinct(r, 3); err == nil {
		t.Error("drew three indices from two")
	}
}
