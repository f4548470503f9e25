package estimate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Run is an estimate that advances a slice at a time, so that its state can be saved in between.
// It is not safe for concurrent use.
type Run struct {
	*integrand
	state   *State
	sampler *sampler
	tried   *worker // the pilot's, if its first value is what the plan measures
	workers []*worker
	stride  int64 // the blocks that a thread does in a round
}

// A slice lasts about this long, and is made of rounds. The clock decides only how work is cut up.
const (
	sliceTime = 500 * time.Millisecond
	roundTime = 50 * time.Millisecond
)

// NewRun returns a run that has not begun.
func NewRun(p Problem, s Settings) (*Run, error) {
	in, err := newIntegrand(p, s)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSettings, err)
	}
	state := &State{record{Job: in.job(), Shard: s.Shard}}
	return &Run{integrand: in, state: state, workers: make([]*worker, max(1, s.Threads)), stride: 1}, nil
}

// Resume returns a run that goes on from the state, which it takes over. The problem and the
// settings must be those of the state's run, but a larger N or a smaller RelError extends it.
func Resume(p Problem, s Settings, state *State) (*Run, error) {
	r, err := NewRun(p, s)
	if err != nil {
		return nil, err
	}
	if err := r.state.Job.same(&state.Job); err != nil {
		return nil, fmt.Errorf("the saved run is another job: %w", err)
	}
	if s.Shard != state.Shard {
		return nil, fmt.Errorf("the saved run is another job: it is %v, not %v", state.Shard, s.Shard)
	}
	if state.Plan == nil {
		return r, nil
	}
	r.state = state
	switch g := r.goal(); {
	case g == state.Goal:
	case s.Shard.Count > 0:
		return nil, fmt.Errorf("the saved run is another job: it is a shard of %d points, not of %d", state.Goal.Points, g.Points)
	case g.Points < state.points():
		return nil, fmt.Errorf("the saved run has %d points already, which is more than %d", state.points(), g.Points)
	default:
		state.Goal, state.Rest, state.Tail, state.Finished = g, nil, tailCheck{}, false
	}
	return r, nil
}

// State returns the state of the run, which is valid until the run next advances.
func (r *Run) State() *State { return r.state }

// Advance runs the pilot or one slice, and reports whether the run is over. When the context is
// cancelled it returns its error promptly; the run keeps its complete blocks, and can go on.
func (r *Run) Advance(ctx context.Context) (done bool, err error) {
	r.ctx = ctx
	s := r.state
	if s.Plan == nil {
		return false, r.begin()
	}
	for start := time.Now(); !s.Finished && err == nil && time.Since(start) < sliceTime; {
		if _, end := s.span(); s.Next < end && !s.precise() {
			err = r.round(min(end, s.nextReview()))
		} else {
			err = r.finish()
		}
	}
	return s.Finished, err
}

func (r *Run) begin() error {
	plan, tried, err := r.plan()
	if err = cmp.Or(r.ctx.Err(), err); err != nil {
		return err
	}
	s := r.state
	r.tried = tried
	s.Plan, s.Extremes = plan, []extremes{newExtremes(tailSize)}
	if s.Job.Unnormalised {
		s.Extremes = append(s.Extremes, newExtremes(tailSize))
	}
	s.Goal = r.goal()
	s.Next, _ = s.span()
	return nil
}

// A batch is what some consecutive blocks add to a state.
type batch struct {
	Ledger   ledger
	Extremes []extremes
	Opening  []Step // the running estimate within the first block
	err      error
}

// prepare makes sure of a sampler for the blocks before end. The pilot's own kernel saves compiling
// one, but if it measures more than is needed it pays only for a short run.
func (r *Run) prepare(end int64) {
	const short = 32 // blocks
	if r.sampler != nil && end <= r.sampler.blocks {
		return
	}
	plan := r.state.Plan
	d := r.design(plan, blockSize, r.state.Goal.Points/blockSize)
	clear(r.workers)
	if r.tried == nil || r.tried.stored > 1 && end > short {
		r.sampler = newSampler(d, r.measure(plan))
		return
	}
	if end <= short {
		d.blocks = short
	}
	r.sampler = r.tried.narrowed(d)
	r.tried.sampler, r.workers[0] = r.sampler, r.tried
}

// round runs the next blocks, as far as end at most.
func (r *Run) round(end int64) error {
	s, began := r.state, time.Now()
	r.prepare(end)
	const batchesPerThread = 32 // so that none waits long for the last
	threads := int64(len(r.workers))
	blocks := min(end-s.Next, r.stride*threads)
	batches := make([]batch, 1)
	if threads > 1 {
		batches = make([]batch, min(blocks, threads*batchesPerThread))
	}
	parallel(len(r.workers), len(batches), func(thread, i int) {
		if r.workers[thread] == nil {
			r.workers[thread] = r.sampler.newWorker()
		}
		edge := func(i int) int64 { return s.Next + blocks*int64(i)/int64(len(batches)) }
		batches[i] = r.runBlocks(r.workers[thread], edge(i), edge(i+1))
	})
	for _, b := range batches {
		if s.absorb(b); b.err != nil {
			return b.err
		}
	}
	if blocks == r.stride*threads && time.Since(began) < roundTime {
		r.stride *= 2
	}
	if first, last := s.span(); r.settings.Progress != nil {
		r.settings.Progress((s.Next-first)*blockSize, (last-first)*blockSize)
	}
	return nil
}

func (r *Run) runBlocks(w *worker, from, to int64) (b batch) {
	for i := range r.state.Extremes {
		b.Extremes = append(b.Extremes, r.state.Extremes[i].fresh())
	}
	for block := from; block < to; block++ {
		t, err := r.runBlock(r.state.Plan, w, block)
		if b.err = err; err != nil {
			break
		}
		for i := range b.Extremes {
			w.scan(t, i, &b.Extremes[i])
		}
		b.Ledger.add(t)
		if block == 0 {
			b.Opening = r.state.opening(w)
		}
	}
	return b
}

// runBlock runs a block of a plan, and explains any value in it that is not finite.
func (in *integrand) runBlock(p *plan, w *worker, block int64) (tally, error) {
	w.run(block)
	t := w.tally(block)
	if err := in.ctx.Err(); err != nil {
		return t, err
	}
	if isFinite(t.Columns[columnValue].Mean) {
		return t, nil
	}
	values := w.column(columnValue)
	i := slices.IndexFunc(values, func(y float64) bool { return !isFinite(y) })
	if i < 0 {
		return t, fmt.Errorf("%w: the values are too large to add", ErrUndefined)
	}
	again := newSampler(w.design, in.show(p)).newWorker()
	again.run(block)
	x := make([]float64, in.space.dim)
	for j, column := range again.kept()[:len(x)] {
		x[j] = column[i]
	}
	return t, in.undefined(x, values[i])
}

// finish runs the points that do not fill a block, and makes what the settings ask to be kept.
func (r *Run) finish() error {
	s := r.state
	block, rest := s.Goal.Points/blockSize, int(s.Goal.Points%blockSize)
	if rest > 0 && s.Next == block && s.Shard.Index == s.Shard.Count && !s.precise() {
		b := r.runBlocks(newSampler(r.design(s.Plan, rest, 1), r.measure(s.Plan)).newWorker(), block, block+1)
		if b.err != nil {
			return b.err
		}
		s.Rest = &b
	}
	if s.Shard.Index <= 1 {
		points := s.points()
		if s.Shard.Count > 0 {
			points = s.Goal.Points
		}
		s.Sample, s.Spread, s.Tail = r.keep(s.Plan, points), r.spread(s.Plan, points), r.checkTail(points)
	}
	if s.Finished = r.ctx.Err() == nil; s.Finished && r.workers[0] != nil {
		r.workers[0].release()
	}
	return r.ctx.Err()
}

// parallel does the tasks, each once, on at most the given number of threads.
func parallel(threads, tasks int, do func(thread, task int)) {
	var next atomic.Int64
	work := func(thread int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			do(thread, task)
		}
	}
	var group sync.WaitGroup
	for thread := 1; thread < min(threads, tasks); thread++ {
		group.Go(func() { work(thread) })
	}
	work(0)
	group.Wait()
}
