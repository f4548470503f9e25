package reduce

import (
	"context"

	"github.com/carlo-mc/carlo/internal/markov/vector"
)

// leastExit replaces an exit probability that has all but underflowed, so that dividing by it stays
// finite. The elimination is then of use only for finding the likeliest state.
const leastExit = 1e-300

// eliminate removes the first len(exits) states of d, and ignores its diagonal.
//
// Afterwards exits[k] is the probability of leaving k for a later state, in the chain watched only
// on k and later states. The entries to the right of (k, k) say where it then goes, and sum to 1;
// those below it are that chain's probabilities of entering k. The rest of d is the chain watched on
// the states that remain. No entry ever exceeds 1.
func (w *worker) eliminate(ctx context.Context, d *Dense, exits []float64) error {
	if d.n <= lanes {
		w.eliminateBlock(d, span{0, len(exits)}, d.n, exits)
		return nil
	}
	states := span{0, len(exits)}
	if err := w.eliminateHalves(ctx, d, states, exits); err != nil {
		return err
	}
	w.addProduct(d, d, d, span{states.high, d.n}, states, span{panelsOf(states.high), panelsOf(d.n)})
	return nil
}

// eliminateHalves finishes the rows and the panels of states that begin a panel. Halving them puts
// nearly all the work in large products.
func (w *worker) eliminateHalves(ctx context.Context, d *Dense, states span, exits []float64) error {
	if states.len() <= lanes {
		w.eliminateBlock(d, states, states.high, exits)
		w.solveRight(d, states, exits)
		w.solveBelow(d, states)
		return ctx.Err()
	}
	middle := min(states.low+panelsOf(states.len())/2*lanes, states.low+depth)
	if err := w.eliminateHalves(ctx, d, span{states.low, middle}, exits); err != nil {
		return err
	}
	done, rest := span{states.low, middle}, span{middle, states.high}
	w.addProduct(d, d, d, rest, done, span{middle / lanes, panelsOf(d.n)})
	w.addProduct(d, d, d, span{rest.high, d.n}, done, span{middle / lanes, panelsOf(rest.high)})
	return w.eliminateHalves(ctx, d, rest, exits)
}

// eliminateBlock eliminates states that begin a panel, within that panel and down to the row before
// end. The panels to the right count only through the sums of their rows.
func (w *worker) eliminateBlock(d *Dense, states span, end int, exits []float64) {
	first, panel := states.low, states.low/lanes
	var beyond [lanes]float64
	for p := panel + 1; p < panelsOf(d.n); p++ {
		for k := range states.len() {
			beyond[k] += vector.Sum(d.from(first+k, p)[:lanes])
		}
	}
	block, width := d.from(first, panel), min(lanes, d.n-first)
	pivot := w.square[:lanes]
	clear(pivot)
	for k := range states.len() {
		row := block[k*lanes:][k+1 : width]
		exits[first+k] = max(beyond[k]+vector.Sum(row), leastExit)
		scale := 1 / exits[first+k]
		for j := range row {
			row[j] *= scale
		}
		pivot[k] = 0
		copy(pivot[k+1:], row)
		below := block[(k+1)*lanes:]
		w.outer.Run(end-first-k-1, below[k:], pivot, below)
		for i, share := k+1, beyond[k]*scale; i < states.len() && share != 0; i++ {
			beyond[i] += block[i*lanes+k] * share
		}
	}
}

// solveRight finishes the rows of a block in the panels to its right.
func (w *worker) solveRight(d *Dense, states span, exits []float64) {
	first, count, panel := states.low, states.len(), states.low/lanes
	block := d.from(first, panel)
	w.share(span{panel + 1, panelsOf(d.n)}, 1, 2*count*count*lanes, func(w *worker, panels span) {
		for p := panels.low; p < panels.high; p++ {
			right := d.from(first, p)
			for k := range count {
				w.addRow(right[k*lanes:], block[k*lanes:][:k], right, 1/exits[first+k])
			}
		}
	})
}

// solveBelow finishes the panel of a block in the rows below it.
func (w *worker) solveBelow(d *Dense, states span) {
	first, count, panel := states.low, states.len(), states.low/lanes
	// Row k of routes says where mass that enters state k passes, by any route through the block.
	block, routes := d.from(first, panel), w.square
	for k := count - 1; k >= 0; k-- {
		row, route := block[k*lanes:][:lanes], routes[k*lanes:]
		clear(route[:k+1])
		copy(route[k+1:lanes], row[k+1:])
		w.addRow(route, row[k+1:count], route[lanes:], 1)
	}
	w.eachStrip(d, span{states.high, d.n}, states, 1, func(w *worker, rows span) {
		w.addStrip(d.from(rows.low, panel), routes, rows.len(), count)
	})
}
