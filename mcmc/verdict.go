package mcmc

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

// verdict adds what only the sampler knows to the verdict on the draws.
func (s *State) verdict(r *Result) diag.Verdict {
	var v diag.Verdict
	if r.Partial {
		v.Fail(fmt.Sprintf("The run was stopped after %d of %d draws a chain.", r.Table.Draws, s.Goal), "Let it finish.")
	}
	if name := s.runaway(r.Table); name != "" {
		v.Fail(fmt.Sprintf("The chains run away in %s, over many orders of magnitude: the target is probably improper.", name),
			"Check that the density has a finite integral: is a bound or a prior missing?")
	}
	if name, bound := s.pole(r.Table); name != "" {
		v.Fail(fmt.Sprintf("The draws of %s pile up at %.6g, as near as numbers can come: the target is improper there, or has mass that is out of reach.", name, bound),
			"Check that the density has a finite integral; if it has, sample the logarithm of the distance from that point.")
	}
	for _, e := range s.drawErrors() {
		v.Fail(e.Problem, e.Next)
	}
	v.Add(s.ModelVerdict)
	if points, reason := s.undefined(); s.hitsWalls(points) {
		v.Fail("Many trajectories ran into a wall, past which there is no density."+reason,
			"Declare that bound on the parameter (with --over, for a formula), or use --method mh.")
	}
	v.Add(s.summary.Verdict)
	name, ess := s.leastESS()
	if v.OK() && s.divergesOften(ess) {
		v.Fail(fmt.Sprintf("%d transitions diverged, which is many for chains that mix this slowly: part of the target may have been missed.", r.Divergences),
			"Reparameterise the model: write a hierarchy in non-centred form, and declare every bound.")
	}
	if v.OK() && slices.ContainsFunc(s.Groups, func(g *group) bool { return g.Modes.lostMode() }) {
		v.Fail("In warm-up, chains found mass in a region that no draw comes near: the target seems to have separate modes, and one was left.",
			"Look at the warm-up with --report, and sample each mode on its own.")
	}
	s.checkExpectations(&v)
	if ess < float64(s.ESS) && v.OK() {
		short := fmt.Sprintf("The run ended at %d draws a chain with an ESS of %.0f for %s, short of %d.", r.Draws, math.Floor(ess), name, s.ESS)
		if s.ESSRequired {
			v.Fail(short, "Keep fewer of more iterations, with --thin.")
		} else {
			v.Notef("%s", short)
		}
	}
	s.addNotes(&v, r)
	return v
}

func (s *State) checkExpectations(v *diag.Verdict) {
	const fewestHits = 10 // k independent hits of a rare event fix its sd to one part in 2√k
	for i, e := range s.summary.Variables {
		switch {
		case s.Job.Variables[i].Role != Expectation || e.Suspect:
		case math.IsNaN(e.Mean) || math.IsInf(e.Mean, 0):
			v.Fail(fmt.Sprintf("Some draws of %s are infinite or not a number.", e.Name), "Look for an overflow or a division by zero.")
		case e.SD == 0:
			v.Fail(fmt.Sprintf("%s is %v in every draw, so its error is unknown.", e.Name, e.Mean),
				"If it is a rare event, estimate it by importance sampling, with carlo expect.")
		case e.Q5 == e.Q95 && e.MCSESD > e.SD/(2*math.Sqrt(fewestHits)):
			v.Fail(fmt.Sprintf("%s differs from %v in too few draws for its error to be known.", e.Name, e.Median),
				"Take many more draws, or estimate the rare event by importance sampling, with carlo expect.")
		case e.HeavyTailed:
			v.Fail(fmt.Sprintf("The tails of %s are so heavy that its expectation may not exist.", e.Name),
				"Use its quantiles, or ask for a bounded function.")
		}
	}
}

// runaway returns a parameter that has failed the verdict with vast draws, or with chains that are
// orders of magnitude apart although warm-up saw no separate modes. Chains that only overflow
// holds back may agree, and have run away all the same.
func (s *State) runaway(t *draws.Table) string {
	const nearOverflow = 1e250
	for i, v := range s.summary.Variables {
		if s.Job.Variables[i].Role == Parameter && max(v.Q95, -v.Q5) > nearOverflow {
			return v.Name
		}
	}
	if s.summary.Verdict.OK() {
		return ""
	}
	const vast, far, apart = 1e30, 1e4, 1e3
	name := ""
	for i, column := range t.Variables {
		if column.Role != draws.Parameter {
			continue
		}
		least, greatest := math.Inf(1), 0.0
		for c := range t.Chains {
			size := floats.Norm(t.Chain(column.Values, c), math.Inf(1))
			least, greatest = min(least, size), max(greatest, size)
		}
		scattered := s.summary.Variables[i].Suspect && s.Job.Warmup == 0 && !s.Groups[0].Agreed && !s.Groups[0].Separate
		if greatest > vast { // it is the cause, if others have scattered too
			return column.Name
		} else if name == "" && scattered && greatest > max(far, apart*least) {
			name = column.Name
		}
	}
	return name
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

// undefined counts the points that had no density, and gives a sentence on one of them, if it can.
func (s *State) undefined() (points int, reason string) {
	for _, g := range s.Groups {
		for _, c := range g.Chains {
			if points == 0 && c.Reason != "" {
				reason = " For one: " + strings.TrimSuffix(c.Reason, ".") + "."
			}
			points += c.Undefined
		}
	}
	return points, reason
}

// hitsWalls reports whether so many points with no density explain divergences that are too many.
func (s *State) hitsWalls(points int) bool {
	divergences := s.summary.Divergences
	return 2*points > divergences && diag.TooManyDivergences(divergences, s.summary.Chains*s.summary.Draws*s.Thin)
}

func (s *State) addNotes(v *diag.Verdict, r *Result) {
	restarted := 0
	for _, g := range s.Groups {
		restarted += len(g.Restarted)
	}
	if restarted > 0 {
		v.Notef("Warm-up restarted %d of %d chains, which lagged in regions of negligible mass.", restarted, r.Chains)
	}
	if points, reason := s.undefined(); points > 0 && !s.hitsWalls(points) {
		v.Notef("The density was undefined at %d points, which were rejected.%s", points, reason)
	}
	if r.Method == NUTS && !v.OK() && !s.Groups[0].Agreed && r.Divergences == 0 && s.Job.Dim <= 3 && s.runaway(r.Table) == "" {
		v.Notef("In so few dimensions, --method mh may cross between modes that NUTS does not.")
	}
	if u := s.longTailed(); u != nil && v.OK() && s.ESS > 0 {
		cause := "has a long tail"
		if u.Q5 == u.Q95 {
			cause = "seldom changes"
		}
		v.Notef("%s %s, so its mean may be further off than its error says.", u.Name, cause)
	}
	deepest := 0
	for _, depth := range r.Table.Values(draws.TreeDepth) {
		if int(depth) == s.Job.MaxDepth {
			deepest++
		}
	}
	if all := r.Chains * r.Table.Draws; 20*deepest > all {
		v.Notef("%d%% of trajectories reached the greatest depth, %d, which costs time but adds no bias.", 100*deepest/all, s.Job.MaxDepth)
	}
}
