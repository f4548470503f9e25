package markov_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/rng"
)

func walk(c *markov.Chain, steps int, seed uint64) []int32 {
	path := make([]int32, steps)
	c.Walker().Walk(path, 0, rng.New(seed))
	return path
}

// The sizes are on both sides of where the walker changes its method.
func TestWalkerFollowsTheMatrix(t *testing.T) {
	for _, n := range []int{9, 100, 150, 4000, 4200} {
		c := blocks(n, 1, 1).chain()
		f := must(markov.FitSequences([][]int32{walk(c, 3e6, 1)}, n, nil))
		statistic, degrees := 0.0, float64(c.Moves()-n)
		for i, total := range f.Totals {
			to, p := c.Row(i)
			for k, j := range to {
				gap := f.Count(i, int(j)) - p[k]*total
				statistic += gap * gap / (p[k] * total)
			}
		}
		if f.Chain.Moves() > c.Moves() || !(math.Abs(statistic-degrees) < 4*math.Sqrt(2*degrees)) {
			t.Errorf("%d states: χ² is %v on %v degrees of freedom", n, statistic, degrees)
		}
	}
}

func TestShortRowsStayInTheStateSpace(t *testing.T) {
	if path := walk(chainOf([]float64{0.499996, 0.499996}, []float64{0.249998, 0.749994}), 3e6, 2); slices.Max(path) != 1 {
		t.Errorf("the path reached state %d", slices.Max(path))
	}
}

// checkCoverage allows four standard errors below 95%, and as much above.
func checkCoverage(t *testing.T, what string, covered, trials int) {
	t.Helper()
	if share := float64(covered) / float64(trials); math.Abs(share-0.95) > 4*math.Sqrt(0.95*0.05/float64(trials)) {
		t.Errorf("%s covers in %v of the trials", what, share)
	}
}

func count(n *int, holds bool) {
	if holds {
		*n++
	}
}

func TestIntervalsCover(t *testing.T) {
	const trials = 600
	c := chainOf([]float64{0.97, 0.03, 0}, []float64{0.02, 0.9, 0.08}, []float64{0.05, 0.05, 0.9})
	pi := must(c.Stationary(t.Context()))[0].P
	var frequency, move, stationary, markovian, alarms int
	for seed := range uint64(trials) {
		f := must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 30_000, Warmup: 100, Seed: seed}))
		count(&frequency, f.Low[0] < pi[0] && pi[0] < f.High[0])
		count(&alarms, !f.Verdict.OK())
		sequences := [][]int32{walk(c, 5000, seed)}
		r := must(must(markov.FitSequences(sequences, 3, nil)).Review(t.Context(), sequences))
		low, high := r.Interval(1, 2)
		count(&move, low < 0.08 && 0.08 < high)
		count(&stationary, r.Stationary.Low[0] < pi[0] && pi[0] < r.Stationary.High[0])
		count(&markovian, r.Test.PValue > 0.05)
	}
	checkCoverage(t, "a frequency", frequency, trials)
	checkCoverage(t, "a move", move, trials)
	checkCoverage(t, "a stationary probability", stationary, trials)
	checkCoverage(t, "the test", markovian, trials)
	if alarms > 0 {
		t.Errorf("%d false alarms", alarms)
	}
}

// In each chain something happens about once in a run, so batch means cannot know its variance.
func TestIntervalsCoverWhatIsSeldomSeen(t *testing.T) {
	const trials = 400
	ring := make([][]float64, 600) // too large for passage times; its last two states are a rare trap
	for i := range ring {
		ring[i] = make([]float64, len(ring))
		ring[i][(i+1)%598], ring[i][599] = 1-1e-4, 1e-4
	}
	ring[598][1], ring[598][599] = 0, 1
	ring[599][2], ring[599][598], ring[599][599] = 0.1, 0.9, 0
	for name, c := range map[string]struct {
		rows         [][]float64
		steps, paths int
	}{
		"sticky state":   {[][]float64{{0.5, 0.499, 0.001}, {0.5, 0.499, 0.001}, {0.1, 0, 0.9}}, 1000, 1},
		"sticky pair":    {[][]float64{{0.5, 0.499, 0.001, 0}, {0.5, 0.499, 0.001, 0}, {0.1, 0, 0, 0.9}, {0, 0, 1, 0}}, 1000, 1},
		"broken cycle":   {[][]float64{{0, 0.998, 0.002}, {1, 0, 0}, {0.1, 0, 0.9}}, 1000, 1},
		"fleeting state": {[][]float64{{0.5, 0.49984, 0.00016}, {0.5, 0.49984, 0.00016}, {1, 0, 0}}, 1000, 1},
		"rare start":     {[][]float64{{0.7, 0.3, 0}, {1e-12, 0.5, 0.5}, {0, 0.5, 0.5}}, 5000, 1},
		"rare class":     {[][]float64{{0, 0.98, 0, 0.02}, {0, 0.5, 0.5, 0}, {0, 0.5, 0.5, 0}, {0, 0, 0, 1}}, 100, 50},
		"large chain":    {ring, 10_000, 1},
	} {
		chain, missed := chainOf(c.rows...), make([]int, len(c.rows))
		for seed := range uint64(trials) {
			f := must(markov.Simulate(t.Context(), chain, markov.Simulation{Steps: c.steps, Paths: c.paths, Seed: seed}))
			for i, exact := range f.Exact {
				count(&missed[i], f.Verdict.OK() && !(f.Low[i] <= exact && exact <= f.High[i]))
			}
		}
		if worst := float64(slices.Max(missed)) / trials; worst > 0.05+4*math.Sqrt(0.95*0.05/trials) {
			t.Errorf("%s: an interval misses, and the verdict passes, in %v of the trials", name, worst)
		}
	}
}

func TestPropertyCheckIsCalibratedWhenCountsAreThin(t *testing.T) {
	const trials = 300
	for _, size := range []struct{ states, steps int }{{16, 500}, {110, 700}, {110, 60_000}} {
		c, passed := blocks(size.states, 1, 1).chain(), 0
		if size.steps > 1000 { // too many to shuffle
			c = must(markov.FitCounts(slices.Repeat([][]float64{slices.Repeat([]float64{1}, size.states)}, size.states), nil)).Chain
		}
		walker, path := c.Walker(), make([]int32, size.steps)
		for seed := range uint64(trials) {
			walker.Walk(path, 0, rng.New(seed))
			count(&passed, must(markov.CheckMarkovProperty([][]int32{path}, size.states)).PValue > 0.05)
		}
		checkCoverage(t, "the test", passed, trials)
	}
}

func TestMemoryIsDetected(t *testing.T) {
	sequences := [][]int32{slices.Repeat([]int32{0, 0, 1, 1}, 20)}
	if r := must(must(markov.FitSequences(sequences, 2, nil)).Review(t.Context(), sequences)); r.Verdict.OK() {
		t.Errorf("the verdict passed, with %+v", r.Test)
	}
}

func TestPathVerdicts(t *testing.T) {
	for want, c := range map[string]*markov.Chain{
		"have not seen enough": chainOf([]float64{0.5, 0.5, 1e-12}, []float64{0.5, 0.5, 0}, []float64{1e-12, 0, 1}),
		"too short":            chainOf([]float64{0.998, 0.002}, []float64{0.002, 0.998}),
		"transient":            chainOf([]float64{1, 1e-9}, []float64{0, 1}),
		"":                     chainOf([]float64{0, 1, 0}, []float64{0, 0, 1}, []float64{1, 0, 0}),
	} {
		v := must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 10_000, Seed: 1})).Verdict
		if v.OK() != (want == "") || !strings.Contains(strings.Join(v.Problems, ""), want) {
			t.Errorf("got %v, want %q", v.Problems, want)
		}
	}
}

// The correlation between batches must be centred exactly, or its error grows with the steps.
func TestLongPathsRaiseNoAlarm(t *testing.T) {
	c := chainOf([]float64{0.9, 0.1}, []float64{0.5, 0.5})
	for seed := range uint64(60) {
		if f := must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 5e5, Seed: seed})); !f.Verdict.OK() || f.Times[0] != 10 {
			t.Errorf("seed %d: %v, and the running frequencies begin at %d", seed, f.Verdict.Problems, f.Times[0])
		}
	}
}

func TestAnAbsorbedPathCoversItsEnd(t *testing.T) {
	c := chainOf([]float64{0.8, 0.2}, []float64{0, 1})
	for seed := range uint64(20) {
		if f := must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 1e4, Seed: seed})); !f.Verdict.OK() || f.Low[0] != 0 || f.High[1] != 1 {
			t.Errorf("seed %d: %v, from %v to %v", seed, f.Verdict.Problems, f.Low, f.High)
		}
	}
}

func TestManyPathsNeedAWarmup(t *testing.T) {
	c := chainOf([]float64{0.99, 0.01}, []float64{0.02, 0.98})
	for warmup, ok := range map[int]bool{0: false, 200: true} {
		if v := must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 365, Paths: 100, Warmup: warmup, Seed: 1})).Verdict; v.OK() != ok {
			t.Errorf("with a warm-up of %d: %v", warmup, v.Problems)
		}
	}
}

func TestFitSaysWhatWasNotSeen(t *testing.T) {
	if f := must(markov.FitSequences([][]int32{{0, 1, 0, 0, 1, 2}}, 3, nil)); !slices.Equal(f.NoData, []int{2}) {
		t.Errorf("the states with no data are %v", f.NoData)
	}
	r := must(must(markov.FitSequences([][]int32{{0, 1, 2, 0, 1, 2, 0}}, 3, nil)).Review(t.Context(), nil))
	if low, high := r.Interval(0, 2); low != 0 || high < 0.5 || r.Stationary.High[0]-r.Stationary.Low[0] < 0.1 {
		t.Errorf("the unseen move has [%v, %v], and the stationary distribution %+v", low, high, r.Stationary)
	}
}

func TestInterruptedSimulationKeepsItsVisits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	chain := must(markov.New([][]float64{{0.9, 0.1}, {0.5, 0.5}}, nil))
	f, err := markov.Simulate(ctx, chain, markov.Simulation{Steps: math.MaxInt32, Seed: 1, Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) || f.Visits > 1e5 || math.Abs(f.P[0]-5.0/6) > 0.01 || f.Verdict.OK() {
		t.Errorf("got %+v, %v", f, err)
	}
}
