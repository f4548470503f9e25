package model

import (
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/rng"
)

// probe reports whether the density is smooth. Steps show in how it is written. Walls, such as that
// of log(x), gamma_lpdf(x | 2, 1) or x² at 0, are looked for at fixed points near and far.
func (d *Density) probe(logDensity *graph.Function) (smooth bool, err error) {
	const (
		points      = 48
		farthest    = 20 // on the sampler's scale; exp(−exp(x)) is still finite there
		nearToBound = 8  // beyond this, rounding can put a point on its bound
	)
	smooth = !formula.HasSteps(d.written)
	for _, r := range d.ranges {
		smooth = smooth && !formula.HasSteps(r.Low) && !formula.HasSteps(r.High)
	}
	negatives, err := d.trace(func(v formula.Values, _ graph.Value) (count []graph.Value, err error) {
		if count = make([]graph.Value, 1); !d.isLog {
			count[0], err = v.NegativeFactors(d.written)
		}
		return count, err
	})
	if err != nil {
		return false, err
	}
	signs := map[graph.Value]bool{}
	stream, u := rng.New(0), make([]float64, len(d.ranges))
	for point := 1; point <= points && (smooth || d.signed); point++ {
		reach := math.Pow(farthest, float64(point)/points)
		for i, r := range d.ranges {
			if u[i] = reach * (2*stream.Float64() - 1); isBounded(r) {
				u[i] *= float64(nearToBound) / farthest
			}
		}
		log := logDensity.Apply(density.Numbers(u)...)[0].Float()
		if math.IsInf(log, 1) {
			if err := d.refuseNegative(u); err != nil {
				return false, err
			}
		}
		signs[negatives.Apply(density.Numbers(u)...)[0]] = true
		smooth = smooth && len(signs) == 1 && !math.IsNaN(log) && !math.IsInf(log, 0)
	}
	return smooth, nil
}
