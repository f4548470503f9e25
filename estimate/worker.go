package estimate

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// A worker runs a sampler in one goroutine.
type worker struct {
	*sampler
	machine             *kernel.Machine
	state, values, sums []float64
}

func (s *sampler) newWorker() *worker {
	w := &worker{
		sampler: s, machine: s.kernel.NewMachine(),
		state: kernel.Aligned((rowSobol + s.dims) * lanes),
		sums:  kernel.Aligned(s.summed * sumRows * lanes),
	}
	size := s.stored * s.turns * lanes
	if s.points == blockSize {
		if spare, ok := spareValues.Get().(*[]float64); ok && cap(*spare) >= size {
			w.values = (*spare)[:size]
		}
	}
	if w.values == nil {
		w.values = kernel.Aligned(size)
	}
	for lane := range lanes {
		row(w.state, rowCount)[lane] = float64((s.points - lane + lanes - 1) / lanes)
	}
	return w
}

// spareValues holds the memory of blocks. A short run spends longer on getting that than on filling it.
var spareValues sync.Pool

// release ends the use of the worker, and of every column that it has returned.
func (w *worker) release() {
	spareValues.Put(new(w.values))
	w.values = nil
}

func row(buffer []float64, r int) *[lanes]float64 { return (*[lanes]float64)(buffer[r*lanes:]) }

// seedStreams gives each lane a stream of its own, in the first rows of a state.
func seedStreams(state []float64, seed, key, number uint64) {
	var r rng.Stream
	r.Seed(seed, key, number)
	for i := range state[:random.StateRows*lanes] {
		state[i] = math.Float64frombits(r.Uint64())
	}
}

// run computes a block.
func (w *worker) run(block int64) {
	if !w.sobol || w.dims == rng.SobolDims {
		seedStreams(w.state, w.seed, w.key, uint64(block))
	}
	for d := range w.dims {
		for lane, points := range w.scrambles {
			row(w.state, rowSobol+d)[lane] = math.Float64frombits(points.Word(uint64(block)*blockTurns, d) ^ w.offsets[lane])
		}
	}
	clear(w.sums)
	clear(w.state[rowTurn*lanes : rowSobol*lanes])
	for c := range w.summed {
		high, low := row(w.sums, c*sumRows+rowHigh), row(w.sums, c*sumRows+rowLow)
		for lane := range lanes {
			high[lane], low[lane] = math.Inf(-1), math.Inf(1)
		}
	}
	w.machine.Run(0, w.state, w.directions, w.values, w.sums)
}

// column returns the last block's values of a measured quantity.
func (w *worker) column(i int) []float64 { return w.values[w.columns[i]*w.turns*lanes:][:w.points] }

// kept returns the last block's values of each kept quantity.
func (w *worker) kept() [][]float64 {
	kept := make([][]float64, len(w.columns)-w.measured)
	for i := range kept {
		kept[i] = w.column(w.measured + i)
	}
	return kept
}
