package mcmc

import (
	"cmp"
	"math"
	"slices"
)

// A standing is where a chain was in a window.
type standing struct {
	chain       *chain
	level, gain float64 // its mean log density, and how much that rose since the last window
	noise       float64 // the standard deviation of its log density
	segment     *segment
}

// rescue restarts the chains that are stuck, or far behind, in a region of negligible mass. It
// reports whether the log density of the chains has levelled off.
func (g *group) rescue(j *job, w *window) (level bool) {
	standings := make([]standing, 0, len(g.Chains))
	parts, moving := segmentsInChain(len(g.Chains)), 0
	usualNoise := math.Sqrt(float64(j.Dim) / 2)
	for k, c := range g.Chains {
		s := &w.segments[(k+1)*parts-1]
		t := standing{c, s.level.mean[0], s.level.mean[0] - c.Level, math.Sqrt(s.level.variance[0]), s}
		if g.Windows == 1 {
			t.gain = math.Inf(1)
		}
		if math.Abs(t.gain) > 2+3*usualNoise {
			moving++
		}
		c.Level, standings = t.level, append(standings, t)
	}
	const patience = 5 // windows
	if level = 4*moving <= len(g.Chains) && g.Windows > 1; g.Windows < patience || 2*moving > len(g.Chains) {
		return level
	}
	margin := 15 + 4*usualNoise
	byLevel := func(a, b standing) int { return cmp.Compare(a.level, b.level) }
	if slices.MaxFunc(standings, byLevel).level-slices.MinFunc(standings, byLevel).level < margin {
		return level
	}
	if g.restart(standings, margin) {
		g.Agreed, level = false, false
	}
	return level
}

// restart moves each chain whose density and mass are both far below the best, and are not about
// to catch up, to where a better chain was.
func (g *group) restart(standings []standing, margin float64) (restarted bool) {
	masses, best := make([]float64, len(standings)), 0
	for k, t := range standings {
		if masses[k] = t.level + t.segment.logVolume(); masses[k] > masses[best] {
			best = k
		}
	}
	leader := standings[best]
	margin += 4 * leader.noise
	donors := slices.DeleteFunc(slices.Clone(standings), func(t standing) bool { return math.Abs(leader.level-t.level) > margin/2 })
	for k, t := range standings {
		const windowsToCatchUp, windowsToScout = 5, 10
		behind := min(leader.level-t.level, masses[best]-masses[k])
		if !t.chain.Scout || g.Windows < windowsToScout {
			behind -= windowsToCatchUp * max(t.gain, 0)
		}
		if !(behind > margin) || len(donors) == 0 {
			continue
		}
		c, donor := t.chain, donors[k%len(donors)].chain
		copy(c.X, donor.X)
		copy(c.Steps, donor.Steps)
		if !c.Scout && !slices.Contains(g.Restarted, c.Number) {
			g.Restarted = append(g.Restarted, c.Number)
		}
		c.Level, t.segment.discarded, restarted = donor.Level, true, true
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
