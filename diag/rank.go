package diag

import (
	"math"
	"math/bits"
	"sync/atomic"
)

// A ranking is a set of finite values in order.
type ranking struct {
	sorted []float64
	order  []item // where each sorted value came from
	spare  []item
}

// An item is a coarse sorting key above the place of a value.
type item uint64

func (it item) place() uint32 { return uint32(it) }
func (it item) key() uint32   { return uint32(it >> 32) }

const widestDigit = 11 // bits; the counts of two digits then stay in the nearest cache

// digitWidth gives n values enough keys of two digits that few values share one.
func digitWidth(n int) uint { return uint(min(widestDigit, bits.Len(uint(n))/2+4)) }

// sort ranks values that lie from low to high. It radix-sorts them by a key that is linear in the
// value, which takes two passes and not eight, and then mends the few runs that share a key.
func (r *ranking) sort(values []float64, low, high float64) {
	n := len(values)
	r.sorted, r.order, r.spare = resize(r.sorted, n), resize(r.order, n), resize(r.spare, n)
	width := digitWidth(n)
	scale := float64(int(1)<<(2*width)-1) / (high - low)
	if scale == 0 || math.IsInf(scale, 0) { // the range overflows, or is subnormal
		for i := range r.order {
			r.order[i] = item(i)
		}
		copy(r.sorted, values)
		r.sortByBits(values, 0, n)
		return
	}
	order := r.order[:n]
	for i, x := range values {
		order[i] = item(int64((x-low)*scale))<<32 | item(i)
	}
	r.sortByKey(values, 0, n, width)
}

// sortByBits sorts a run by a key that is linear in the bits of the value. Each round narrows
// their range by two digits, so no spread of values is slow.
func (r *ranking) sortByBits(values []float64, from, to int) {
	ordered := func(x float64) uint64 {
		b := math.Float64bits(x)
		return b ^ (uint64(int64(b)>>63) | 1<<63)
	}
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, x := range r.sorted[from:to] {
		low, high = min(low, ordered(x)), max(high, ordered(x))
	}
	width := digitWidth(to - from)
	shift := max(0, bits.Len64(high-low)-2*int(width))
	for i := from; i < to; i++ {
		r.order[i] = item((ordered(r.sorted[i])-low)>>shift)<<32 | item(r.order[i].place())
	}
	r.sortByKey(values, from, to, width)
}

func (r *ranking) sortByKey(values []float64, from, to int, width uint) {
	order, sorted := r.order[from:to], r.sorted[from:to]
	radixSort(order, r.spare[from:to], width)
	for i, it := range order {
		sorted[i] = values[it.place()]
	}
	for i := 1; i < len(sorted); i++ {
		if sorted[i] >= sorted[i-1] {
			continue
		}
		start, key := i-1, order[i].key()
		for start > 0 && order[start-1].key() == key {
			start--
		}
		for i+1 < len(order) && order[i+1].key() == key {
			i++
		}
		const short = 48
		if i-start < short {
			insertionSort(sorted[start:i+1], order[start:i+1])
		} else {
			r.sortByBits(values, from+start, from+i+1)
		}
	}
}

func radixSort(items, spare []item, width uint) {
	const most = 1<<widestDigit - 1 // masking with it spares the bounds checks
	var lows, highs [most + 1]uint32
	mask, shift := uint32(1)<<width-1, (32+width)&63
	for _, it := range items {
		lows[it.key()&mask&most]++
		highs[it>>shift&most]++
	}
	var low, high uint32
	for d := range mask + 1 {
		lows[d], low = low, low+lows[d]
		highs[d], high = high, high+highs[d]
	}
	for _, it := range items {
		next := &lows[it.key()&mask&most]
		spare[*next] = it
		*next++
	}
	for _, it := range spare {
		next := &highs[it>>shift&most]
		items[*next] = it
		*next++
	}
}

func insertionSort(values []float64, order []item) {
	for i := 1; i < len(values); i++ {
		x, it, j := values[i], order[i], i
		for ; j > 0 && values[j-1] > x; j-- {
			values[j], order[j] = values[j-1], order[j-1]
		}
		values[j], order[j] = x, it
	}
}

// keepBelow drops the values whose place is n or more.
func (r *ranking) keepBelow(n int) {
	if n == len(r.order) {
		return
	}
	kept := 0
	for i, it := range r.order {
		if int(it.place()) < n {
			r.order[kept], r.sorted[kept] = it, r.sorted[i]
			kept++
		}
	}
	r.order, r.sorted = r.order[:n], r.sorted[:n]
}

// fold ranks an even number of values by their distance from the median. That needs no second sort,
// only a merge of the lower half with the upper. It takes memory for the distances and returns what
// held the values.
func (r *ranking) fold(memory []float64) []float64 {
	n := len(r.sorted)
	sorted, order, merged, folded := r.sorted, r.order[:n], memory[:n], r.spare[:n]
	median := quantile(sorted, 0.5)
	for i, x := range sorted {
		sorted[i] = math.Abs(x - median)
	}
	// Each step waits for the last, so the merge works from the ends and from the middle at once.
	// Distances are not negative, so their bits compare as they do, and without a branch.
	outer, inner := 0, n/2
	for k := range n / 2 {
		gap := n - 1 - k
		below, above := math.Float64bits(sorted[outer]), math.Float64bits(sorted[outer+gap])
		lower := int(int64(above-below) >> 63) // all ones if the lower is the farther
		merged[gap], folded[gap] = math.Float64frombits(max(below, above)), order[outer+gap&^lower]
		outer -= lower

		below, above = math.Float64bits(sorted[inner-k-1]), math.Float64bits(sorted[inner])
		lower = int(int64(above-below) >> 63)
		merged[k], folded[k] = math.Float64frombits(min(below, above)), order[inner-(k+1)&^lower]
		inner -= lower
	}
	r.sorted, r.order, r.spare = merged, folded, order
	return sorted[:len(memory)]
}

// score fills the series with the normal scores of the ranks. Equal values share their mean rank.
func (r *ranking) score(s *series) {
	n := len(r.sorted)
	order := r.order[:n]
	scatter(s.x, order, normalScores(n))
	for first, last := nextTie(r.sorted, 0); first < n; first, last = nextTie(r.sorted, last+1) {
		z := normalScores(n)[(first+last)/2]
		if (first+last)%2 == 1 {
			z = normalScore(float64(first+last)/2, n)
		}
		for _, it := range order[first : last+1] {
			s.x[it.place()] = z
		}
	}
	s.update()
}

func scatter(x []float64, order []item, values []float64) {
	values = values[:len(order)]
	for i, it := range order {
		x[it.place()] = values[i]
	}
}

// nextTie returns the next run of equal values, or a first that is past the end.
func nextTie(sorted []float64, from int) (first, last int) {
	for last = from + 1; last < len(sorted) && sorted[last] > sorted[last-1]; {
		last++
	}
	if last >= len(sorted) {
		return len(sorted), last
	}
	for first = last - 1; last+1 < len(sorted) && sorted[last+1] == sorted[first]; {
		last++
	}
	return first, last
}

// normalScore is Blom's score for a rank that counts from 0.
func normalScore(rank float64, n int) float64 {
	return math.Sqrt2 * math.Erfinv((2*rank+1-float64(n))/(float64(n)+0.25))
}

// lastScores spares the variables of a table from each computing the same scores.
var lastScores atomic.Pointer[[]float64]

func normalScores(n int) []float64 {
	if last := lastScores.Load(); last != nil && len(*last) == n {
		return *last
	}
	scores := make([]float64, n)
	for i := range n / 2 {
		z := normalScore(float64(i), n)
		scores[i], scores[n-1-i] = z, -z
	}
	lastScores.Store(&scores)
	return scores
}
