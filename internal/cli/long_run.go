package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/carlo-mc/carlo/internal/runfile"
)

// A runState is the state of a sampler or an estimator. Its zero value is no state.
type runState interface {
	comparable
	Encode(w io.Writer) error
}

// A slicedRun advances in slices, between which its state can be saved.
type slicedRun[S runState] interface {
	Advance(ctx context.Context) (done bool, err error)
	State() S
}

// resumable is work that can be saved, resumed and split.
type resumable[S runState] struct {
	// start begins the shard, or goes on from the saved state if there is one. An error that
	// has no status is taken as a refusal of that state.
	start  func(shard runfile.Shard, saved S) (slicedRun[S], error)
	decode func(io.Reader) (S, error)
	merge  func(...io.Reader) (S, error)
	// conclude returns the result of a state, or nil if it is too early to have one.
	conclude func(S) (*result, error)
}

// pursue does the work as the flags say: whole, from a checkpoint, as a shard, on Slurm, or by
// merging. An interrupted run gives the result of its work so far, if it has one.
func (work resumable[S]) pursue(ctx context.Context, c *command) (*result, error) {
	l := &c.long
	var none S
	switch shards := c.invocation().shards; {
	case shards != nil:
		return work.join(shards)
	case l.slurm.tasks > 0:
		if _, err := work.start(runfile.Shard{Index: 1, Count: l.slurm.tasks}, none); err != nil {
			return nil, err
		}
		return c.submit(ctx)
	case c.alreadyDone():
		return c.shardResult(), nil
	}
	run, err := work.resume(c)
	if err != nil {
		return nil, err
	}
	kept := cmp.Or(l.checkpoint, l.shardPath)
	err = advance(ctx, c, run, kept)
	switch {
	case errors.Is(err, context.Canceled):
		return work.salvage(c, run.State(), kept)
	case err != nil:
		return nil, err
	case !l.sharded():
		return work.conclude(run.State())
	case kept != l.shardPath:
		err = c.save(l.shardPath, true, run.State().Encode)
	}
	return c.shardResult(), err
}

// salvage gives the result of an interrupted run, whose state is kept in the file if one is named.
func (work resumable[S]) salvage(c *command, state S, kept string) (*result, error) {
	const quickSize = 16 << 20 // of a state whose draws can be summarised and written within a second
	stopped := context.Canceled
	if kept != "" {
		stopped = exit{statusInterrupted, fmt.Errorf("interrupted; the work so far is in %s, and the same command goes on from it", kept)}
		if info := statInput(kept); c.long.sharded() || info != nil && info.Size() > quickSize {
			return nil, stopped
		}
	}
	slow := time.AfterFunc(time.Second, func() { c.remarkf("Writing the work so far; interrupt again to give it up.") })
	defer slow.Stop()
	r, err := work.conclude(state)
	if r == nil {
		return nil, cmp.Or(err, stopped)
	}
	if kept != "" {
		c.remarkf("The same command goes on from %s.", kept)
	}
	return r, err
}

func (work resumable[S]) resume(c *command) (slicedRun[S], error) {
	var state S
	saved := c.long.saved
	if saved == nil {
		return work.start(c.long.shard, state)
	}
	state, err := work.decode(saved.Body())
	saved.Close() // Windows cannot replace an open file
	var run slicedRun[S]
	if err == nil {
		run, err = work.start(c.long.shard, state)
	}
	if err == nil {
		c.remarkf("Resuming from %s.", saved.Path)
	} else if exitOf(err).status == statusFailed {
		err = refuseSaved(fmt.Errorf("%s: %w", saved.Path, err))
	}
	return run, err
}

// advance runs until the end or an error. Given a path, it saves the state there at the start, now
// and then, and when the run ends or is interrupted.
func advance[S runState](ctx context.Context, c *command, run slicedRun[S], path string) error {
	began := time.Now()
	due := began
	save := func(finished bool) error {
		if path == "" {
			return nil
		}
		before := time.Now()
		err := c.save(path, finished, run.State().Encode)
		due = time.Now().Add(savingInterval(time.Since(began), time.Since(before)))
		return err
	}
	if c.long.saved != nil {
		due = began.Add(savingInterval(0, 0))
	}
	for {
		if !time.Now().Before(due) {
			if err := save(false); err != nil {
				return err
			}
		}
		switch done, err := run.Advance(ctx); {
		case err != nil && !errors.Is(err, context.Canceled):
			return err
		case err != nil || done:
			return cmp.Or(save(err == nil), err)
		}
	}
}

// savingInterval risks a tenth of the work so far, or at most a minute of it, as long as saving
// then takes no more than 2% of the time.
func savingInterval(elapsed, lastSave time.Duration) time.Duration {
	return max(time.Second/5, min(elapsed/10, time.Minute), 50*lastSave)
}

func (work resumable[S]) join(shards runfile.Shards) (*result, error) {
	bodies := make([]io.Reader, len(shards))
	for i, f := range shards {
		bodies[i] = f.Body()
	}
	whole, err := work.merge(bodies...)
	if err != nil {
		return nil, badInputf("cannot merge: %w", err)
	}
	return work.conclude(whole)
}
