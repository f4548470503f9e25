package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"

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
	load        func(numbers []float64) error // reads the next block, which then need not be made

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
	fill      blockFiller
	quantiles []*sketch.Quantiles
	column    []float64
}

// A drawBlock is a block of draws with what is known of them.
type drawBlock struct {
	numbers []float64
	counts  drawCounts
	moments []sketch.Moments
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

func (r *drawRun) draw(ctx context.Context, write func(numbers []float64) error) (err error) {
	dim := len(r.source.names)
	perBlock := r.perBlock()
	blocks := (r.n-1)/perBlock + 1
	threads, perRound := min(r.c.threads, blocks), 1
	if threads > 1 {
		perRound = min(4*threads, blocks)
	}
	for range threads {
		r.workers = append(r.workers, &drawWorker{fill: r.source.filler()})
	}
	var writing errgroup.Group
	var buffers [2][]float64
	for first := r.firstBlock; r.done < r.n && ctx.Err() == nil; first += perRound {
		if buffers[0] == nil {
			buffers[0] = kernel.Aligned(min(perRound*perBlock, r.n) * dim)
		}
		numbers := buffers[0][:min(perRound*perBlock, r.n-r.done)*dim]
		err = r.round(ctx, first, numbers, perBlock*dim)
		if err = cmp.Or(writing.Wait(), err); err != nil {
			break
		}
		if threads > 1 {
			writing.Go(func() error { return write(numbers) })
			buffers[0], buffers[1] = buffers[1], buffers[0]
		} else if err = write(numbers); err != nil {
			break
		}
		r.done += len(numbers) / dim
		r.c.progress("drawing", r.done, r.n)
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

// round fills numbers with the blocks from first on, and adds them to the totals in order.
func (r *drawRun) round(ctx context.Context, first int, numbers []float64, blockSize int) error {
	blocks := make([]drawBlock, (len(numbers)-1)/blockSize+1)
	errs := make([]error, len(blocks))
	for i := range blocks {
		if blocks[i].numbers = numbers[i*blockSize : min((i+1)*blockSize, len(numbers))]; r.load != nil {
			errs[i] = r.load(blocks[i].numbers)
		}
	}
	if r.load == nil {
		r.share(len(blocks), func(w *drawWorker, i int) {
			b := &blocks[i]
			b.counts.Proposed, b.counts.Accepted, errs[i] = w.fill(ctx, rng.New(r.c.seed, uint64(first+i)), b.numbers)
			b.counts.Overflowed = countNotFinite(b.numbers)
		})
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	if first == 0 && !r.c.long.sharded() && (r.c.json || r.c.wantsFigures()) {
		r.startSummary(blocks[0].numbers)
	}
	if r.quantiles != nil {
		r.share(len(blocks), func(w *drawWorker, i int) { w.summarise(&blocks[i], r.quantiles) })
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

// share has the workers take turns at jobs 0 to n − 1.
func (r *drawRun) share(n int, job func(w *drawWorker, i int)) {
	work := func(k int) {
		for i := k; i < n; i += len(r.workers) {
			job(r.workers[k], i)
		}
	}
	var others sync.WaitGroup
	for k := 1; k < len(r.workers); k++ {
		others.Go(func() { work(k) })
	}
	work(0)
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
