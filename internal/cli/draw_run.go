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

	done               int
	proposed, accepted int64
	overflowed         int
	moments            []sketch.Moments // of each variable, if a summary is wanted
	workers            []*drawWorker
}

type drawWorker struct {
	fill      blockFiller
	quantiles []*sketch.Quantiles
	column    []float64
}

// A drawBlock is a block of draws with what is known of them.
type drawBlock struct {
	numbers            []float64
	proposed, accepted int64
	overflowed         int
	moments            []sketch.Moments
}

// perBlock returns the draws in a block.
func (r *drawRun) perBlock() int { return max(32, blockNumbers/len(r.source.names)) }

func (r *drawRun) draw(ctx context.Context) error {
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
	writer, err := r.newWriter()
	if err != nil {
		return err
	}
	var writing errgroup.Group
	var buffers [2][]float64
	for first := 0; r.done < r.n && ctx.Err() == nil; first += perRound {
		if buffers[0] == nil {
			buffers[0] = kernel.Aligned(min(perRound*perBlock, r.n) * dim)
		}
		numbers := buffers[0][:min(perRound*perBlock, r.n-r.done)*dim]
		err = r.round(ctx, first, numbers, perBlock*dim)
		if err = cmp.Or(writing.Wait(), err); err != nil {
			break
		}
		if threads > 1 {
			writing.Go(func() error { return writer.write(numbers) })
			buffers[0], buffers[1] = buffers[1], buffers[0]
		} else if err = writer.write(numbers); err != nil {
			break
		}
		r.done += len(numbers) / dim
		r.c.progress("drawing", r.done, r.n)
	}
	if err = cmp.Or(writing.Wait(), err, ctx.Err()); err != nil && (r.done == 0 || !errors.Is(err, context.Canceled)) {
		return err
	}
	return writer.close(r.done)
}

// round fills numbers with the blocks from first on, and adds them to the totals in order.
func (r *drawRun) round(ctx context.Context, first int, numbers []float64, blockSize int) error {
	blocks := make([]drawBlock, (len(numbers)-1)/blockSize+1)
	errs := make([]error, len(blocks))
	r.share(len(blocks), func(w *drawWorker, i int) {
		b := &blocks[i]
		b.numbers = numbers[i*blockSize : min((i+1)*blockSize, len(numbers))]
		b.proposed, b.accepted, errs[i] = w.fill(ctx, rng.New(r.c.seed, uint64(first+i)), b.numbers)
		b.overflowed = countNotFinite(b.numbers)
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	if r.c.json || r.c.wantsFigures() {
		if first == 0 {
			r.startSummary(blocks[0].numbers)
		}
		r.share(len(blocks), func(w *drawWorker, i int) { w.summarise(&blocks[i]) })
	}
	for _, b := range blocks {
		r.proposed, r.accepted, r.overflowed = r.proposed+b.proposed, r.accepted+b.accepted, r.overflowed+b.overflowed
		for j, m := range b.moments {
			r.moments[j].Merge(m)
		}
	}
	return nil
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

func countNotFinite(numbers []float64) (n int) {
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
		q := sketch.NewQuantiles(columnOf(firstBlock, j, dim, new([]float64)))
		for _, w := range r.workers {
			w.quantiles = append(w.quantiles, q.Empty())
		}
	}
}

func (w *drawWorker) summarise(b *drawBlock) {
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
