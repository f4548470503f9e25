package mcmc

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A bounded target has one parameter, a function of its coordinate, as a model with a bound has.
type bounded struct {
	Func
	value func(u float64) float64
}

// boundedBy takes the log density of the parameter, and the logarithm of the derivative of value.
func boundedBy(value, logJacobian, logDensity func(float64) float64) bounded {
	return bounded{Func{
		Space: Space{Names: []string{"x"}}, LogDensity: func(u []float64) float64 { return logDensity(value(u[0])) + logJacobian(u[0]) },
	}, value}
}

func positive(logDensity func(x float64) float64) bounded {
	return boundedBy(math.Exp, func(u float64) float64 { return u }, logDensity)
}

func fraction(logDensity func(x float64) float64) bounded {
	return boundedBy(func(u float64) float64 { return 1 / (1 + math.Exp(-u)) },
		func(u float64) float64 { return -math.Abs(u) - 2*math.Log1p(math.Exp(-math.Abs(u))) }, logDensity)
}

func (b bounded) Describe() Description {
	d := b.Func.Describe()
	d.Plain = nil
	return d
}

func (b bounded) NewOutput(int) Output {
	return func(x []float64, _ []uint64, values []float64) error {
		for i, u := range x {
			values[i] = b.value(u)
		}
		return nil
	}
}

func TestImproperAtABound(t *testing.T) {
	for cause, m := range map[string]Model{
		"pile up at 0,": positive(func(x float64) float64 { return -math.Log(x) - x }),
		"run away":      positive(func(x float64) float64 { return -math.Log1p(x) }),
		"pile up at 1,": fraction(func(x float64) float64 { return -math.Log1p(-x) }),
	} {
		for _, method := range []Method{Metropolis, Componentwise, Gibbs} {
			checkFails(t, mustSample(t, m, Settings{Method: method, Seed: 1, Draws: 1000}), cause)
		}
	}
}

func TestProperPolesPass(t *testing.T) {
	gamma := positive(func(x float64) float64 { return -0.95*math.Log(x) - x })
	checkMoments(t, mustPass(t, gamma, Settings{Seed: 1}), "x", 0.05, math.NaN())
	beta := fraction(func(x float64) float64 { return -0.7 * math.Log1p(-x) })
	checkMoments(t, mustPass(t, beta, Settings{Seed: 1}), "x", 1/1.3, math.NaN())
}

func checkRightOrRefused(t *testing.T, r *Result, mean float64) {
	t.Helper()
	if r.Verdict.OK() {
		checkMoments(t, r, r.Variables[0].Name, mean, math.NaN())
	}
}

func TestDistantModeOfABoundedParameter(t *testing.T) {
	m := positive(func(x float64) float64 {
		a, b := -2*(x-3)*(x-3), -2*(x-60)*(x-60)
		return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
	})
	for seed := range uint64(4) {
		checkRightOrRefused(t, mustSample(t, m, Settings{Method: Gibbs, Seed: seed}), 31.5)
	}
}

// Chains that start in the wide mode leap to the narrow one, where tuning then traps them.
func TestModeThatWarmupEmptiesIsReported(t *testing.T) {
	m := compile(1, func(x []graph.Value) graph.Value {
		return vmath.LogSumExp(halfSquares(x[0]), halfSquares(x[0].Shift(-10).Scale(50)).Shift(math.Log(500)))
	})
	m.Starts = [][]float64{{0}}
	lost := 0
	for seed := range uint64(8) {
		r := mustSample(t, m, Settings{Method: Metropolis, Seed: seed, Warmup: 40000, Draws: 1000})
		checkRightOrRefused(t, r, 100.0/11)
		lost += strings.Count(strings.Join(r.Verdict.Problems, " "), "one was left")
	}
	if lost == 0 {
		t.Error("no run lost a mode")
	}
}

func TestScoutsDoNotLeapOverAMinorMode(t *testing.T) {
	m := twoModes(0, 14, math.Log(0.05/0.95))
	for seed := range uint64(16) {
		checkRightOrRefused(t, mustSample(t, m, Settings{Method: Gibbs, Seed: seed}), 0.7)
	}
}

func TestComponentwiseReachesHeavyTails(t *testing.T) {
	cauchy := compile(1, func(x []graph.Value) graph.Value { return vmath.Log(x[0].Square().Shift(1)).Neg() }).
		expect("tail", func(x []float64) float64 { return float64(laneIf(x[0] > 10, 0)) })
	for seed := range uint64(3) {
		checkMoments(t, mustSample(t, cauchy, Settings{Method: Componentwise, Seed: seed}), "tail", math.Atan(0.1)/math.Pi, math.NaN())
	}
}

func TestWalkLeavesAPole(t *testing.T) {
	beta := Func{Space: Space{Dim: 1}, LogDensity: func(x []float64) float64 { return -0.5*math.Log(x[0]) - 0.7*math.Log1p(-x[0]) }}
	for seed := range uint64(3) {
		checkRightOrRefused(t, mustSample(t, beta, Settings{Seed: seed}), 0.625)
	}
}

func TestSlowWalkRoundAThinRingIsGivenTime(t *testing.T) {
	ring := compile(2, func(x []graph.Value) graph.Value {
		return x[0].Square().Add(x[1].Square()).Shift(-1).Abs().Less(graph.Const(0.025)).Select(graph.Const(0), graph.Const(math.Inf(-1)))
	})
	checkMoments(t, mustPass(t, ring, Settings{Method: Metropolis, Seed: 1, ESS: 400}), "x[1]", 0, math.Sqrt(0.5))
}

func TestFewHitsOfARareEventAreRefused(t *testing.T) {
	m := standardNormals(1).expect("far", func(x []float64) float64 { return float64(laneIf(x[0] > 3.2, 0)) })
	checkFails(t, mustSample(t, m, Settings{Seed: 1, Draws: 400}), "too few draws")
	checkMoments(t, mustPass(t, m, Settings{Seed: 1, Draws: 8000}), "far", math.Erfc(3.2/math.Sqrt2)/2, math.NaN())
}

// The mass of these leaks away along ridges so narrow that chains can agree for a long time.
func TestImproperRidgesAreFound(t *testing.T) {
	for _, product := range []float64{0, 1} {
		m := compile(2, func(x []graph.Value) graph.Value { return halfSquares(x[0].Mul(x[1]).Shift(-product)) })
		for seed := range uint64(2) {
			checkFails(t, mustSample(t, m, Settings{Seed: seed}), "does not fall off")
		}
		checkFails(t, mustSample(t, m, Settings{Seed: 2, Draws: 250}), "does not fall off")
	}
}

func TestProperHeavyTailsAreNotCalledImproper(t *testing.T) {
	for dim := 1; dim <= 3; dim++ { // Student's t with half a degree of freedom
		m := compile(dim, func(x []graph.Value) graph.Value {
			return vmath.Log(halfSquares(x...).Neg().Shift(1)).Scale(-(0.5 + float64(dim)) / 2)
		})
		r := mustSample(t, m, Settings{Method: Gibbs, Seed: 1, Draws: 500})
		if problems := strings.Join(r.Verdict.Problems, " "); strings.Contains(problems, "does not fall off") {
			t.Errorf("in %d dimensions: %s", dim, problems)
		}
	}
}

// The step that suits the bottom of this valley is unstable along its arms.
func TestArmsOfABentValleyAreReached(t *testing.T) {
	m := compile(2, func(x []graph.Value) graph.Value {
		return halfSquares(x[0].Shift(-1).Scale(math.Sqrt(0.1)), x[1].Sub(x[0].Square()).Scale(math.Sqrt(10)))
	})
	checkMoments(t, mustPass(t, m, Settings{Seed: 1}), "x[2]", 11, math.NaN())
}

// The mean of Gamma(0.001, 0.001) is 1, and comes from one draw in 200.
func TestMeanThatRestsOnFewDrawsIsRefused(t *testing.T) {
	m := positive(nil)
	m.LogDensity = func(u []float64) float64 { return 0.001 * (u[0] - math.Exp(u[0])) }
	checkFails(t, mustSample(t, m, Settings{Method: Gibbs, Seed: 1, Draws: 500}), "too few draws")
	checkMoments(t, mustPass(t, m, Settings{Method: Gibbs, Seed: 1}), "x", 1, math.NaN())
}

func TestWalkOnAFunnelIsRightOrRefused(t *testing.T) {
	if !long() {
		t.Skip("set CARLO_LONG")
	}
	for seed := range uint64(12) {
		checkRightOrRefused(t, mustSample(t, funnel(5), Settings{Method: Metropolis, Seed: seed, Draws: 10000, Thin: 20}), 0)
	}
	checkRightOrRefused(t, mustSample(t, funnel(5), Settings{Method: Metropolis, Seed: 1}), 0)
}

func TestChainThatFallsDeepIntoAFunnelIsRestarted(t *testing.T) {
	for seed := range uint64(3) {
		for _, c := range warmed(t, funnel(10), Settings{Seed: seed + 2})[0].Chains {
			if c.X[0] < -5*3 {
				t.Errorf("chain %d ends its warm-up at %v", c.Number, c.X[0])
			}
		}
	}
}

// With much data, a non-centred hierarchy is densest where its scale is far too large, and has no mass there.
func TestChainCaughtAtALargeScaleIsRestarted(t *testing.T) {
	const groups, noise, effect = 30, 0.02, 0.03
	m := compile(groups+2, func(x []graph.Value) graph.Value {
		tau, mu := vmath.Exp(x[0]), x[1]
		z := []graph.Value{tau}
		for i, raw := range x[2:] {
			z = append(z, raw, tau.FMA(raw, mu).Shift(effect*float64(i%2*2-1)).Scale(1/noise))
		}
		return halfSquares(z...).Add(x[0])
	}).expect("tau", func(x []float64) float64 { return math.Exp(x[0]) })
	var mass, first, second float64
	for tau := 5e-5; tau < 1; tau += 1e-4 {
		variance := tau*tau + noise*noise
		p := math.Exp(-(tau*tau + (groups-1)*math.Log(variance) + groups*effect*effect/variance) / 2)
		mass, first, second = mass+p, first+p*tau, second+p*tau*tau
	}
	for seed := range uint64(3) {
		checkMoments(t, mustPass(t, m, Settings{Seed: seed}), "tau", first/mass, math.Sqrt(second/mass-first*first/mass/mass))
	}
}

func TestNarrowModeOfEqualMassIsKept(t *testing.T) {
	const dim, rho, narrow = 40, 0.99, 0.02
	m := compile(dim, func(x []graph.Value) graph.Value {
		wide, tight := []graph.Value{x[0]}, []graph.Value{x[0].Shift(-20).Scale(1 / narrow)}
		for i := 1; i < dim; i++ {
			wide = append(wide, x[i].Sub(x[i-1].Scale(rho)).Scale(1/math.Sqrt(1-rho*rho)))
			tight = append(tight, x[i].Scale(1/narrow))
		}
		return halfSquares(wide...).Shift(-(dim - 1) * math.Log(1-rho*rho) / 2).Max(halfSquares(tight...).Shift(-dim * math.Log(narrow)))
	})
	m.Starts = [][]float64{make([]float64, dim), make([]float64, dim), append([]float64{20}, make([]float64, dim-1)...)}
	if r := mustSample(t, m, Settings{Seed: 1, Draws: 100}); r.Verdict.OK() || noted(r, "restarted") {
		t.Errorf("the problems are %q, and the notes %q", r.Verdict.Problems, r.Verdict.Notes)
	}
}

func TestSliceCrossesAGap(t *testing.T) {
	m := uniformOn(1, box([]float64{0}, []float64{2}), box([]float64{4}, []float64{5}))
	checkMoments(t, mustPass(t, m, Settings{Method: Gibbs, Seed: 1}), "x[1]", 6.5/3, math.NaN())
}

func TestUndeclaredWallIsNamed(t *testing.T) {
	m := Func{Space: Space{Dim: 1}, Gradient: func(x, gradient []float64) float64 {
		gradient[0] = -x[0]
		return math.Log(float64(laneIf(x[0] > 0, 0))) - x[0]*x[0]/2
	}}
	checkFails(t, mustSample(t, m, Settings{Seed: 1}), "ran into a wall")
	checkMoments(t, mustPass(t, m, Settings{Seed: 1, Method: Metropolis}), "x[1]", math.Sqrt(2/math.Pi), math.Sqrt(1-2/math.Pi))
}

// On the scale of its logarithm, the way to a large positive parameter only gets steeper.
func TestLongSlopeIsDescended(t *testing.T) {
	for _, mean := range []float64{1e5, 1e9} {
		m := compile(3, func(x []graph.Value) graph.Value {
			return halfSquares(vmath.Exp(x[0]).Shift(-mean).Scale(0.1), x[1], x[2]).Add(x[0])
		}).expect("large", func(x []float64) float64 { return math.Exp(x[0]) })
		m.Starts = [][]float64{{-2, 1, 0}, {2, 0, -1}, {0, 0, 0}}
		checkMoments(t, mustPass(t, m, Settings{Seed: 1}), "large", mean, 10)
	}
}

func TestFuncWithNoCoordinatesIsRefused(t *testing.T) {
	if _, err := Sample(t.Context(), Func{LogDensity: func(x []float64) float64 { return -x[0] * x[0] }}, Settings{}); !errors.Is(err, ErrSettings) {
		t.Errorf("the error is %v", err)
	}
}

func TestLargeRunThatIsStoppedIsSummarisedInPart(t *testing.T) {
	if !long() {
		t.Skip("set CARLO_LONG")
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r, _ := Sample(ctx, standardNormals(1100), Settings{Seed: 1, Draws: 1200, Progress: func(stage string, done, _ int) {
		if stage == "sampling" && done >= 1000 {
			stop()
		}
	}})
	if r.Table.Draws < 1000 || r.Draws != (r.Table.Draws+1)/2 || !noted(r, "one draw in 2") {
		t.Errorf("%d of %d draws were summarised, with the notes %q", r.Draws, r.Table.Draws, r.Verdict.Notes)
	}
	checkMoments(t, r, "x[1]", 0, 1)
}
