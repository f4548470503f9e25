package dist

import (
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carlo-mc/carlo/rng"
)

// Coarse stairs leave enough draws in doubt for a fault in deciding them to show.
func TestCoarseStaircaseIsExact(t *testing.T) {
	for name, params := range map[string][]float64{"neg_binomial": {2, 0.01}, "beta_binomial": {500, 0.5, 0.7}} {
		d, _ := New(name, params...)
		s, ok := newStaircase(d, d.outline(), 3e-3)
		if !ok {
			t.Fatalf("%v has no staircase", d)
		}
		const cells = 501
		draws, counts := make([]float64, 2_000_000), [cells + 1]float64{}
		s.recipe().sampler(rng.New(1)).Fill(draws)
		for _, k := range draws {
			counts[int(min(k, cells))]++
		}
		statistic := 0.0
		for k, count := range counts[:cells] {
			expected := d.Prob(float64(k)) * float64(len(draws))
			statistic += (count - expected) * (count - expected) / expected
		}
		if (distuv.ChiSquared{K: cells}).Survival(statistic) < 1e-4 {
			t.Errorf("%v: χ² is %.0f on %d cells", d, statistic, cells)
		}
	}
}
