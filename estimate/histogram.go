package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/scalar"
)

const histogramBins = 512

// bins are equal steps of one coordinate.
type bins struct{ low, step float64 }

func (b bins) edge(i int) float64 { return math.FMA(float64(i), b.step, b.low) }

// A histogram counts weighted values. Its end bins take those that lie beyond them.
type histogram struct {
	bins
	counts [histogramBins]float64
}

// newHistogram counts values that have the same weight, in bins that reach well past them.
func newHistogram(values []float64, weight float64) *histogram {
	low := slices.Min(values)
	width := max(slices.Max(values)-low, 1e-12)
	h := &histogram{bins: bins{low - width/4, 1.5 * width / histogramBins}}
	h.add(values, slices.Repeat([]float64{weight}, len(values)))
	return h
}

func (h *histogram) add(values, weights []float64) {
	for k, z := range values {
		if weights[k] > 0 {
			h.counts[int(min(max((z-h.low)*(1/h.step), 0), histogramBins-1))] += weights[k]
		}
	}
}

// A cdf is a distribution function at the edges of bins.
type cdf struct {
	bins
	below [histogramBins + 1]float64
}

func (h *histogram) cumulative() *cdf {
	f := &cdf{bins: h.bins}
	floats.CumSum(f.below[1:], h.counts[:])
	floats.Scale(1/f.below[histogramBins], f.below[:])
	return f
}

// significant is the χ² that a knot or a step must gain. The best of many places gains less by chance.
const significant = 10

// fit returns the map from a standard normal number to the coordinate: the normal quantile plot of
// the distribution, through as few knots as the evidence allows. If as few steps describe it, as they do
// for a discrete variable or a threshold, the knots follow those and not the noise.
func (f *cdf) fit(evidence float64, dim int) (p polyline) {
	// Each tail is left the share of a few points, for the mass that they may have missed.
	tail := min(2/evidence, 0.05)
	knots := f.allKnots(tail, evidence)
	if stepped, steps := f.stepped(evidence); steps <= len(knots) {
		const loss = 0.02 // the variance that one segment in each coordinate may add, in all
		f, tail = stepped, min(tail, loss/float64(dim))
		knots = f.allKnots(tail, significant*float64(dim)/loss)
	}
	// A gap that holds no points keeps the share of one.
	below, before := make([]float64, len(knots)), tail
	for k, i := range knots[1:] {
		reached := min(f.below[i], 1-tail)
		below[k+1], before = below[k]+max(reached-before, tail/2), reached
	}
	for k, i := range knots {
		p.From, p.To = append(p.From, scalar.InvPhi(math.FMA(below[k]/below[len(knots)-1], 1-2*tail, tail))), append(p.To, f.edge(i))
	}
	p.widenCorners(f.step)
	return p.withTail().mirror().withTail().mirror()
}

// allKnots returns the edges at which the plot has knots, leaving out a share at each end.
func (f cdf) allKnots(tail, evidence float64) []int {
	first := slices.IndexFunc(f.below[:], func(p float64) bool { return p > tail }) - 1
	last := slices.IndexFunc(f.below[:], func(p float64) bool { return p >= 1-tail })
	f.below[first], f.below[last] = tail, 1-tail
	return append(f.knots([]int{first}, first, last, evidence), last)
}

// knots appends the edges between two knots at which a straight line is too far from the plot,
// judged by the variance that the mismatch would add to the weights.
func (f *cdf) knots(list []int, from, to int, evidence float64) []int {
	low, mass := f.below[from], f.below[to]-f.below[from]
	if mass*evidence < 1 {
		return list
	}
	start := scalar.InvPhi(low)
	slope := (scalar.InvPhi(f.below[to]) - start) / float64(to-from)
	worst, most := from, significant/evidence
	for i := from + 1; i < to; i++ {
		line := scalar.Phi(math.FMA(float64(i-from), slope, start))
		gap := f.below[i] - line
		if added := gap * gap * mass / ((line - low) * (f.below[to] - line)); added > most {
			worst, most = i, added
		}
	}
	if worst == from {
		return list
	}
	return f.knots(append(f.knots(list, from, worst, evidence), worst), worst, to, evidence)
}

// stepped returns the nearest distribution whose density is the standard normal's times a step function,
// and the number of its steps. It cuts each stretch where the likelihood gains most.
func (f *cdf) stepped(evidence float64) (stepped *cdf, steps int) {
	var tails [histogramBins + 1]float64 // the smaller of each edge's, negated if it is the upper
	for i := range tails {
		tails[i] = math.Copysign(scalar.Phi(-math.Abs(f.edge(i))), -f.edge(i))
	}
	normal := func(from, to int) float64 {
		if math.Signbit(tails[from]) != math.Signbit(tails[to]) {
			return 1 + tails[to] - tails[from]
		}
		return max(tails[to]-tails[from], leastRange)
	}
	logLikelihood := func(from, to int) float64 {
		mass := max(f.below[to]-f.below[from], leastRange)
		return mass * scalar.Log(mass/normal(from, to))
	}
	stepped = &cdf{bins: f.bins}
	var cut func(from, to int)
	cut = func(from, to int) {
		best, most := from, float64(logLikelihood(from, to))+significant/evidence/2
		for i := from + 1; i < to; i++ {
			if both := float64(logLikelihood(from, i)) + float64(logLikelihood(i, to)); both > most {
				best, most = i, both
			}
		}
		if best > from {
			cut(from, best)
			cut(best, to)
			return
		}
		steps++
		for i := from + 1; i <= to; i++ {
			stepped.below[i] = math.FMA(f.below[to]-f.below[from], normal(from, i)/normal(from, to), f.below[from])
		}
	}
	cut(0, histogramBins)
	return stepped, steps
}

// widenCorners moves each sharp corner a little towards its thin side, where the mass that was
// missed would get very large weights.
func (p polyline) widenCorners(step float64) {
	const sharp = 8
	moves := make([]float64, len(p.To))
	for i := 1; i+1 < len(p.To); i++ {
		if ratio := p.slope(i) / p.slope(i-1); ratio > sharp {
			moves[i] = min(2*step, (p.To[i+1]-p.To[i])/3)
		} else if ratio < 1.0/sharp {
			moves[i] = -min(2*step, (p.To[i]-p.To[i-1])/3)
		}
	}
	floats.Add(p.To, moves)
}

// withTail adds knots above the last, ever steeper, until the tail is far wider than a standard
// normal's.
func (p polyline) withTail() polyline {
	const length, fastest, slowest, wide = 0.25, 4, 1.25, 3
	for slope := p.slope(len(p.To) - 2); ; {
		slope = max(slowest*slope, min(fastest*slope, wide))
		last := len(p.To) - 1
		p.From, p.To = append(p.From, p.From[last]+length), append(p.To, math.FMA(slope, length, p.To[last]))
		if slope >= wide {
			return p
		}
	}
}

// mirror turns the line about the origin.
func (p polyline) mirror() polyline {
	for _, knots := range [][]float64{p.From, p.To} {
		slices.Reverse(knots)
		floats.Scale(-1, knots)
	}
	return p
}
