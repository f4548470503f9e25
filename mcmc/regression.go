package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A regression says roughly where a coordinate lies, given the others. It holds the scale of its
// residuals, its intercept, and a slope for each coordinate, of which its own is 0.
type regression = []float64

const (
	regressionScale = iota
	regressionIntercept
	regressionSlopes
)

// regressions fits each coordinate to the draws of a window, or returns nil if they cannot show
// that. It pools the chains without centring them, so that a slice spans all the modes they are in.
func (f *fitter) regressions(w *window) []regression {
	const drawsForEachSlope = 8
	var draws [][]float64
	for _, s := range w.segments {
		draws = slices.AppendSeq(draws, slices.Chunk(s.x.series, w.dim))
	}
	if len(draws) < drawsForEachSlope*w.dim {
		return nil
	}
	mean := make([]float64, w.dim)
	for _, s := range w.segments {
		floats.AddScaled(mean, 1/float64(len(w.segments)), s.x.mean)
	}
	f.x.reset(len(draws), w.dim)
	for k, x := range draws {
		floats.SubTo(f.x.row(k), x, mean)
	}
	precision, ok := inverse(f.cross(f.x, f.x).symmetric())
	if !ok {
		return nil
	}
	all := make([]regression, w.dim)
	for i := range all {
		slopes := conditionalSlopes(precision, i)
		centre, scale := residualRange(draws, slopes, i)
		if all[i] = append([]float64{scale, centre}, slopes...); !(scale > 0) || !allFinite(all[i]) {
			return nil
		}
	}
	return all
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
