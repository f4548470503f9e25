package invert

import (
	"fmt"
	"math"
	"slices"
)

// isSpiky reports whether the probes show so many sharp peaks, where the mass is, that there may
// be more between them.
func (s *survey) isSpiky(tops []int) bool {
	const manyPeaks = 8
	const sharp = 0.01 // a fall of the logarithm, to the next probe
	n := 0
	for _, i := range tops {
		after := i + 1
		for after < len(s.probes) && s.probes[after].y == s.probes[i].y {
			after++
		}
		if i == 0 || after == len(s.probes) || s.masses[i] < negligible {
			continue
		}
		if y, left, right := s.probes[i].y, s.probes[i-1].height(), s.probes[after].height(); right < y && y-min(left, right) > sharp {
			n++
		}
	}
	return n >= manyPeaks
}

// dropNoise drops the probes from the place, far out, where cancellation makes the mass of a tail
// seem to grow, as in choose(2k, k)/4^k. It returns the last probes that were kept.
func (s *survey) dropNoise() (ends []probe) {
	if i := s.firstNoise(1); i >= 0 {
		s.probes, ends = s.probes[:i], append(ends, s.probes[i-1])
	}
	if i := s.firstNoise(-1); i >= 0 {
		s.probes, ends = s.probes[i+1:], append(ends, s.probes[i+1])
	}
	return ends
}

// firstNoise returns the index of the first such probe on one side of 0, or −1.
func (s *survey) firstNoise(side int) int {
	i, _ := slices.BinarySearchFunc(s.probes, float64(side)*fineTo, byPlace)
	for i += side; 0 < i && i+1 < len(s.probes); i += side {
		before, here := s.probes[i-side], s.probes[i]
		if here.y > before.y-roughLog(here.x/before.x) && isPositive(before) && s.isNoisyNear(here) {
			return i
		}
	}
	return -1
}

// isNoisyNear reports whether the function is jagged at some points close together, beside a probe.
func (s *survey) isNoisyNear(p probe) bool {
	xs := make([]float64, 12)
	for j := range xs {
		xs[j] = p.x * (1.001 + float64(j)*math.Phi*1e-9)
	}
	near, bends := s.probe(xs), 0
	for j := 2; j < len(near); j++ {
		if math.Abs(near[j].y-2*near[j-1].y+near[j-2].y) > 0.1+1e-6*math.Abs(near[j].y) {
			bends++
		}
	}
	return bends > 2 // a jump makes two
}

// doubtTails allows for the mass beyond the places where noise cut the tails.
func (s *survey) doubtTails(ends []probe) error {
	for _, end := range ends {
		if s.doubt += heaviness * s.share(end, math.Abs(end.x)); !(s.doubt < 0.01) {
			return fmt.Errorf("%w: it is noisy beyond %.3g, where much of its mass is", ErrRough, end.x)
		}
	}
	return nil
}

// bridged returns the rough masses of a spiky mass function for summing term by term. Probes say
// little of what lies between them, so all that is near the mass counts as holding some. Tails are
// left out while they hold under floor, and their mass is returned too.
func (s *survey) bridged(floor float64) (masses []float64, leftOut float64) {
	first, final := 0, len(s.masses)-1
	for tail := 0.0; tail+s.masses[first] < floor; first++ {
		tail += s.masses[first]
	}
	for tail := 0.0; tail+s.masses[final] < floor; final-- {
		tail += s.masses[final]
	}
	near := 32 * int(s.detail)
	masses = slices.Clone(s.masses)
	for i, mass := range masses {
		if i < first-near || i > final+near {
			masses[i], leftOut = 0, leftOut+mass
		} else if i+1 < len(masses) && !isBad(s.probes[i]) && !isBad(s.probes[i+1]) {
			masses[i] = max(mass, negligible)
		}
	}
	return masses, leftOut
}
