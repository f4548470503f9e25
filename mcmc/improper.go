package mcmc

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

// checkProper looks for the marks of a density whose integral is infinite.
func (s *State) checkProper(t *draws.Table) (v diag.Verdict) {
	const check = "Check that the density has a finite integral"
	if name := s.improper(); name != "" {
		v.Fail(fmt.Sprintf("The mass does not fall off as %s grows, over eight orders of magnitude past the draws: the target is improper.", name),
			check+": is a bound or a prior missing?")
	} else if name := s.runaway(); name != "" {
		v.Fail(fmt.Sprintf("The chains run away in %s, over many orders of magnitude: the target is probably improper.", name),
			check+": is a bound or a prior missing?")
	} else if name := s.scattered(t); name != "" {
		v.Fail(fmt.Sprintf("The chains keep to scales of %s that are orders of magnitude apart: the target may be improper, or shaped like a funnel.", name),
			check+"; if it has, reparameterise it so that its scale varies less.")
	}
	if name, bound := s.pole(t); name != "" {
		v.Fail(fmt.Sprintf("The draws of %s pile up at %.6g, as near as numbers can come: the target is improper there, or has mass that is out of reach.", name, bound),
			check+"; if it has, sample the logarithm of the distance from that point.")
	}
	return v
}

// improper returns the parameter that a probe of the tails has found at fault, if any.
func (s *State) improper() string {
	for _, g := range s.Groups {
		if g.Improper != "" {
			return g.Improper
		}
	}
	return ""
}

// runaway returns a parameter with vast draws in a run that has failed. Chains that only overflow
// holds back may agree, and have run away all the same.
func (s *State) runaway() string {
	limit := 1e30
	if s.summary.Verdict.OK() {
		limit = 1e250
	}
	for i, v := range s.summary.Variables {
		if s.Job.Variables[i].Role == Parameter && max(v.Q95, -v.Q5) > limit {
			return v.Name
		}
	}
	return ""
}

// scattered returns a parameter at fault whose chains span very different ranges, unless warm-up
// saw them settle in separate modes, or may have been too short.
func (s *State) scattered(t *draws.Table) string {
	const apart = 300
	if s.Job.Warmup != 0 || s.Groups[0].Separate {
		return ""
	}
	for i, column := range t.Variables {
		if column.Role != draws.Parameter || !s.summary.Variables[i].Suspect {
			continue
		}
		least, greatest := math.Inf(1), 0.0
		for c := range t.Chains {
			x := t.Chain(column.Values, c)
			if width := floats.Max(x) - floats.Min(x); width > 0 {
				least, greatest = min(least, width), max(greatest, width)
			}
		}
		if greatest > apart*least {
			return column.Name
		}
	}
	return ""
}

// pole returns a parameter with many draws in the last digits before a bound, and that bound. The
// density is then cut off by rounding alone, which makes an improper target look proper.
func (s *State) pole(t *draws.Table) (name string, bound float64) {
	if s.Job.Conditional {
		return "", 0 // exact draws need no density
	}
	for i, column := range t.Variables {
		if column.Role != draws.Parameter {
			continue
		}
		// A chain that moves, while a bounded parameter stays 0, has gone past the least number.
		if v := s.summary.Variables[i]; v.Mean == 0 && v.SD == 0 && len(s.Job.Plain) < s.Job.Dim && s.summary.Acceptance != 0 {
			return column.Name, 0
		}
		if bound, found := pileUp(column.Values); found {
			return column.Name, bound
		}
	}
	return "", 0
}

// pileUp returns an end of the values' range that more than one in 200 fall just short of. Those at
// the end itself may be an atom, and an exact 0 is a bound that the density reaches without harm.
func pileUp(values []float64) (end float64, found bool) {
	const lastDigits, nearUnderflow, looked = 1e-13, 1e-280, 1000
	stride, low, high := max(1, len(values)/looked), values[0], values[0]
	for i := 0; i < len(values); i += stride {
		if x := values[i]; x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	for _, end := range []float64{low, high} {
		near, count := max(lastDigits*math.Abs(end), nearUnderflow), 0
		for i := 0; i < len(values); i += stride {
			if x := values[i]; x != end && math.Abs(x-end) < near {
				count++
			}
		}
		if end != 0 && high-low > 1e6*near && 200*count*stride > len(values) {
			if near == nearUnderflow {
				end = 0
			}
			return end, true
		}
	}
	return 0, false
}
