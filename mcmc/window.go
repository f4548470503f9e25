package mcmc

import (
	"math"
	"slices"
)

// A window holds the statistics of one block of warm-up. A group of few chains is cut into
// segments, so that there are always about GroupSize to compare.
type window struct {
	dim, length int // length counts the draws of a segment
	segments    []segment
	evaluations int
	accepted    float64 // the sum over the draws of their acceptance
}

// A segment is a run of draws of one chain.
type segment struct {
	chain       *chain
	x, gradient moments
	logDensity  moments // of the log density
	weight      float64 // its say in the metric
	discarded   bool    // its chain was restarted
}

// moments describe each column of a series.
type moments struct {
	series         []float64
	mean, variance []float64
	drift          []float64 // the mean of the second half less that of the first
	jump           []float64 // the mean square of the change from one draw to the next
}

// shortestSegment is the fewest draws whose halves can be compared.
const shortestSegment = 4

func segmentsInChain(chains int) int { return (GroupSize + chains - 1) / chains }

func newWindow(chains []*chain) *window {
	parts := segmentsInChain(len(chains))
	w := &window{dim: len(chains[0].X), length: len(chains[0].trace.moves) / parts}
	w.segments = make([]segment, 0, parts*len(chains))
	size := w.dim * w.length
	for _, c := range chains {
		levels := make([]float64, len(c.trace.moves))
		for i, m := range c.trace.moves {
			levels[i] = m.logDensity
			w.evaluations += m.evaluations
			w.accepted += m.acceptance
		}
		for i := range parts {
			s := segment{chain: c, x: newMoments(c.trace.x[i*size:][:size], w.dim), logDensity: newMoments(levels[i*w.length:][:w.length], 1)}
			if len(c.trace.gradient) > 0 {
				s.gradient = newMoments(c.trace.gradient[i*size:][:size], w.dim)
			}
			w.segments = append(w.segments, s)
		}
	}
	return w
}

func newMoments(series []float64, dim int) moments {
	all := make([]float64, 4*dim)
	mean, variance, drift, jump := all[:dim], all[dim:2*dim], all[2*dim:3*dim], all[3*dim:]
	n := len(series) / dim
	origin := series[:dim] // sums about it lose no digits to a distant mean
	for t := 1; t < n; t++ {
		if t == n/2 {
			copy(drift, mean)
		}
		previous, x := series[(t-1)*dim:][:dim], series[t*dim:][:dim]
		for i, v := range x {
			offset, change := v-origin[i], v-previous[i]
			mean[i] += offset
			variance[i] += offset * offset
			jump[i] += change * change
		}
	}
	for i, sum := range mean {
		variance[i] = max(0, variance[i]-sum*sum/float64(n)) / float64(n-1)
		drift[i] = (sum-drift[i])/float64(n-n/2) - drift[i]/float64(n/2)
		jump[i] /= float64(n - 1)
		mean[i] = origin[i] + sum/float64(n)
	}
	return moments{series, mean, variance, drift, jump}
}

// A spread describes one quantity over all segments.
type spread struct{ within, between, drift, jump float64 }

// spread pools coordinate i, or the log density if i is the number of dimensions.
func (w *window) spread(i int) spread {
	var s spread
	var sum, squares, origin float64
	for k := range w.segments {
		m, column := &w.segments[k].x, i
		if i == w.dim {
			m, column = &w.segments[k].logDensity, 0
		}
		if k == 0 {
			origin = m.mean[column]
		}
		offset := m.mean[column] - origin
		sum, squares = sum+offset, squares+offset*offset
		s.within += m.variance[column]
		s.drift += m.drift[column]
		s.jump += m.jump[column]
	}
	n := float64(len(w.segments))
	return spread{s.within / n, max(0, squares-sum*sum/n) / (n - 1), s.drift / n, s.jump / n}
}

// A comparison holds the worst of each measure over the coordinates and the log density.
type comparison struct {
	apart       float64 // variance between segments over that within: about τ/length when all is well
	drift       float64 // shared by the segments, in standard deviations
	correlation float64 // of successive positions
	local       float64 // the same, about each segment's own mean
}

func (w *window) compare() comparison {
	var c comparison
	for i := range w.dim + 1 {
		s := w.spread(i)
		if s.within+s.between == 0 && i == w.dim {
			continue // a flat density, or conditionals, which have none
		}
		if !(s.within > 0 && finite(s.within)) {
			return comparison{math.Inf(1), math.Inf(1), 1, 1}
		}
		if i == w.dim && slices.ContainsFunc(w.segments, func(t segment) bool {
			return t.logDensity.variance[0] > 0.6*s.within*float64(len(w.segments))
		}) {
			c.drift = math.Inf(1) // one chain is still falling, and its variance hides the others'
		}
		c.apart = max(c.apart, s.between/s.within)
		c.drift = max(c.drift, math.Abs(s.drift)/math.Sqrt(s.within))
		c.local = max(c.local, 1-s.jump/(2*s.within))
		if i < w.dim {
			// The first lag misses slow trends, which the spread of the means shows, though the
			// worst of those overstates them.
			time := float64(w.length) * s.between / s.within / 2
			c.correlation = max(c.correlation, 1-s.jump/(2*(s.within+s.between)), (time-1)/(time+1))
		}
	}
	return c
}

// perIteration returns the correlation of successive iterations, given that of the block's draws.
func (c comparison) perIteration(b *block) float64 { return exp(log(c.correlation) / float64(b.thin)) }

// agree reports whether the window spans several autocorrelation times, with no trend left.
func (c comparison) agree() bool { return c.apart < 0.35 && c.drift < 0.5 }

// separate reports whether each segment mixes well by itself, and yet they stay far apart.
func (c comparison) separate(length int) bool {
	return c.apart > 2 && c.drift < 0.5 && (1-c.local)*float64(length) > 40
}

// weigh keeps a segment that is far out, where moves or gradients are huge, from deciding the
// metric. It reports whether any segment has moved.
func (w *window) weigh(scale []float64) bool {
	var sizes []float64
	for k := range w.segments {
		s := &w.segments[k]
		size := 0.0
		for i, v := range s.x.variance {
			size += v / (scale[i] * scale[i])
		}
		for i, v := range s.gradient.variance {
			size += v * scale[i] * scale[i]
		}
		if s.weight = 0; size > 0 && finite(size) && !s.discarded {
			s.weight, sizes = size, append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return false
	}
	w.segments = slices.DeleteFunc(w.segments, func(s segment) bool { return s.weight == 0 })
	usual, total := median(sizes), 0.0
	for k := range w.segments {
		s := &w.segments[k]
		s.weight = min(1, 3*usual/s.weight)
		total += s.weight
	}
	for k := range w.segments {
		w.segments[k].weight /= total
	}
	return true
}

func positionsOf(s *segment) *moments { return &s.x }
func gradientsOf(s *segment) *moments { return &s.gradient }

// variances returns the weighted variance within segments of each coordinate.
func (w *window) variances(of func(*segment) *moments) []float64 {
	pooled := make([]float64, w.dim)
	for k := range w.segments {
		s := &w.segments[k]
		for i, v := range of(s).variance {
			pooled[i] += s.weight * v
		}
	}
	return pooled
}

// freedom is the number of independent directions that the centred draws can span.
func (w *window) freedom() int { return len(w.segments) * (w.length - 1) }

// centred makes d the matrix D, a row for each draw, for which DᵀD is the weighted covariance
// within segments after each coordinate is multiplied by its factor.
func (w *window) centred(d *matrix, of func(*segment) *moments, factors []float64) matrix {
	d.reset(len(w.segments)*w.length, w.dim)
	for k := range w.segments {
		m, weight := of(&w.segments[k]), math.Sqrt(w.segments[k].weight/float64(w.length-1))
		for t := range w.length {
			row := d.row(k*w.length + t)
			for i, v := range m.series[t*w.dim:][:w.dim] {
				row[i] = (v - m.mean[i]) * factors[i] * weight
			}
		}
	}
	return *d
}
