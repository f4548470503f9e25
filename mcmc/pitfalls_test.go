package mcmc

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

func TestSecondMomentsOfAMillionDraws(t *testing.T) {
	m := autoregression(0.9, 1, 3).
		expect("xx", func(x []float64) float64 { return x[0] * x[0] }).
		expect("yy", func(x []float64) float64 { return x[1] * x[1] }).
		expect("xy", func(x []float64) float64 { return x[0] * x[1] })
	for _, method := range allMethods {
		r := mustPass(t, m, Settings{Method: method, Seed: 1, Draws: 1e6 / GroupSize})
		for name, want := range map[string]float64{"xx": 1, "yy": 9, "xy": 2.7} {
			checkMoments(t, r, name, want, math.NaN())
		}
	}
}

func TestUTurnsAreNotMissed(t *testing.T) {
	m := standardNormals(200)
	for step := 0.1; step <= 0.5; step += 0.004 {
		r := mustSample(t, m, Settings{Seed: 1, Step: step, Warmup: 10, Draws: 4})
		// Half a period takes π/step leapfrogs, and doubling overshoots by less than twice.
		if depth := slices.Max(r.Table.Values(draws.TreeDepth)); math.Exp2(depth) > 4*math.Pi/step {
			t.Errorf("step %v reached depth %v", step, depth)
		}
	}
}

// warmed returns the groups of a run at the end of its warm-up.
func warmed(t *testing.T, m Model, s Settings) []*group {
	t.Helper()
	r, err := NewRun(m, s)
	for err == nil && r.state.warming() {
		_, err = r.Advance(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return r.state.Groups
}

func TestShortWarmupKeepsTheIdentity(t *testing.T) {
	m := warmed(t, standardNormals(15), Settings{Seed: 1, Warmup: 20})[0].Metric
	if !m.Shape.diagonal() || slices.Min(m.Entries) < 0.99 || slices.Max(m.Entries) > 1.01 {
		t.Errorf("the metric is %s: %v", m.name(), m.Entries)
	}
}

func TestStepDoesNotDependOnChains(t *testing.T) {
	var steps []float64
	for _, chains := range []int{1, 8, 16, 64} {
		for _, g := range warmed(t, standardNormals(20), Settings{Seed: 1, Chains: chains}) {
			steps = append(steps, g.medianStep(0))
		}
	}
	if slices.Max(steps) > 1.25*slices.Min(steps) {
		t.Errorf("the steps are %v", steps)
	}
}

func TestDensityThatUnderflowsNearTheOrigin(t *testing.T) {
	m := compile(1, func(x []graph.Value) graph.Value {
		return vmath.Log(vmath.Exp(x[0].Shift(-3e5).Square().Scale(-1 / 8e6)))
	})
	for _, method := range allMethods {
		checkMoments(t, mustPass(t, m, Settings{Method: method, Seed: 1}), "x[1]", 3e5, 2e3)
	}
}

func TestHastingsRatio(t *testing.T) {
	m := Func{
		Space:      Space{Dim: 1, Starts: [][]float64{{1}}},
		LogDensity: func(x []float64) float64 { return 2*math.Log(x[0]) - x[0] },
	}
	for share, mean := range map[float64]float64{1: 3, 0: 2} {
		scaled := func(r *rng.Stream, x []float64) float64 {
			step := r.Normal() / 2
			x[0] *= math.Exp(step)
			return share * step
		}
		checkMoments(t, mustPass(t, m, Settings{Seed: 1, Proposal: scaled}), "x[1]", mean, math.Sqrt(mean))
	}
}

func TestImproperTargets(t *testing.T) {
	for name, logDensity := range map[string]func(x []graph.Value) graph.Value{
		"flat":   func(x []graph.Value) graph.Value { return halfSquares(x[0]) },
		"ridge":  func(x []graph.Value) graph.Value { return halfSquares(x[0].Sub(x[1])) },
		"rising": func(x []graph.Value) graph.Value { return halfSquares(x[0]).Add(x[1]) },
		"shelf":  func(x []graph.Value) graph.Value { return halfSquares(x[0]).Sub(vmath.Log1pExp(x[1])) },
	} {
		t.Run(name, func(t *testing.T) {
			for _, method := range allMethods {
				if method == NUTS && name == "ridge" && !long() { // all its trees are as deep as they may be
					continue
				}
				checkFails(t, mustSample(t, compile(2, logDensity), Settings{Method: method, Seed: 1}), "improper")
			}
		})
	}
}

// twoModes has unit normals at a and b, the second with the given log weight.
func twoModes(a, b, logWeight float64) *compiled {
	return compile(1, func(x []graph.Value) graph.Value {
		return vmath.LogSumExp(halfSquares(x[0].Shift(-a)), halfSquares(x[0].Shift(-b)).Shift(logWeight))
	})
}

func TestDistantModes(t *testing.T) {
	for _, modes := range [][2]float64{{-100, 100}, {0, 200}, {-500, 1}} {
		for _, method := range allMethods {
			r := mustSample(t, twoModes(modes[0], modes[1], 0), Settings{Method: method, Seed: 1})
			if r.Verdict.OK() { // a random walk may learn to jump between them
				checkMoments(t, r, "x[1]", (modes[0]+modes[1])/2, math.NaN())
			} else {
				checkFails(t, r, "modes")
			}
		}
	}
}

func TestNegligibleModeIsLeftAndReported(t *testing.T) {
	m := twoModes(0, 60, -100)
	m.Starts = [][]float64{{0}, {1}, {-1}, {60}}
	r := mustPass(t, m, Settings{Seed: 1})
	checkMoments(t, r, "x[1]", 0, 1)
	if !noted(r, "restarted 4 of 16") {
		t.Errorf("the notes are %q", r.Verdict.Notes)
	}
}

func TestFunnelIsRightOrRefused(t *testing.T) {
	s := Settings{Draws: 1000}
	if long() {
		s.Draws = 0
	}
	for s.Seed = range uint64(3) {
		if r := mustSample(t, funnel(10), s); r.Verdict.OK() {
			checkMoments(t, r, "x[1]", 0, 3)
		}
	}
}

func TestBadlyScaledAndCorrelated(t *testing.T) {
	sds := []float64{1e-5, 1, 1e6}
	for _, method := range []Method{NUTS, Metropolis} {
		r := mustPass(t, autoregression(0.9999, sds...), Settings{Method: method, Seed: 1})
		for i, sd := range sds {
			checkMoments(t, r, r.Variables[i].Name, 0, sd)
		}
	}
}

func TestLowRankMetricFindsANarrowDirection(t *testing.T) {
	const dim = 300
	m := compile(dim, func(x []graph.Value) graph.Value { return halfSquares(append(x, graph.Sum(x).Scale(3))...) })
	r := mustPass(t, m, Settings{Seed: 1})
	if leapfrogs := slices.Max(r.Table.Values(draws.Leapfrogs)) / float64(r.Thin); r.Metric != "low-rank" || leapfrogs > 31 {
		t.Errorf("the %s metric takes up to %v leapfrogs", r.Metric, leapfrogs)
	}
	checkMoments(t, r, "x[7]", 0, math.Sqrt(1-9/(1+9.0*dim)))
}

func TestNoStart(t *testing.T) {
	nowhere := Func{Space: Space{Dim: 2}, LogDensity: func([]float64) float64 { return math.Inf(-1) }}
	outside := wedge()
	outside.Starts = [][]float64{{2, 1}}
	for _, m := range []Model{nowhere, outside} {
		if _, err := Sample(t.Context(), m, Settings{}); !errors.Is(err, ErrNoStart) || !strings.Contains(err.Error(), "-Inf") {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestStartIsFoundInANarrowSupport(t *testing.T) {
	m := Func{Space: Space{Dim: 2}, LogDensity: func(x []float64) float64 {
		if 100 < x[0] && x[0] < x[1] && x[1] < 130 {
			return 0
		}
		return math.Inf(-1)
	}}
	checkMoments(t, mustPass(t, m, Settings{Seed: 1}), "x[1]", 110, math.Sqrt(50))
}

func TestExpectationsThatCannotBeJudged(t *testing.T) {
	missed := standardNormals(1).expect("far", func(x []float64) float64 { return float64(laneIf(x[0] > 9, 0)) })
	checkFails(t, mustSample(t, missed, Settings{Seed: 1}), "in every draw")
	cauchy := standardNormals(2).expect("ratio", func(x []float64) float64 { return x[0] / x[1] })
	checkFails(t, mustSample(t, cauchy, Settings{Seed: 1}), "may not exist")
}

func TestBadSettings(t *testing.T) {
	flat := Func{Space: Space{Dim: 1}, LogDensity: func([]float64) float64 { return 0 }}
	for want, s := range map[string]Settings{
		"needs a gradient": {Method: NUTS}, "no method": {Method: "hmc"}, "chains": {Chains: -1}, "step": {Step: math.NaN()},
		"GiB": {Draws: 1e9}, "depth": {MaxDepth: 99}, "acceptance": {Acceptance: 1}, "--draws": {Shard: Shard{Index: 1, Count: 1}},
		"--chains 48": {Draws: 10, Shard: Shard{Index: 1, Count: 3}}, "no shard": {Draws: 10, Shard: Shard{Index: 2, Count: 1}},
	} {
		if _, err := Sample(t.Context(), flat, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

func box(low, high []float64) func(x []float64) bool {
	return func(x []float64) bool {
		for i := range x {
			if !(low[i] < x[i] && x[i] < high[i]) {
				return false
			}
		}
		return true
	}
}

func uniformOn(dim int, parts ...func(x []float64) bool) Func {
	return Func{Space: Space{Dim: dim}, LogDensity: func(x []float64) float64 {
		return math.Log(float64(laneIf(slices.ContainsFunc(parts, func(holds func([]float64) bool) bool { return holds(x) }), 0)))
	}}
}

func TestAwkwardSupportsAreRightOrRefused(t *testing.T) {
	sliver := uniformOn(2, box([]float64{0, 0}, []float64{1e-6, 1e6}))
	islands := uniformOn(1, box([]float64{0}, []float64{1}), box([]float64{30}, []float64{31}))
	for seed := range uint64(8) {
		checkMoments(t, mustPass(t, sliver, Settings{Seed: seed}), "x[2]", 5e5, 1e6/math.Sqrt(12))
		if r := mustSample(t, islands, Settings{Seed: seed}); r.Verdict.OK() {
			checkMoments(t, r, "x[1]", 15.5, math.NaN())
		}
	}
}

func TestJumpInTheDensityIsCrossed(t *testing.T) {
	m := compile(1, func(x []graph.Value) graph.Value {
		return halfSquares(x[0]).Sub(x[0].Less(graph.Const(0)).Indicator().Scale(4))
	})
	r := mustPass(t, m, Settings{Seed: 1, ESS: 20000})
	checkMoments(t, r, "x[1]", math.Sqrt(2/math.Pi)*math.Tanh(2), math.NaN())
}

// The neck here is far narrower than the tuned step, so only halved steps can enter it.
func TestNeckOfAFunnelHasItsMass(t *testing.T) {
	m := compile(2, func(x []graph.Value) graph.Value {
		return halfSquares(x[0].Scale(1/1.5), x[1].Mul(vmath.Exp(x[0].Neg()))).Sub(x[0])
	}).expect("neck", func(x []float64) float64 { return float64(laneIf(x[0] < -3, 0)) })
	r := mustPass(t, m, Settings{Seed: 1, Draws: 2000, Thin: 10})
	checkMoments(t, r, "x[1]", 0, 1.5)
	checkMoments(t, r, "neck", 0.0227501, math.NaN())
}
