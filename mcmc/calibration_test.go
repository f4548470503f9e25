package mcmc

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// A logistic regression with standard normal priors, whose posterior is skewed and correlated.
var predictors = []float64{-1, 0.5, 1, 2, 2.5, 3, 4, 6}

func logistic(signs []float64) Func {
	return Func{Space: Space{Dim: 2}, Gradient: func(x, gradient []float64) float64 {
		logDensity := -(x[0]*x[0] + x[1]*x[1]) / 2
		gradient[0], gradient[1] = -x[0], -x[1]
		product := 1.0
		for i, sign := range signs {
			odds := math.Exp(-sign * (x[0] + x[1]*predictors[i]))
			product *= 1 + odds
			slope := sign * odds / (1 + odds)
			gradient[0], gradient[1] = gradient[0]+slope, gradient[1]+slope*predictors[i]
		}
		return logDensity - math.Log(product)
	}}
}

// Simulation-based calibration (Talts and others, 2018): when parameters come from the prior and
// data from the model, the rank of the truth among independent posterior draws is uniform. Ranks
// are also taken of the log density, which shows faults that the margins hide.
func TestCalibration(t *testing.T) {
	const bins = 8
	runs := 200
	if long() {
		runs = 8000
	}
	for _, method := range allMethods {
		var counts [3][bins]float64
		for run := range uint64(runs) {
			r := rng.New(run, 1)
			truth := []float64{r.Normal(), r.Normal()}
			signs := make([]float64, len(predictors))
			for i, p := range predictors {
				signs[i] = math.Copysign(1, 1/(1+math.Exp(-truth[0]-truth[1]*p))-r.Float64())
			}
			m := logistic(signs)
			logDensity := func(x []float64) float64 { return m.Gradient(x, make([]float64, 2)) }
			m.Expect = []Statistic{{"lp", logDensity}}
			// One draw of each of bins − 1 chains.
			table := mustSample(t, m, Settings{Method: method, Seed: run, Chains: bins - 1, Warmup: 100, Draws: 1, Thin: 20}).Table
			for i, value := range append(truth, logDensity(truth)) {
				rank := 0
				for _, draw := range table.Variables[i].Values {
					rank += int(laneIf(draw < value, 0))
				}
				counts[i][rank]++
			}
		}
		for i, histogram := range counts {
			statistic, expected := 0.0, float64(runs)/bins
			for _, count := range histogram {
				statistic += (count - expected) * (count - expected) / expected
			}
			if p := (distuv.ChiSquared{K: bins - 1}).Survival(statistic); p < 1e-3 {
				t.Errorf("%s: the ranks of quantity %d are %v, p = %.2g", method, i, histogram, p)
			}
		}
	}
}

// The reported errors must cover, with default settings, on a target that is not normal.
func TestErrorsCover(t *testing.T) {
	const runs = 40
	m := compile(2, func(x []graph.Value) graph.Value { // the logarithm of a Gamma(3), and a normal about it
		return x[0].Scale(3).Sub(vmath.Exp(x[0])).Add(halfSquares(x[1].Sub(x[0]).Scale(4)))
	})
	const digammaOf3 = 0.9227843350984671
	for _, method := range allMethods {
		sum, squares := 0.0, 0.0
		for seed := range uint64(runs) {
			v := mustPass(t, m, Settings{Method: method, Seed: seed}).Variables[1]
			z := (v.Mean - digammaOf3) / v.MCSEMean
			sum, squares = sum+z, squares+z*z
		}
		if math.Abs(sum) > 4*math.Sqrt(runs) || math.Abs(squares-runs) > 4*math.Sqrt(2*runs) {
			t.Errorf("%s: standardised errors have mean %.2f and mean square %.2f", method, sum/runs, squares/runs)
		}
	}
}
