package mcmc

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A pool spreads work over goroutines, once a run has lasted long enough for that to pay.
type pool struct {
	model        Model
	job          *job
	proposal     Proposal
	threads      int
	workers      []*worker
	began        time.Time
	perIteration time.Duration // of an iteration of all groups, lately
	ahead        time.Duration // how long the work in hand should take
}

func newPool(m Model, j *job, s Settings) pool {
	return pool{model: m, job: j, proposal: s.Proposal, threads: max(s.Threads, 1), began: time.Now()}
}

// Waking a thread costs tens of microseconds, and splitting a group needs the model compiled again.
const (
	singleThreadTime = 2 * time.Millisecond
	unsplitTime      = 20 * time.Millisecond
)

func (p *pool) expectedTime() time.Duration { return time.Since(p.began) + p.ahead }

// each does n tasks, and returns the error of the first that fails.
func (p *pool) each(n int, task func(w *worker, i int) error) error {
	threads := max(1, min(p.threads, n))
	if p.expectedTime() < singleThreadTime {
		threads = 1
	}
	for len(p.workers) < threads {
		p.workers = append(p.workers, &worker{
			model: p.model, job: p.job, proposal: p.proposal,
			evaluators: map[int]Evaluator{}, samplers: map[int]sampler{}, fitter: newFitter(p.job),
		})
	}
	errs := make([]error, n)
	var next atomic.Int64
	work := func(w *worker) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			errs[i] = task(w, i)
		}
	}
	var others sync.WaitGroup
	for _, w := range p.workers[1:threads] {
		others.Go(func() { work(w) })
	}
	work(p.workers[0])
	others.Wait()
	// A fault outranks the cancellation that it may have coincided with.
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil && !cancelled(err) }); i >= 0 {
		return errs[i]
	}
	return cmp.Or(errs...)
}

func cancelled(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// start finds starts for the groups that have none.
func (p *pool) start(ctx context.Context, groups []*group) error {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.Stage != unstarted })
	return p.each(len(groups), func(w *worker, i int) error {
		err := w.start(ctx, groups[i])
		if err == nil {
			groups[i].beginWarmup(p.job)
		}
		return err
	})
}

// probeTails looks for an improper tail in each group that may have one.
func (p *pool) probeTails(ctx context.Context, groups []*group) error {
	return p.each(len(groups), func(w *worker, i int) (err error) {
		groups[i].Improper, err = w.probeTails(ctx, groups[i])
		return err
	})
}

// run runs the tasks, and writes their draws. Spare threads take a share of a group's chains.
func (p *pool) run(ctx context.Context, tasks []task) error {
	if len(tasks) == 0 {
		return nil
	}
	began, iterations := time.Now(), time.Duration(tasks[0].block.draws*tasks[0].block.thin)
	p.ahead = p.perIteration * iterations
	defer func() { p.perIteration, p.ahead = time.Since(began)/iterations, 0 }()
	size := GroupSize
	if spare := p.threads / len(tasks); spare > 1 && p.expectedTime() > unsplitTime {
		if size = lanesFor(1); p.job.Cost == 0 { // plain Go pays nothing for an idle lane
			size = (len(tasks[0].group.Chains) + spare - 1) / spare
		}
	}
	type piece struct {
		task
		chains []*chain
	}
	var pieces []piece
	for _, s := range tasks {
		for chains := range slices.Chunk(s.group.Chains, size) {
			pieces = append(pieces, piece{s, chains})
		}
	}
	return p.each(len(pieces), func(w *worker, i int) error {
		p := pieces[i]
		err := w.advance(ctx, p.block, p.chains)
		if p.to.Table != nil && (err == nil || cancelled(err)) {
			err = cmp.Or(w.write(p.block, p.chains, p.to), err)
		}
		return err
	})
}
