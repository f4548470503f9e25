package diag

import (
	"math"
	"slices"
	"sort"
	"sync"
)

// fewestDraws is the length of the shortest chain whose halves have a variance.
const fewestDraws = 4

// A workspace holds the memory for describing variables of one shape.
type workspace struct {
	chains, draws int
	// values holds the draws in the order of a series, and after them the middle draw of each
	// chain of odd length, which belongs to neither half.
	values []float64
	series series
	ranking
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func acquire(chains, draws int) *workspace {
	w := workspaces.Get().(*workspace)
	w.chains, w.draws, w.values = chains, draws, resize(w.values, chains*draws)
	w.series.reshape(2*chains, draws/2)
	return w
}

func (w *workspace) release() { workspaces.Put(w) }

// resize returns a slice of length n with any contents.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (w *workspace) describe(values []float64, l limits) (Variable, finding) {
	v := undefined()
	low, high, finite := span(values)
	switch {
	case !finite && !(low == high && !slices.ContainsFunc(values, math.IsNaN)):
		v.Mean = sum(values) / float64(len(values))
		return v, finding{fault: notFinite}
	case low == high:
		v.Mean, v.Q5, v.Median, v.Q95 = low, low, low, low
		if finite && len(values) > 1 {
			v.SD, v.MCSEMean = 0, 0
		}
		return v, finding{fault: constant}
	}
	w.interleave(values)
	w.sort(w.values, low, high)
	v.Q5, v.Median, v.Q95 = quantile(w.sorted, 0.05), quantile(w.sorted, 0.5), quantile(w.sorted, 0.95)
	w.moments(&v, unitScale(low, high))
	if w.draws < fewestDraws {
		return v, finding{fault: fewEffective}
	}
	v.HeavyTailed = heavyTailed(w.sorted, v.Median)
	frozenChain := w.frozenChain(values)

	w.keepBelow(len(w.series.x))
	enough := true
	ess := func(least float64) float64 {
		ess := w.series.ess()
		enough = enough && (ess >= least || w.series.essCounting(l.between) >= least)
		return ess
	}
	v.ESSTail = math.Inf(1)
	for _, q := range []float64{v.Q5, v.Q95} {
		w.indicate(q)
		v.ESSTail = min(v.ESSTail, ess(l.tail))
	}
	w.score(&w.series)
	v.ESSBulk, v.RHat = ess(l.bulk), w.series.rHat()
	found := w.series.examine(l)

	w.values = w.fold(w.values)
	w.score(&w.series)
	if folded := w.series.rHat(); folded > v.RHat {
		v.RHat = folded
	}
	switch {
	case frozenChain >= 0:
		found = finding{fault: frozen, chain: frozenChain}
	case found.fault != none:
	case w.series.disagrees(l):
		found = finding{fault: spread}
		found.chain, _ = w.series.outlier()
	case !enough:
		found.fault = fewEffective
	}
	return v, found
}

// span returns the least and greatest values that are not NaN, and whether all values are finite.
func span(values []float64) (low, high float64, finite bool) {
	low, high, finite = math.Inf(1), math.Inf(-1), true
	for _, x := range values {
		if x >= low && x <= high {
			continue
		}
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
		finite = finite && math.Abs(x) <= math.MaxFloat64
	}
	return low, high, finite
}

func (w *workspace) interleave(values []float64) {
	width, n := w.series.width, w.series.length
	for c := range w.chains {
		chain := values[c*w.draws : (c+1)*w.draws]
		second := chain[w.draws-n:]
		for i, x := range chain[:n] {
			pair := w.values[i*width+2*c:][:2]
			pair[0], pair[1] = x, second[i]
		}
		if w.draws%2 == 1 {
			w.values[n*width+c] = chain[n]
		}
	}
}

// unitScale returns a power of two that brings values near 1, so that their powers stay in range.
func unitScale(low, high float64) float64 {
	_, exponent := math.Frexp(max(-low, high))
	return math.Ldexp(1, -max(exponent, -1000))
}

// standardise fills the series with (value − centre)·scale, and returns the mean of that over all
// the values.
func (w *workspace) standardise(centre, scale float64) float64 {
	x := w.series.x
	centre *= scale
	for i, value := range w.values[:len(x)] {
		x[i] = value*scale - centre
	}
	w.series.update()
	total := sum(w.series.means) * float64(w.series.length)
	for _, value := range w.values[len(x):] {
		total += value*scale - centre
	}
	return total / float64(len(w.values))
}

func (w *workspace) moments(v *Variable, scale float64) {
	n := float64(len(w.values))
	mean := w.standardise(v.Median, scale)
	v.Mean = (v.Median*scale + mean) / scale
	essMean := w.series.ess()

	var second, fourth float64
	x := w.series.x
	for i, y := range x {
		square := (y - mean) * (y - mean)
		x[i], second, fourth = square, second+square, fourth+square*square
	}
	for _, value := range w.values[len(x):] {
		d := value*scale - v.Median*scale - mean
		second, fourth = second+d*d, fourth+d*d*d*d
	}
	w.series.update()
	v.SD = math.Sqrt(second/(n-1)) / scale
	v.MCSEMean = v.SD / math.Sqrt(essMean)
	second, fourth = second/n, fourth/n
	v.MCSESD = math.Sqrt(max(0, fourth-second*second)/w.series.ess()/second/4) / scale // the delta method
}

// quantile interpolates between order statistics, as R and NumPy do by default.
func quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	a, b := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	if a == b {
		return a
	}
	return min(max(a*(1-fraction)+b*fraction, a), b)
}

// indicate fills the series with the event that a draw is at most q.
func (w *workspace) indicate(q float64) {
	below := sort.Search(len(w.sorted), func(i int) bool { return w.sorted[i] > q })
	rarer := w.order[:below] // an event and its complement have the same autocorrelations
	if 2*below > len(w.order) {
		rarer = w.order[below:]
	}
	clear(w.series.x)
	for _, item := range rarer {
		w.series.x[item.place()] = 1
	}
	w.series.update()
}

// heavyTailed reports whether Hill's estimate of the shape of either tail is so large that a mean
// settles too slowly to have an error, if it settles at all.
func heavyTailed(sorted []float64, median float64) bool {
	const heaviest, fewest = 0.7, 400
	n := len(sorted)
	k := int(math.Sqrt(float64(n)))
	heavy := func(tail []float64, edge float64) bool {
		shape := 0.0
		for _, x := range tail {
			shape += math.Log((x - median) / (edge - median))
		}
		return edge != median && shape/float64(k) > heaviest
	}
	// Light tails, the usual case, are seen without taking logarithms.
	return n >= fewest && (sorted[0]-median < 4*(sorted[k]-median) && heavy(sorted[:k], sorted[k]) ||
		sorted[n-1]-median > 4*(sorted[n-1-k]-median) && heavy(sorted[n-k:], sorted[n-1-k]))
}

// frozenChain returns a chain that stays at a value which no moving chain takes, or -1. A chain
// that never sees a rare event is not frozen.
func (w *workspace) frozenChain(values []float64) int {
	var still []int
	chainsAt := map[float64]int{}
	for c := range w.chains {
		chain := values[c*w.draws : (c+1)*w.draws]
		if !slices.ContainsFunc(chain, func(x float64) bool { return x != chain[0] }) {
			still = append(still, c)
			chainsAt[chain[0]]++
		}
	}
	for _, c := range still {
		x := values[c*w.draws]
		end := sort.SearchFloat64s(w.sorted, x) + chainsAt[x]*w.draws
		if end == len(w.sorted) || w.sorted[end] != x {
			return c
		}
	}
	return -1
}

func sum(xs []float64) float64 {
	total := 0.0
	for _, x := range xs {
		total += x
	}
	return total
}
