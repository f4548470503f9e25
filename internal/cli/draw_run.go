package cli

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/internal/drawrun"
	"github.com/carlo-mc/carlo/internal/runfile"
)

// A drawRun is a run of draws with the place that they go.
type drawRun struct {
	drawrun.Run
	c      *command
	source *drawSource
	output *output // nil if only a summary is wanted
	format drawfile.Format
}

// pursue makes the draws as the flags say: whole, as a shard, on Slurm, or by merging.
func (r *drawRun) pursue(ctx context.Context) (*result, error) {
	c, l := r.c, &r.c.long
	r.Source, r.Seed, r.Threads = r.source.Source, c.seed, c.threads
	r.Progress = func(done, total int) { c.progress("drawing", done, total) }
	if r.Summarise = c.json || c.wantsFigures(); l.sharded() {
		r.Summarise = c.shardContents() == runfile.Summary
	}
	if r.Summarise && len(r.Names) > drawrun.MostSummarised {
		return nil, badInputf("a draw has %d numbers, and a summary takes at most %d; write the draws with -o alone", len(r.Names), drawrun.MostSummarised)
	}
	var err error
	switch shards := c.invocation().shards; {
	case l.slurm.tasks > 0:
		return c.submit(ctx)
	case c.alreadyDone():
		return c.shardResult(), nil
	case l.sharded():
		l.saved.Close()
		return c.shardResult(), c.save(l.shardPath, true, func(w io.Writer) error { return explainDrawing(r.WriteShard(ctx, l.shard, w)) })
	case shards == nil:
		err = r.deliver(ctx)
	case shards.Hold(runfile.Summary) && r.output == nil:
		err = addShards(shards, r.AddSummary)
	case shards.Hold(runfile.Draws):
		if err = addShards(shards, r.AddDraws); err == nil {
			err = r.deliver(ctx)
		}
	default:
		c.remarkf("Shards that were made with --json hold no draws, so all the draws are being made again.")
		err = r.deliver(ctx)
	}
	if err != nil && (!errors.Is(err, syscall.EPIPE) || r.result().verdict.OK()) { // a closed pipe hides no failed verdict
		return nil, err
	}
	return r.result(), nil
}

func addShards(shards runfile.Shards, add func(runfile.Shard, *io.SectionReader) error) error {
	for _, f := range shards {
		if err := add(f.Shard, f.Body()); err != nil {
			return badInputf("cannot merge %s: %w", f.Path, err)
		}
	}
	return nil
}

// deliver makes the draws and writes them. An interrupted run keeps those that it has.
func (r *drawRun) deliver(ctx context.Context) error {
	writer, err := r.newWriter()
	if err != nil {
		return err
	}
	if err := r.Make(ctx, writer.write); err != nil && (r.Done == 0 || !errors.Is(err, context.Canceled)) {
		return explainDrawing(err)
	}
	return writer.close(r.Done)
}
