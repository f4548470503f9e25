package reduce

import "context"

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
	const tiny = 10 // below this, a kernel is not worth its call
	if d.n <= tiny {
		eliminateBlock(d, span{0, len(exits)}, d.n, exits)
		return nil
	}
	all := panelsOf(d.n)
	for first := 0; first < len(exits); first += depth {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(first+depth, len(exits))
		for k := first; k < end; k += lanes {
			states, next := span{k, min(k+lanes, end)}, k/lanes+1
			w.eliminatePanel(d, states, exits)
			w.addProduct(d, d, d, span{states.high, end}, states, span{next, all})
			w.addProduct(d, d, d, span{end, d.n}, states, span{next, panelsOf(end)})
		}
		w.addProduct(d, d, d, span{end, d.n}, span{first, end}, span{panelsOf(end), all})
	}
	return nil
}

// eliminatePanel finishes the rows of states that begin a panel, and the panel itself.
func (w *worker) eliminatePanel(d *Dense, states span, exits []float64) {
	first, count, panel := states.low, states.high-states.low, states.low/lanes
	eliminateBlock(d, states, states.high, exits)
	block := d.from(first, panel)
	for p := panel + 1; p < panelsOf(d.n); p++ {
		right := d.from(first, p)
		for k := range count {
			w.addRow(right[k*lanes:], block[k*lanes:][:k], right, 1/exits[first+k])
		}
	}
	// Row k of carry says where mass that enters state k passes, by any route through these states.
	for k := count - 1; k >= 0; k-- {
		row, carry := block[k*lanes:][:lanes], w.carry[k*lanes:]
		clear(carry[:k+1])
		copy(carry[k+1:lanes], row[k+1:])
		w.addRow(carry, row[k+1:count], carry[lanes:], 1)
	}
	for i := states.high; i < d.n; i += stripRows {
		rows := min(stripRows, d.n-i)
		w.pack(d, i, rows, first, count)
		w.addStrip(d.from(i, panel), w.carry, rows, count)
	}
}

// eliminateBlock eliminates states within their own panel, down to the row before end. The panels
// to the right count only through the sums of their rows.
func eliminateBlock(d *Dense, states span, end int, exits []float64) {
	first, panel := states.low, states.low/lanes
	var beyond [lanes]float64
	for p := panel + 1; p < panelsOf(d.n); p++ {
		for k := range states.high - first {
			beyond[k] += sum(d.from(first+k, p)[:min(lanes, d.n-p*lanes)])
		}
	}
	block, width := d.from(first, panel), min(lanes, d.n-first)
	for k := range states.high - first {
		row := block[k*lanes:][k+1 : width]
		exits[first+k] = max(beyond[k]+sum(row), leastExit)
		scale := 1 / exits[first+k]
		for j := range row {
			row[j] *= scale
		}
		for i := k + 1; i < end-first; i++ {
			if entry := block[i*lanes+k]; entry != 0 {
				addScaled(block[i*lanes+k+1:], entry, row)
				beyond[i] += entry * (beyond[k] * scale)
			}
		}
	}
}

func sum(xs []float64) float64 {
	var even, odd float64
	for ; len(xs) >= 2; xs = xs[2:] {
		even, odd = even+xs[0], odd+xs[1]
	}
	if len(xs) > 0 {
		even += xs[0]
	}
	return even + odd
}

// addScaled adds scale·xs to the start of to.
func addScaled(to []float64, scale float64, xs []float64) {
	to = to[:len(xs)]
	for i, x := range xs {
		to[i] += scale * x
	}
}

// dot multiplies xs with the start of ys.
func dot(xs, ys []float64) (total float64) {
	ys = ys[:len(xs)]
	for i, x := range xs {
		total += x * ys[i]
	}
	return total
}
