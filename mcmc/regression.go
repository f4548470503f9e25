package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A regression says roughly where a coordinate lies, given the others. It holds the scale of its
// residuals, its intercept, and a slope for each coordinate, of which its own is 0. It has no
// slopes if there were too few draws for so many.
type regression = []float64

const (
	regressionScale = iota
	regressionIntercept
	regressionSlopes
)

// regressions fits each coordinate to the draws of a window, or returns nil if some have not moved.
// It pools the chains without centring them, so that a slice spans all the modes they are in.
func (f *fitter) regressions(w *window) []regression {
	var draws [][]float64
	for _, s := range w.segments {
		draws = slices.AppendSeq(draws, slices.Chunk(s.x.series, w.dim))
	}
	precision, all := f.precision(draws), make([]regression, w.dim)
	for i := range all {
		var slopes []float64
		if precision != nil {
			slopes = conditionalSlopes(precision, i)
		}
		centre, scale := residualRange(draws, slopes, i)
		if all[i] = append([]float64{scale, centre}, slopes...); !(scale > 0) || !allFinite(all[i]) {
			return nil
		}
	}
	return all
}

// precision returns a multiple of the inverse covariance of the draws, or nil if they cannot show it.
func (f *fitter) precision(draws [][]float64) *mat.SymDense {
	const drawsForEachSlope = 8
	mean := make([]float64, len(draws[0]))
	if len(draws) < drawsForEachSlope*len(mean) {
		return nil
	}
	for _, x := range draws {
		floats.Add(mean, x)
	}
	floats.Scale(1/float64(len(draws)), mean)
	f.x.reset(len(draws), len(mean))
	for k, x := range draws {
		floats.SubTo(f.x.row(k), x, mean)
	}
	precision, _ := inverse(f.cross(f.x, f.x).symmetric())
	return precision
}

// conditionalSlopes returns those of the mean of coordinate i of a normal, given the others.
func conditionalSlopes(precision *mat.SymDense, i int) []float64 {
	slopes := mat.Row(nil, i, precision)
	floats.Scale(-1/slopes[i], slopes)
	slopes[i] = 0
	return slopes
}

// residualRange returns the middle of what the slopes leave of coordinate i, and the scale that
// suits a slice. It takes quantiles, which a long tail does not inflate.
func residualRange(draws [][]float64, slopes []float64, i int) (centre, scale float64) {
	const enough = 200
	residuals := make([]float64, min(len(draws), enough))
	for k := range residuals {
		x := draws[k*len(draws)/len(residuals)]
		residuals[k] = x[i]
		for j, slope := range slopes {
			residuals[k] = math.FMA(-slope, x[j], residuals[k])
		}
	}
	slices.Sort(residuals)
	// This is about √3 sd of a normal, the least scale for which each of its slices is one piece.
	tail := len(residuals) / 24
	low, high := residuals[tail], residuals[len(residuals)-1-tail]
	return (low + high) / 2, (high - low) / 2
}
