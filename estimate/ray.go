package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fourthPowerOverflows is, in standard deviations, where an infinite range gets to about 1e75.
const fourthPowerOverflows = 18.5

// endless reports whether the mass goes on undiminished, from some remote points of a trial outwards,
// until the function overflows or the coordinates end. A proposal has to stop short of that, and so
// looks as if it had converged.
func (p *pilot) endless(t trial) bool {
	const mostRays, leastWeight, fewestSteps, mostFall = 32, 0.1, 2, 5
	points, weights, mean := cloud(t.kept()[:p.space.dim]), t.column(columnSize), t.size().Mean
	var starts []int
	for i, w := range weights {
		if w > leastWeight*mean && slices.ContainsFunc(points, func(z []float64) bool { return math.Abs(z[i]) > remote }) {
			starts = append(starts, i)
		}
	}
	if p.f.event || len(starts) == 0 {
		return false
	}
	rays, ends := make(cloud, len(points)), []int{0}
	for k := 0; k < len(starts); k += 1 + len(starts)/mostRays {
		rays.addRay(points.point(starts[k]))
		ends = append(ends, rays.size())
	}
	p.evaluations += int64(rays.size())
	heights := rays.evaluate(func(z []value) value {
		at := p.space.fromNormal(z).times(sumOfSquares(z).Scale(-0.5))
		log, _ := p.signedLog(at.x)
		return at.void.Select(minusInfinity, log.Add(at.logWeight))
	})
	for k, end := range ends[1:] {
		ray := heights[ends[k]:end]
		if gap := slices.IndexFunc(ray, func(h float64) bool { return !isFinite(h) }); gap >= 0 {
			// A 0 is the true end of the mass, unless it is so far out that a denominator may have overflowed.
			if math.IsInf(ray[gap], -1) && floats.Norm(rays.point(ends[k]+gap), math.Inf(1)) < fourthPowerOverflows {
				continue
			}
			ray = ray[:gap]
		}
		if len(ray) > fewestSteps && ray[len(ray)-1] > slices.Max(ray)-mostFall {
			return true
		}
	}
	return false
}

// addRay adds z and its multiples, a standard deviation apart, as far as the coordinates go.
func (c cloud) addRay(z []float64) {
	own := floats.Norm(z, math.Inf(1))
	for reach := own; reach <= outOfReach; reach++ {
		for i := range c {
			c[i] = append(c[i], z[i]*reach/own)
		}
	}
}
