package reduce

import (
	"context"
	"math/bits"
	"slices"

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
	levels [32]Dense // an elimination for each depth of halving
	result Dense
}

// times solves a chain whose steps have the given durations. The times to one half of the states
// follow from the chain watched on that half alone.
func (h *halving) times(ctx context.Context, p [][]float64, durations []float64) ([][]float64, error) {
	n := len(p)
	times := Table(n)
	if n == 1 {
		return times, nil
	}
	d := &h.levels[bits.Len(uint(n-1))]
	for _, targets := range [...]span{{0, n / 2}, {n / 2, n}} {
		// Rotating the states puts the targets last.
		rotate := func(row []float64) []float64 { return slices.Concat(row[targets.high:], row[:targets.high]) }
		count := n - targets.len()
		d.reset(n)
		for i := range n {
			d.SetRow(i, rotate(p[(i+targets.high)%n]))
		}
		f := front{exits: make([]float64, count), whole: d, lower: make([]float64, count)}
		if err := h.eliminate(ctx, d, f.exits); err != nil {
			return nil, err
		}
		watched := Table(n - count)
		for i, row := range watched {
			d.GetRow(row, count+i, count)
		}
		waits := rotate(durations)
		f.collect(waits)
		within, err := h.times(ctx, watched, waits[count:])
		if err != nil {
			return nil, err
		}
		h.substitute(d, waits[:count], within)
		for i := range n {
			h.result.GetRow(times[(i+targets.high)%n][targets.low:targets.high], i, 0)
		}
	}
	return times, nil
}

// substitute sets the result to the times from all states of d to those that remain, given the
// times among these and each eliminated state's wait for a later one.
func (h *halving) substitute(d *Dense, waits []float64, within [][]float64) {
	times, panels, row := &h.result, span{0, panelsOf(len(within))}, make([]float64, len(within))
	times.reset(d.n)
	for k, wait := range waits {
		for j := range row {
			row[j] = wait
		}
		times.SetRow(k, row)
	}
	for i, row := range within {
		times.SetRow(len(waits)+i, row)
	}
	for block := panelsOf(len(waits)) - 1; block >= 0; block-- {
		rows := span{block * lanes, min((block+1)*lanes, len(waits))}
		h.addProduct(times, d, times, rows, span{rows.high, d.n}, panels)
		for p := range panels.high {
			for k := rows.high - 2; k >= rows.low; k-- {
				h.addRow(times.from(k, p), d.from(k, block)[k+1-rows.low:rows.len()], times.from(k+1, p), 1)
			}
		}
	}
}
