package mcmc

import (
	"context"
	"errors"
	"slices"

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

// Result summarises the draws so far, on up to so many threads. If the run is unfinished and very
// large, the summary is of thinned draws, so that whoever stopped it need not wait.
func (s *State) Result(ctx context.Context, threads int) (*Result, error) {
	if s.kept() == 0 {
		return nil, errors.New("there are no draws yet: warm-up is not over")
	}
	table, every := s.draws(), 1
	if s.summary == nil {
		if !s.Finished {
			every = hurriedThin(table)
			s = new(*s) // the run itself must not keep a hurried summary
		}
		thinned, err := table.Thin(0, every)
		if err == nil {
			err = s.summarise(ctx, thinned, threads)
		}
		if err != nil {
			return nil, err
		}
	}
	summary, first := *s.summary, s.Groups[0]
	r := &Result{Summary: &summary, Table: table, Method: s.Job.Method, Thin: s.Thin, Evaluations: s.evaluations(), Partial: !s.Finished}
	for _, g := range s.Groups {
		r.Warmup = max(r.Warmup, g.Iterations)
	}
	if r.Method == NUTS || r.Method == Metropolis && !s.Job.OwnProposal {
		r.Metric, r.Step = first.Metric.name(), first.medianStep(0)
	}
	r.WarmupDraws, r.WarmupIterations = first.joinWarmup(&s.Job)
	if r.Verdict = s.verdict(r); every > 1 {
		r.Verdict.Notef("To stop promptly, only one draw in %d was summarised. All of them are kept.", every)
	}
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

// hurriedThin returns the thinning that leaves a fraction of a second's work to a summary.
func hurriedThin(t *draws.Table) int {
	const values, fewestDraws = 1 << 23, 16
	return max(1, min(len(t.Variables)*t.Chains*t.Draws/values, t.Draws/fewestDraws))
}

func (s *State) summarise(ctx context.Context, t *draws.Table, threads int) (err error) {
	s.summary, err = diag.Summarise(ctx, t, diag.Settings{Threads: threads, Thin: s.Thin})
	return err
}

// draws returns the draws that all chains have. It shares the state's table if that is full.
func (s *State) draws() *draws.Table {
	n := min(s.kept(), s.Goal)
	if n == s.Table.Draws {
		return s.Table
	}
	t := s.Job.newTable(s.Table.Chains, n)
	copyDraws(to{Table: t}, s.Table, n)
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
	to := to{Table: j.newTable(len(g.Chains), len(iterations))}
	for _, w := range g.WarmupDraws {
		copyDraws(to, w.Table, w.Table.Draws)
		to.firstDraw += w.Table.Draws
	}
	return to.Table, iterations
}
