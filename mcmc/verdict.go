package mcmc

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

// verdict adds what only the sampler knows to the verdict on the draws.
func (s *State) verdict(r *Result) diag.Verdict {
	var v diag.Verdict
	if r.Partial {
		v.Fail(fmt.Sprintf("The run was stopped after %d of %d draws a chain.", r.Table.Draws, s.Goal), "Let it finish.")
	}
	improper := s.checkProper(r.Table)
	v.Add(improper)
	for _, e := range s.drawErrors() {
		v.Fail(e.Problem, e.Next)
	}
	v.Add(s.ModelVerdict)
	if points, reason := s.undefined(); s.hitsWalls(points) {
		v.Fail("Many trajectories ran into a wall, past which there is no density."+reason,
			"Declare that bound on the parameter (with --over, for a formula), or use --method mh.")
	}
	if !s.summary.Verdict.OK() {
		s.checkFixedStep(&v)
	}
	v.Add(s.summary.Verdict)
	name, ess := s.leastESS()
	if v.OK() && s.divergesOften(ess) {
		v.Fail(fmt.Sprintf("%d transitions diverged, which is many for chains that mix this slowly: part of the target may have been missed.", r.Divergences),
			"Reparameterise the model: write a hierarchy in non-centred form, and declare every bound.")
	}
	if v.OK() && slices.ContainsFunc(s.Groups, func(g *group) bool { return g.Coverage.lostMode() }) {
		v.Fail("In warm-up, chains found mass in a region that no draw comes near: the target seems to have separate modes, and one was left.",
			"Look at the warm-up with --report, and sample each mode on its own.")
	}
	s.checkMeans(&v)
	if improper.OK() && !r.Partial {
		s.checkESS(&v, name, ess)
		s.noteStops(&v)
	}
	s.addNotes(&v, r)
	if r.Method == NUTS && !v.OK() && improper.OK() && !s.Groups[0].Agreed && r.Divergences == 0 && s.Job.Dim <= 3 {
		v.Notef("In so few dimensions, --method gibbs or mh may cross between modes that NUTS does not.")
	}
	return v
}

// checkFixedStep blames a random walk's given step, if its acceptance shows that it is far off.
func (s *State) checkFixedStep(v *diag.Verdict) {
	const problem, next = "The step, %v, is too %s: %.1f%% of proposals were accepted, where 20 to 50%% is best.", "Try a %s step, or leave it to be tuned."
	switch j, rate := &s.Job, s.summary.Acceptance; {
	case j.Step == 0 || j.Method == NUTS:
	case rate > 0.85:
		v.Fail(fmt.Sprintf(problem, j.Step, "short", 100*rate), fmt.Sprintf(next, "longer"))
	case rate < 0.05:
		v.Fail(fmt.Sprintf(problem, j.Step, "long", 100*rate), fmt.Sprintf(next, "shorter"))
	}
}

// checkESS reports a run that ended without the ESS that it needs. If it has failed already, that is a note.
func (s *State) checkESS(v *diag.Verdict, name string, ess float64) {
	short := fmt.Sprintf("The run ended at %d draws a chain with an ESS of %.0f for %s, short of %d.", s.summary.Draws, math.Floor(ess), name, s.ESS)
	switch {
	case v.OK() && s.tooSlow(ess):
		v.Fail(fmt.Sprintf("The chains mix too slowly for their errors to be trusted: an effective draw of %s took %.0f iterations.", name, s.iterationsKept()/ess),
			"Try another --method, or reparameterise: write a hierarchy in non-centred form, and straighten a curved ridge.")
	case ess >= float64(s.ESS):
	case v.OK() && s.ESSRequired:
		v.Fail(short, "Keep fewer of more iterations, with --thin.")
	default:
		v.Notef("%s", short)
	}
}

// tooManyIterations for an effective draw mark chains that hardly move.
const tooManyIterations = 1000

// tooSlow reports whether tuned chains move so little that a modest ESS is itself likely to be too
// high, for they have yet to meet the slowest parts of the target.
func (s *State) tooSlow(ess float64) bool {
	each := s.iterationsKept() / ess
	return s.Job.tuned() && (each > tooManyIterations && ess < defaultESS || each > 100 && 2*ess < float64(min(s.ESS, defaultESS)))
}

// iterationsKept counts those of all chains since warm-up.
func (s *State) iterationsKept() float64 {
	return float64(s.chains()) * float64(min(s.kept(), s.Goal)) * float64(s.Thin)
}

// checkMeans fails the means whose errors cannot be known. A parameter may have no mean, for its
// quantiles are of use all the same, but an expectation has been asked for.
func (s *State) checkMeans(v *diag.Verdict) {
	for i, e := range s.summary.Variables {
		switch role := s.Job.Variables[i].Role; {
		case role == Derived || e.Suspect:
		case restsOnFewDraws(e) && e.Q5 == e.Q95:
			v.Fail(fmt.Sprintf("%s differs from %v in too few draws for its error to be known.", e.Name, e.Median),
				"Take many more draws, or estimate the rare event by importance sampling, with carlo expect.")
		case role == Parameter:
			if restsOnFewDraws(e) {
				v.Fail(fmt.Sprintf("The mean of %s comes from too few draws, far out in a tail, for its error to be known.", e.Name),
					"Use its quantiles, sample its logarithm, or take many more draws.")
			}
		case !finite(e.Mean):
			v.Fail(fmt.Sprintf("Some draws of %s are infinite or not a number.", e.Name), "Look for an overflow or a division by zero.")
		case e.SD == 0:
			v.Fail(fmt.Sprintf("%s is %v in every draw, so its error is unknown.", e.Name, e.Mean),
				"If it is a rare event, estimate it by importance sampling, with carlo expect.")
		case e.HeavyTailed || restsOnFewDraws(e):
			v.Fail(fmt.Sprintf("The tails of %s are so heavy that its expectation may not exist.", e.Name),
				"Use its quantiles, or ask for a bounded function.")
		}
	}
}

// restsOnFewDraws reports whether a mean lies far beyond nearly all the draws, and owes that to a handful.
// A run that has met too few of those has both a mean and an error that are too small.
func restsOnFewDraws(v diag.Variable) bool {
	const fewestHits = 10 // k independent hits of a rare event fix its sd to one part in 2√k
	far := 4 * (v.Q95 - v.Q5)
	return (v.Mean < v.Q5-far || v.Mean > v.Q95+far) && v.MCSESD > v.SD/(2*math.Sqrt(fewestHits))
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

// noteStops says where the run gave up, and how to make it go on.
func (s *State) noteStops(v *diag.Verdict) {
	if i := slices.IndexFunc(s.Groups, func(g *group) bool { return !g.Agreed && !g.Separate }); i >= 0 && s.Job.Warmup == 0 && !v.OK() {
		v.Notef("Warm-up was stopped after %d iterations, before the chains agreed. --warmup sets a longer one.", s.Groups[i].Iterations)
	}
	if s.TooCostly {
		v.Notef("Sampling was stopped early, because effective draws cost too much. --ess %d goes on whatever the cost.", s.ESS)
	}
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
	if u := s.longTailed(); u != nil && !u.HeavyTailed && v.OK() && s.ESS > 0 {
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
