package dist_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

var (
	_ distuv.LogProber = (*dist.Univariate)(nil)
	_ distuv.Quantiler = (*dist.Univariate)(nil)
	_ distuv.LogProber = (*dist.Categorical)(nil)
	_ distuv.Quantiler = (*dist.Categorical)(nil)
	_ distuv.Rander    = (*dist.Sampler)(nil)
)

// The reference rows must also hold through the quick forms of the log density.
func TestLogProbMatchesReference(t *testing.T) {
	text, err := os.ReadFile("../internal/density/testdata/distributions.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Cases []struct {
			Name   string
			Params []float64
			Rows   [][2]float64
		}
	}
	if err := json.Unmarshal(text, &file); err != nil || len(file.Cases) == 0 {
		t.Fatal(err)
	}
	for _, c := range file.Cases {
		d := must(dist.New(c.Name, c.Params...))
		for _, row := range c.Rows {
			if got := d.LogProb(row[0]); !near(got, row[1], 1e-10) {
				t.Errorf("%v at %v: log density %v, want %v", d, row[0], got, row[1])
			}
		}
	}
}

func TestKnownValues(t *testing.T) {
	normal := must(dist.NewNormal(0, 1))
	tail := must(normal.Truncate(45, inf))
	heavy := must(must(dist.NewPareto(1, 2.01)).Truncate(3, inf))
	positive := must(must(dist.NewPoisson(2)).Truncate(1, inf))
	halfCauchy := must(must(dist.NewCauchy(0, 1)).Truncate(0, inf))
	for name, c := range map[string][3]float64{
		"normal(0, 2) at 1":            {must(dist.NewNormal(0, 2)).Prob(1), 0.1760326634, 1e-9},
		"beta(1, 3) at 0":              {must(dist.NewBeta(1, 3)).Prob(0), 3, 1e-14},
		"gamma(1, 2) at 0":             {must(dist.NewGamma(1, 2)).Prob(0), 2, 1e-14},
		"gamma(0.5, 1) at 0":           {must(dist.NewGamma(0.5, 1)).Prob(0), inf, 0},
		"Φ(−11)":                       {normal.CDF(-11), 1.9106595745e-28, 1e-10},
		"log Φ(−45)":                   {normal.LogSurvival(45), -1017.2260942420, 1e-12},
		"beta(150, 2) quantile":        {must(dist.NewBeta(150, 2)).Quantile(1e-70), 0.3311018531, 1e-9},
		"inverse Gaussian median":      {must(dist.NewInvGaussian(1e9, 1)).Quantile(0.5), 2.19811, 1e-5},
		"poisson(2) at 5":              {must(dist.NewPoisson(2)).Prob(5), 0.036089, 2e-5},
		"poisson(2) at 1.5":            {must(dist.NewPoisson(2)).Prob(1.5), 0, 0},
		"mean of a far tail":           {tail.Mean(), 45.022200, 1e-8},
		"sd of a far tail":             {tail.StdDev(), 0.022189, 3e-5},
		"variance that barely exists":  {heavy.Variance(), must(dist.NewPareto(3, 2.01)).Variance(), 1e-8},
		"mean of a positive count":     {positive.Mean(), 2 / -math.Expm1(-2), 1e-13},
		"mean of a half Cauchy":        {halfCauchy.Mean(), inf, 0},
		"half Cauchy next to its edge": {halfCauchy.Quantile(1e-100), 1e-100 * math.Pi / 2, 1e-10},
		"truncating twice":             {must(tail.Truncate(0, 46)).CDF(45.01), must(normal.Truncate(45, 46)).CDF(45.01), 0},
		"variance on the circle":       {must(dist.NewVonMises(1, 0)).Variance(), math.Pi * math.Pi / 3, 1e-10},
	} {
		if !near(c[0], c[1], c[2]) {
			t.Errorf("%s is %v, want %v", name, c[0], c[1])
		}
	}
}

func TestDrawsAtTinyShapes(t *testing.T) {
	const n = 10_000
	for _, a := range []float64{1e-60, 1e-320} {
		d, r := must(dist.NewBeta(a, 3*a)), rng.New(1)
		single := make([]float64, n)
		for i := range single {
			single[i] = d.Draw(r)
		}
		for _, draws := range [][]float64{fill(d, n), single} {
			if slices.ContainsFunc(draws, func(x float64) bool { return x != 0 && x != 1 }) || math.Abs(stat.Mean(draws, nil)-0.25) > 4*math.Sqrt(0.25*0.75/n) {
				t.Errorf("%v: draws have mean %v, and start %v", d, stat.Mean(draws, nil), draws[:8])
			}
		}
	}
	if least := slices.Min(fill(must(dist.NewInvGaussian(1e9, 1)), n)); !(least > 0) {
		t.Errorf("the inverse Gaussian drew %v", least)
	}
}

// Every valid member must draw at once, inside its support.
func TestExtremeParameters(t *testing.T) {
	extremes := []float64{0, 1e-300, 1e-100, 1e-9, 1, 3, 1e9, 1 << 53, 1e20, 1e100, 1e300, -1e300}
	for name, cases := range members {
		r := rng.New(5)
		for range 20 {
			params := slices.Clone(cases[0])
			for i := range params {
				params[i] = extremes[r.Uint64()%uint64(len(extremes))]
			}
			d, err := dist.New(name, params...)
			if err != nil {
				continue
			}
			low, high := d.Support()
			for _, x := range append(fill(d, 64), d.Draw(r), d.Draw(r), d.Quantile(0.3)) {
				if !(low <= x && x <= high) || math.IsNaN(d.LogProb(x)) || math.IsNaN(d.CDF(x)) {
					t.Errorf("%v gave %v, with log density %v and CDF %v", d, x, d.LogProb(x), d.CDF(x))
					break
				}
			}
		}
	}
}

func TestEveryParameterIsChecked(t *testing.T) {
	for _, e := range dist.Catalogue() {
		for i, p := range e.Params {
			for _, bad := range []float64{math.NaN(), inf, -inf} {
				if members[e.Name] == nil {
					continue
				}
				params := slices.Clone(members[e.Name][0])
				params[i] = bad
				if _, err := dist.New(e.Name, params...); err == nil || !strings.Contains(err.Error(), fmt.Sprint(p.Name, " is ", bad)) {
					t.Errorf("%s with %s = %v: error %v", e, p.Name, bad, err)
				}
			}
		}
	}
}

func failure[D dist.Distribution](_ D, err error) error { return err }

func TestErrors(t *testing.T) {
	normal, origin := must(dist.NewNormal(0, 1)), []float64{0, 0}
	number := dist.Argument{Values: []float64{1}}
	for want, err := range map[string]error{
		"normal: sigma is -1, but must be positive and finite":                         failure(dist.NewNormal(0, -1)),
		"binomial: N is 2.5, but must be a whole number from 0 to 2^53":                failure(dist.NewBinomial(2.5, 0.5)),
		"uniform(2, 1): alpha must be below beta":                                      failure(dist.NewUniform(2, 1)),
		"hypergeometric(9, 3, 4): N must be at most a + b":                             failure(dist.NewHypergeometric(9, 3, 4)),
		"gamma takes 2 parameters, as in gamma(alpha, beta), but has 1":                failure(dist.New("gamma", 1)),
		"normal takes 2 parameters, as in normal(mu, sigma), but has 1":                failure(dist.Named("normal", number)),
		`named "Laplace"; did you mean double_exponential(mu, sigma)?`:                 failure(dist.New("Laplace")),
		`named "poison"; did you mean poisson(lambda)?`:                                failure(dist.Named("poison")),
		"dirichlet: alpha is a number, but must be a vector":                           failure(dist.Named("dirichlet", number)),
		"normal(0, 1) T[2, 1]: the bounds must enclose some probability":               failure(normal.Truncate(2, 1)),
		"normal(0, 1) T[1, 1]: the bounds must enclose some probability":               failure(normal.Truncate(1, 1)),
		"normal: the lower bound is NaN":                                               failure(normal.Truncate(math.NaN(), 1)),
		"normal(0, 1) T[+Inf, ]: the bounds":                                           failure(normal.Truncate(inf, inf)),
		"poisson(2) T[0.2, 0.8]: the bounds":                                           failure(must(dist.NewPoisson(2)).Truncate(0.2, 0.8)),
		"gamma(2, 1) T[, -1]: the bounds":                                              failure(must(dist.NewGamma(2, 1)).Truncate(-inf, -1)),
		"categorical: element 2 of weights is -1, but must be finite and not negative": failure(dist.NewCategorical([]float64{1, -1})),
		"categorical: all 2 elements of weights are 0":                                 failure(dist.NewCategorical(origin)),
		"dirichlet: alpha is empty":                                                    failure(dist.NewDirichlet(nil)),
		"multinomial: N is -1":                                                         failure(dist.NewMultinomial([]float64{1}, -1)),
		"mu has 2 elements, but Sigma has 1 rows":                                      failure(dist.NewMultiNormal(origin, [][]float64{{1}})),
		"Sigma must be square":                                                         failure(dist.NewMultiNormal(origin, [][]float64{{1, 0}, {0}})),
		"symmetric, but has 0.4 in row 2, column 1 and 0.5 in row 1, column 2":         failure(dist.NewMultiNormal(origin, [][]float64{{1, 0.5}, {0.4, 1}})),
		"positive semidefinite, but has an eigenvalue of -1":                           failure(dist.NewMultiNormal(origin, [][]float64{{1, 2}, {2, 1}})),
		"positive semidefinite, but has an eigenvalue of -3":                           failure(dist.NewMultiNormal(origin, [][]float64{{-3, 0}, {0, 1}})),
		"wishart: Sigma must be positive definite":                                     failure(dist.NewWishart(3, [][]float64{{1, 1}, {1, 1}})),
		"wishart: nu is 1, but must be finite and above 1":                             failure(dist.NewWishart(1, [][]float64{{1, 0}, {0, 1}})),
		"lkj_corr: K is 0": failure(dist.NewLKJCorr(0, 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}
