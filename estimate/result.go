package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// A Result is an estimate with its error.
type Result struct {
	Estimate, StdError float64
	Low, High          float64 // the 95% interval
	Method             Method
	Reason             string // why the pilot chose the method; empty if it was asked for
	Evaluations        int64  // of the function, the pilot's included
	PilotEvaluations   int64
	Partial            bool // the run has not finished
	NoHits             bool // the function was 0 at every point, so only High, if that, means anything
	Verdict            diag.Verdict

	Weights *Weights // of importance sampling from a proposal
	// VarianceSaved is the variance of plain sampling over this one, for as many points. It is known for
	// the probability of an event and for ordinary importance sampling, and is NaN otherwise.
	VarianceSaved float64

	Running []Step  // the estimate as the points grew, at up to four counts to each doubling
	Sample  []Point // if [Settings.Keep] asks for it
	Spread  *Spread // if [Settings.Quantiles] asks for it, for an expectation with a known density
}

// A Step is the estimate, and its 95% interval, after some of the evaluations that follow the pilot.
// The ends are NaN where there is no interval yet.
type Step struct {
	Evaluations         int64
	Estimate, Low, High float64
}

// Weights describes importance weights.
type Weights struct {
	// ESS is (Σw)²/Σw². In ordinary importance sampling it leaves out points where the function is 0.
	ESS float64
	// ParetoK is the index of their upper tail; in ordinary importance sampling, that of the weighted
	// values. The variance is infinite from 1/2, and the mean from 1. It is −∞ if there is no tail.
	ParetoK float64
}

// Weigh judges the weights of any self-normalised importance sample, given their logs.
func Weigh(logWeights []float64) (Weights, diag.Verdict) {
	var v diag.Verdict
	if len(logWeights) == 0 || !isFinite(slices.Max(logWeights)) {
		v.Fail("The weights are all zero, or one is not finite.", nextProposal)
		return Weights{0, math.NaN()}, v
	}
	weights, largest, e := make([]float64, len(logWeights)), slices.Max(logWeights), newExtremes(tailSize)
	for i, log := range logWeights {
		weights[i] = scalar.Exp(log - largest)
		e.Upper.add(weights[i])
	}
	m := describe(weights)
	return judgeWeights(&v, int64(len(weights)), &m, &e), v
}

// describe returns the mean and the root mean square deviation of a few values of any size.
func describe(values []float64) (m moments) {
	n := float64(len(values))
	for _, x := range values {
		m.Mean += float64((x - values[0]) / n)
	}
	m.Mean += values[0]
	unit, squares := max(floats.Max(values)-floats.Min(values), leastRange), 0.0
	for _, x := range values {
		distance := (x - m.Mean) * (1 / unit)
		squares += float64(distance * distance)
	}
	m.SD = unit * math.Sqrt(squares/n)
	return m
}

func skewness(values []float64) (sum float64) {
	m := describe(values)
	for _, x := range values {
		z := (x - m.Mean) / max(m.SD, leastRange)
		sum += float64(z * z * z)
	}
	return sum / float64(len(values))
}

// Result returns the result of the work so far, or nil if no point of the estimate is done.
func (s *State) Result() *Result {
	if whole := s.whole(); len(whole.Ledger) > 0 {
		return whole.result()
	}
	return nil
}

// whole returns a copy of the state whose sums include the points after the last block.
func (s *State) whole() *State {
	whole := &State{s.record}
	whole.Ledger, whole.Extremes = slices.Clone(s.Ledger), nil
	for _, e := range s.Extremes {
		whole.Extremes = append(whole.Extremes, e.clone())
	}
	if s.Rest != nil {
		whole.Ledger = append(whole.Ledger, s.Rest.Ledger...)
		whole.absorb(batch{Extremes: s.Rest.Extremes, Opening: s.Rest.Opening})
	}
	return whole
}

func (s *State) result() *Result {
	r := &Result{
		Method: s.Plan.Method, Reason: s.Plan.Reason, PilotEvaluations: s.Plan.Pilot, Partial: !s.Finished,
		VarianceSaved: math.NaN(), Running: slices.Clone(s.Opening), Sample: s.Sample, Spread: s.Spread,
	}
	var total tally
	for _, t := range s.Ledger {
		total.add(t)
		r.Estimate, r.StdError = s.estimate(total)
		r.Running = append(r.Running, s.step(total, r.Estimate, r.StdError, 0))
	}
	r.StdError = math.Hypot(r.StdError, s.Plan.unseen(total))
	if missed := s.missedMass(columnValue); !s.Job.Unnormalised && math.Abs(missed) <= mostMissed*r.StdError { // more fails the verdict
		r.StdError = math.Hypot(r.StdError, missed)
	}
	last := &r.Running[len(r.Running)-1]
	*last = s.step(total, r.Estimate, r.StdError, s.skew(total))
	r.Low, r.High, r.Evaluations = last.Low, last.High, r.PilotEvaluations+last.Evaluations

	square := math.NaN()
	if s.Job.Event && s.Job.Random && !s.Job.Unnormalised {
		square = r.Estimate
	} else if s.Job.Proposal && s.Job.Random && !s.Job.Unnormalised {
		square = total.Columns[columnSquare].Mean
	}
	if r.Method != Plain {
		r.VarianceSaved = (square - r.Estimate*r.Estimate) / r.StdError / r.StdError / float64(last.Evaluations)
	}
	s.judge(r, total)
	return r
}

// rounding returns the least error, as a share of the size of the values. Crowded points get so near
// it that the rounding in the function itself counts.
func (s *State) rounding() float64 {
	if s.Plan.Crowded {
		return 0x1p-44
	}
	return 0x1p-50
}

// replicated reports whether errors come from the spread of the lanes rather than of the points.
func (s *State) replicated() bool { return s.Plan.Sobol || s.Job.Unnormalised }

// estimate returns the estimate and its standard error.
func (s *State) estimate(t tally) (mean, stdError float64) {
	y, n := &t.Columns[columnValue], float64(t.Points)
	mean, stdError = y.Mean, y.SD/math.Sqrt(n-1)
	replicates, weight := y.Lanes, 1.0
	if s.Job.Unnormalised {
		w := &t.Columns[columnWeight]
		mean, weight = mean/w.Mean, w.Mean
		floats.AddScaled(replicates[:], -mean, w.Lanes[:])
	}
	if s.replicated() {
		stdError = describe(replicates[:]).SD / math.Sqrt(lanes-1) / weight
	}
	if s.Job.Constant {
		return mean, 0
	}
	// A function may lose half its digits near a bound, as (1 − cos x)/x² does. Crowded points show that
	// as noise, but the bias is many times the noise. Some special functions have a smooth error, which
	// shows nothing, so more than nine digits are claimed only when they are asked for.
	if s.Plan.Crowded {
		stdError = max(stdError, min(32*stdError, 0x1p-26*math.Abs(mean)), min(0x1p-30, cmp.Or(s.Goal.RelError, 1)/4)*math.Abs(mean))
	}
	// All replicates can agree by chance on which side of a jump a point lies, and all values can
	// miss a small exception. So the error is never less than what one point could change.
	if e := &s.Extremes[columnValue]; y.SD == 0 {
		stdError = math.Hypot(stdError, math.Abs(y.Mean)/weight/n)
	} else if s.Job.Jumps && s.Plan.Sobol {
		stdError = math.Hypot(stdError, (e.high()-e.low())/n)
	}
	return mean, math.Hypot(stdError, s.rounding()*math.Hypot(y.Mean, y.SD)/weight)
}

// skew returns the skewness of the estimate. For independent points, it is what the extremes add.
func (s *State) skew(t tally) (sum float64) {
	y, e, n := &t.Columns[columnValue], &s.Extremes[columnValue], float64(t.Points)
	switch {
	case s.Job.Unnormalised:
		return 0
	case s.Plan.Sobol:
		return skewness(y.Lanes[:]) / math.Sqrt(lanes)
	}
	cubes := func(tail *tail, centre float64) (sum float64) {
		for _, x := range tail.largest() {
			z := max(0, x-centre) / max(y.SD, leastRange)
			sum += float64(z * z * z)
		}
		return sum
	}
	return (cubes(&e.Upper, y.Mean) - cubes(&e.Lower, -y.Mean)) / n / math.Sqrt(n)
}

func (s *State) step(t tally, mean, stdError, skew float64) Step {
	freedom := float64(t.Points - 1)
	if s.replicated() {
		freedom = lanes - 1
	}
	// Student's quantile at 97.5%, by its series in 1/freedom, which is good to 1e-5 from 30 on.
	reach := stdError * (1.959964 + (2.372271+(2.822499+2.555850/freedom)/freedom)/freedom)
	step := Step{t.Points, mean, mean - reach, mean + reach}
	// Where the function is unbounded, the estimate is skewed by the most extreme points. The interval
	// grows on that side by the first term of Edgeworth's series.
	const term = (2*1.96*1.96 + 1) / 6
	lean := skew * term * stdError
	step.Low, step.High = step.Low+min(lean, 0), step.High+max(lean, 0)
	if stdError == 0 && !s.Job.Constant { // equal values so far say nothing of the error
		step.Low, step.High = math.NaN(), math.NaN()
	}
	if s.Job.Event {
		step.Low = max(step.Low, 0)
	}
	if s.Job.Event && s.Job.Unit > 0 {
		step.High = min(step.High, max(mean, s.Job.Unit))
	}
	if s.Job.Antithetic {
		step.Evaluations *= 2
	}
	return step
}

// opening returns the running estimate within the first block, for independent points.
func (s *State) opening(w *worker) (steps []Step) {
	const fewest = 32
	if s.replicated() {
		return nil
	}
	values := w.column(columnValue)
	var total tally
	for n := int64(fewest); n < int64(len(values)); n = roundDown(n + n/stretchesPerDoubling) {
		total.add(tally{Points: n - total.Points, Columns: []moments{describe(values[total.Points:n])}})
		steps = append(steps, s.step(total, total.Columns[0].Mean, total.Columns[0].SD/math.Sqrt(float64(n-1)), 0))
	}
	return steps
}
