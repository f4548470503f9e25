package invert

import (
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
		places = append(places, peak.x)
	}
	slices.Sort(places)
	for _, at := range slices.Compact(places) {
		for _, side := range []float64{-1, 1} {
			p, found := s.fitPole(at, side)
			if !found {
				continue
			}
			if p.power < 1e-6 || p.doubt > 1e-4 {
				return Invalidf("the mass is infinite, or cannot be measured, at the pole at %.6g", at)
			}
			s.addPole(p)
		}
	}
	return nil
}

func (s *survey) fitPole(at, side float64) (p pole, found bool) {
	// At this distance the errors of the power law and of rounding are alike.
	_, exponent := math.Frexp(max(math.Abs(at), 0x1p-900))
	reach := math.Ldexp(side, exponent-27)
	const depth = 22 // in halvings, to a few units in the last place
	near := s.probe([]float64{at + reach/(1<<depth), at + reach/4, at + reach/2, at + reach})
	if len(near) < 4 {
		return p, false
	}
	slope := func(i, j int) float64 { return (near[j].y - near[i].y) / scalar.Log((near[j].x-at)/(near[i].x-at)) }
	inner, outer := slope(1, 2), slope(2, 3)
	if !(outer < -1e-4 && math.Abs(slope(0, 3)/outer-1) < 0.2) {
		return p, false
	}
	// The slope drifts in proportion to the distance, so this is its limit.
	reach, power := near[3].x-at, 1+2*inner-outer
	logMass := near[3].y + scalar.Log(math.Abs(reach)/power)
	return pole{at, reach, power, logMass, math.Abs(inner-outer) / power}, true
}

func (s *survey) addPole(p pole) {
	left, right := min(p.at, p.at+p.reach), max(p.at, p.at+p.reach)
	ladder := []float64{p.at}
	for d := p.reach; math.Abs(d) < math.Abs(p.reach)*(1<<27); d *= 2 {
		ladder = append(ladder, p.at+d)
	}
	s.probes = slices.DeleteFunc(merge(s.probes, s.probe(ladder)), func(q probe) bool { return left < q.x && q.x < right })
	i, _ := slices.BinarySearchFunc(s.probes, p.at, byPlace)
	s.probes[i].y = math.Inf(1)
	s.poles[left] = p
}
