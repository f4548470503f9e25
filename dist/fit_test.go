package dist_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

// checkCells makes Pearson's test on cells between quantiles, which are finer in the tails.
func checkCells(t *testing.T, d *dist.Univariate, how string, draws []float64) {
	t.Helper()
	n := float64(len(draws))
	var edges []float64
	for z := -5.0; z <= 5; z += 0.2 {
		if p := distuv.UnitNormal.CDF(z); min(p, 1-p)*n > 20 {
			edge := d.Quantile(p)
			if !d.Discrete() && edge >= 0 {
				edge = max(edge, 1e-300) // smaller draws may round to 0
			}
			edges = append(edges, edge)
		}
	}
	edges = append(slices.Compact(edges), inf)
	counts := make([]float64, len(edges))
	low, high := d.Support()
	for _, x := range draws {
		if !(low <= x && x <= high) || d.Discrete() && x != math.Floor(x) {
			t.Fatalf("%v, %s: drew %v", d, how, x)
		}
		cell, _ := slices.BinarySearch(edges, x)
		counts[cell]++
	}
	statistic, cells, below := 0.0, 0.0, 0.0
	for i, edge := range edges {
		if expected := n * (d.CDF(edge) - below); expected > 0 || counts[i] > 0 {
			statistic, cells = statistic+(counts[i]-expected)*(counts[i]-expected)/expected, cells+1
		}
		below = d.CDF(edge)
	}
	// There are some 400 tests, so that one false alarm has a chance of 1 in 250.
	if p := (distuv.ChiSquared{K: max(1, cells-1)}).Survival(statistic); !(p > 1e-5) {
		t.Errorf("%v, %s: χ² is %.1f on %v cells", d, how, statistic, cells)
	}
}

func TestDrawsFitTheirCDF(t *testing.T) {
	for _, d := range allMembers() {
		draws := fill(d, sampleSize())
		checkCells(t, d, "in bulk", draws)
		r := rng.New(11)
		draws = draws[:len(draws)/8]
		for i := range draws {
			draws[i] = d.Draw(r)
		}
		checkCells(t, d, "one by one", draws)
	}
}

func TestQuantileInvertsCDF(t *testing.T) {
	for _, d := range allMembers() {
		for _, p := range []float64{1e-200, 1e-12, 0.01, 0.3, 0.5} {
			below, above := d.Quantile(p), d.UpperQuantile(p)
			before := func(x float64) float64 { return x - 1e-12*math.Abs(x) - 1e-300 }
			after := func(x float64) float64 { return x + 1e-12*math.Abs(x) + 1e-300 }
			const slack = 1e-9
			if !(d.CDF(before(below)) <= p*(1+slack) && d.CDF(after(below)) >= p*(1-slack)) && !math.IsInf(below, 0) {
				t.Errorf("%v: the quantile at %v is %v, whose CDF is %v", d, p, below, d.CDF(below))
			}
			if !(d.Survival(before(above)) >= p*(1-slack) && d.Survival(after(above)) <= p*(1+slack)) && !math.IsInf(above, 0) {
				t.Errorf("%v: the upper quantile at %v is %v, whose survival is %v", d, p, above, d.Survival(above))
			}
			if again := d.Quantile(d.CDF(below)); d.Discrete() && again != below && d.CDF(below) < 1 && below < 1e12 {
				t.Errorf("%v: the quantile of the CDF at %v is %v", d, below, again)
			}
		}
	}
}

func TestEdges(t *testing.T) {
	for _, d := range allMembers() {
		low, high := d.Support()
		nan := math.NaN()
		for name, pair := range map[string][2]float64{
			"density at −∞": {d.Prob(-inf), 0}, "density at ∞": {d.Prob(inf), 0},
			"density below": {d.Prob(math.Nextafter(low, -inf)), 0}, "density above": {d.Prob(math.Nextafter(high, inf)), 0},
			"CDF at −∞": {d.CDF(-inf), 0}, "CDF at the top": {d.CDF(high), 1}, "log survival at ∞": {d.LogSurvival(inf), -inf},
			"density at NaN": {d.LogProb(nan), nan}, "CDF at NaN": {d.CDF(nan), nan},
			"quantile at NaN": {d.Quantile(nan), nan}, "quantile at 2": {d.Quantile(2), nan}, "quantile at −1": {d.Quantile(-1), nan},
			"quantile at 0": {d.Quantile(0), low},
		} {
			if pair[0] != pair[1] && !(math.IsNaN(pair[0]) && math.IsNaN(pair[1])) {
				t.Errorf("%v: the %s is %v, want %v", d, name, pair[0], pair[1])
			}
		}
		if top := d.Quantile(1); top != high && d.Survival(top) != 0 {
			t.Errorf("%v: the quantile at 1 is %v", d, top)
		}
		for _, x := range []float64{low, high, 0, 5e-324, 1e-300, 1, 1e18, 1e300, -1e300, math.MaxFloat64} {
			if sum := d.CDF(x) + d.Survival(x); math.IsNaN(d.LogProb(x)) || !near(sum, 1, 1e-7) || !(d.LogCDF(x) <= 0) || !(d.LogSurvival(x) <= 0) {
				t.Errorf("%v at %v: log density %v, log tails %v and %v", d, x, d.LogProb(x), d.LogCDF(x), d.LogSurvival(x))
			}
		}
	}
}

// The density, summed or integrated between two quantiles, must give the mass between them.
func TestDensityMatchesTails(t *testing.T) {
	for _, d := range allMembers() {
		for _, p := range []float64{1e-9, 0.2, 0.6} {
			for _, upper := range []bool{false, true} {
				tail, quantile := d.CDF, d.Quantile
				if upper {
					tail, quantile = d.Survival, d.UpperQuantile
				}
				a, b := quantile(p), quantile(1.01*p)
				a, b = min(a, b), max(a, b)
				var mass float64
				switch {
				case d.Discrete() && b < 1e12:
					a, b = a-1, min(b, a+100)
					for k := a + 1; k <= b; k++ {
						mass += d.Prob(k)
					}
				case d.Discrete() || b-a < 1e-6*math.Abs(b) || math.Abs(b) < 1e-290 || math.IsInf(b-a, 0) || math.IsNaN(b-a):
					continue // float64 is too coarse here
				default:
					mass = quad.Fixed(d.Prob, a, b, 30, nil, 0)
				}
				if want := math.Abs(tail(b) - tail(a)); !(math.Abs(mass-want) <= 1e-7*want+1e-11*p) {
					t.Errorf("%v: the mass from %v to %v is %v by the density, and %v by the tails", d, a, b, mass, want)
				}
			}
		}
	}
}

// Truncating to a range that holds all but a trace of the mass makes the moments come by integration.
func TestMomentsMatchIntegration(t *testing.T) {
	for name, cases := range members {
		d := must(dist.New(name, cases[0]...))
		if math.IsNaN(d.Mean()) {
			continue
		}
		cut := must(d.Truncate(d.Quantile(1e-40), d.UpperQuantile(1e-40)))
		if !near(cut.Mean()+1, d.Mean()+1, 1e-7) || !near(cut.Variance(), d.Variance(), 1e-7) {
			t.Errorf("%v has mean %v and variance %v, but integration gives %v and %v", d, d.Mean(), d.Variance(), cut.Mean(), cut.Variance())
		}
	}
}
