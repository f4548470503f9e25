package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/random"
)

const mostWarped = 256 // dimensions; beyond them the noise of the fits outweighs their gain

// fitWarp fits a warp to a search's points, and then to its own weighted points for as long as that
// helps. Earlier points stay in each fit, ever fainter, so that one poor round loses no region.
// The trial has no plan unless the warp covers the search's points closely enough for the error.
func (p *pilot) fitWarp(found cloud, relError float64) (best trial) {
	const mostRounds, worthMore, enough, fading = 8, 1.2, 0.7, 0.7
	histograms, evidence := make([]*histogram, len(found)), float64(found.size())/found.repeats()
	for i, z := range found {
		histograms[i] = newHistogram(z, 1/found.repeats())
	}
	for round, setbacks, most := 0, 0, 0.0; round < mostRounds && p.ctx.Err() == nil; round++ {
		next := make(warp, len(found))
		for i, h := range histograms {
			next[i] = h.cumulative().fit(evidence, len(found))
		}
		t, err := p.tryWarp(next)
		if err != nil { // a warp reaches farther than a mixture, and may meet points that have no value
			return trial{}
		}
		effective := t.size().effective()
		if worthMore*effective > most { // at a tie, the later fit has the more evidence
			best = t
		}
		// A poor fit's effective share is itself noisy, so it gets a second chance.
		if setbacks++; effective > worthMore*most {
			setbacks, most = 0, effective
		}
		if effective == 0 || setbacks > 1 || setbacks > 0 && most > 0.2 || round > 0 && effective > enough {
			break
		}
		weights := counts(t.column(columnSize), t.size().Mean)
		for i, z := range t.kept() {
			floats.Scale(fading, histograms[i].counts[:])
			histograms[i].add(z, weights)
		}
		evidence = math.FMA(evidence, fading, floats.Sum(weights))
	}
	if best.plan == nil {
		return best
	}
	const thinlyCovered = 20
	missed := p.unreached(found, best.size(), thinlyCovered, p.weighedBy(best.Warp.logWeight))
	if float64(missed.size()) > max(snapshots, min(10*relError, mostUnreached)*float64(found.size())) {
		return trial{}
	}
	best.Endless = p.endless(best)
	return best
}

// counts returns weights that sum to their effective number. It first cuts each to √n times the
// mean (Ionides, 2008), so that one cannot outweigh the rest.
func counts(weights []float64, mean float64) []float64 {
	cut := make([]float64, len(weights))
	for i, w := range weights {
		cut[i] = min(w/mean, math.Sqrt(float64(len(weights))))
	}
	floats.Scale(floats.Sum(cut)/floats.Dot(cut, cut), cut)
	return cut
}

// tryWarp measures the values and their sizes, and keeps the points.
func (p *pilot) tryWarp(w warp) (trial, error) {
	points := min(4096*len(w), 1<<15, mostNumbers/len(w))
	return p.try(&plan{Sobol: true, Warp: w}, lanes*int(roundDown(int64(points/lanes))), func(src *random.Source) sample {
		z, logWeight := w.draw(src)
		_, measured := p.far(z, logWeight)
		return sample{[]value{measured[columnValue], measured[columnValue].Abs()}, z}
	})
}
