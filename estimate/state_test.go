package estimate_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/carlo-mc/carlo/estimate"
)

// exactly shows all of a result, to the last bit.
func exactly(r *estimate.Result) string {
	flat := *r
	flat.Weights, flat.Spread = nil, nil
	return fmt.Sprint(flat, r.Weights, r.Spread)
}

func stored(t *testing.T, s *estimate.State) *estimate.State {
	t.Helper()
	return must(estimate.DecodeState(encoded(t, s)[0]))
}

func encoded(t *testing.T, states ...*estimate.State) (files []io.Reader) {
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

func TestTheSeedFixesTheBits(t *testing.T) {
	for name, c := range map[string]struct {
		testCase
		estimate.Settings
	}{
		"plain":      {disc, estimate.Settings{Method: estimate.Plain, Keep: 10}},
		"importance": {farTail, estimate.Settings{Proposal: joint("z ~ normal(5, 1)")}},
		"grid":       {testCase{Formula: "exp(-5*abs(x - 0.3) - 4*y)", Over: []string{"x=0:1", "y=0:1"}}, estimate.Settings{}},
		"mixture":    {testCase{Formula: "z^2*(abs(z) > 4)", Vars: normal}, estimate.Settings{Quantiles: []float64{0.5}}},
	} {
		t.Run(name, func(t *testing.T) {
			p, s := c.problem(), c.Settings
			s.Seed, s.N = 7, 700_001
			want := exactly(solve(t, p, s))
			same := func(how string, state *estimate.State) {
				if got := exactly(state.Result()); got != want {
					t.Errorf("%s:\ngot  %s\nwant %s", how, got, want)
				}
			}
			s.Threads = 3
			same("on threads", finish(t, must(estimate.NewRun(p, s))))

			short := s
			short.N = 200_003
			same("extended", finish(t, must(estimate.Resume(p, s, stored(t, finish(t, must(estimate.NewRun(p, short))))))))

			ctx, cancel := context.WithCancel(t.Context())
			stopped := s
			stopped.Progress = func(int64, int64) { cancel() }
			run := must(estimate.NewRun(p, stopped))
			for ctx.Err() == nil {
				_, _ = run.Advance(ctx)
			}
			if r := run.State().Result(); !r.Partial {
				t.Error("a stopped run is not marked partial")
			}
			same("resumed", finish(t, must(estimate.Resume(p, s, stored(t, run.State())))))

			var shards []*estimate.State
			for _, index := range []int{3, 1, 5, 2, 4} {
				s.Shard = estimate.Shard{Index: index, Count: 5}
				shards = append(shards, finish(t, must(estimate.NewRun(p, s))))
			}
			same("merged", must(estimate.Merge(encoded(t, shards...)...)))
			if _, err := estimate.Merge(encoded(t, shards[1:]...)...); err == nil || !strings.Contains(err.Error(), "shard 3 of 5 is missing") {
				t.Errorf("got %v", err)
			}
			s.Seed++
			if _, err := estimate.Resume(p, s, shards[4]); err == nil || !strings.Contains(err.Error(), "Seed") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestStoppingDoesNotDependOnThreads(t *testing.T) {
	for _, method := range []estimate.Method{estimate.Plain, estimate.QMC} {
		s := estimate.Settings{Method: method, RelError: 3e-4}
		r := solve(t, disc.problem(), s)
		if s.Threads = 4; exactly(r) != exactly(solve(t, disc.problem(), s)) || r.StdError > s.RelError*r.Estimate {
			t.Errorf("%s stops at %g ± %g, or elsewhere on threads", method, r.Estimate, r.StdError)
		}
	}
	wantProblem(t, solve(t, disc.problem(), estimate.Settings{N: 1e5, RelError: 1e-9}), "short of")
}

func TestCancellingKeepsTheWork(t *testing.T) {
	const enough = 20_000
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	f := estimate.Func(func(x []float64) float64 {
		if calls.Add(1) == enough {
			cancel()
		}
		return x[0]
	})
	r, err := estimate.Integrate(ctx, f, estimate.Box(estimate.Range{High: 1}), estimate.Settings{Method: estimate.Plain, N: 1e12})
	if !errors.Is(err, context.Canceled) || !r.Partial || r.Evaluations != 16384 || calls.Load() > enough+32 {
		t.Errorf("got %v after %d calls, with %d kept", err, calls.Load(), r.Evaluations)
	}
	wantNear(t, r, 0.5)
}
