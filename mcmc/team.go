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

// A team spreads work over goroutines, once a run has lasted long enough for that to pay.
type team struct {
	model    Model
	job      *job
	proposal Proposal
	threads  int
	workers  []*worker
	began    time.Time
	pace     time.Duration // of an iteration of all groups, lately
	ahead    time.Duration // how long the work in hand should take
}

func newTeam(m Model, j *job, s Settings) team {
	return team{model: m, job: j, proposal: s.Proposal, threads: max(s.Threads, 1), began: time.Now()}
}

// Waking a thread costs tens of microseconds, and splitting a group needs the model compiled again.
const (
	soloTime  = 2 * time.Millisecond
	wholeTime = 20 * time.Millisecond
)

func (t *team) lasts() time.Duration { return time.Since(t.began) + t.ahead }

// each does n tasks, and returns the error of the first that fails.
func (t *team) each(n int, task func(w *worker, i int) error) error {
	threads := max(1, min(t.threads, n))
	if t.lasts() < soloTime {
		threads = 1
	}
	for len(t.workers) < threads {
		t.workers = append(t.workers, &worker{
			model: t.model, job: t.job, proposal: t.proposal,
			evaluators: map[int]Evaluator{}, steppers: map[int]stepper{}, fitter: newFitter(t.job),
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
	for _, w := range t.workers[1:threads] {
		others.Go(func() { work(w) })
	}
	work(t.workers[0])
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
func (t *team) start(ctx context.Context, groups []*group) error {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.Stage != unstarted })
	return t.each(len(groups), func(w *worker, i int) error {
		err := w.start(ctx, groups[i])
		if err == nil {
			groups[i].beginWarmup(t.job)
		}
		return err
	})
}

// run runs the stints, and writes their draws. Spare threads take a share of a group's chains.
func (t *team) run(ctx context.Context, stints []stint) error {
	if len(stints) == 0 {
		return nil
	}
	began, iterations := time.Now(), time.Duration(stints[0].leg.draws*stints[0].leg.thin)
	t.ahead = t.pace * iterations
	defer func() { t.pace, t.ahead = time.Since(began)/iterations, 0 }()
	size := GroupSize
	if spare := t.threads / len(stints); spare > 1 && t.lasts() > wholeTime {
		if size = lanesFor(1); t.job.Cost == 0 { // plain Go pays nothing for an idle lane
			size = (len(stints[0].group.Chains) + spare - 1) / spare
		}
	}
	type piece struct {
		stint
		chains []*chain
	}
	var pieces []piece
	for _, s := range stints {
		for chains := range slices.Chunk(s.group.Chains, size) {
			pieces = append(pieces, piece{s, chains})
		}
	}
	return t.each(len(pieces), func(w *worker, i int) error {
		p := pieces[i]
		err := w.advance(ctx, p.leg, p.chains)
		if p.sheet.Table != nil && (err == nil || cancelled(err)) {
			err = cmp.Or(w.write(p.leg, p.chains, p.sheet), err)
		}
		return err
	})
}
