package mcmc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

// A Result holds the draws of a run, their summary and verdict, and how they were made.
type Result struct {
	*diag.Summary
	// Table holds the variables, and what the sampler did for each draw.
	Table *draws.Table
	// WarmupDraws holds the warm-up of the first group of chains, if it was asked for. Long
	// windows are thinned, so WarmupIterations gives the iteration of each draw, from 1.
	WarmupDraws      *draws.Table
	WarmupIterations []int

	Method Method
	Warmup int // iterations, in the group that took most
	Thin   int
	// Metric is diagonal, dense or low-rank, and Step is the median step size, both of the first
	// group. They are zero for a method that has none.
	Metric string
	Step   float64
	// Evaluations counts those of the density or its gradient, warm-up included.
	Evaluations int
	// Partial says that the run was stopped early.
	Partial bool
}

// Variable returns the summary of the named variable, and whether there is one.
func (r *Result) Variable(name string) (diag.Variable, bool) {
	i := slices.IndexFunc(r.Variables, func(v diag.Variable) bool { return v.Name == name })
	if i < 0 {
		return diag.Variable{}, false
	}
	return r.Variables[i], true
}

// Result summarises the draws so far, on up to so many threads.
func (s *State) Result(ctx context.Context, threads int) (*Result, error) {
	if s.kept() == 0 {
		return nil, errors.New("there are no draws yet: warm-up is not over")
	}
	if s.summary == nil {
		if err := s.summarise(ctx, threads); err != nil {
			return nil, err
		}
	}
	summary, first := *s.summary, s.Groups[0]
	r := &Result{Summary: &summary, Table: s.draws(), Method: s.Job.Method, Thin: s.Thin, Partial: !s.Finished}
	for _, g := range s.Groups {
		r.Warmup, r.Evaluations = max(r.Warmup, g.Iterations), r.Evaluations+g.Evaluations
	}
	if r.Method == NUTS || r.Method == Metropolis && !s.Job.OwnProposal {
		r.Metric, r.Step = first.Metric.name(), first.medianStep(0)
	}
	r.WarmupDraws, r.WarmupIterations = first.joinWarmup(&s.Job)
	r.Verdict = s.judge(r)
	r.addCopies(s.Job.Copies)
	return r, nil
}

func (r *Result) addCopies(copies []Copy) {
	r.Variables = withCopies(r.Variables, copies, func(v diag.Variable, name string) diag.Variable {
		v.Name = name
		return v
	})
	for _, t := range []**draws.Table{&r.Table, &r.WarmupDraws} {
		if *t != nil {
			*t = new(**t)
			(*t).Variables = withCopies((*t).Variables, copies, func(c draws.Column, name string) draws.Column {
				return draws.Column{Name: name, Role: draws.Derived, Values: c.Values}
			})
		}
	}
}

func (s *State) summarise(ctx context.Context, threads int) (err error) {
	s.summary, err = diag.Summarise(ctx, s.draws(), diag.Settings{Threads: threads, Thin: s.Thin})
	return err
}

// draws returns the draws that all chains have. It shares the state's table if that is full.
func (s *State) draws() *draws.Table {
	n := min(s.kept(), s.Goal)
	if n == s.Table.Draws {
		return s.Table
	}
	t := s.Job.newTable(s.Table.Chains, n)
	copyDraws(sheet{Table: t}, s.Table, n)
	return t
}

func (g *group) joinWarmup(j *job) (*draws.Table, []int) {
	var iterations []int
	for _, w := range g.WarmupDraws {
		for i := range w.Table.Draws {
			iterations = append(iterations, w.After+(i+1)*w.Thin)
		}
	}
	if len(iterations) == 0 {
		return nil, nil
	}
	to := sheet{Table: j.newTable(len(g.Chains), len(iterations))}
	for _, w := range g.WarmupDraws {
		copyDraws(to, w.Table, w.Table.Draws)
		to.firstDraw += w.Table.Draws
	}
	return to.Table, iterations
}

// judge adds what only the sampler knows to the verdict on the draws.
func (s *State) judge(r *Result) diag.Verdict {
	var v diag.Verdict
	if r.Partial {
		v.Fail(fmt.Sprintf("The run was stopped after %d of %d draws a chain.", r.Draws, s.Goal), "Let it finish.")
	}
	if name := s.runaway(r.Table); name != "" {
		v.Fail(fmt.Sprintf("The chains run away in %s, over many orders of magnitude: the target is probably improper.", name),
			"Check that the density has a finite integral: is a bound or a prior missing?")
	}
	for _, flaw := range s.flaws() {
		v.Fail(flaw.Problem, flaw.Next)
	}
	v.Add(s.OfModel)
	v.Add(s.summary.Verdict)
	name, ess := s.leastESS()
	if v.OK() && s.divergesOften(ess) {
		v.Fail(fmt.Sprintf("%d transitions diverged, which is many for chains that mix this slowly: part of the target may have been missed.", r.Divergences),
			"Reparameterise the model: write a hierarchy in non-centred form, and declare every bound.")
	}
	for i, e := range r.Variables {
		switch {
		case s.Job.Variables[i].Role != Expectation || e.Suspect:
		case math.IsNaN(e.Mean) || math.IsInf(e.Mean, 0):
			v.Fail(fmt.Sprintf("Some draws of %s are infinite or not a number.", e.Name), "Look for an overflow or a division by zero.")
		case e.SD == 0:
			v.Fail(fmt.Sprintf("%s is %v in every draw, so its error is unknown.", e.Name, e.Mean),
				"If it is a rare event, estimate it by importance sampling, with carlo expect.")
		case e.HeavyTailed:
			v.Fail(fmt.Sprintf("The tails of %s are so heavy that its expectation may not exist.", e.Name),
				"Use its quantiles, or ask for a bounded function.")
		}
	}
	if ess < float64(s.ESS) && v.OK() {
		short := fmt.Sprintf("The run ended at %d draws a chain with an ESS of %.0f for %s, short of %d.", r.Draws, math.Floor(ess), name, s.ESS)
		if s.Insist {
			v.Fail(short, "Keep fewer of more iterations, with --thin.")
		} else {
			v.Notef("%s", short)
		}
	}
	s.addNotes(&v, r)
	return v
}

// runaway returns a parameter that has failed the verdict with vast draws, or with chains that are
// orders of magnitude apart although warm-up saw no separate modes.
func (s *State) runaway(t *draws.Table) string {
	if s.summary.Verdict.OK() {
		return ""
	}
	const vast, far, apart = 1e30, 1e4, 1e3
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
		if greatest > vast || scattered && greatest > max(far, apart*least) {
			return column.Name
		}
	}
	return ""
}

func (s *State) addNotes(v *diag.Verdict, r *Result) {
	restarted, undefined, reason := 0, 0, ""
	for _, g := range s.Groups {
		restarted += len(g.Restarted)
		for _, c := range g.Chains {
			if undefined == 0 && c.Reason != "" {
				reason = " For one: " + strings.TrimSuffix(c.Reason, ".") + "."
			}
			undefined += c.Undefined
		}
	}
	if restarted > 0 {
		v.Notef("Warm-up restarted %d of %d chains, which lagged in regions of negligible mass.", restarted, r.Chains)
	}
	if undefined > 0 {
		v.Notef("The density was undefined at %d points, which were rejected.%s", undefined, reason)
	}
	if r.Method == NUTS && !v.OK() && !s.Groups[0].Agreed && r.Divergences == 0 && s.Job.Dim <= 3 && s.runaway(r.Table) == "" {
		v.Notef("In so few dimensions, --method mh may cross between modes that NUTS does not.")
	}
	if name := s.unsure(); name != "" && v.OK() && s.ESS > 0 {
		v.Notef("%s has a long tail, so its mean may be further off than its error says.", name)
	}
	deepest := 0
	for _, depth := range r.Table.Values(draws.TreeDepth) {
		if int(depth) == s.Job.MaxDepth {
			deepest++
		}
	}
	if 20*deepest > r.Chains*r.Draws {
		v.Notef("%d%% of trajectories reached the greatest depth, %d, which costs time but adds no bias.", 100*deepest/(r.Chains*r.Draws), s.Job.MaxDepth)
	}
}
