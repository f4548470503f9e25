package invert

import (
	"cmp"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A pole is one side of a point where the density grows like a power of the distance. So close
// to it, float64s are too far apart for quadrature, yet much of the mass may lie there.
type pole struct {
	at, reach float64 // the reach is negative on the left
	power     float64 // of the distance, in the mass within it
	logMass   float64
	doubt     float64 // the relative error of the mass
}

// findPoles looks for poles at the anchors and peaks, and puts each between two adjacent probes.
func (s *survey) findPoles(peaks []probe) error {
	if s.whole {
		return nil
	}
	places := s.anchors()
	for _, peak := range peaks {
		// Rounding may set one pole in several places.
		if !slices.ContainsFunc(places, func(at float64) bool { return math.Abs(at-peak.x) <= 0x1p-46*math.Abs(at) }) {
			places = append(places, s.singularBeside(peak))
		}
	}
	for _, at := range places {
		for _, side := range []float64{-1, 1} {
			p, found := s.fitPole(at, side)
			if !found {
				continue
			}
			if !(p.doubt < 0.25) {
				return Invalidf("the mass is infinite, or cannot be measured, at the pole at %.6g", at)
			}
			s.addPole(p)
		}
	}
	return nil
}

// singularBeside returns the number next to a peak if the density has no value there, as at a pole
// that an indicator masks, and else the peak's own place.
func (s *survey) singularBeside(peak probe) float64 {
	for _, q := range s.probe([]float64{math.Nextafter(peak.x, math.Inf(-1)), math.Nextafter(peak.x, math.Inf(1))}) {
		if isPositive(peak) && !isPositive(q) {
			return q.x
		}
	}
	return peak.x
}

// fitPole measures the density at distances that rise in fours from a few units in the last place.
// Far out a power law misses the density's other factors, and close in the formula's own rounding
// may spoil it, so it is fitted where its error seems least.
func (s *survey) fitPole(at, side float64) (best pole, found bool) {
	const (
		rungs   = 16
		checked = 8 // the rungs on which it must look like a pole
	)
	_, exponent := math.Frexp(max(math.Abs(at), 0x1p-900))
	xs := make([]float64, rungs)
	for i := range xs {
		xs[i] = at + math.Ldexp(side*math.Phi, exponent-50+2*i) // a round distance would hide rounding
	}
	near := s.probe(xs)
	if len(near) < checked || !slices.IsSortedFunc(near[:checked], func(a, b probe) int { return cmp.Compare(b.y, a.y) }) {
		return best, false
	}
	slope := func(i, j int) float64 { return (near[j].y - near[i].y) / scalar.Log((near[j].x-at)/(near[i].x-at)) }
	if outer := slope(checked/2, checked-1); !(outer < -1e-4 && math.Abs(slope(0, checked/2)/outer-1) < 0.3) {
		return best, false
	}
	best = pole{doubt: math.Inf(1)}
	for i := 3; i < len(near); i++ {
		inner := slope(i-2, i-1)
		p := pole{at: at, reach: near[i].x - at, power: 1 + inner}
		p.logMass = near[i].y + scalar.Log(math.Abs(p.reach)/p.power)
		drift := math.Abs(slope(i-1, i) - inner)
		if i+1 < len(near) { // in case those two agree by chance
			drift = max(drift, math.Abs(slope(i, i+1)-inner)/4)
		}
		// A drift that is more than rounding may go on through all the scales that hold the mass.
		if p.doubt = drift / p.power; drift > 1e-12 {
			p.doubt /= p.power
		}
		if p.power > 1e-6 && p.doubt*scalar.Exp(p.logMass-best.logMass) < best.doubt || p.power > 1e-6 && best.reach == 0 {
			best = p
		}
	}
	return best, true
}

func (s *survey) addPole(p pole) {
	left, right := min(p.at, p.at+p.reach), max(p.at, p.at+p.reach)
	ladder := []float64{p.at}
	for d := p.reach; math.Abs(d) < max(math.Abs(p.at), 0x1p-900); d *= 2 {
		ladder = append(ladder, p.at+d)
	}
	s.probes = slices.DeleteFunc(merge(s.probes, s.probe(ladder)), func(q probe) bool { return left < q.x && q.x < right })
	i, _ := slices.BinarySearchFunc(s.probes, p.at, byPlace)
	s.probes[i].y = math.Inf(1)
	s.poles[left] = p
}
