package estimate_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/model"
)

var (
	disc     = testCase{Formula: "x^2 + y^2 < 1", Over: []string{"x=-1:1", "y=-1:1"}, Exact: math.Pi}
	normal   = []string{"z ~ normal(0, 1)"}
	farTail  = testCase{Formula: "z > 5", Vars: normal, Exact: 2.8665157e-7}
	unitLine = []string{"x=0:1"}
)

func joint(statements ...string) estimate.Variables {
	return estimate.Joint(must(model.NewJoint(statements...)))
}

func wantWithin(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func wantProblem(t *testing.T, r *estimate.Result, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(r.Verdict.Problems, " "), text) {
		t.Errorf("%s gives %g ± %g with problems %q, want %q", r.Method, r.Estimate, r.StdError, r.Verdict.Problems, text)
	}
}

func TestPiByCounting(t *testing.T) {
	for _, n := range []int64{1001, 10_000, 1_000_000} {
		r := solve(t, disc.problem(), estimate.Settings{Seed: 1, Method: estimate.Plain, N: n, Keep: 1001})
		wantNear(t, r, math.Pi)
		wantWithin(t, "the error", r.StdError, 1.6422/math.Sqrt(float64(n)), 3/math.Sqrt(float64(n)))
		sum := 0.0
		for _, p := range r.Sample {
			if sum += p.Weighted; (math.Hypot(p.X[0], p.X[1]) < 1) != (p.Value == 1) {
				t.Fatalf("the point %v is wrong", p)
			}
		}
		if n == 1001 {
			wantWithin(t, "the mean of the points kept", sum/1001, r.Estimate, 1e-14)
		}
		if last := r.Running[len(r.Running)-1]; r.Evaluations != n || len(r.Running) < 15 || last != (estimate.Step{Evaluations: n, Estimate: r.Estimate, Low: r.Low, High: r.High}) {
			t.Errorf("%d evaluations, and the running estimate %v", r.Evaluations, r.Running)
		}
	}
}

func TestMissesGiveAnUpperBound(t *testing.T) {
	corner := testCase{Formula: "x + y > 1.999", Over: []string{"x=0:1", "y=0:1"}}
	for _, c := range []testCase{farTail, corner} {
		r := solve(t, c.problem(), estimate.Settings{Seed: 1, Method: estimate.Plain, N: 10_000})
		wantProblem(t, r, "below 0.0003")
		wantWithin(t, "the bound", r.High, 2.995e-4, 1e-3)
	}
	wantProblem(t, solve(t, testCase{Formula: "z^2 < -1", Vars: normal}.problem(), estimate.Settings{N: 1e4}), "None of")
	wantProblem(t, solve(t, testCase{Formula: "z > 3.5", Vars: normal}.problem(), estimate.Settings{Seed: 2, Method: estimate.Plain, N: 2e4}), "too few")
}

func TestImportanceSampling(t *testing.T) {
	r := solve(t, farTail.problem(), estimate.Settings{Seed: 1, N: 10_000, Proposal: joint("z ~ normal(5, 1)")})
	wantNear(t, r, farTail.Exact)
	wantWithin(t, "the relative error", r.StdError/r.Estimate, 0.0238, 0.05)
	wantWithin(t, "the saving", r.VarianceSaved, 6.1e5, 0.1)
	wantWithin(t, "the ESS", r.Weights.ESS, 1/(1/1e4+0.0238*0.0238), 0.1)

	for _, c := range []struct {
		testCase
		proposal string
	}{
		{testCase{Formula: "x1", Vars: []string{"x ~ dirichlet([2, 2, 3])"}, Exact: 2.0 / 7}, "x ~ dirichlet([1, 1, 1])"},
		{testCase{Formula: "x1*x2", Vars: []string{"x ~ multi_normal([1, 2], [[9, 3], [3, 4]])"}, Exact: 5}, "x ~ multi_student_t(4, [0, 0], [[9, 0], [0, 9]])"},
		{testCase{Formula: "k == 2", Vars: []string{"k ~ categorical([1, 1e-12, 1])"}, Exact: 5e-13}, "k ~ categorical([1, 1, 1])"},
	} {
		wantNear(t, solve(t, c.problem(), estimate.Settings{N: 2e4, Proposal: joint(c.proposal)}), c.Exact)
	}

	integral := testCase{Formula: "exp(-x)*sqrt(x)", Over: []string{"x=0:inf"}}
	wantNear(t, solve(t, integral.problem(), estimate.Settings{N: 1e5, Proposal: joint("x ~ student_t(3, 1, 1)")}), math.SqrtPi/2)
}

// The proposal leaves out about 2.7 standard errors' worth.
func TestErrorAllowsForWhatAProposalMisses(t *testing.T) {
	for seed := range uint64(5) {
		r := solve(t, farTail.problem(), estimate.Settings{Seed: seed, N: 1e6, Proposal: joint("z ~ uniform(5, 6)")})
		if r.Verdict.OK() && math.Abs(r.Estimate-farTail.Exact) > 2.5*r.StdError {
			t.Errorf("%g ± %g passes", r.Estimate, r.StdError)
		}
	}
}

func TestBadProposalsFail(t *testing.T) {
	for _, c := range []struct{ formula, proposal, problem string }{
		{"abs(z) > 5", "z ~ normal(5, 1)", "seldom or never"},
		{"z > 5", "z ~ uniform(5, 5.2)", "seldom or never"},
		{"z^2", "z ~ normal(0, 0.3)", "seldom or never"},
		{"z > 5", "z ~ normal(-5, 1)", "None of"},
	} {
		p := testCase{Formula: c.formula, Vars: normal}.problem()
		wantProblem(t, solve(t, p, estimate.Settings{N: 1e5, Proposal: joint(c.proposal)}), c.problem)
	}
}

func TestSelfNormalisedWeights(t *testing.T) {
	square := estimate.Func(func(x []float64) float64 { return x[0] * x[0] })
	p := estimate.Expectation(square, estimate.Unnormalised(estimate.Formula(must(model.NewFormula("-5000 - x^4")))))
	wantNear(t, solve(t, p, estimate.Settings{N: 1e5, Proposal: joint("x ~ normal(0, 1)")}), math.Gamma(0.75)/math.Gamma(0.25))
	wantProblem(t, solve(t, p, estimate.Settings{N: 1e5, Proposal: joint("x ~ normal(0, 0.1)")}), "degenerate")
	wantProblem(t, solve(t, p, estimate.Settings{N: 1e5, Proposal: joint("x ~ normal(6, 1)")}), "degenerate")

	twoModes := estimate.Unnormalised(estimate.Formula(must(model.NewFormula("exp(-x^2/2) + exp(-(x - 14)^2/2)")).Log()))
	wantProblem(t, solve(t, estimate.Expectation(square, twoModes), estimate.Settings{N: 1e5, Proposal: joint("x ~ normal(0, 1.5)")}), "seldom goes")

	weights, verdict := estimate.Weigh(append(make([]float64, 999), -math.Ln2))
	if wantWithin(t, "the ESS", weights.ESS, 999.75, 1e-6); !verdict.OK() {
		t.Error(verdict.Problems)
	}
}

func TestDensityBeyondTheProposal(t *testing.T) {
	for _, c := range []struct {
		density, proposal string
		mean              float64 // of x^2, or 0 if mass is left out
	}{
		{"exp(-x^2/2)", "uniform(-2, 2)", 0},
		{"exp(-(x - 100)^2/2)", "uniform(99, 110)", 0},
		{"exp(-abs(x))", "exponential(0.5)", 0},
		{"1/(1 + x^2)", "uniform(-5, 5)", 0},
		{"exp(-x^2/2)", "uniform(-7, 7)", 1},
		{"exp(-x^2/2)*(x > 0)", "exponential(1)", 1},
		{"exp(-x)", "exponential(0.5)", 2},
		{"x*(1 - x)", "uniform(0, 1)", 0.3},
		{"x^2", "uniform(0, 1)", 0.6},
	} {
		of := estimate.Unnormalised(estimate.Formula(must(model.NewFormula(c.density)).Log()))
		p := estimate.Expectation(estimate.Formula(must(model.NewFormula("x^2"))), of)
		if r := solve(t, p, estimate.Settings{N: 2e4, Proposal: joint("x ~ " + c.proposal)}); c.mean == 0 {
			wantProblem(t, r, "outside the range")
		} else {
			wantNear(t, r, c.mean)
		}
	}
}

func TestVarianceReduction(t *testing.T) {
	p, s := testCase{Formula: "exp(x)", Over: unitLine}.problem(), estimate.Settings{Method: estimate.Plain, N: 1e5}
	x := estimate.Control{Function: estimate.Formula(must(model.NewFormula("x"))), Known: 0.5}
	for _, c := range []struct {
		antithetic bool
		controls   []estimate.Control
		variance   float64 // for each evaluation
	}{{false, nil, 0.242036}, {true, nil, 0.007825}, {false, []estimate.Control{x, x}, 0.003940}} {
		s.Antithetic, s.Controls = c.antithetic, c.controls
		r := solve(t, p, s)
		wantNear(t, r, math.E-1)
		wantWithin(t, "the variance", r.StdError*r.StdError*float64(r.Evaluations-r.PilotEvaluations), c.variance, 0.02)
	}
}

func TestErrorsKeepTheirScale(t *testing.T) {
	for formula, scale := range map[string]float64{"1e-305*x": 1e-305, "1e305*x": 1e305, "1e12 + x": 1} {
		r := solve(t, testCase{Formula: formula, Over: unitLine}.problem(), estimate.Settings{Method: estimate.Plain, N: 1000})
		wantWithin(t, "the error of "+formula, r.StdError, scale/math.Sqrt(12_000), 0.06)
	}
}

func TestSpread(t *testing.T) {
	s := estimate.Settings{N: 1 << 18, Quantiles: []float64{0.05, 0.5}}
	spread := solve(t, testCase{Formula: "exp(z/2)", Vars: normal}.problem(), s).Spread
	wantWithin(t, "the sd", spread.SD, math.Sqrt(math.Expm1(0.25)*math.Exp(0.25)), 2e-3)
	wantWithin(t, "the 5% point", spread.Quantiles[0], math.Exp(-1.6448536/2), 1e-3)
	wantWithin(t, "the median", spread.Quantiles[1], 1, 1e-3)
	few := estimate.Settings{Method: estimate.Plain, N: 1e4, Quantiles: s.Quantiles}
	if sd := solve(t, testCase{Formula: "x^2", Vars: []string{"x ~ student_t(5, 0, 1)"}}.problem(), few).Spread.SD; math.IsInf(sd, 1) {
		t.Error("a finite sd came out as infinite")
	}
	rare := solve(t, testCase{Formula: "k", Vars: []string{"k ~ bernoulli(1e-10)"}}.problem(), s).Spread
	wantWithin(t, "the sd of a rare count", rare.SD, 1e-5, 2e-3)
	if sd := solve(t, testCase{Formula: "x", Vars: []string{"x ~ pareto(1, 1.5)"}}.problem(), s).Spread.SD; !math.IsInf(sd, 1) {
		t.Errorf("an infinite sd came out as %v", sd)
	}
}

func TestGoFunctions(t *testing.T) {
	standard, s := must(dist.NewNormal(0, 1)), estimate.Settings{Seed: 1, N: 1 << 16}
	sum := func(x []float64) (sum float64) {
		for _, each := range x {
			sum += each
		}
		return sum
	}
	product := estimate.Func(func(x []float64) float64 { return x[0] * x[1] })
	for _, c := range []struct {
		problem estimate.Problem
		exact   float64
	}{
		{estimate.Expectation(estimate.Event(func(x []float64) float64 { return math.Abs(sum(x)) - 8 }), estimate.Independent(standard, standard)), math.Erfc(4)},
		{estimate.Expectation(product, estimate.MultiNormal([]float64{1, 2}, [][]float64{{9, 3}, {3, 4}})), 5},
		{estimate.Expectation(product, estimate.Independent(must(dist.NewCategorical([]float64{1, 3})), must(standard.Truncate(0, math.Inf(1))))), 0.75 * math.Sqrt(2/math.Pi)},
		{estimate.Integral(product, estimate.Box(estimate.Range{High: 1}, estimate.Range{HighAt: sum})), 0.125},
		{estimate.Integral(estimate.Func(func(x []float64) float64 { return math.Exp(-(x[0] - 500) * (x[0] - 500) / 8) }),
			estimate.Box(estimate.Range{Low: math.Inf(-1), High: math.Inf(1)})), 5.0132565493},
		{estimate.Integral(estimate.Func(func(x []float64) float64 { return x[0] * x[0] * x[0] / (math.Exp(x[0]) - 1) }),
			estimate.Box(estimate.Range{High: math.Inf(1)})), math.Pow(math.Pi, 4) / 15},
	} {
		wantNear(t, solve(t, c.problem, s), c.exact)
	}
	// Past the Sobol table, the coordinates are pseudo-random.
	s.Method, s.N = estimate.QMC, 1<<13
	wantNear(t, solve(t, estimate.Integral(estimate.Func(sum), estimate.Box(slices.Repeat([]estimate.Range{{High: 1}}, 1200)...)), s), 600)
}

func TestBadSettings(t *testing.T) {
	for _, s := range []estimate.Settings{
		{Method: "simpson"}, {N: -1}, {RelError: math.NaN()}, {Method: estimate.QMC, Antithetic: true},
		{Shard: estimate.Shard{Index: 1, Count: 2}}, {N: 100, Shard: estimate.Shard{Index: 3, Count: 2}},
		{Proposal: joint("z ~ poisson(5)")}, {Proposal: joint("y ~ normal(0, 1)", "z ~ normal(0, 1)")},
	} {
		if _, err := estimate.NewRun(farTail.problem(), s); !errors.Is(err, estimate.ErrSettings) {
			t.Errorf("%+v: got %v", s, err)
		}
	}
}
