package dist

import (
	"math"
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

// The least mass of a lopsided U lies near one end.
func TestStairsBoundTheirMasses(t *testing.T) {
	for _, params := range [][]float64{{1e6, 0.99, 0.1}, {1e6, 0.2, 0.999}, {1e9, 1.01, 5}} {
		d, _ := New("beta_binomial", params...)
		s, ok := newStaircase(d, d.outline(), fineStairs)
		if !ok {
			t.Fatalf("%v has no staircase", d)
		}
		for _, st := range s.stairs {
			if mass := d.Prob(st.first + math.Floor(st.width/2)); mass < st.low*(1-1e-9) || mass > st.high*(1+1e-9) {
				t.Errorf("%v: the stair %v misses the mass %v", d, st, mass)
			}
		}
	}
}
