package estimate_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/estimate"
)

func TestRareBranchOfMaximum(t *testing.T) {
	const excess = 3.2550068630e-9 // the mean of fmax(z - 5.5, 0)
	for seed := range uint64(3) {
		s := estimate.Settings{Seed: seed, N: 1e5}
		wantNear(t, solve(t, testCase{Formula: "fmax(1, 1 + 1e9*(z - 5.5))", Vars: normal}.problem(), s), 1+1e9*excess)
		inGo := estimate.Func(func(z []float64) float64 { return max(1, 1+1e9*(z[0]-5.5)) })
		wantNear(t, solve(t, estimate.Expectation(inGo, joint(normal...)), s), 1+1e9*excess)
		wantNear(t, solve(t, testCase{Formula: "1e9*fmin(z + 5.5, 1e-9)", Vars: normal}.problem(), s), 1-1e9*excess)
	}
}

// The formula overflows long before the coordinates end, or the mixture seldom gets that far.
func TestSlowDivergenceFails(t *testing.T) {
	inGo := estimate.Func(func(x []float64) float64 { return x[0] / (1 + x[0]*x[0]) })
	wantProblem(t, solve(t, estimate.Integral(inGo, estimate.Box(estimate.Range{High: math.Inf(1)})), estimate.Settings{N: 2e5}), "diverge")
	for _, c := range []testCase{
		{Formula: "(x^2 + y^2 + z^2)^-1.5", Over: []string{"x=0:1", "y=0:1", "z=0:1"}},
		{Formula: "(x^2 - y^2)/(x^2 + y^2)^2", Over: []string{"x=0:1", "y=0:1"}},
		{Formula: "1 + 1e-4/x", Over: unitLine},
	} {
		for seed := range uint64(5) {
			if r := solve(t, c.problem(), estimate.Settings{Seed: seed, N: 2e5}); r.Verdict.OK() {
				t.Errorf("%s passes as %g ± %g", c.Formula, r.Estimate, r.StdError)
			}
		}
	}
}

func TestDivergenceFails(t *testing.T) {
	for _, c := range []testCase{
		{Formula: "1/x", Over: unitLine},
		{Formula: "1/(1 - x)", Over: unitLine},
		{Formula: "1 + 1e-3/x", Over: unitLine},
		{Formula: "x^-2", Over: unitLine},
		{Formula: "1/abs(x - 0.3)", Over: unitLine},
		{Formula: "1/x", Over: []string{"x=-1:1"}},
		{Formula: "1/x", Over: []string{"x=1:inf"}},
		{Formula: "1", Over: []string{"x=0:inf"}},
		{Formula: "sin(x)", Over: []string{"x=0:inf"}},
		{Formula: "1/(x^2 + y^2)", Over: []string{"x=0:1", "y=0:1"}},
		{Formula: "x", Vars: []string{"x ~ cauchy(0, 1)"}},
		{Formula: "x", Vars: []string{"x ~ cauchy(1e6, 1)"}},
		{Formula: "x", Vars: []string{"x ~ pareto(1, 0.9)"}},
		{Formula: "x/y", Vars: []string{"x ~ normal(0, 1)", "y ~ normal(0, 1)"}},
		{Formula: "exp(z^2)", Vars: normal},
	} {
		for _, method := range []estimate.Method{"", estimate.Plain, estimate.QMC} {
			if r := solve(t, c.problem(), estimate.Settings{Seed: 1, Method: method, N: 1e5}); r.Verdict.OK() {
				t.Errorf("%v by %s passes as %g ± %g", c, r.Method, r.Estimate, r.StdError)
			}
		}
	}
}

// Rounding leaves Watson's integrand with no value near four corners of its cube.
func TestPoleLostInRounding(t *testing.T) {
	watson := testCase{Formula: "1/(1 - cos(x)*cos(y)*cos(z))/pi()^3", Over: []string{"x=0:pi()", "y=0:pi()", "z=0:pi()"}}
	wantNear(t, solve(t, watson.problem(), estimate.Settings{Seed: 1, N: 1 << 20}), 1.3932039296856768)
	steep := testCase{Formula: "(1 - cos(x))^-0.4", Over: []string{"x=0:pi()"}} // 2% of it is lost
	wantNear(t, solve(t, steep.problem(), estimate.Settings{Seed: 1, N: 1 << 18}), math.Pow(2, -0.4)*math.Gamma(0.1)*math.SqrtPi/math.Gamma(0.6))
}

func TestAnswersOfZero(t *testing.T) {
	for _, c := range []testCase{
		{Formula: "log(x)/(1 + x^2)", Over: []string{"x=0:inf"}},
		{Formula: "sin(x)", Over: []string{"x=0:2*pi()"}},
		{Formula: "x*(x^2 + y^2 < 1)", Over: []string{"x=-1:1", "y=-1:1"}},
		{Formula: "z^3", Vars: normal},
	} {
		wantNear(t, solve(t, c.problem(), estimate.Settings{Seed: 1, N: 1 << 17}), 0)
	}
}

func TestSmoothIntegralsReachTwelveDigits(t *testing.T) {
	r := solve(t, testCase{Formula: "log(x)*log(1 - x)", Over: unitLine}.problem(), estimate.Settings{Seed: 1, RelError: 1e-12})
	if wantNear(t, r, 2-math.Pi*math.Pi/6); r.Evaluations > 50_000 {
		t.Errorf("it took %d evaluations", r.Evaluations)
	}
}

// The peak is far narrower than the gaps between the pilot's points.
func TestPeakInsideAFunction(t *testing.T) {
	needle := testCase{Formula: "exp(x + 8*exp(-1e9*(x - 0.6)^2))", Over: unitLine}
	for seed := range uint64(5) {
		wantNear(t, solve(t, needle.problem(), estimate.Settings{Seed: seed, RelError: 0.01}), 1.8320997138599486)
	}
}

func TestFewSkewedValues(t *testing.T) {
	for seed := range uint64(20) {
		s := estimate.Settings{Seed: seed, Method: estimate.Plain, N: 1000}
		wantNear(t, solve(t, testCase{Formula: "z^2", Vars: normal}.problem(), s), 1)
		wantNear(t, solve(t, testCase{Formula: "exp(z)", Vars: normal}.problem(), s), math.Exp(0.5))
		s.N = 100
		wantProblem(t, solve(t, testCase{Formula: "1/x", Over: unitLine}.problem(), s), "variance appears infinite")
	}
}

// A Go function gets no more points than it was given.
func TestFewSkewedValuesOfAGoFunction(t *testing.T) {
	const seeds = 100
	failures := func(f func(x []float64) float64) (failed int) {
		p := estimate.Integral(estimate.Func(f), estimate.Box(estimate.Range{High: 1}))
		for seed := range uint64(seeds) {
			if !solve(t, p, estimate.Settings{Seed: seed, Method: estimate.Plain, N: 1000}).Verdict.OK() {
				failed++
			}
		}
		return failed
	}
	chiSquare := failures(func(x []float64) float64 { return 2 * math.Pow(math.Erfinv(x[0]), 2) })
	cauchy := failures(func(x []float64) float64 { return math.Tan(math.Pi * (x[0] - 0.5)) })
	if chiSquare > seeds/20 || cauchy < seeds {
		t.Errorf("of %d runs, %d of χ² fail and %d of Cauchy's", seeds, chiSquare, cauchy)
	}
}

func TestUndefinedValuesShowThePoint(t *testing.T) {
	root := estimate.Func(func(x []float64) float64 { return math.Sqrt(x[0]) })
	for want, p := range map[string]estimate.Problem{
		"is undefined at x = -": testCase{Formula: "sqrt(x)", Over: []string{"x=-1:1"}}.problem(),
		"NaN at x[0] = -":       estimate.Integral(root, estimate.Box(estimate.Range{Low: -1, High: 1})),
		"at s = -":              testCase{Formula: "y > 1", Vars: []string{"s ~ normal(1, 1)", "y ~ normal(0, s)"}}.problem(),
	} {
		for _, method := range []estimate.Method{"", estimate.Plain} {
			run := must(estimate.NewRun(p, estimate.Settings{Method: method}))
			_, err := run.Advance(t.Context())
			if err == nil {
				_, err = run.Advance(t.Context())
			}
			if !errors.Is(err, estimate.ErrUndefined) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}
