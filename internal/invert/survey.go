package invert

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/scalar"
)

const (
	// negligible is a share of the mass too small for any uniform draw to reach.
	negligible = 1e-17
	// slight is a share of the mass that may be lost without harm to the tolerance.
	slight = Tolerance / 100
)

// A survey is what probing has shown of a density.
type survey struct {
	*Problem
	detail  float64 // how much finer than usual the search was
	probes  []probe
	masses  []float64 // rough shares of the mass, between each probe and the next
	logMass float64
	spread  float64          // roughly the interquartile range
	breaks  []bool           // for each probe, whether a panel must end there
	poles   map[float64]pole // by their left edge
	spiky   bool             // there may be more peaks than the probes saw
	doubt   float64          // the share of the mass in tails that were cut off
}

func newSurvey(p *Problem, detail float64) (*survey, error) {
	s := &survey{Problem: p, detail: detail, poles: map[float64]pole{}}
	if err := s.findMass(); err != nil {
		return nil, err
	}
	noisyEnds := s.dropNoise()
	peaks, taken := p.climb(s.probes)
	s.probes = merge(s.probes, taken)
	if err := s.findPoles(peaks); err != nil {
		return nil, err
	}
	if s.weigh(); math.IsInf(s.logMass, -1) {
		return nil, fmt.Errorf("%w: the density is positive only at single points", ErrNoMass)
	}
	tops := localMaxima(s.probes)
	s.spiky, s.breaks = s.isSpiky(tops), make([]bool, len(s.probes))
	for _, i := range tops {
		s.breaks[i] = true
	}
	for left := range s.poles {
		i, _ := slices.BinarySearchFunc(s.probes, left, byPlace)
		s.breaks[i] = true
	}
	return s, cmp.Or(s.doubtTails(noisyEnds), s.checkTails(), s.checkValues(), s.checkCliffs(-1), s.checkCliffs(1))
}

// findMass makes the probes, and if they see nothing makes them again, finer and over more scales.
func (s *survey) findMass() error {
	if s.probes = s.search(s.detail, 1); s.holdsMass() {
		return nil
	}
	if i := slices.IndexFunc(s.probes, isBad); i >= 0 && s.Negative(s.probes[i].x) {
		return s.badValue(s.typical(i, 1))
	}
	if s.probes = s.search(max(s.detail, closer), fineTo); s.holdsMass() {
		return nil
	}
	if i := slices.IndexFunc(s.probes, isBad); i >= 0 {
		return s.badValue(s.typical(i, 1))
	}
	return fmt.Errorf("%w from %g to %g, at %d points", ErrNoMass, s.Low, s.High, len(s.probes))
}

func isBad(p probe) bool      { return !(p.y < math.Inf(1)) }
func isPositive(p probe) bool { return p.y-p.y == 0 }

func (s *survey) holdsMass() bool { return slices.ContainsFunc(s.probes, isPositive) }

// weigh sets the rough masses.
func (s *survey) weigh() {
	masses, probes, top := make([]float64, len(s.probes)), s.probes, math.Inf(-1)
	for i, here := range probes {
		next := probe{here.x, math.Inf(-1)}
		if i+1 < len(probes) {
			next = probes[i+1]
		} else if s.whole {
			next.x++
		}
		if masses[i] = s.logCell(here, next); masses[i] > top {
			top = masses[i]
		}
	}
	total := 0.0
	for i, log := range masses {
		if masses[i] = 0; log-top > -60 {
			masses[i] = roughExp(log - top)
		}
		total += masses[i]
	}
	s.masses, s.logMass = masses, top+scalar.Log(total)
	if !(total > 0) {
		return
	}
	floats.Scale(1/total, masses)
	quantile := func(p float64) (i int) {
		for below := masses[0]; below < p; below += masses[i] {
			i++
		}
		return i
	}
	s.spread = probes[min(quantile(0.75)+1, len(probes)-1)].x - probes[quantile(0.25)].x
}

// logCell bounds the logarithm of the mass between two probes, if the density is monotone there.
func (s *survey) logCell(a, b probe) float64 {
	log := a.y
	if isBad(a) || isBad(b) {
		if pole, ok := s.poles[a.x]; ok {
			return pole.logMass
		} else if isBad(a) {
			log = math.Inf(-1)
		}
	}
	if b.y > log && !isBad(b) {
		log = b.y
	}
	if b.x-a.x < 0x1p-1022 {
		return math.Inf(-1)
	}
	return log + roughLog(b.x-a.x)
}

// The bits of a positive number are linear in its logarithm, to within 6% of the number.
func roughLog(x float64) float64 {
	return float64(int64(math.Float64bits(x))-1023<<52) * (math.Ln2 / (1 << 52))
}
func roughExp(x float64) float64 {
	return math.Float64frombits(uint64(int64(x*((1<<52)/math.Ln2)) + 1023<<52))
}

// share returns the share of the mass that the density at a probe would give over a width.
func (s *survey) share(p probe, width float64) float64 {
	return scalar.Exp(p.height() - s.logMass + scalar.Log(width))
}

// checkTails refuses a density that has not died away where it overflows or the probes end.
func (s *survey) checkTails() error {
	last := len(s.probes) - 1
	for !isPositive(s.probes[last]) {
		last--
	}
	first := s.probes[slices.IndexFunc(s.probes, isPositive)]
	for _, side := range []struct {
		probe
		end float64
	}{{s.probes[last], s.High}, {first, s.Low}} {
		if far := math.Abs(side.x); math.IsInf(side.end, 0) && side.x*side.end > 0 && far > 1e100 && s.share(side.probe, far) > slight {
			return Invalidf("the mass is infinite, or lies beyond the range of numbers: the %s does not fall fast enough towards %g", s.noun(), side.end)
		}
	}
	return nil
}

// narrow reports whether a stretch of bad values is so short that rounding can explain it.
func (s *survey) narrow(width float64) bool { return !s.whole && width <= 1e-7*s.spread }

// checkValues refuses negative, undefined and infinite values, but for those that come of overflow
// where there is no mass, or of the likes of 0/0 at a point.
func (s *survey) checkValues() error {
	for start := 0; start < len(s.probes); start++ {
		if !isBad(s.probes[start]) {
			continue
		}
		end := start
		for end+1 < len(s.probes) && isBad(s.probes[end+1]) {
			end++
		}
		edge, beside := start, probe{y: math.Inf(-1)}
		if start > 0 {
			beside = s.probes[start-1]
		}
		if end+1 < len(s.probes) && (start == 0 || s.probes[end+1].y > beside.y) {
			edge, beside = end, s.probes[end+1]
		}
		from, to := s.probes[start].x, s.probes[end].x
		farOut := max(-from, to) > farthest/100 && math.Abs(beside.x) > max(s.spread, 1) && s.share(beside, math.Abs(beside.x)) < slight
		underflowed := !slices.ContainsFunc(s.probes[max(start-2, 0):min(end+3, len(s.probes))], isPositive)
		huge := math.Abs(s.probes[edge].x) > 1e100 // where squares overflow
		overflow := ((farOut || underflowed) && math.IsNaN(s.probes[edge].y) || underflowed && huge) && !s.Negative(s.typical(edge, s.spread))
		if !overflow && !(s.narrow(to-from) && s.share(beside, to-from) < slight) {
			return s.badValue(s.typical(edge, s.spread))
		}
		start = end
	}
	return nil
}

// typical returns a point to blame among the bad values that start or end at a probe: one about
// a distance from 0 or from that probe, which reads better than 1e-301.
func (s *survey) typical(edge int, distance float64) float64 {
	origin := s.probes[edge].x
	if math.Abs(origin) > farthest/100 {
		origin = 0
	}
	miss := func(i int) float64 { return math.Abs(scalar.Log(math.Abs(s.probes[i].x-origin) / distance)) }
	best := edge
	for _, step := range []int{-1, 1} {
		for i := edge; 0 <= i && i < len(s.probes) && isBad(s.probes[i]); i += step {
			if miss(i) < miss(best) {
				best = i
			}
		}
	}
	return s.probes[best].x
}
