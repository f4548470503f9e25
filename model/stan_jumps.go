package model

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/mcmc"
)

// isSmooth reports whether NUTS suits the posterior. It does not if the log density is full of
// jumps, as at each observation that a change point passes: no step is then short enough.
func (p *Posterior) isSmooth() bool {
	const mostDimensions, lines = 50, 8 // a random walk is no better in more
	if !p.density.Branches || p.density.kernels == nil || p.model.Dim == 0 || p.model.Dim > mostDimensions {
		return true
	}
	var ends [][]float64
	for x := range p.model.RandomPoints(2 * lines) {
		ends = append(ends, slices.Clone(x))
	}
	evaluate, jumps := p.NewGradient(mcmc.GroupSize), 0
	for pair := range slices.Chunk(ends, 2) {
		if hasJump(evaluate, pair[0], pair[1]) {
			jumps++
		}
	}
	return 2*jumps <= lines
}

// hasJump looks along the first quarter of the line between two points. It closes in on the place
// where the gradient least explains the change in the log density, and sees whether that remains.
func hasJump(evaluate mcmc.Evaluator, from, to []float64) bool {
	const lanes, rounds, least = mcmc.GroupSize, 6, 0.1
	x, logDensity, gradient := kernel.Aligned(len(from)*lanes), kernel.Aligned(lanes), kernel.Aligned(len(from)*lanes)
	start, step := 0.0, 0.25
	for range rounds {
		step /= lanes - 1
		for i := range x {
			x[i] = math.FMA(math.FMA(float64(i%lanes), step, start), to[i/lanes]-from[i/lanes], from[i/lanes])
		}
		if evaluate(x, logDensity, gradient) != nil {
			return false
		}
		worst, greatest := 0, 0.0
		for lane := range lanes - 1 {
			unexplained := logDensity[lane+1] - logDensity[lane]
			for i := range from {
				here := i*lanes + lane
				unexplained = math.FMA(gradient[here]+gradient[here+1], (x[here]-x[here+1])/2, unexplained)
			}
			if size := math.Abs(unexplained); size > greatest && size < math.MaxFloat64 {
				worst, greatest = lane, size
			}
		}
		if greatest < least || greatest < 1e-9*math.Abs(logDensity[worst]) {
			return false
		}
		start = math.FMA(float64(worst), step, start)
	}
	return true
}
