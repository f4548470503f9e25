package mcmc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/rng"
)

func checkSame(t *testing.T, what string, got, want *Result) {
	t.Helper()
	if !reflect.DeepEqual(got.Table, want.Table) || !reflect.DeepEqual(got.Verdict, want.Verdict) ||
		got.Warmup != want.Warmup || got.Evaluations != want.Evaluations || got.Partial != want.Partial {
		t.Errorf("%s: %s gives another result", want.Method, what)
	}
}

func encoded(t *testing.T, states ...*State) (files []io.Reader) {
	t.Helper()
	for _, s := range states {
		var file bytes.Buffer
		if err := s.Encode(&file); err != nil {
			t.Fatal(err)
		}
		files = append(files, &file)
	}
	return files
}

func TestStatesWhoseSizesDisagreeAreRefused(t *testing.T) {
	whole := finished(t, standardNormals(2), Settings{Seed: 1, Warmup: 20, Draws: 5}, nil)
	for name, damage := range map[string]func(s *State){
		"goal":      func(s *State) { s.Goal++ },
		"chains":    func(s *State) { s.Job.Chains-- },
		"numbering": func(s *State) { s.Groups[0].Chains[3].Number = 4 },
		"position":  func(s *State) { s.Groups[0].Chains[3].X = []float64{1} },
	} {
		s := reload(t, whole)
		damage(s)
		if _, err := DecodeState(encoded(t, s)[0]); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}

func reload(t *testing.T, s *State) *State {
	t.Helper()
	s, err := DecodeState(encoded(t, s)[0])
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// finished runs to the end, from the state if there is one.
func finished(t *testing.T, m Model, s Settings, from *State, prepare ...func(*Run)) *State {
	t.Helper()
	r, err := NewRun(m, s)
	if from != nil {
		r, err = Resume(m, s, from)
	}
	for _, f := range prepare {
		f(r)
	}
	for done := false; err == nil && !done; {
		done, err = r.Advance(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return r.State()
}

func resultOf(t *testing.T, s *State) *Result {
	t.Helper()
	r, err := s.Result(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestThreadsAndBackEndsGiveTheSameBits(t *testing.T) {
	m := autoregression(0.8, 1, 2, 3)
	for _, method := range allMethods {
		s := Settings{Method: method, Seed: 1, Chains: 27, Draws: 100}
		want := mustSample(t, m, s)
		s.Threads, s.KeepWarmup = 4, true
		split := finished(t, m, s, nil, func(r *Run) { r.pool.began = time.Now().Add(-time.Hour) })
		checkSame(t, "splitting groups over threads", resultOf(t, split), want)
		portable := *m
		portable.backend = kernel.Portable
		checkSame(t, "the portable back end", mustSample(t, &portable, s), want)
	}
}

// An interrupting target cancels a context after a number of evaluations.
type interrupting struct {
	*compiled
	left   atomic.Int64
	cancel context.CancelFunc
}

func (i *interrupting) NewDensity(lanes int) Evaluator { return i.count(i.compiled.NewDensity(lanes)) }
func (i *interrupting) NewGradient(lanes int) Evaluator {
	return i.count(i.compiled.NewGradient(lanes))
}

func (i *interrupting) count(evaluate Evaluator) Evaluator {
	return func(x, logDensity, gradient []float64) error {
		if i.left.Add(-1) == 0 {
			i.cancel()
		}
		return evaluate(x, logDensity, gradient)
	}
}

func TestInterruptedRunsResumeToTheSameBits(t *testing.T) {
	m, random := &interrupting{compiled: autoregression(0.7, 1, 2)}, rng.New(1)
	for _, method := range allMethods {
		s := Settings{Method: method, Seed: 2, Chains: 20, ESS: 3000}
		want := mustSample(t, m.compiled, s)
		r, err := NewRun(m, s)
		stops := 0
		for done := false; err == nil && !done; {
			var ctx context.Context
			ctx, m.cancel = context.WithCancel(t.Context())
			m.left.Store(int64(1 + random.Uint64()%uint64(100*(1+stops))))
			if done, err = r.Advance(ctx); errors.Is(err, context.Canceled) {
				stops, err = stops+1, nil
			}
			if m.cancel(); err == nil && !done {
				r, err = Resume(m, s, reload(t, r.State()))
			}
		}
		if err != nil || stops < 3 {
			t.Fatalf("%s: %d stops, and then %v", method, stops, err)
		}
		checkSame(t, "resuming", resultOf(t, r.State()), want)
	}
}

func TestCancelledRunKeepsItsDraws(t *testing.T) {
	m, s := &interrupting{compiled: standardNormals(2)}, Settings{Seed: 3, Draws: 5000}
	var ctx context.Context
	ctx, m.cancel = context.WithCancel(t.Context())
	m.left.Store(3000)
	r, err := Sample(ctx, m, s)
	if !errors.Is(err, context.Canceled) || r == nil || !r.Partial || r.Draws >= s.Draws {
		t.Fatalf("the result is %+v, and the error %v", r, err)
	}
	checkFails(t, r, "stopped")
	if s.Draws = r.Draws; !reflect.DeepEqual(r.Table, mustSample(t, m.compiled, s).Table) {
		t.Error("the draws are not those of a shorter run")
	}
}

func TestFinishedRunCanBeExtended(t *testing.T) {
	m, s := autoregression(0.5, 1, 2), Settings{Seed: 4, Draws: 50}
	short := reload(t, finished(t, m, s, nil))
	s.Draws = 130
	checkSame(t, "extending", resultOf(t, finished(t, m, s, short)), mustSample(t, m, s))
	s.Seed++
	if _, err := Resume(m, s, short); err == nil || !strings.Contains(err.Error(), "Seed is 4, not 5") {
		t.Errorf("resuming another job gives %v", err)
	}
}

func TestShardsMergeToTheWholeRun(t *testing.T) {
	m, s := autoregression(0.5, 1, 2), Settings{Seed: 5, Chains: 70, Draws: 40}
	want := mustSample(t, m, s)
	var shards []*State
	for _, index := range []int{2, 3, 1} {
		s.Shard = Shard{Index: index, Count: 3}
		shards = append(shards, finished(t, m, s, nil))
	}
	whole, err := Merge(encoded(t, shards...)...)
	if err != nil {
		t.Fatal(err)
	}
	checkSame(t, "merging", resultOf(t, whole), want)

	s.Seed++
	for want, parts := range map[string][]*State{
		"shard 3 of 3 is missing":     {shards[0], shards[2]},
		"shard 2 of 3 is given twice": append(slices.Clone(shards), shards[0]),
		"another job":                 {shards[0], shards[1], finished(t, m, s, nil)},
	} {
		if _, err := Merge(encoded(t, parts...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestIterationsAllocateNothing(t *testing.T) {
	for _, method := range allMethods {
		r, err := NewRun(autoregression(0.9, 1, 2, 3), Settings{Method: method})
		for err == nil && r.state.warming() {
			_, err = r.Advance(t.Context())
		}
		g := r.state.Groups[0]
		b := &block{draws: 20, thin: 2, metric: g.Metric, maxDepth: defaultDepth}
		if n := testing.AllocsPerRun(3, func() { err = errors.Join(err, r.pool.workers[0].advance(t.Context(), b, g.Chains)) }); n > 0 || err != nil {
			t.Errorf("%s: %v allocations, error %v", method, n, err)
		}
	}
}

// A copying target repeats its coordinates under other names.
type copying struct{ *compiled }

func (c copying) Describe() Description {
	d := c.compiled.Describe()
	d.Copies = []Copy{{"a", 0, 1}, {"b", 2, 0}, {"c", 3, 0}}
	return d
}

func TestCopiesTakeTheirPlaces(t *testing.T) {
	m := copying{autoregression(0, 1, 5)}
	r := mustPass(t, m, Settings{Seed: 1})
	want := []string{"a", "x[1]", "b", "c", "x[2]"}
	for i, name := range want {
		if r.Variables[i].Name != name || r.Table.Variables[i].Name != name || m.Describe().Names()[i] != name {
			t.Errorf("variable %d is %s, want %s", i, r.Variables[i].Name, name)
		}
	}
	if checkMoments(t, r, "a", 0, 5); !slices.Equal(r.Table.Values("c"), r.Table.Values("x[1]")) {
		t.Error("c is not x[1]")
	}
}
