package mcmc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/carlo-mc/carlo/diag"
)

// Sample runs chains on the model until the settings are met.
//
// If the context is cancelled after warm-up, it returns the draws so far, as a result marked
// partial, along with the context's error.
func Sample(ctx context.Context, m Model, s Settings) (*Result, error) {
	r, err := NewRun(m, s)
	for done := false; err == nil && !done; {
		done, err = r.Advance(ctx)
	}
	if err != nil && (r == nil || !cancelled(err) || r.state.kept() == 0) {
		return nil, err
	}
	result, failure := r.State().Result(context.WithoutCancel(ctx), s.Threads)
	return result, cmp.Or(failure, err)
}

// A Run is sampling that advances in slices, between which its [State] can be saved. How it is
// sliced, interrupted or spread over threads has no effect on its draws. It is not safe for
// concurrent use.
type Run struct {
	settings Settings
	state    *State
	pool     pool
}

// sliceTime is about how long a slice lasts, where iterations are quick enough.
const sliceTime = 500 * time.Millisecond

// NewRun returns a run that has not begun.
func NewRun(m Model, s Settings) (*Run, error) {
	j, err := newJob(m, s)
	if err != nil {
		return nil, err
	}
	state := &State{record: record{Job: j, Shard: s.Shard}}
	first, end := groupRange(s.Shard, j.Chains)
	for number := first * GroupSize; number < min(end*GroupSize, j.Chains); number++ {
		if number%GroupSize == 0 {
			state.Groups = append(state.Groups, &group{})
		}
		g := state.Groups[len(state.Groups)-1]
		g.Chains = append(g.Chains, &chain{Number: number})
	}
	return newRun(m, s, state)
}

func newRun(m Model, s Settings, state *State) (*Run, error) {
	state.MinDraws, state.ESS, state.ESSRequired = cmp.Or(s.Draws, defaultDraws), s.ESS, s.ESS > 0
	if s.Draws == 0 {
		state.ESS = cmp.Or(s.ESS, defaultESS)
	}
	if state.Goal = max(state.Goal, state.MinDraws); state.ESS == 0 {
		state.Goal = state.MinDraws
	}
	if most := state.Job.maxDraws(maxValues); state.Goal > most {
		return nil, badSettings(fmt.Errorf("%d chains of %d draws of %d variables would take over %d GiB; keep at most %d draws a chain, and thin them",
			state.Job.Chains, state.Goal, len(state.Job.Variables), maxValues>>27, most))
	}
	state.Finished, state.TooCostly, state.summary = false, false, nil
	return &Run{settings: s, state: state, pool: newPool(m, &state.Job, s)}, nil
}

// maxDraws returns how many draws of each chain fit in a table of so many values.
func (j *job) maxDraws(values int) int {
	return values / j.Chains / max(1, len(j.Variables)+len(j.samplerColumns()))
}

// State returns the state of the run, which is valid until the run next advances.
func (r *Run) State() *State { return r.state }

// Advance runs one slice, and reports whether the run is over. When the context is cancelled it
// returns its error promptly; the run keeps its complete draws, and can go on.
func (r *Run) Advance(ctx context.Context) (done bool, err error) {
	s := r.state
	switch {
	case s.warming():
		err = r.warm(ctx)
	case s.kept() < s.Goal:
		err = r.sample(ctx)
	case !s.Finished:
		err = r.checkStopping(ctx)
	}
	if checked, ok := r.pool.model.(interface{ Verdict() diag.Verdict }); ok && s.Finished {
		s.ModelVerdict = checked.Verdict()
	}
	return s.Finished, err
}

// warm runs windows of warm-up until a slice is over.
func (r *Run) warm(ctx context.Context) error {
	s, deadline := r.state, time.Now().Add(sliceTime)
	for s.warming() && time.Now().Before(deadline) {
		groups := slices.DeleteFunc(slices.Clone(s.Groups), func(g *group) bool { return g.Stage == sampling })
		if err := r.pool.start(ctx, groups); err != nil {
			return err
		}
		var tasks []task
		for _, g := range groups {
			if g.Stage == sampling {
				continue
			}
			t := task{group: g, block: g.nextWindow(&s.Job)}
			if r.settings.KeepWarmup && g == s.Groups[0] {
				t.to = to{s.Job.newTable(len(g.Chains), t.block.draws), g.Chains[0].Number, 0}
			}
			tasks = append(tasks, t)
		}
		if err := r.pool.run(ctx, tasks); err != nil {
			return err
		}
		if err := r.pool.each(len(tasks), func(w *worker, i int) error {
			tasks[i].endWindow(w)
			return nil
		}); err != nil {
			return err
		}
		if g := groups[0]; r.settings.Progress != nil {
			r.settings.Progress("warm-up", g.Iterations, max(s.Job.Warmup, g.Iterations+2*g.Window))
		}
	}
	return nil
}

// sample runs a slice of the draws that are kept.
func (r *Run) sample(ctx context.Context) error {
	s, j := r.state, &r.state.Job
	if s.kept() == 0 {
		s.Thin = cmp.Or(j.Thin, s.chooseThin())
	}
	s.reserve()
	end := r.sliceEnd()
	var tasks []task
	for _, g := range s.Groups {
		if g.Kept < end {
			b := g.newBlock(j)
			b.draws, b.thin = end-g.Kept, s.Thin
			tasks = append(tasks, task{g, b, to{s.Table, s.Groups[0].Chains[0].Number, g.Kept}})
		}
	}
	err := r.pool.run(ctx, tasks)
	if err != nil && !cancelled(err) {
		return err
	}
	for _, t := range tasks {
		t.keepDraws(r.pool.model)
	}
	if r.settings.Progress != nil {
		r.settings.Progress("sampling", s.kept()*s.Thin, s.Goal*s.Thin)
	}
	return err
}

// usualBlock is the number of draws in a slice of a short run, for which touching little memory
// saves more than long blocks would.
const usualBlock = 64

// sliceEnd returns the number of draws at which the next slice ends. Lanes wait for each other
// there, so it must not be too short.
func (r *Run) sliceEnd() int {
	const shortest, cachedValues = 16, 1 << 13
	s, perDraw := r.state, r.pool.perIteration*time.Duration(r.state.Thin)
	length := max(usualBlock, cachedValues/max(s.Job.Dim, 1))
	switch {
	case perDraw == 0 || s.Job.Dim > cachedValues/2:
		length = shortest
	case perDraw*time.Duration(s.Goal) < unsplitTime:
		length = usualBlock
	default:
		length = max(shortest, min(length, int(sliceTime/perDraw))/shortest*shortest)
	}
	if end := s.kept() + length; end+length/2 <= s.Goal {
		return end
	}
	return s.Goal
}
