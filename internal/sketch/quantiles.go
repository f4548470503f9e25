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

// Quantiles is a histogram with 128 buckets to each doubling of the distance from a centre. It
// depends on the values alone, not on their order or on how they were shared out and merged.
//
// A quantile is off by under 0.8% of its distance from the centre, and by about 0.001% where the
// density is smooth. A value that has a bucket to itself, as small counts do, comes back exactly.
type Quantiles struct {
	centre float64
	count  int64
	exact  []float64 // all the values, until there are too many
	pages  *[pageCount]*page
}

type page [1 << bucketBits]bucket

type bucket struct {
	count     int64
	low, high float64
}

// NewQuantiles returns an empty sketch. Sketches that are to be merged need the same centre.
func NewQuantiles(centre float64) *Quantiles { return &Quantiles{centre: centre} }

// Centre chooses the centre from the first values of a stream: their median if they huddle far
// from 0, and otherwise 0.
func Centre(first []float64) float64 {
	const enough = 255
	sorted := slices.Clone(first[:min(len(first), enough)])
	slices.Sort(sorted)
	if n := len(sorted); n > 0 && sorted[n-1-n/4]-sorted[n/4] < math.Abs(sorted[n/2])/4 {
		return sorted[n/2]
	}
	return 0
}

// Add adds values to the sketch.
func (q *Quantiles) Add(values []float64) {
	if q.count += int64(len(values)); q.count <= exactLimit {
		q.exact = append(q.exact, values...)
		return
	}
	q.spill()
	q.tally(values)
}

func (q *Quantiles) spill() {
	if q.pages == nil {
		q.pages = new([pageCount]*page)
		q.tally(q.exact)
		q.exact = nil
	}
}

func (q *Quantiles) tally(values []float64) {
	pages, centre := q.pages, q.centre
	for _, x := range values {
		bits := math.Float64bits(x - centre)
		p := pages[bits>>52]
		if p == nil {
			p = q.newPage(int(bits >> 52))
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

// Merge adds the values of another sketch, which must have the same centre.
func (q *Quantiles) Merge(other *Quantiles) {
	if q.centre != other.centre {
		panic("sketch: merging sketches with different centres")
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
			to[j] = bucket{to[j].count + b.count, min(to[j].low, b.low), max(to[j].high, b.high)}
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
	for i := -pageCount / 2; ; i++ {
		p, flip := q.pages[max(i, 0)], 0
		if i < 0 { // negative distances, from the largest down
			p, flip = q.pages[pageCount/2-1-i], len(p)-1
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
