package estimate

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/diag"
)

const (
	fewestPoints = 32
	fewestHits   = 10
	nearlySure   = 0.999
	fewestValues = 30 // the effective number of unequal values that an interval needs

	heavyTail = 0.52 // a Hill index; the variance is infinite from 1/2
	endedTail = 0.1  // a Pareto k below which a steep tail is taken to end

	mostMissed    = 3    // standard errors, by the user's proposal
	mostAtEdge    = 5e-4 // of the size of the values
	mostAtEnd     = 1e-9
	mostUnreached = 0.01 // of the search's points
	mostDropped   = 0.04 // of the points
)

const (
	nextProposal = "Use a proposal that is wider and nearer to where the mass is, or leave it out."
	nextExists   = "Check that the answer is finite. If it is, change variables to remove the pole or the long tail."
)

// next returns the step to take when the points were too few or badly placed.
func (s *State) next() string {
	switch {
	case s.Job.Proposal:
		return nextProposal
	case s.Job.Method != "":
		return "Name no method, so that one is chosen, or take more points."
	}
	return "Check the formula and narrow the ranges to where it is large, or take more points."
}

// judge gives the result its verdict, the gravest problem first.
func (s *State) judge(r *Result, t tally) {
	v, y, e := &r.Verdict, &t.Columns[columnValue], &s.Extremes[columnValue]
	if s.Job.Unnormalised {
		r.Weights = new(judgeWeights(v, t.Points, &t.Columns[columnWeight], &s.Extremes[columnWeight]))
	} else if s.Job.Proposal {
		tail, _ := e.heavier(t.Points, y.Mean)
		r.Weights = &Weights{float64(t.Points) * t.Columns[columnWeight].effective(), paretoK(tail)}
	}
	switch {
	case s.Job.Constant:
	case e.high() == 0 && e.low() == 0:
		s.missed(r, t.Points)
	case t.Points < fewestPoints:
		v.Fail(fmt.Sprintf("An interval needs at least %d points.", fewestPoints), "Take more points.")
	case !isFinite(r.StdError) && v.OK():
		v.Fail("The values are too large for their error to be computed.", "Scale the function down.")
	default:
		s.judgeReach(r, t)
		s.judgeValues(v, t, r.StdError)
	}
	if relative := r.StdError / math.Abs(r.Estimate); v.OK() && s.Finished && s.Goal.RelError > 0 && relative > s.Goal.RelError {
		text := fmt.Sprintf("The relative error is %.2g after %d evaluations, short of %g.", relative, r.Evaluations, s.Goal.RelError)
		switch {
		case s.Goal.Insist:
			v.Fail(text, "Allow more points, or ask for less. No relative error can be reached if the answer is 0.")
		case r.Low < 0 && r.High > 0:
			v.Notef("The estimate cannot be told from 0.")
		default:
			v.Notef("%s More points would lower it.", text)
		}
	}
	if s.Job.Event && s.Job.Random && !s.Job.Constant && r.Estimate > nearlySure {
		v.Notef("The event is nearly sure. For the small probability that it fails, estimate its opposite.")
	}
	if !s.Finished {
		v.Notef("The run was stopped early.")
	}
}

// missed reports that the function was 0 everywhere, with the bound that this gives on an event.
func (s *State) missed(r *Result, n int64) {
	r.NoHits, r.StdError, r.Low, r.High = true, math.NaN(), math.NaN(), math.NaN()
	text := fmt.Sprintf("The function was 0 at all %d points, so whatever it holds was missed.", n)
	if s.Job.Event {
		r.Low, text = 0, fmt.Sprintf("None of %d points hit the event.", n)
	}
	if s.Job.Event && s.Job.Unit > 0 && !s.Job.Proposal && s.Plan.fitted() == nil {
		r.StdError, r.High = s.Job.Unit/float64(n), s.Job.Unit*-math.Expm1(math.Log(0.05)/float64(n))
		text = fmt.Sprintf("None of %d points hit the event; all that can be said is that the answer is below %.2g (95%% bound).", n, r.High)
	}
	for i, step := range r.Running { // the bound is in inverse proportion to the misses
		r.Running[i].Low, r.Running[i].High = r.Low, r.High*(float64(r.Evaluations-r.PilotEvaluations)/float64(step.Evaluations))
	}
	r.Verdict.Fail(text, s.next())
}

// judgeReach looks for mass that lies where the points cannot go.
func (s *State) judgeReach(r *Result, t tally) {
	y := &t.Columns[columnValue]
	if size := math.Hypot(y.Mean, y.SD); s.Plan.Endless || s.Plan.fitted() != nil &&
		(t.Columns[columnEdge].Mean > mostAtEdge*size || t.Columns[columnEnd].Mean > mostAtEnd*size || t.Columns[columnDropped].Mean > mostDropped) {
		r.Verdict.Fail("The mass goes on to the end of what floating point can reach, so the answer appears to diverge.", nextExists)
	}
	// A few of the search's points are strays, but what a poor fit leaves out is mass.
	const poorFit = 0.02
	if u := s.Plan.Unreached; u > mostUnreached || y.effective() < poorFit && u > max(mostUnreached/4, 2*r.StdError/math.Abs(y.Mean)) {
		r.Verdict.Fail("The search found more regions of mass than could be fitted, so some are left out.", "Split the problem into cases, and add their answers.")
	}
	if missed := s.missedMass(columnValue); !s.Job.Unnormalised && math.Abs(missed) > mostMissed*r.StdError {
		r.Verdict.Fail(fmt.Sprintf("The proposal seldom or never goes to a region that adds about %.2g to the answer.", missed), nextProposal)
	}
	if s.Job.Unnormalised {
		w, missed := &t.Columns[columnWeight], s.missedMass(columnWeight)
		stdError := math.Hypot(w.Mean, w.SD) / math.Sqrt(float64(t.Points))
		if outside := s.Plan.Outside; outside > stdError {
			r.Verdict.Fail(fmt.Sprintf("About %.2g%% of the density's mass lies outside the range of the proposal, and is left out.", 100*min(0.99, outside/(outside+w.Mean))),
				"Use a proposal that reaches it or, if the density is meant to end there, multiply it by a condition such as (x > 0).")
		}
		if missed > mostMissed*stdError {
			r.Verdict.Fail(fmt.Sprintf("The proposal seldom goes to a region that holds about %.2g%% of the density's mass.", 100*min(0.99, missed/(missed+w.Mean))), nextProposal)
		}
	}
}

// missedMass returns what the probes found where a column's values are far above any that were seen.
func (s *State) missedMass(column int) (mass float64) {
	const beyondSeen = 4
	seen := max(s.Extremes[column].high(), -s.Extremes[column].low())
	for _, p := range s.Plan.Probes {
		if p.Value > beyondSeen*seen {
			mass += p.Mass
		}
	}
	return mass
}

// judgeValues looks for an error that rests on too few of the values.
func (s *State) judgeValues(v *diag.Verdict, t tally, stdError float64) {
	n, y, e := t.Points, &t.Columns[columnValue], &s.Extremes[columnValue]
	effective, oneSigned := float64(n)*y.effective(), e.low() >= 0 || e.high() <= 0
	fewest := float64(min(fewestValues, n/4))
	if s.Job.Event && !s.Job.Proposal && s.Plan.fitted() == nil {
		fewest = min(fewest, fewestHits)
	}
	largest := e.farthest(y.Mean)
	tail := e.check(n, y.Mean)
	if s.Tail.Points > 0 && e.doubtful(n, y) {
		tail = s.Tail
	}
	// A fitted proposal's wide tails put an end to a steep tail, so there it matters only if it could
	// move the estimate: the mass beyond the largest value is about k/(1 − k) times that value's own.
	harmless := s.Plan.fitted() != nil && largest/float64(n)*tail.Index < (1-tail.Index)*stdError
	// The values of a bell or a warp can be so nearly equal that, from their mean, any others look like a tail.
	if s.Plan.Bell != nil || s.Plan.Warp != nil {
		harmless = harmless || !e.check(n, 0).Heavy
	}
	switch {
	case tail.Heavy && !harmless:
		next := nextExists
		if s.Job.Method != "" {
			next = s.next()
		}
		v.Fail(fmt.Sprintf("The largest values fall off too slowly (tail index %.2g), so their variance appears infinite, and the answer may not exist.", tail.Index), next)
	case oneSigned && effective < fewest:
		v.Fail(fmt.Sprintf("The estimate rests on about %.0f of the %d points, which is too few for an interval.", max(1, effective), n), s.next())
	case !s.Job.Event && tail.Points == n && largest/y.SD > math.Sqrt(float64(n)/2) && y.SD > 1e-12*math.Abs(y.Mean):
		v.Fail("One point gives most of the variance, so the error is not known.", s.next())
	}
}

// judgeWeights describes weights whose sum is estimated too, and fails those that are degenerate.
func judgeWeights(v *diag.Verdict, n int64, w *moments, e *extremes) Weights {
	tail := e.Upper.of(n)
	weights := Weights{float64(n) * w.effective(), paretoK(tail)}
	if !(weights.ESS >= float64(min(fewestValues, n/4))) || hill(tail, 0) > heavyTail && weights.ParetoK > endedTail {
		v.Fail(fmt.Sprintf("The weights are degenerate: their effective sample size is %.0f of %d, and their Pareto k is %.2g.", weights.ESS, n, weights.ParetoK), nextProposal)
	}
	return weights
}
