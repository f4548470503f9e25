package diag

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/draws"
)

// A divergence marks a region that the sampler missed, whose mass is a few times the share of
// draws that diverged. Past this share the bias rivals the Monte Carlo error of a usual run.
const (
	harmlessDivergentShare = 0.0025
	harmlessDivergences    = 4
)

// TooManyDivergences reports whether so many divergences fail the verdict.
func TooManyDivergences(divergences, transitions int) bool {
	return divergences > harmlessDivergences && float64(divergences) > harmlessDivergentShare*float64(transitions)
}

// judge words the findings, one problem for each kind of fault.
func (s *Summary) judge(t *draws.Table, findings []finding, l limits) {
	moving := t.Moves()
	var byFault [faults][]int
	var constants, heavy, undefined []int
	for i, f := range findings {
		role := t.Variables[i].Role
		switch {
		case f.fault == constant && s.Chains*s.Draws > 1 && (role == draws.Derived || role == draws.Unknown && moving):
			constants = append(constants, i)
		case f.fault == notFinite && (role == draws.Derived || role == draws.Unknown && moving && neverSet(t.Variables[i].Values)):
			undefined = append(undefined, i)
		case f.fault != none:
			byFault[f.fault] = append(byFault[f.fault], i)
			s.Variables[i].Suspect = true
		case s.Variables[i].HeavyTailed:
			heavy = append(heavy, i)
		}
	}
	for f, culprits := range byFault {
		if fault(f) == drifting { // divergences may be the cause of this fault and of the rest
			s.judgeDivergences()
		}
		if len(culprits) == 0 {
			continue
		}
		slices.SortStableFunc(culprits, func(i, j int) int {
			a, b := s.Variables[i], s.Variables[j]
			if fault(f) == fewEffective {
				return cmp.Compare(l.share(a), l.share(b))
			}
			return cmp.Compare(b.RHat, a.RHat)
		})
		worst := culprits[0]
		s.Verdict.Fail(s.word(findings[worst], s.names(culprits), s.Variables[worst], l))
	}
	if a, b, ok := twinChains(t); ok {
		s.Verdict.Fail(fmt.Sprintf("Chains %d and %d are copies of each other, so the errors are too small.", a+1, b+1),
			"Give each chain its own seed, and each file only once.")
	}
	if len(undefined) > 0 {
		s.Verdict.Notef("Some or all draws of %s are infinite or not a number, so there is no summary of them.", s.names(undefined))
	}
	if len(heavy) > 0 {
		s.Verdict.Notef("The tails of %s are too heavy for a mean, an sd or their errors to be reliable; use the quantiles.", s.names(heavy))
	}
	if len(constants) > 0 {
		s.Verdict.Notef("Every draw of %s is the same, which is taken to be by construction.", s.names(constants))
	}
}

func neverSet(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) })
}

// twinChains finds two chains with the same draws, unless those have so few values that chance
// could explain it.
func twinChains(t *draws.Table) (a, b int, ok bool) {
	const looked, distinct = 64, 8
	for _, v := range t.Variables {
		var start [looked]float64
		copy(start[:], t.Chain(v.Values, 0))
		if slices.Sort(start[:]); len(slices.Compact(start[:])) < distinct {
			continue
		}
		seen := map[float64]int{}
		for c := range t.Chains {
			key := sum(t.Chain(v.Values, c))
			if earlier, ok := seen[key]; ok && !slices.ContainsFunc(t.Variables, func(v draws.Column) bool {
				return slices.Compare(t.Chain(v.Values, earlier), t.Chain(v.Values, c)) != 0
			}) {
				return earlier, c, true
			}
			seen[key] = c
		}
		break
	}
	return 0, 0, false
}

// share returns the part of the least effective sample size that a variable has.
func (l limits) share(v Variable) float64 { return min(v.ESSBulk/l.bulk, v.ESSTail/l.tail) }

func (s *Summary) word(f finding, names string, worst Variable, l limits) (problem, next string) {
	rHat := fmt.Sprintf("R-hat %.3f", worst.RHat)
	if worst.RHat >= 100 {
		rHat = "R-hat over 100"
	}
	chain := f.chain + 1
	switch {
	case f.fault == notFinite:
		return "Some draws of " + names + " are infinite or not a number.",
			"Look for an overflow, a division by zero or a value that is never set."
	case s.Draws < fewestDraws:
		return fmt.Sprintf("There are too few draws to judge %s: %d in a chain.", names, s.Draws), "Take more draws."
	case f.fault == constant:
		return "The sampler is stuck: " + names + " never moved.",
			"Try another start or a shorter step, and check that the density is positive around the start."
	case f.fault == frozen:
		return fmt.Sprintf("A chain is frozen: %s never moved in chain %d.", names, chain),
			"Try another start, a shorter step or a longer warm-up."
	case f.fault == wandering:
		return fmt.Sprintf("The chains wander without settling in %s (%s): the target may be improper, or the steps far too short.", names, rHat),
			"Check that the density has a finite integral (is a bound or a prior missing?); if it has, run much longer."
	case f.fault == modes:
		return fmt.Sprintf("The chains settle in different places for %s (%s; chain %d is farthest out): the target seems to have separate modes that they do not cross.", names, rHat, chain),
			"Sample each mode on its own, or remove the symmetry with a bound or an ordering; more draws will not weigh the modes."
	case f.fault == drifting:
		return fmt.Sprintf("The draws of %s drift: the first half of the run differs from the second (%s).", names, rHat),
			"Warm up for longer; if the drift goes on, the target may be improper."
	case f.fault == shifted:
		return fmt.Sprintf("The chains disagree about %s (%s; chain %d is farthest out).", names, rHat, chain),
			"Run longer, with a longer warm-up."
	case f.fault == unsettled:
		return fmt.Sprintf("The first %d draws of %s lie far from the rest, and distort the mean and the sd.", f.opening, names),
			fmt.Sprintf("Drop at least %d more draws of each chain as warm-up.", 4*f.opening)
	case f.fault == spread && s.Chains == 1:
		return fmt.Sprintf("The spread of %s changes from the first half of the run to the second (%s).", names, rHat),
			"Run longer, with a longer warm-up."
	case f.fault == spread:
		return fmt.Sprintf("The chains disagree about the spread of %s (%s; chain %d differs most).", names, rHat, chain),
			"Run longer; if that does not help, reparameterise the model so that its scale varies less."
	}
	const aim = 2 // times the limit
	return fmt.Sprintf("There are too few effective draws of %s (bulk ESS %.0f and tail ESS %.0f; %.0f and %.0f are needed).",
			names, math.Floor(worst.ESSBulk), math.Floor(worst.ESSTail), l.bulk, l.tail),
		fmt.Sprintf("Take about %.0f times as many draws.", math.Ceil(aim/l.share(worst)))
}

func (s *Summary) judgeDivergences() {
	total := s.transitions
	share := float64(s.Divergences) / float64(total)
	if TooManyDivergences(s.Divergences, total) {
		s.Verdict.Fail(
			fmt.Sprintf("%d of %d transitions diverged (%.1f%%), so part of the target may have been missed.", s.Divergences, total, 100*share),
			"Reparameterise the model: write a hierarchy in non-centred form, and declare every bound.")
	} else if s.Divergences > 0 {
		s.Verdict.Notef("%d of %d transitions diverged, too few by themselves to show a bias.", s.Divergences, total)
	}
}

// names lists the first few of the variables.
func (s *Summary) names(variables []int) string {
	const most = 4
	var names []string
	for _, i := range variables[:min(most, len(variables))] {
		names = append(names, s.Variables[i].Name)
	}
	if len(variables) > most {
		names[most-1] = fmt.Sprint(len(variables)-most+1, " others")
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
