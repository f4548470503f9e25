package dist_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

var inf = math.Inf(1)

func must[D dist.Distribution](d D, err error) D {
	if err != nil {
		panic(err)
	}
	return d
}

// members lists ordinary and extreme parameters for every univariate family.
var members = map[string][][]float64{
	"bernoulli":               {{0.3}, {0}, {1}, {1e-3}},
	"bernoulli_logit":         {{0.7}, {-6}},
	"beta":                    {{2, 5}, {2.2, 5.3}, {0.5, 0.3}, {0.5, 0.5}, {0.01, 3}, {1e5, 2e5}, {0.1, 1e6}, {1, 1}},
	"beta_binomial":           {{20, 2, 5}, {100, 0.01, 0.02}, {1e6, 3, 4}, {1e6, 0.3, 0.6}, {0, 1, 1}},
	"beta_neg_binomial":       {{4, 6, 3}, {0.5, 0.7, 2}},
	"beta_proportion":         {{0.3, 12}},
	"binomial":                {{10, 0.5}, {1000, 0.3}, {100, 0.999}, {21, 0.49}, {1e9, 0.4}, {1e9, 1e-9}, {1 << 53, 0.7}, {7, 1}, {7, 0}, {0, 0.5}},
	"binomial_logit":          {{30, 0.8}, {1e12, 25}},
	"cauchy":                  {{1, 2}, {0, 1e-200}},
	"chi_square":              {{3}, {0.1}, {1e5}},
	"discrete_range":          {{1, 6}, {-1e9, 1e9}, {0, 3 << 51}, {4, 4}},
	"double_exponential":      {{1, 2}},
	"exp_mod_normal":          {{1, 2, 0.7}, {0, 1, 1e5}, {0, 1e-6, 1}},
	"exponential":             {{2.5}, {1e-200}},
	"frechet":                 {{5, 2}, {0.1, 1}, {100, 1}},
	"gamma":                   {{2.5, 3}, {2.7, 1}, {1.01, 1}, {6, 1}, {1, 1}, {0.5, 3}, {0.02, 1}, {1e6, 1}, {1e15, 1e15}},
	"geometric":               {{0.2}, {1}, {1e-12}},
	"gumbel":                  {{30, 3}},
	"hypergeometric":          {{10, 7, 13}, {90, 60, 40}, {2000, 1e6, 3e6}, {1000, 5, 1e9}, {1e8, 1e9, 3e9}, {5, 5, 0}, {0, 0, 0}},
	"inv_chi_square":          {{11}},
	"inv_gamma":               {{6, 2}, {0.05, 0.001}, {1e4, 1e4}},
	"inv_gaussian":            {{1.5, 2}, {1e9, 1}, {1, 1e9}},
	"logistic":                {{5, 0.1}},
	"loglogistic":             {{2, 6}, {1, 0.1}},
	"lognormal":               {{0.2, 0.7}, {-5, 20}},
	"neg_binomial":            {{5, 0.5}, {0.001, 0.01}, {1e6, 2}, {2, 1e-9}},
	"neg_binomial_2":          {{10, 3}, {100, 0.1}, {1000, 0.05}, {5, 1e8}, {1e4, 50}},
	"neg_binomial_2_log":      {{1.5, 4}},
	"normal":                  {{1, 2}, {1e6, 1e-3}},
	"pareto":                  {{1.5, 6}, {3, 0.05}, {0.5, 1000}},
	"pareto_type_2":           {{-1, 2, 7}, {0, 1, 0.2}},
	"poisson":                 {{2}, {0}, {1e-3}, {9.9}, {10}, {500}, {1e9}, {4e15}},
	"poisson_log":             {{1.2}},
	"rayleigh":                {{2}},
	"scaled_inv_chi_square":   {{12, 2}},
	"skew_double_exponential": {{1, 2, 0.3}, {0, 1, 1e-6}},
	"skew_normal":             {{1, 2, -0.5}, {0, 1, 4}, {0, 1, 1e4}},
	"std_normal":              {{}},
	"student_t":               {{5, 1, 2}, {1, 0, 1}, {0.1, 0, 1}, {1e12, 0, 1}},
	"triangular":              {{-1, 0.5, 3}, {0, 0, 1}, {0, 1, 1}},
	"uniform":                 {{-3, 7}},
	"von_mises":               {{1, 2}, {0, 0}, {0, 1e-3}, {0, 500}, {0, 1e14}},
	"weibull":                 {{1.5, 2}, {0.1, 1}, {200, 10}},
	"yule_simon":              {{5.5}, {0.4}},
}

func truncations() []*dist.Univariate {
	cut := func(low, high float64, name string, params ...float64) *dist.Univariate {
		return must(must(dist.New(name, params...)).Truncate(low, high))
	}
	return []*dist.Univariate{
		cut(45, inf, "normal", 0, 1), cut(-inf, -1e4, "normal", 0, 1), cut(-1, 2, "normal", 0, 1), cut(3, 3.5, "normal", 0, 1),
		cut(-0.1, 0.3, "normal", 0, 1), cut(-9, -4, "normal", 1, 3), cut(0, 1e-12, "normal", 0, 1), cut(-inf, inf, "normal", 0, 1), cut(0, inf, "cauchy", 0, 5), cut(1e200, inf, "cauchy", 0, 1),
		cut(1, 4, "gamma", 2.5, 1), cut(5000, inf, "gamma", 2.5, 1), cut(-5, 1e-150, "gamma", 2.5, 1), cut(0.999, 2, "beta", 2, 5),
		cut(50, inf, "student_t", 3, 0, 1), cut(1e4, 1e4+3, "exponential", 1), cut(0, 0.01, "lognormal", 0, 1), cut(2, 3, "von_mises", 0, 20),
		cut(1, inf, "poisson", 0.01), cut(299.5, inf, "poisson", 2), cut(3, 3, "poisson", 2), cut(0, 100, "binomial", 1000, 0.3),
		cut(1.001e9, inf, "poisson", 1e9), cut(2, 4, "discrete_range", 1, 6), cut(1e6, inf, "geometric", 1e-3),
		cut(1e6, inf, "neg_binomial", 2, 1e-5), cut(100, inf, "yule_simon", 1.5), cut(1.000005e12, inf, "poisson", 1e12),
	}
}

func allMembers() []*dist.Univariate {
	all := truncations()
	for _, e := range dist.Catalogue() {
		for _, params := range members[e.Name] {
			all = append(all, must(dist.New(e.Name, params...)))
		}
	}
	return all
}

func TestEveryFamilyHasMembers(t *testing.T) {
	for _, e := range dist.Catalogue() {
		if _, err := dist.New(e.Name); members[e.Name] == nil && !strings.Contains(err.Error(), "not a distribution of one variable") {
			t.Errorf("%s has no test cases", e)
		}
	}
}

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*math.Abs(want) && !math.IsInf(want, 0)
}

// sampleSize is the number of draws that a statistical test takes.
func sampleSize() int {
	if os.Getenv("CARLO_LONG") == "1" {
		return 2_000_000
	}
	return 20_000
}

func fill(d dist.Distribution, n int) []float64 {
	x := make([]float64, n)
	d.Sampler(rng.New(7)).Fill(x)
	return x
}
