// Package sketch summarises streams of numbers in bounded memory.
package sketch

import (
	"math"
	"slices"
)

const (
	// exactLimit is the number of values up to which quantiles are exact.
	exactLimit = 1 << 14
	bucketBits = 7
	pageCount  = 1 << 12 // a page for each sign and exponent
)

// Quantiles is a histogram with 128 buckets to each doubling of the distance from the nearest of a
// few centres. It depends on the values alone, not on their order or on how they were shared out
// and merged.
//
// A quantile is off by under 0.8% of its distance from its centre, and by about 0.001% where the
// density is smooth. A value that has a bucket to itself, as small counts do, comes back exactly.
type Quantiles struct {
	centres []float64 // in order
	borders []float64 // between them
	count   int64
	exact   []float64 // all the values, until there are too many
	pages   []*page   // pageCount for each centre
}

type page [1 << bucketBits]bucket

type bucket struct {
	count     int64
	low, high float64
}

func (b *bucket) merge(other bucket) {
	*b = bucket{b.count + other.count, min(b.low, other.low), max(b.high, other.high)}
}

// NewQuantiles returns an empty sketch whose centres suit a stream that begins with the given
// values, which it does not add. Sketches that are to be merged need the same first values.
func NewQuantiles(first []float64) *Quantiles {
	const enough = 512
	sorted := slices.DeleteFunc(slices.Clone(first[:min(len(first), enough)]), func(x float64) bool { return x-x != 0 })
	slices.Sort(sorted)
	q, window := &Quantiles{}, min(16, max(len(sorted)-1, 2))
	distance := func(x float64) float64 {
		least := math.Inf(1)
		for _, centre := range q.centres {
			least = min(least, math.Abs(x-centre))
		}
		return least
	}
	// Where values crowd into about one bucket, they get a centre of their own.
	for i := 0; i+window < len(sorted); i += window / 2 {
		x, width := sorted[i+window/2], sorted[i+window]-sorted[i]
		if width > 0 && width*(1<<bucketBits) < min(math.Abs(x), distance(x)) {
			q.centres = append(q.centres, x)
		}
	}
	if len(sorted) == 0 || slices.ContainsFunc(sorted, func(x float64) bool { return math.Abs(x) < distance(x) }) {
		q.centres = append(q.centres, 0)
		slices.Sort(q.centres)
	}
	q.drawBorders()
	return q
}

func (q *Quantiles) drawBorders() {
	for i, centre := range q.centres[1:] {
		q.borders = append(q.borders, q.centres[i]/2+centre/2)
	}
}

// Empty returns an empty sketch that can be merged with q, for a share of so many values in all. If
// they are too many to be kept, it keeps none.
func (q *Quantiles) Empty(total int) *Quantiles {
	empty := &Quantiles{centres: q.centres, borders: q.borders}
	if total > exactLimit {
		empty.spill()
	} else {
		empty.exact = make([]float64, 0, total)
	}
	return empty
}

// Add adds values to the sketch.
func (q *Quantiles) Add(values []float64) {
	if q.count += int64(len(values)); q.count <= exactLimit && q.pages == nil {
		q.exact = append(q.exact, values...)
		return
	}
	q.spill()
	q.tally(values)
}

func (q *Quantiles) spill() {
	if q.pages == nil {
		q.pages = make([]*page, len(q.centres)*pageCount)
		q.tally(q.exact)
		q.exact = nil
	}
}

func (q *Quantiles) tally(values []float64) {
	pages, centres, borders := q.pages, q.centres, q.borders
	for _, x := range values {
		nearest := 0
		for _, border := range borders {
			if x > border {
				nearest++
			}
		}
		bits := math.Float64bits(x - centres[nearest])
		p := pages[nearest*pageCount+int(bits>>52)]
		if p == nil {
			p = q.newPage(nearest*pageCount + int(bits>>52))
		}
		b := &p[bits>>(52-bucketBits)%(1<<bucketBits)]
		b.count++
		if x < b.low {
			b.low = x
		}
		if x > b.high {
			b.high = x
		}
	}
}

func (q *Quantiles) newPage(i int) *page {
	p := new(page)
	for j := range p {
		p[j] = bucket{low: math.Inf(1), high: math.Inf(-1)}
	}
	q.pages[i] = p
	return p
}

// Merge adds the values of another sketch, which must have the same centres and is used up.
func (q *Quantiles) Merge(other *Quantiles) {
	if !slices.Equal(q.centres, other.centres) {
		panic("sketch: merging sketches with different centres")
	}
	if q.count == 0 {
		*q = *other
		return
	}
	if other.pages == nil {
		q.Add(other.exact)
		return
	}
	q.count += other.count
	q.spill()
	for i, from := range other.pages {
		if from == nil {
			continue
		}
		to := q.pages[i]
		if to == nil {
			to = q.newPage(i)
		}
		for j, b := range from {
			to[j].merge(b)
		}
	}
}

// At returns the quantile at p, interpolating between neighbouring values as R and NumPy do by
// default. It is NaN if the sketch is empty or holds a NaN.
func (q *Quantiles) At(p float64) float64 {
	if q.count == 0 || q.holdsNaN() {
		return math.NaN()
	}
	slices.Sort(q.exact)
	rank, fraction := math.Modf(p * float64(q.count-1))
	return between(q.value(int64(rank)), q.value(min(int64(rank)+1, q.count-1)), fraction)
}

func between(low, high, fraction float64) float64 {
	if low == high || fraction == 0 {
		return low
	}
	return float64((1-fraction)*low) + float64(fraction*high)
}

func (q *Quantiles) holdsNaN() bool {
	if q.pages == nil {
		return slices.ContainsFunc(q.exact, math.IsNaN)
	}
	for _, p := range []*page{q.pages[pageCount/2-1], q.pages[pageCount-1]} {
		if p != nil && slices.ContainsFunc(p[1:], func(b bucket) bool { return b.count > 0 }) {
			return true
		}
	}
	return false
}

// value estimates the value that has rank others below it.
func (q *Quantiles) value(rank int64) float64 {
	if q.pages == nil {
		return q.exact[rank]
	}
	for i := 0; ; i++ {
		p, flip := q.pages[i^pageCount/2], 0
		if i&(pageCount/2) == 0 { // negative distances, from the largest down
			p, flip = q.pages[i^(pageCount-1)], len(p)-1
		}
		for j := 0; p != nil && j < len(p); j++ {
			b := p[j^flip]
			if rank >= b.count {
				rank -= b.count
				continue
			}
			x := between(b.low, b.high, float64(rank)/float64(b.count-1))
			if b.low == math.Round(b.low) && b.high == math.Round(b.high) {
				return math.Round(x)
			}
			return x
		}
	}
}
