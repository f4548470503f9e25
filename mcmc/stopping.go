package mcmc

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

// A run with no fixed size stops at this many draws over all chains, unless its ESS needs more,
// or when its table holds this many values: 1 GiB.
const (
	maxOpenDraws  = 256_000
	maxOpenValues = 1 << 27
)

// drawCap is the most draws of each chain that a run with no fixed size keeps.
func (s *State) drawCap() int {
	return max(s.MinDraws, min(max(maxOpenDraws, 20*s.ESS)/s.Job.Chains, s.Job.maxDraws(maxOpenValues)))
}

// chooseThin returns the thinning that gives an effective draw for the least work.
func (s *State) chooseThin() int {
	correlation, iteration, draw := 0.0, 0.0, s.Job.drawCost()
	most := maxThin
	for _, g := range s.Groups {
		// A walk that was let go may only be slow, which a run much shorter than its warm-up cannot show.
		slow := !g.Agreed && !g.Separate && s.Job.Warmup == 0 && s.Job.Method != NUTS
		if slow {
			most = min(most, g.Iterations/(2*defaultDraws))
		}
		if g.Agreed || slow {
			correlation = max(correlation, min(g.Correlation, 0.9999))
		}
		iteration = max(iteration, max(g.EvaluationsEach, 1)*g.evaluationCost(&s.Job))
	}
	best, least, power := 1, math.Inf(1), 1.0
	for thin := 1; power > 0.1 && thin <= most; thin++ {
		power *= correlation
		// The margin allows for the slowest of many coordinates being so by chance.
		const margin = 0.9
		if work := (float64(thin)*iteration + draw) * (1 + power) / (1 - power); work < least*margin {
			best, least = thin, work
		}
	}
	return best
}

// checkStopping decides, when the goal has been reached, whether the run goes on.
func (r *Run) checkStopping(ctx context.Context) error {
	s := r.state
	if err := r.pool.probeTails(ctx, s.Groups); err != nil {
		return err
	}
	if s.ESS == 0 || s.improper() != "" {
		s.Finished = true
		return nil
	}
	ess := s.quickESS()
	if ess > 0.9*float64(s.ESS) { // it is worth summarising
		if err := s.summarise(ctx, s.draws(), r.settings.Threads); err != nil {
			return err
		}
		_, ess = s.leastESS()
	}
	const margin, doubling = 1.15, 2
	growth := margin * float64(s.ESS) / ess
	if ess >= float64(s.ESS) {
		if s.Finished = !s.worthExtending(ess); s.Finished {
			return nil
		}
		growth, s.Extensions = doubling, s.Extensions+1
	}
	s.TooCostly = ess < float64(s.ESS) && s.costsTooMuch(ess, growth)
	if s.Finished = s.TooCostly || s.Goal >= s.drawCap() || s.hopeless(ess, growth); !s.Finished {
		s.Goal, s.summary = min(s.drawCap(), int(math.Ceil(clamp(growth, 1.2, 4)*float64(s.Goal)))), nil
	}
	return nil
}

// worthExtending reports whether a run that has its ESS should be doubled for the sake of its
// verdict or its errors.
func (s *State) worthExtending(ess float64) bool {
	failing := !s.summary.Verdict.OK() || s.tooSlow(ess) || slices.ContainsFunc(s.wanted(), restsOnFewDraws)
	limit := 0
	switch work := s.work(); {
	case failing && work < secondOfWork:
		limit = 6
	case failing:
		limit = 1
	case s.longTailed() != nil && work < secondOfWork:
		limit = 3
	}
	return s.Extensions < limit && !s.divergesOften(ess)
}

// hopeless reports whether a run that has to grow by so much to reach its ESS never would.
func (s *State) hopeless(ess, growth float64) bool {
	if s.Groups[0].Separate && ess < float64(4*s.Job.Chains) {
		return true
	}
	return s.Goal >= 4*s.MinDraws && (growth*float64(s.Goal) > 4*float64(s.drawCap()) || s.divergesOften(4*ess))
}

// costsTooMuch reports whether such a run would take long because it mixes badly, and not just because
// its model is large. Warm-up does not count, for it is not paid again.
func (s *State) costsTooMuch(ess, growth float64) bool {
	// So many evaluations for an effective draw are past what NUTS needs on a sound target. A sweep of
	// many coordinates takes that many honestly, so the other methods must be slow in iterations too.
	const tooMany, patience = 20_000, 20 * secondOfWork
	evaluations, work := s.sinceWarmup()
	slow := evaluations > tooMany*ess && (s.Job.Method == NUTS || s.iterationsKept() > tooManyIterations*ess)
	return !s.ESSRequired && slow && s.work() > secondOfWork && growth*work > patience
}

// wanted returns the summaries of the parameters and expectations.
func (s *State) wanted() (variables []diag.Variable) {
	for i, v := range s.summary.Variables {
		if s.Job.Variables[i].Role != Derived {
			variables = append(variables, v)
		}
	}
	return variables
}

// longTailed returns a variable whose standard deviation, and so the error of its mean, is not known
// to a few per cent. That marks a long tail, in which a mean may be further off than its error says.
func (s *State) longTailed() *diag.Variable {
	limit := 0.045 * math.Sqrt(max(1, defaultESS/float64(s.ESS)))
	for _, v := range s.wanted() {
		if v.MCSESD > limit*v.SD {
			return &v
		}
	}
	return nil
}

// divergesOften weighs divergences against effective draws as well as transitions. A region that
// slow chains seldom reach, and cannot enter, biases them by more than its share of transitions.
func (s *State) divergesOften(ess float64) bool {
	divergences := int(floats.Sum(s.draws().Values(draws.Divergent)))
	return diag.TooManyDivergences(divergences, int(min(4*ess, s.iterationsKept())))
}

// quickESS returns the least ESS among the few variables whose chains' means differ most, which
// spares a full summary of draws that are plainly too few.
func (s *State) quickESS() float64 {
	type suspect struct {
		values []float64
		apart  float64
	}
	var suspects []suspect
	means := make([]float64, s.Table.Chains)
	for i, column := range s.Table.Variables {
		if s.Job.Variables[i].Role == Derived {
			continue
		}
		for c := range means {
			means[c] = floats.Sum(s.Table.Chain(column.Values, c))
		}
		suspects = append(suspects, suspect{column.Values, stat.Variance(means, nil) / stat.Variance(s.Table.Chain(column.Values, 0), nil)})
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.apart, a.apart) })
	least := math.Inf(1)
	for _, v := range suspects[:min(len(suspects), 1+len(suspects)/16)] {
		if ess := diag.ESS(v.values, s.Table.Chains); ess < least {
			least = ess
		}
	}
	return least
}

// leastESS returns the parameter or expectation with the least ESS. A constant has none. A tail
// that mixes at under half the rate of the bulk counts instead, as the sign of long excursions.
func (s *State) leastESS() (name string, least float64) {
	least = math.Inf(1)
	for _, v := range s.wanted() {
		for _, ess := range []float64{v.ESSBulk, 2 * v.ESSTail} {
			if ess < least {
				name, least = v.Name, ess
			}
		}
	}
	return name, least
}
