package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/sketch"
	"github.com/carlo-mc/carlo/rng"
)

// blockNumbers is about how many numbers come from one stream. It is part of what a seed means.
const blockNumbers = 1 << 15

// A drawRun makes draws in blocks, each from the stream that the seed and its number name. Threads
// share the blocks of a round, and one round is written while the next is made.
type drawRun struct {
	c      *command
	n      int
	source *drawSource
	output *output // nil if only a summary is wanted
	format string

	// A shard sets these.
	firstBlock  int
	keepMoments func(block []sketch.Moments) error
	load        func(numbers []float64) error // reads the next draws, which then need not be made

	done      int
	counts    drawCounts
	moments   []sketch.Moments // of each variable, if a summary is wanted
	quantiles []*sketch.Quantiles
	workers   []*drawWorker
}

type drawCounts struct{ Proposed, Accepted, Overflowed int64 }

func (c *drawCounts) add(other drawCounts) {
	*c = drawCounts{c.Proposed + other.Proposed, c.Accepted + other.Accepted, c.Overflowed + other.Overflowed}
}

type drawWorker struct {
	fill          blockFiller
	quantiles     []*sketch.Quantiles
	block, column []float64
}

// A drawBlock is a block of draws with what is known of them.
type drawBlock struct {
	numbers []float64
	counts  drawCounts
	moments []sketch.Moments
	err     error
}

// perBlock returns the draws in a block.
func (r *drawRun) perBlock() int { return max(32, blockNumbers/len(r.source.names)) }

// deliver makes the draws and writes them. An interrupted run keeps those that it has.
func (r *drawRun) deliver(ctx context.Context) error {
	writer, err := r.newWriter()
	if err != nil {
		return err
	}
	if err := r.draw(ctx, writer.write); err != nil && (r.done == 0 || !errors.Is(err, context.Canceled)) {
		return err
	}
	return writer.close(r.done)
}

// draw makes the draws, and hands them in order to write, unless that is nil.
func (r *drawRun) draw(ctx context.Context, write func(numbers []float64) error) (err error) {
	dim, perBlock := len(r.source.names), r.perBlock()
	for range min(r.c.threads, (r.n-1)/perBlock+1) {
		r.workers = append(r.workers, &drawWorker{fill: r.source.filler()})
	}
	var writing errgroup.Group
	var buffers [2][]float64
	perRound := len(r.workers)
	if r.awaitsSummary() {
		perRound = 1
	}
	for r.done < r.n && ctx.Err() == nil {
		began, draws := time.Now(), min(perRound*perBlock, r.n-r.done)
		var numbers []float64
		if write != nil || r.load != nil {
			if buffers[0] == nil {
				buffers[0] = kernel.Aligned(min(r.longestRound(true)*perBlock, r.n) * dim)
			}
			numbers = buffers[0][:draws*dim]
		}
		err = r.round(ctx, draws, numbers)
		if err = cmp.Or(writing.Wait(), err); err != nil {
			break
		}
		if write != nil && len(r.workers) > 1 {
			writing.Go(func() error { return write(numbers) })
			buffers[0], buffers[1] = buffers[1], buffers[0]
		} else if write != nil {
			if err = write(numbers); err != nil {
				break
			}
		}
		r.done += draws
		r.c.progress("drawing", r.done, r.n)
		if perRound = max(perRound, len(r.workers)); time.Since(began) < roundTime {
			perRound = min(2*perRound, r.longestRound(numbers != nil))
		}
	}
	for _, w := range r.workers {
		for j, q := range w.quantiles {
			r.quantiles[j].Merge(q)
		}
	}
	if err = cmp.Or(writing.Wait(), err); err != nil || r.done == r.n {
		return err
	}
	return ctx.Err()
}

// Threads wait for each other at the end of a round, so rounds grow until they last this long.
const roundTime = 50 * time.Millisecond

// longestRound returns the most blocks in a round, which are fewer if their draws are held.
func (r *drawRun) longestRound(held bool) int {
	switch threads := len(r.workers); {
	case threads == 1:
		return 1
	case held:
		return 8 * threads
	default:
		return 256 * threads
	}
}

// awaitsSummary reports whether a summary is to be started from the first block.
func (r *drawRun) awaitsSummary() bool {
	return r.quantiles == nil && !r.c.long.sharded() && (r.c.json || r.c.wantsFigures())
}

// round makes the next draws, in numbers unless that is nil, and adds them to the totals in order.
func (r *drawRun) round(ctx context.Context, draws int, numbers []float64) error {
	dim, perBlock := len(r.source.names), r.perBlock()
	if r.load != nil {
		if err := r.load(numbers); err != nil {
			return err
		}
	}
	blocks := make([]drawBlock, (draws-1)/perBlock+1)
	r.share(len(blocks), func(w *drawWorker, i int) {
		b, size := &blocks[i], min(perBlock, draws-i*perBlock)*dim
		if numbers != nil {
			b.numbers = numbers[i*perBlock*dim:][:size]
		} else {
			if len(w.block) < size {
				w.block = kernel.Aligned(size)
			}
			b.numbers = w.block[:size]
		}
		if r.load == nil {
			stream := rng.New(r.c.seed, uint64(r.firstBlock+r.done/perBlock+i))
			if b.counts.Proposed, b.counts.Accepted, b.err = w.fill(ctx, stream, b.numbers); b.err != nil {
				return
			}
			b.counts.Overflowed = countNotFinite(b.numbers)
		}
		if r.awaitsSummary() {
			r.startSummary(b.numbers)
		}
		w.summarise(b, r.quantiles)
	})
	if i := slices.IndexFunc(blocks, func(b drawBlock) bool { return b.err != nil }); i >= 0 {
		return blocks[i].err
	}
	for _, b := range blocks {
		r.counts.add(b.counts)
		r.addMoments(b.moments)
		if r.keepMoments != nil {
			if err := r.keepMoments(b.moments); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *drawRun) addMoments(block []sketch.Moments) {
	for j, m := range block {
		r.moments[j].Merge(m)
	}
}

// share has the workers do jobs 0 to n − 1, each taking the next when it is free.
func (r *drawRun) share(n int, job func(w *drawWorker, i int)) {
	var next atomic.Int64
	work := func(w *drawWorker) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(w, i)
		}
	}
	var others sync.WaitGroup
	for _, w := range r.workers[1:min(n, len(r.workers))] {
		others.Go(func() { work(w) })
	}
	work(r.workers[0])
	others.Wait()
}

func countNotFinite(numbers []float64) (n int64) {
	if sum := floats.Sum(numbers); sum-sum == 0 {
		return 0
	}
	for _, x := range numbers {
		if math.IsInf(x, 0) || math.IsNaN(x) {
			n++
		}
	}
	return n
}

func (r *drawRun) startSummary(firstBlock []float64) {
	dim := len(r.source.names)
	r.moments = make([]sketch.Moments, dim)
	for j := range dim {
		r.quantiles = append(r.quantiles, sketch.NewQuantiles(columnOf(firstBlock, j, dim, new([]float64))))
	}
}

// summarise adds a block to the worker's own sketches, which are like the run's.
func (w *drawWorker) summarise(b *drawBlock, like []*sketch.Quantiles) {
	for _, q := range like[len(w.quantiles):] {
		w.quantiles = append(w.quantiles, q.Empty())
	}
	for j, q := range w.quantiles {
		column := columnOf(b.numbers, j, len(w.quantiles), &w.column)
		q.Add(column)
		b.moments = append(b.moments, sketch.MomentsOf(column))
	}
}

// columnOf returns number j of each row, using scratch for room if it needs any.
func columnOf(rows []float64, j, dim int, scratch *[]float64) []float64 {
	if dim == 1 {
		return rows
	}
	column := (*scratch)[:0]
	for i := j; i < len(rows); i += dim {
		column = append(column, rows[i])
	}
	*scratch = column
	return column
}
