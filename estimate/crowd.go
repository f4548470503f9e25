package estimate

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

const mostCrowded = 3 // dimensions

// crowd moves a point of the cube towards the faces, by Kress's map of order 8 (1990). The weighted
// function then dies away smoothly at each bound, even at a pole as steep as x^-0.8, and in one
// dimension a shifted grid converges faster than any low power of its size. The gap is the least
// share of a range that lies between the point and a bound.
func (s *space) crowd(u []value) (at point, gap value) {
	const order, middle = 8, 1.5 // the slope there
	const linear = middle / 2 / order
	shares, volume := make([]share, len(u)), one
	gap = one
	for i := range u {
		t := u[i].Scale(2).Shift(-1)
		// These are ½ ± v, in factors that do not cancel at the ends.
		bend := t.Scale(0.5 - linear)
		low, high := u[i].Scale(2).Mul(bend.FMA(t.Shift(-1), graph.Const(0.5))), one.Sub(t).Mul(bend.FMA(t.Shift(1), graph.Const(0.5)))
		a, b := low.Square().Square().Square(), high.Square().Square().Square()
		both := low.Mul(high)
		inverse := a.Add(b).Mul(both).Inverse()
		shares[i] = share{a.Mul(both).Mul(inverse), b.Mul(both).Mul(inverse), true}
		slope := bend.FMA(t.Scale(6*order), graph.Const(middle)).Mul(shares[i].p).Mul(b.Mul(inverse))
		volume, gap = volume.Mul(slope), gap.Min(shares[i].p).Min(shares[i].q)
	}
	at = s.fromShares(shares)
	at.weight, at.logWeight = at.weight.Mul(volume), at.logWeight.Add(vmath.Log(volume))
	return at, gap
}

// rimShare is the share of a range within which rounding can leave a function with no value, as
// it does 1/(1 − cos x).
const rimShare = 3e-7

// crowded measures a crowded point. It also returns the gap and the value as it was computed.
func (in *integrand) crowded(u []value) (at point, y, gap, computed value) {
	at, gap = in.space.crowd(u)
	computed = in.at(at)
	return at, computed.IsFinite().Or(gap.Greater(graph.Const(rimShare))).Select(computed, zero), gap, computed
}

// tryCrowded tries crowded points, and reports whether the weighted function dies away at the
// bounds and the mass that rounding hides there is too small to matter.
func (p *pilot) tryCrowded() (t trial, ok bool) {
	t, err := p.try(&plan{Sobol: true, Crowded: true}, p.points, func(src *random.Source) sample {
		at, y, gap, computed := p.crowded(uniforms(src, p.space.dim))
		return sample{append([]value{y, y.Abs()}, p.partSizes(at)...), []value{at.edge.Select(zero, gap), computed}}
	})
	if err != nil { // even points will find it again if it is real
		return t, false
	}
	var rim, edge, last float64 // the mass near the bounds and past the last float64, and the largest value there
	kept, broken := t.kept(), false
	for i, gap := range kept[0] {
		if gap > rimShare {
			continue
		}
		size := math.Abs(kept[1][i])
		if !isFinite(size) {
			broken = true
			continue
		}
		if rim += size / float64(t.points); gap < 0x1p-52 {
			last = max(last, size)
		}
		if gap == 0 {
			edge += size / float64(t.points)
		}
	}
	if t.Unseen = beyondEdge * edge; broken {
		t.Unseen += rim
	}
	t.Method, t.Reason = Adaptive, "crowding the points towards the ends of the ranges lowers the error"
	size := t.size().Mean
	return t, size > 0 && last < size/4 && t.Unseen < p.relError()*t.scale()/4 && !t.thin()
}

// planCrowded returns a plan of crowded points, or nil if they would not do better than adapting that
// costs as much as so many grids.
func (p *pilot) planCrowded(grids float64) *plan {
	const fewest = 4096 // points; a coarser grid cannot follow the crowding itself
	if n := p.settings.N; p.random || p.space.dim > mostCrowded || n > 0 && n < fewest {
		return nil
	}
	t, ok := p.tryCrowded()
	p.reusable = append(p.reusable, t)
	crowded := func(u []value) value {
		_, y, _, _ := p.crowded(u)
		return y
	}
	if !ok || !p.goodEnough(t, grids) || t.tailIndex() > heavyTail || p.space.dim > 1 && p.steep(t, crowded) {
		return nil
	}
	return t.plan
}
