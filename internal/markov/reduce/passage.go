package reduce

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// Table returns an n×n table of zeros.
func Table(n int) [][]float64 { return slices.Collect(slices.Chunk(make([]float64, n*n), max(n, 1))) }

// Unpack returns a sparse matrix as a table.
func Unpack(m *sparse.Matrix) [][]float64 {
	table := Table(m.Len())
	for i, row := range table {
		to, p := m.Row(i)
		for k, j := range to {
			row[j] = p[k]
		}
	}
	return table
}

// PassageTimes returns the mean steps from each state to each other of an irreducible chain, in time
// n³. It returns nil if they are too long for float64.
func PassageTimes(ctx context.Context, m *sparse.Matrix) ([][]float64, error) {
	h := halving{worker: workers.Get().(*worker)}
	defer workers.Put(h.worker)
	times, err := h.times(ctx, Unpack(m), slices.Repeat([]float64{1}, m.Len()))
	if err != nil || slices.ContainsFunc(times, func(row []float64) bool { return !(slices.Max(row) < 1/negligible) }) {
		return nil, err
	}
	return times, nil
}

type halving struct {
	*worker
	dense Dense
}

// times solves a chain whose steps have the given durations. The times to one half of the states
// follow from the chain watched on that half alone.
func (h *halving) times(ctx context.Context, p [][]float64, durations []float64) ([][]float64, error) {
	n := len(p)
	times := Table(n)
	if n == 1 {
		return times, nil
	}
	for _, targets := range [...]span{{0, n / 2}, {n / 2, n}} {
		// Rotating the states puts the targets last.
		rotate := func(row []float64) []float64 { return slices.Concat(row[targets.high:], row[:targets.high]) }
		count := n - (targets.high - targets.low)
		h.dense.reset(n)
		for i := range n {
			h.dense.SetRow(i, rotate(p[(i+targets.high)%n]))
		}
		f := front{places: make([]int32, n), exits: make([]float64, count)}
		f.lower, f.upper = make([]float64, f.side()), make([]float64, f.side())
		if err := h.eliminate(ctx, &h.dense, f.exits); err != nil {
			return nil, err
		}
		watched := Table(n - count)
		for i, row := range watched {
			h.dense.GetRow(row, count+i, count)
		}
		f.copyFrom(&h.dense)
		waits := rotate(durations)
		f.collect(waits)
		within, err := h.times(ctx, watched, waits[count:])
		if err != nil {
			return nil, err
		}
		toTargets := func(i int) []float64 { return times[(i+targets.high)%n][targets.low:targets.high] }
		for i, row := range within {
			copy(toTargets(count+i), row)
		}
		for k := count - 1; k >= 0; k-- {
			row := toTargets(k)
			floats.AddConst(waits[k], row)
			for j, share := range f.right(k) {
				if share != 0 {
					floats.AddScaled(row, share, toTargets(k+1+j))
				}
			}
		}
	}
	return times, nil
}
