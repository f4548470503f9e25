package mcmc

import (
	"cmp"
	"math"
	"slices"
)

// negligible is how far below the best a log density or a log mass must be for a chain to be restarted.
const negligible = 15

// windowsToReturn are those in which a chain that strays may still come back by itself.
const windowsToReturn = 10

// A chainProgress is where a chain was in a window.
type chainProgress struct {
	chain            *chain
	logDensity, gain float64 // its mean log density, and how much that rose since the last window
	noise            float64 // the standard deviation of its log density
	segment          *segment
	mass             float64 // the logarithm of that of its region, roughly
}

// restartLaggards restarts the chains that are stuck, or far behind, in a region of negligible
// mass. It reports whether the log density of the chains has levelled off.
func (g *group) restartLaggards(j *job, w *window) (levelled bool) {
	progress := make([]chainProgress, 0, len(g.Chains))
	parts, moving := segmentsInChain(len(g.Chains)), 0
	usualNoise := math.Sqrt(float64(j.Dim) / 2)
	for k, c := range g.Chains {
		s := &w.segments[(k+1)*parts-1]
		t := chainProgress{c, s.logDensity.mean[0], s.logDensity.mean[0] - c.LogDensity, math.Sqrt(s.logDensity.variance[0]), s, 0}
		if g.Windows == 1 {
			t.gain = math.Inf(1)
		}
		if math.Abs(t.gain) > 2+3*usualNoise {
			moving++
		}
		c.LogDensity, progress = t.logDensity, append(progress, t)
	}
	const patience = 5 // windows
	if levelled = 4*moving <= len(g.Chains) && g.Windows > 1; g.Windows < patience || 2*moving > len(g.Chains) {
		return levelled
	}
	margin := negligible + 4*usualNoise
	byLogDensity := func(a, b chainProgress) int { return cmp.Compare(a.logDensity, b.logDensity) }
	spread := slices.MaxFunc(progress, byLogDensity).logDensity - slices.MinFunc(progress, byLogDensity).logDensity
	if spread < margin && (j.Method != NUTS || g.Windows < windowsToReturn) {
		return levelled
	}
	if g.restart(progress, margin) {
		g.Agreed, levelled = false, false
	}
	return levelled
}

// restart moves each chain that is lost, or whose density and mass are both far below the best and are
// not about to catch up, to where a better chain was.
func (g *group) restart(progress []chainProgress, margin float64) (restarted bool) {
	leader := &progress[0]
	for k := range progress {
		t := &progress[k]
		if t.mass = t.logDensity + t.segment.logVolume(); t.mass > leader.mass {
			leader = t
		}
	}
	margin += 4 * leader.noise
	// Gradients measure a volume well, so a high density is then no excuse for a low mass. Chains are caught
	// so deep in a funnel, and at a large scale in a non-centred hierarchy with much data.
	lost := func(t chainProgress) bool {
		limit := max(margin, float64(len(t.chain.X))) // correlations may put the volume out by a factor in each coordinate
		if t.chain.Dispersed {
			limit = negligible
		}
		return g.Windows >= windowsToReturn && t.segment.gradient.variance != nil && finite(t.mass) && leader.mass-t.mass > limit
	}
	donors := slices.DeleteFunc(slices.Clone(progress), func(t chainProgress) bool {
		return math.Abs(leader.logDensity-t.logDensity) > margin/2 || lost(t)
	})
	for k, t := range progress {
		const windowsToCatchUp = 5
		behind := min(leader.logDensity-t.logDensity, leader.mass-t.mass)
		if !t.chain.Dispersed || g.Windows < windowsToReturn {
			behind -= windowsToCatchUp * max(t.gain, 0)
		}
		if !(lost(t) || behind > margin) || len(donors) == 0 {
			continue
		}
		c, donor := t.chain, donors[k%len(donors)].chain
		copy(c.X, donor.X)
		copy(c.Steps, donor.Steps)
		if !c.Dispersed && !slices.Contains(g.Restarted, c.Number) {
			g.Restarted = append(g.Restarted, c.Number)
		}
		c.LogDensity, t.segment.discarded, restarted = donor.LogDensity, true, true
	}
	return restarted
}

// logVolume estimates the logarithm of the volume of the region that a segment is in, up to a
// constant. It is −Inf if the chain has not moved.
func (s *segment) logVolume() float64 {
	sum := 0.0
	for i, v := range s.x.variance {
		if s.gradient.variance != nil && s.gradient.variance[i] > 0 {
			v = math.Sqrt(v / s.gradient.variance[i])
		}
		sum += log(v) / 2
	}
	if !finite(sum) {
		return math.Inf(-1)
	}
	return sum
}
