package invert

import (
	"cmp"
	"math"
	"slices"
)

const (
	nearest, farthest = 0x1p-1000, 0x1p1000 // distances from an anchor
	// Between fineFrom and fineTo, probes are 1% of their distance from an anchor apart.
	fineFrom, fineTo, fineStep = 0x1p-12, 0x1p40, 0.01
	// evenSteps is the least number of steps across a finite range.
	evenSteps = 4096
	// On a shortRange, or within evenSteps of an anchor, every whole number is probed.
	shortRange = 1 << 15
	// closer is how much finer the search is made when it has found nothing.
	closer = 64
)

// A probe is the function's value at a point.
type probe struct{ x, y float64 }

// anchors returns the points that ladders start from, in order.
func (p *Problem) anchors() []float64 {
	anchors := slices.DeleteFunc(append([]float64{p.Low, 0, p.High}, p.Hints...), func(x float64) bool { return !p.holds(x) })
	slices.Sort(anchors)
	return slices.Compact(anchors)
}

func (p *Problem) holds(x float64) bool { return p.Low <= x && x <= p.High && !math.IsInf(x, 0) }

// ladder appends points that go from an anchor towards a limit, and stop short of it.
func (p *Problem) ladder(xs []float64, anchor, limit, detail, widening float64) []float64 {
	direction, length := math.Copysign(1, limit-anchor), math.Abs(limit-anchor)
	from, to, longest := fineFrom*min(1, length)/widening, fineTo*widening, (p.High/evenSteps-p.Low/evenSteps)/detail
	fine, d := fineStep/detail, max(nearest, math.Abs(anchor)*0x1p-52)
	if longest = max(longest, d); p.whole {
		longest = max(longest, 1)
		for d = 1; d < length && (d < evenSteps*detail || length < shortRange); d++ {
			xs = append(xs, anchor+direction*d)
		}
	}
	for end := min(length, farthest); d < end; {
		xs = append(xs, anchor+direction*d)
		step := d
		if from <= d && d < to {
			step = d * fine
		} else if d < 0x1p-80 || d > 0x1p80 {
			step = 15 * d
		}
		if step > longest {
			step = longest
		}
		d += step
	}
	return xs
}

// search probes the whole range, in steps that are detail times finer than usual. The distances
// that get fine steps reach further each way by the factor widening.
func (p *Problem) search(detail, widening float64) []probe {
	anchors := p.anchors()
	xs := make([]float64, 0, 9000) // enough for the whole line
	for i, anchor := range anchors {
		before, after := p.Low, p.High
		if i > 0 {
			before = anchor/2 + anchors[i-1]/2
		}
		if i+1 < len(anchors) {
			after = anchor/2 + anchors[i+1]/2
		}
		start := len(xs)
		xs = p.ladder(xs, anchor, before, detail, widening)
		slices.Reverse(xs[start:])
		if xs = p.ladder(append(xs, anchor), anchor, after, detail, widening); p.holds(after) {
			xs = append(xs, after)
		}
	}
	var marks []float64
	for _, mark := range p.Marks {
		marks = append(marks, mark-math.Abs(mark)*0x1p-30, mark, mark+math.Abs(mark)*0x1p-30)
	}
	return merge(p.probe(xs), p.probe(marks))
}

// probe evaluates the function at those points that are in the range, dropping repeats in a row.
func (p *Problem) probe(xs []float64) []probe {
	kept := xs[:0]
	for _, x := range xs {
		if p.whole {
			x = math.Round(x)
		}
		if p.holds(x) && (len(kept) == 0 || x != kept[len(kept)-1]) {
			kept = append(kept, x)
		}
	}
	probes := make([]probe, 0, len(kept)*17/16) // with room to merge more
	ys := make([]float64, min(len(kept), 512))
	for batch := range slices.Chunk(kept, 512) {
		p.Eval(batch, ys[:len(batch)])
		for i, x := range batch {
			probes = append(probes, probe{x, ys[i]})
		}
	}
	return probes
}

// merge adds a few probes, in any order, to many that are in order. It overwrites both.
func merge(many, few []probe) []probe {
	if len(few) == 0 {
		return many
	}
	slices.SortFunc(few, func(a, b probe) int { return cmp.Compare(a.x, b.x) })
	few = slices.DeleteFunc(slices.CompactFunc(few, func(a, b probe) bool { return a.x == b.x }), func(p probe) bool {
		_, found := slices.BinarySearchFunc(many, p.x, byPlace)
		return found
	})
	merged := slices.Grow(many, len(few))[:len(many)+len(few)]
	for k, p := range slices.Backward(few) {
		i, _ := slices.BinarySearchFunc(many, p.x, byPlace)
		copy(merged[i+k+1:], many[i:])
		merged[i+k], many = p, many[:i]
	}
	return merged
}

func byPlace(p probe, x float64) int { return cmp.Compare(p.x, x) }

// Maxima returns the local maxima of a function, each found to within a factor of e^½ or to the
// last place of x, by the search that an inversion makes, on all numbers or on whole ones.
func Maxima(p Problem, whole bool) []float64 {
	p.whole = whole
	peaks, _ := p.climb(p.search(1, 1))
	xs := make([]float64, len(peaks))
	for i, peak := range peaks {
		xs[i] = peak.x
	}
	return xs
}

// height orders probes, with NaN at the bottom.
func (p probe) height() float64 {
	if math.IsNaN(p.y) {
		return math.Inf(-1)
	}
	return p.y
}

// localMaxima returns the indices of the probes that are higher than their neighbours.
func localMaxima(probes []probe) (tops []int) {
	before := math.Inf(-1)
	for i, here := range probes {
		if here.y > before && (i+1 == len(probes) || !(probes[i+1].y > here.y)) {
			tops = append(tops, i)
		}
		before = here.height()
	}
	return tops
}

// climb returns the highest local maxima, and the probes that it took to close in on them.
func (p *Problem) climb(probes []probe) (peaks, taken []probe) {
	const most = 256
	tops := localMaxima(probes)
	slices.SortFunc(tops, func(i, j int) int { return cmp.Or(cmp.Compare(probes[j].y, probes[i].y), i-j) })
	for _, i := range tops[:min(len(tops), most)] {
		peaks = append(peaks, p.zoom(probes[max(i-1, 0)], probes[i], probes[min(i+1, len(probes)-1)], &taken))
	}
	return peaks, taken
}

// zoom closes in on a peak until its neighbours are nearly as high.
func (p *Problem) zoom(left, top, right probe, taken *[]probe) probe {
	const parts = 8
	for !math.IsInf(top.y, 1) && top.y-min(left.height(), right.height()) > 0.5 {
		xs := make([]float64, 2*parts+1)
		for i := range parts {
			share := float64(i) / parts
			xs[i], xs[parts+i] = left.x+share*(top.x-left.x), top.x+share*(right.x-top.x)
		}
		xs[2*parts] = right.x
		probes := p.probe(xs)
		if len(probes) <= 3 {
			break
		}
		*taken = append(*taken, probes...)
		best, _ := slices.BinarySearchFunc(probes, top.x, byPlace)
		for i := range probes {
			if probes[i].y > probes[best].y {
				best = i
			}
		}
		left, top, right = probes[max(best-1, 0)], probes[best], probes[min(best+1, len(probes)-1)]
	}
	return top
}
