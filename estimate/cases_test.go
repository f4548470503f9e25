package estimate_test

import (
	"encoding/json"
	"math"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/model"
)

// A testCase is an integral or an expectation whose answer is known in closed form or by quadrature.
type testCase struct {
	Name, Formula string
	Over, Vars    []string
	Exact         float64
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readCases(file string) (cases []testCase) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/"+file+".json")), &cases); err != nil {
		panic(err)
	}
	return cases
}

func (c testCase) problem() estimate.Problem {
	if c.Vars != nil {
		joint := must(model.NewJoint(c.Vars...))
		return estimate.Expectation(estimate.Formula(must(model.NewFormula(c.Formula, joint.Variables()...))), estimate.Joint(joint))
	}
	region := must(model.NewRegion(c.Over...))
	return estimate.Integral(estimate.Formula(must(model.NewFormula(c.Formula, region.Variables()...))), estimate.Over(region))
}

func finish(t *testing.T, run *estimate.Run) *estimate.State {
	t.Helper()
	for done := false; !done; {
		var err error
		if done, err = run.Advance(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return run.State()
}

func solve(t *testing.T, p estimate.Problem, s estimate.Settings) *estimate.Result {
	t.Helper()
	return finish(t, must(estimate.NewRun(p, s))).Result()
}

// wantNear checks for a passing verdict and an estimate within 4.5 standard errors.
func wantNear(t *testing.T, r *estimate.Result, exact float64) {
	t.Helper()
	if !r.Verdict.OK() || !(math.Abs(r.Estimate-exact) <= 4.5*r.StdError) {
		t.Errorf("%s gives %.10g ± %.2g, want %.10g; problems: %q", r.Method, r.Estimate, r.StdError, exact, r.Verdict.Problems)
	}
}

// TestCases runs each case with no method named, on one seed and 2¹⁷ points, leaving out the
// largest. With CARLO_LONG=1 it runs all on 200 seeds, or CARLO_SEEDS, at the default settings.
func TestCases(t *testing.T) {
	seeds, settings := 1, estimate.Settings{N: 1 << 17}
	if os.Getenv("CARLO_LONG") != "" {
		seeds, settings = 200, estimate.Settings{}
	}
	if n, err := strconv.Atoi(os.Getenv("CARLO_SEEDS")); err == nil {
		seeds = n
	}
	for _, file := range []string{"integrals", "rare-events", "assorted"} {
		t.Run(file, func(t *testing.T) {
			covered, runs := 0, 0
			for _, c := range readCases(file) {
				if settings.N > 0 && file == "assorted" && len(c.Vars) > 20 {
					continue
				}
				t.Run(c.Name, func(t *testing.T) { covered, runs = covered+c.cover(t, seeds, settings), runs+seeds })
			}
			t.Logf("%d of %d intervals cover", covered, runs)
			if slack := 2.5 * math.Sqrt(0.05/float64(runs)); float64(covered) < min(0.92, 0.95-slack)*float64(runs) {
				t.Error("too few intervals cover")
			}
		})
	}
}

// TestManyVariables has the cases that need a bell or a warp, and so the default settings.
func TestManyVariables(t *testing.T) {
	seeds := 1
	if os.Getenv("CARLO_LONG") != "" {
		seeds = 20
	}
	for _, c := range readCases("many-variables") {
		t.Run(c.Name, func(t *testing.T) { c.cover(t, seeds, estimate.Settings{}) })
	}
}

// cover returns how many of the seeds' intervals hold the answer.
func (c testCase) cover(t *testing.T, seeds int, s estimate.Settings) (covered int) {
	p, began := c.problem(), time.Now()
	var worstError, worstMiss float64
	var r *estimate.Result
	for seed := range seeds {
		s.Seed = uint64(seed + 1)
		r = solve(t, p, s)
		if r.Low <= c.Exact && c.Exact <= r.High {
			covered++
		}
		if !r.Verdict.OK() {
			t.Errorf("seed %d: %q", s.Seed, r.Verdict.Problems)
		}
		worstError, worstMiss = max(worstError, r.StdError/math.Abs(c.Exact)), max(worstMiss, math.Abs(r.Estimate-c.Exact)/r.StdError)
	}
	t.Logf("%-8s covers %d/%d, worst error %.1e, worst miss %.1f errors; %d evaluations, %d in the pilot, %v", r.Method, covered, seeds,
		worstError, worstMiss, r.Evaluations, r.PilotEvaluations, time.Since(began)/time.Duration(seeds))
	limit := 0.01
	if c.Vars != nil {
		limit = 0.05
	}
	// Student's t on 31 degrees of freedom passes 6 about once in a million.
	if !(worstError < limit && worstMiss < 6) || seeds >= 200 && covered < seeds*88/100 {
		t.Errorf("last: %.10g ± %.2g, want %.10g", r.Estimate, r.StdError, c.Exact)
	}
	return covered
}
