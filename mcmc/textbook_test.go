package mcmc

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/rng"
)

func checkWedge(t *testing.T, r *Result) {
	t.Helper()
	checkMoments(t, r, "x", 2, math.Sqrt2)
	checkMoments(t, r, "y", 3, math.Sqrt(3))
	checkMoments(t, r, "x + y", 5, 3)
}

func TestWedge(t *testing.T) {
	for _, method := range []Method{"", Metropolis, Componentwise, Gibbs} {
		r := mustPass(t, wedge(), Settings{Method: method, Seed: 1})
		checkWedge(t, r)
		for _, v := range r.Variables {
			if v.ESSBulk < defaultESS {
				t.Errorf("%s: %s has an ESS of only %.0f", r.Method, v.Name, v.ESSBulk)
			}
		}
		if method == "" && r.Method != Metropolis {
			t.Errorf("a density with walls was sampled by %s", r.Method)
		}
	}
}

func TestWedgeWithOneChainOfUnitSteps(t *testing.T) {
	m := wedge()
	m.Starts = [][]float64{{5, 8}}
	for _, method := range []Method{Metropolis, Componentwise} {
		r := mustPass(t, m, Settings{Method: method, Seed: 2, Chains: 1, Step: 1, Warmup: 1000, Draws: 10000, KeepWarmup: true})
		checkWedge(t, r)
		if r.Chains != 1 || r.Draws != 10000 || r.Warmup != 1000 || r.Thin != 1 || r.WarmupDraws.Draws != 1000 {
			t.Errorf("%s: %d chains of %d draws after %d, of which %d were kept", method, r.Chains, r.Draws, r.Warmup, r.WarmupDraws.Draws)
		}
		if x := r.WarmupDraws.Values("x")[0]; math.Abs(x-5) > 5 {
			t.Errorf("%s: the first step went from 5 to %v", method, x)
		}
	}
}

func lagOne(xs []float64) float64 { return stat.Correlation(xs[1:], xs[:len(xs)-1], nil) }

func TestGibbsOnStandardBivariateNormal(t *testing.T) {
	const n = 100_000
	for _, rho := range []float64{0.5, 0.8} {
		m, err := NormalConditionals([]float64{0, 0}, [][]float64{{1, rho}, {rho, 1}})
		if err != nil {
			t.Fatal(err)
		}
		m.Expect = []Statistic{{"sum", func(x []float64) float64 { return x[0] + x[1] }}}
		r := mustPass(t, m, Settings{Seed: 3, Chains: 1, Draws: n})
		checkMoments(t, r, "sum", 0, math.Sqrt(2+2*rho))
		lag := rho * rho
		if got := lagOne(r.Table.Values("x[1]")); math.Abs(got-lag) > 4*math.Sqrt((1-lag*lag)/n) {
			t.Errorf("rho %v: the lag-1 autocorrelation is %v, want %v", rho, got, lag)
		}
		const essError = 0.025 // relative, for a sum of about 15 autocorrelations of this many draws
		if got, want := r.Variables[0].ESSBulk/n, (1-lag)/(1+lag); math.Abs(got/want-1) > 4*essError {
			t.Errorf("rho %v: ESS/n is %v, want %v", rho, got, want)
		}
	}
}

// A slice of a normal is symmetric, so slice sampling has the autocorrelation of exact conditionals.
func TestSliceGibbsHasTheTextbookAutocorrelation(t *testing.T) {
	const n, rho, lag = 2500, 0.8, 0.8 * 0.8
	r := mustPass(t, autoregression(rho, 1, 1), Settings{Method: Gibbs, Seed: 1, Draws: n})
	got := 0.0
	for c := range r.Chains {
		got += lagOne(r.Table.Chain(r.Table.Values("x[1]"), c)) / GroupSize
	}
	if math.Abs(got-lag) > 4*math.Sqrt((1-lag*lag)/(n*GroupSize)) {
		t.Errorf("the lag-1 autocorrelation is %v, want %v", got, lag)
	}
	if each := float64(r.Evaluations) / (2 * n * GroupSize); each > 1.6 {
		t.Errorf("an update took %.2f evaluations", each)
	}
}

func TestSliceGibbsOnMoreCoordinatesThanItCanRegress(t *testing.T) {
	r := mustPass(t, autoregression(0.3, slices.Repeat([]float64{3}, 130)...), Settings{Method: Gibbs, Seed: 1, Draws: 150})
	checkMoments(t, r, "x[70]", 0, 3)
}

func TestGibbsKeepsMeansAndScales(t *testing.T) {
	m, err := NormalConditionals([]float64{1, 2}, [][]float64{{9, 3}, {3, 4}})
	if err != nil {
		t.Fatal(err)
	}
	m.Expect = []Statistic{{"cov", func(x []float64) float64 { return (x[0] - 1) * (x[1] - 2) }}}
	r := mustPass(t, m, Settings{Seed: 4, Draws: 2000})
	checkMoments(t, r, "x[1]", 1, 3)
	checkMoments(t, r, "x[2]", 2, 2)
	checkMoments(t, r, "cov", 3, math.NaN())
	for i, want := range []float64{2.598076, 1.732051} {
		got := (m.Conditionals[i](rng.New(1), []float64{1, 2}) - float64(i+1)) / rng.New(1).Normal()
		if math.Abs(got-want) > 1e-6 {
			t.Errorf("conditional %d has sd %v, want %v", i+1, got, want)
		}
	}
}

func TestTunedStepBeatsShortAndLong(t *testing.T) {
	run := func(step float64) *Result {
		return mustSample(t, wedge(), Settings{Method: Metropolis, Seed: 5, Step: step, Warmup: 1000, Draws: 4000})
	}
	short, tuned, long := run(0.05), run(0), run(50)
	if !(tuned.Acceptance > 0.2 && tuned.Acceptance < 0.5 && short.Acceptance > 0.9 && long.Acceptance < 0.02) {
		t.Errorf("acceptances are %v, %v and %v", short.Acceptance, tuned.Acceptance, long.Acceptance)
	}
	checkFails(t, short, "too short")
	checkFails(t, long, "too long")
	if ess := tuned.Variables[0].ESSBulk; ess < 5*short.Variables[0].ESSBulk || ess < 5*long.Variables[0].ESSBulk {
		t.Errorf("ESS is %v, %v and %v", short.Variables[0].ESSBulk, ess, long.Variables[0].ESSBulk)
	}
}

func TestThinningLowersAutocorrelation(t *testing.T) {
	run := func(thin int) float64 {
		r := mustSample(t, standardNormals(1), Settings{Method: Metropolis, Seed: 6, Chains: 1, Step: 0.5, Draws: 5000, Thin: thin})
		return lagOne(r.Table.Values("x[1]"))
	}
	if all, thinned := run(1), run(100); all < 0.85 || math.Abs(thinned) > 4/math.Sqrt(5000) {
		t.Errorf("autocorrelation is %v before thinning and %v after", all, thinned)
	}
}

func TestDiscreteStates(t *testing.T) {
	masses := []float64{0.1, 0.2, 0.3, 0.4}
	m := Func{Space: Space{Names: []string{"k"}, Starts: [][]float64{{0}, {3}}}, LogDensity: func(x []float64) float64 { return math.Log(masses[int(x[0])]) }}
	// The ring is walked forwards three times as often as backwards.
	ring := func(r *rng.Stream, x []float64) float64 {
		if r.Float64() < 0.75 {
			x[0] = math.Mod(x[0]+1, 4)
			return -math.Log(3)
		}
		x[0] = math.Mod(x[0]+3, 4)
		return math.Log(3)
	}
	r := mustPass(t, m, Settings{Seed: 7, Proposal: ring, ESS: 20000})
	checkMoments(t, r, "k", 2, 1)
	if slices.ContainsFunc(r.Table.Values("k"), func(k float64) bool { return k != math.Floor(k) }) {
		t.Error("a state is not a whole number")
	}
}

func TestWarmupHasTheLengthAsked(t *testing.T) {
	m := autoregression(0.5, 1, 2)
	for _, method := range allMethods {
		for _, chains := range []int{1, 3, 17} {
			for _, warmup := range []int{NoWarmup, 1, 2, 7, 501} {
				r := mustSample(t, m, Settings{Method: method, Chains: chains, Warmup: warmup, Draws: 3})
				if r.Warmup != max(warmup, 0) || r.Draws != 3 || r.Chains != chains || r.Verdict.OK() {
					t.Errorf("%s: asked for %d chains after %d, got %d of %d after %d", method, chains, warmup, r.Chains, r.Draws, r.Warmup)
				}
			}
		}
	}
}
