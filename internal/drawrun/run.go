// Package drawrun makes any number of independent draws in bounded memory, on threads or as shards,
// and summarises and judges them. A seed fixes the result however the work is shared.
package drawrun

import (
	"cmp"
	"context"
	"io"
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

// A Run makes draws in blocks, each from the stream that the seed and its number name. Threads
// share the blocks of a round, and one round is written while the next is made.
type Run struct {
	Source
	Seed      uint64
	Draws     int
	Threads   int
	Summarise bool
	Progress  func(done, total int)

	// Done counts the draws so far.
	Done int

	// Shards set these.
	firstBlock  int
	keepMoments func(block []sketch.Moments) error
	stored      []io.Reader                   // draws that need not be made
	load        func(numbers []float64) error // reads the next of them

	counts    counts
	moments   []sketch.Moments // of each variable
	quantiles []*sketch.Quantiles
	workers   []*worker
}

type counts struct{ Proposed, Accepted, Overflowed int64 }

func (c *counts) add(other counts) {
	*c = counts{c.Proposed + other.Proposed, c.Accepted + other.Accepted, c.Overflowed + other.Overflowed}
}

type worker struct {
	fill          filler
	quantiles     []*sketch.Quantiles
	block, column []float64
}

// A block is a block of draws with what is known of them.
type block struct {
	numbers []float64
	counts  counts
	moments []sketch.Moments
	err     error
}

// perBlock returns the draws in a block: enough to fill a sampler's lanes, unless they are very long.
func (r *Run) perBlock() int {
	dim := len(r.Names)
	return max(blockNumbers/dim, min(32, 4*blockNumbers/dim), 1)
}

func (r *Run) streamOf(block int) *rng.Stream { return rng.New(r.Seed, uint64(block)) }

// Make makes the draws, and hands them in order to write, unless that is nil. If the context ends
// it returns that error, and the draws that are done stand.
func (r *Run) Make(ctx context.Context, write func(numbers []float64) error) (err error) {
	dim, perBlock := len(r.Names), r.perBlock()
	threads := r.Threads
	if r.Summarise {
		threads = min(threads, max(1, MostSummarised/dim))
	}
	for range min(threads, (r.Draws-1)/perBlock+1) {
		r.workers = append(r.workers, &worker{fill: r.filler()})
	}
	r.load = r.loader()
	var writing errgroup.Group
	var buffers [2][]float64
	perRound := len(r.workers)
	if r.awaitsSummary() {
		perRound = 1
	}
	for r.Done < r.Draws && ctx.Err() == nil {
		began, draws := time.Now(), min(perRound*perBlock, r.Draws-r.Done)
		var numbers []float64
		if write != nil || r.load != nil {
			if buffers[0] == nil {
				buffers[0] = kernel.Aligned(min(r.longestRound(true)*perBlock, r.Draws) * dim)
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
		r.Done += draws
		r.Progress(r.Done, r.Draws)
		if perRound = max(perRound, len(r.workers)); time.Since(began) < roundTime {
			perRound = min(2*perRound, r.longestRound(numbers != nil))
		}
	}
	for _, w := range r.workers {
		for j, q := range w.quantiles {
			r.quantiles[j].Merge(q)
		}
	}
	if err = cmp.Or(writing.Wait(), err); err != nil || r.Done == r.Draws {
		return err
	}
	return ctx.Err()
}

// Threads wait for each other at the end of a round, so rounds grow until they last this long.
const roundTime = 50 * time.Millisecond

// longestRound returns the most blocks in a round, which are fewer if their draws are held.
func (r *Run) longestRound(held bool) int {
	switch threads := len(r.workers); {
	case threads == 1:
		return 1
	case held:
		return 8 * threads
	default:
		return 256 * threads
	}
}

// round makes the next draws, in numbers unless that is nil, and adds them to the totals in order.
func (r *Run) round(ctx context.Context, draws int, numbers []float64) error {
	dim, perBlock := len(r.Names), r.perBlock()
	if r.load != nil {
		if err := r.load(numbers); err != nil {
			return err
		}
	}
	blocks := make([]block, (draws-1)/perBlock+1)
	r.share(len(blocks), func(w *worker, i int) {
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
			stream := r.streamOf(r.firstBlock + r.Done/perBlock + i)
			if b.counts.Proposed, b.counts.Accepted, b.err = w.fill(ctx, stream, b.numbers); b.err != nil {
				return
			}
			b.counts.Overflowed = countNotFinite(b.numbers)
		}
		if r.awaitsSummary() {
			r.startSummary(b.numbers)
		}
		w.summarise(b, r.quantiles, r.Draws)
	})
	if i := slices.IndexFunc(blocks, func(b block) bool { return b.err != nil }); i >= 0 {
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

// share has the workers do jobs 0 to n − 1, each taking the next when it is free.
func (r *Run) share(n int, job func(w *worker, i int)) {
	var next atomic.Int64
	work := func(w *worker) {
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
