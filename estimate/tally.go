package estimate

import (
	"math"
	"slices"
)

// A tally sums up a stretch of blocks. Its last bits depend on the order of merging.
type tally struct {
	First, Blocks int64
	Points        int64
	Columns       []moments
}

type moments struct {
	Lanes [lanes]float64 // each lane's sum, divided by an equal share of the points
	Mean  float64
	SD    float64 // the root mean square of the distances from the mean
}

// tally returns the sums of the last block.
func (w *worker) tally(block int64) tally {
	t := tally{block, 1, int64(w.points), make([]moments, w.measured)}
	for i, c := range w.columns[:w.measured] {
		t.Columns[i].gather(w.sums[c*sumRows*lanes:], row(w.state, rowCount), w.points)
	}
	return t
}

func (m *moments) gather(sums []float64, counts *[lanes]float64, points int) {
	means, high, low, squares := row(sums, rowMean), row(sums, rowHigh), row(sums, rowLow), row(sums, rowSquares)
	each, top, bottom := 1/float64(points), high[0], low[0]
	for lane, mean := range means {
		m.Lanes[lane] = mean * (counts[lane] * each * lanes)
		m.Mean += float64(m.Lanes[lane] / lanes)
		if high[lane] > top {
			top = high[lane]
		}
		if low[lane] < bottom {
			bottom = low[lane]
		}
	}
	if top == bottom && isFinite(m.Mean) {
		m.Mean = top
		return
	}
	unit := max(top-bottom, leastRange)
	inverse, total := 1/unit, 0.0
	for lane, mean := range means[:min(points, lanes)] {
		width, gap := max(high[lane]-low[lane], leastRange)*inverse, (mean-m.Mean)*inverse
		total += float64(squares[lane]*width*width) + float64(counts[lane]*gap*gap)
	}
	m.SD = unit * math.Sqrt(total*each)
}

// add makes t the tally of itself and of the blocks that follow it.
func (t *tally) add(next tally) {
	if t.Points == 0 {
		*t = next.clone()
		return
	}
	t.Blocks, t.Points = t.Blocks+next.Blocks, t.Points+next.Points
	share := float64(next.Points) / float64(t.Points)
	old, fresh := math.Sqrt(1-share), math.Sqrt(share)
	for i := range t.Columns {
		a, b := &t.Columns[i], &next.Columns[i]
		for lane := range lanes {
			a.Lanes[lane] += float64((b.Lanes[lane] - a.Lanes[lane]) * share)
		}
		gap := b.Mean - a.Mean
		a.Mean, a.SD = a.Mean+float64(gap*share), math.Hypot(math.Hypot(old*a.SD, fresh*b.SD), old*fresh*gap)
	}
}

func (t tally) clone() tally {
	t.Columns = slices.Clone(t.Columns)
	return t
}

// effective returns the share of the points that would do as well if their values were equal.
func (m *moments) effective() float64 {
	if m.Mean == 0 {
		return 0
	}
	return 1 / (1 + float64(m.SD/m.Mean*m.SD/m.Mean))
}

// A ledger is the tallies of consecutive blocks. Two merge only when they are the halves of a
// stretch that starts at a multiple of its length, so the bits do not depend on how the work was
// cut up. Merging stops at four stretches to each doubling: those give the running estimate.
type ledger []tally

const stretchesPerDoubling = 4

// add appends a tally, which the ledger takes over.
func (l *ledger) add(t tally) {
	for n := len(*l); n > 0; n-- {
		last := (*l)[n-1]
		if last.Blocks != t.Blocks || last.First%(2*t.Blocks) != 0 || last.First < 2*t.Blocks*stretchesPerDoubling {
			break
		}
		last.add(t)
		t, *l = last, (*l)[:n-1]
	}
	*l = append(*l, t)
}

// total returns the tally of the blocks before the given one.
func (l ledger) total(before int64) (sum tally) {
	for _, t := range l {
		if t.First < before {
			sum.add(t)
		}
	}
	return sum
}
