package dist_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/rng"
)

var infinity = math.Inf(1)

func checked[T *dist.Inverse | *dist.Rejection | *dist.Univariate | *dist.Multivariate | *model.Formula | *model.Region](made T, err error) T {
	if err != nil {
		panic(err)
	}
	return made
}

func typed(text string) dist.Function { return dist.Formula(checked(model.NewFormula(text))) }

// checkFit applies Kolmogorov's test at the level of 1e-4, which is cautious for whole numbers.
func checkFit(t *testing.T, name string, draws []float64, cdf func(float64) float64) {
	t.Helper()
	sorted, n, worst := slices.Sorted(slices.Values(draws)), float64(len(draws)), 0.0
	for i := 0; i < len(sorted); i += 50 {
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(sorted[i], infinity))
		worst = max(worst, math.Abs(cdf(sorted[i])-float64(upTo)/n))
	}
	if !(worst*math.Sqrt(n) < 2.23) {
		t.Errorf("%s: the draws' CDF is %.3g off", name, worst)
	}
}

func TestInversionMatchesNamedDistributions(t *testing.T) {
	for name, c := range map[string]struct {
		got  *dist.Inverse
		want *dist.Univariate
	}{
		"uniform CDF":     {checked(dist.InvertCDF(typed("(x + 3)/6"), -3, 3)), checked(dist.NewUniform(-3, 3))},
		"exponential CDF": {checked(dist.InvertCDF(dist.Func(func(x float64) float64 { return 1 - math.Exp(-2*x) }), 0, infinity)), checked(dist.NewExponential(2))},
		"steps":           {checked(dist.InvertCDF(typed("floor(x)/6"), 1, 6)), checked(dist.NewDiscreteRange(1, 6))},
		"Bernoulli":       {checked(dist.InvertMass(dist.Func(func(float64) float64 { return 0.5 }), 0, 1)), checked(dist.NewBernoulli(0.5))},
		"Poisson":         {checked(dist.InvertMass(typed("2^k/tgamma(k + 1)"), 0, infinity)), checked(dist.NewPoisson(2))},
		"overflowing":     {checked(dist.InvertDensity(typed("x^500*exp(-x)"), 0, infinity)), checked(dist.NewGamma(501, 1))},
		"underflowing":    {checked(dist.InvertDensity(typed("exp(-(x - 3e5)^2/8e6)"), -infinity, infinity)), checked(dist.NewNormal(3e5, 2e3))},
		"narrow and far":  {checked(dist.InvertDensity(typed("1000 < x < 1000.5"), -infinity, infinity)), checked(dist.NewUniform(1000, 1000.5))},
		"poles":           {checked(dist.InvertDensity(typed("1/sqrt(x*(1 - x))"), 0, 1)), checked(dist.NewBeta(0.5, 0.5))},
		"log density":     {checked(dist.InvertDensity(dist.Func(func(x float64) float64 { return -math.Log1p(x * x) }).Exp(), -infinity, infinity)), checked(dist.NewCauchy(0, 1))},
		"typed log":       {checked(dist.InvertDensity(typed("2*log(x) - x").Exp(), 0, infinity)), checked(dist.NewGamma(3, 1))},
	} {
		for _, p := range []float64{1e-6, 0.01, 0.3, 0.77, 0.999} {
			x := c.want.Quantile(p)
			if got := c.got.Quantile(p); math.Abs(c.want.CDF(got)-c.want.CDF(x)) > 1e-10 {
				t.Errorf("%s: quantile %v is %v, want %v", name, p, got, x)
			}
			if math.Abs(c.got.CDF(x)-c.want.CDF(x)) > 1e-10 || c.got.Discrete() == c.want.Discrete() && !(math.Abs(c.got.Prob(x)/c.want.Prob(x)-1) < 1e-5) {
				t.Errorf("%s: at %v the CDF and density are %v and %v, want %v and %v", name, x, c.got.CDF(x), c.got.Prob(x), c.want.CDF(x), c.want.Prob(x))
			}
		}
		draws := make([]float64, 50_000)
		c.got.Sampler(rng.New(1)).Fill(draws)
		checkFit(t, name, draws, c.want.CDF)
	}
}

func TestInversionFindsNarrowPeaksOfAFormula(t *testing.T) {
	for text, mass := range map[string]float64{
		"1/(1 + x^2) + 100*exp(-(3*x - 3000.3)^2*1e4)":       math.Pi + math.SqrtPi/3,
		"exp(-abs(x)) + 1e3*(abs(sqrt(abs(x)) - 50) < 1e-4)": 42,
	} {
		if got := math.Exp(checked(dist.InvertDensity(typed(text), -infinity, infinity)).LogMass()); math.Abs(got/mass-1) > 1e-9 {
			t.Errorf("%s has the mass %v, want %v", text, got, mass)
		}
	}
}

func TestInversionSumsAwkwardMassFunctions(t *testing.T) {
	for text, mass := range map[string]float64{
		"choose(2*k, k)/4^k/(2*k - 1)": 1, // its tail cancels to noise
		"(k % 10000 == 1)*0.9999^k":    0.9999 / (1 - math.Pow(0.9999, 1e4)),
	} {
		d := checked(dist.InvertMass(typed(text), 1, infinity))
		if got := math.Exp(d.LogMass()); !(math.Abs(got/mass-1) < d.Accuracy() && d.Accuracy() < 1e-5) {
			t.Errorf("%s has the mass %v to within %v, want %v", text, got, d.Accuracy(), mass)
		}
	}
}

func TestInversionNoticesLostTails(t *testing.T) {
	mills := func(x float64) float64 { return math.Exp(min(x*x/2, 700)) * (1 - math.Erf(x/math.Sqrt2)) / (1 + x) }
	for place, f := range map[string]dist.Function{
		"38.48": typed("exp(x^2/2)*(1 - Phi(x))/(1 + x)"),
		"-38.4": typed("(x < 0)*exp(x^2/2)*(1 - Phi(-x))/(1 + abs(x))"),
		"8.37":  typed("exp(-(x - 100)^2) + exp(x^2/2)*(1 - erf(x/sqrt(2)))/(1 + x)"),
		"709.7": typed("x - log(1 + exp(x)) - 2*log1p(x)").Exp(),
		"8.3":   dist.Func(mills),
	} {
		low := 0.0
		if place[0] == '-' {
			low = -infinity
		}
		if _, err := dist.InvertDensity(f, low, infinity); !errors.Is(err, dist.ErrInvalid) || !strings.Contains(err.Error(), "itself at "+place) {
			t.Errorf("got %v, want a loss at %s", err, place)
		}
	}
	if _, err := dist.InvertMass(typed("exp(k*log(160) - log(tgamma(k + 1)))"), 0, infinity); !errors.Is(err, dist.ErrInvalid) {
		t.Errorf("a Poisson law that overflows at 171 gave %v", err)
	}
	if _, err := dist.InvertDensity(typed("(1 - cos(x - 3))/(x - 3)^2"), 0, 5); err != nil {
		t.Errorf("cancellation about one point gave %v", err)
	}
	// A slight loss is counted in the accuracy.
	d := checked(dist.InvertDensity(typed("log(1 + 1/x^2)"), 1, infinity))
	if miss := math.Abs(math.Exp(d.LogMass())/(math.Pi/2-math.Ln2) - 1); !(miss < d.Accuracy() && d.Accuracy() < 1e-5) {
		t.Errorf("the mass is off by %v, and the accuracy is %v", miss, d.Accuracy())
	}
}

func TestInversionTakesMeantDrops(t *testing.T) {
	for _, text := range []string{
		"x < pi", "step(2 - x)", "1 + sign(3 - x)", "(1 - x + abs(1 - x))^0.01", "fmax(0, 3 - floor(x))", "exp(uniform_lpdf(x | 1, 2))",
		"inv_logit(1e20*(1 - x))", "fmod(x, 7)*exp(-x^2/8)", "exp(-x^1000)",
		"(x < 20)*(1.5 + abs(cos(x))/cos(x))", "(x < 10)*(2 + atan(tan(x)))",
	} {
		if d, err := dist.InvertDensity(typed(text), 0, infinity); err != nil || d.Accuracy() > 1e-9 {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, text := range []string{
		"choose(10, k)", "1/tgamma(k + 1)/tgamma(5 - k)", "fmax(0, 6.5 - k)", "exp(binomial_lpmf(k | 7, 0.9))", "1 + (-1)^k", "k % 4", "k <= 3",
		"choose(5, k)*choose(9, 7 - k)", "0^k", "exp(hypergeometric_lpmf(k | 5, 4, 3))",
	} {
		if d, err := dist.InvertMass(typed(text), 0, 20); err != nil || d.Accuracy() > 1e-9 {
			t.Errorf("%s: %v", text, err)
		}
	}
	histogram := dist.Func(func(x float64) float64 { return max(0, 30-math.Floor(x*math.Pi)) })
	if d, err := dist.InvertDensity(histogram, 0, infinity); err != nil || d.Accuracy() > 1e-9 {
		t.Errorf("a histogram: %v", err)
	}
}

func TestInversionRefusesBadInput(t *testing.T) {
	for _, c := range []struct {
		f         dist.Function
		low, high float64
		hints     []float64
		kind      error
	}{
		{typed("x*exp(-x)"), -infinity, infinity, nil, dist.ErrInvalid},
		{typed("1/x"), 0, 1, nil, dist.ErrInvalid},
		{typed("x > 2"), 0, 1, nil, dist.ErrNoMass},
		{typed("x"), 1, 0, nil, nil},
		{typed("x"), 0, math.NaN(), nil, nil},
		{typed("x"), 0, 1, []float64{2}, nil},
		{typed("x*y"), 0, 1, nil, nil},
		{dist.Function{}, 0, 1, nil, nil},
	} {
		if _, err := dist.InvertDensity(c.f, c.low, c.high, c.hints...); err == nil || c.kind != nil && !errors.Is(err, c.kind) {
			t.Errorf("from %v to %v: got %v, want an error of the kind %v", c.low, c.high, err, c.kind)
		}
	}
}

func ExampleInvertDensity() {
	// The density need not be normalised.
	d, err := dist.InvertDensity(dist.Func(func(x float64) float64 { return x * x * math.Exp(-x) }), 0, math.Inf(1))
	if err != nil {
		panic(err)
	}
	draws := make([]float64, 1_000_000)
	d.Sampler(rng.New(1)).Fill(draws)
	fmt.Printf("integral %.6f, median %.6f, mean of the draws %.1f\n", math.Exp(d.LogMass()), d.Quantile(0.5), stat.Mean(draws, nil))
	// Output: integral 2.000000, median 2.674060, mean of the draws 3.0
}

func ExampleInvertMass() {
	formula, err := model.NewFormula("2^k/tgamma(k + 1)")
	if err != nil {
		panic(err)
	}
	d, err := dist.InvertMass(dist.Formula(formula), 0, math.Inf(1))
	if err != nil {
		panic(err)
	}
	for k := range 6 {
		fmt.Printf(" %.6f", d.Prob(float64(k)))
	}
	// Output: 0.135335 0.270671 0.270671 0.180447 0.090224 0.036089
}
