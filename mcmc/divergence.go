package mcmc

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

// greatestAim is the acceptance past which divergences no longer shorten the step of NUTS.
const greatestAim = 0.98

// watch is the length of a closing window that is long enough to show whether divergences persist.
func (j *job) watch() int { return 3 * j.schedule().closing }

// aimHigher shortens the step because of divergences, and reports whether it could.
func (g *group) aimHigher() bool {
	if g.Aim >= greatestAim {
		return false
	}
	g.Aim = 1 - (1-g.Aim)/2.5
	g.scaleSteps(0.7)
	return true
}

// divergences counts those of the last leg.
func (g *group) divergences() (n int) {
	for _, c := range g.Chains {
		for _, m := range c.trace.moves {
			if m.divergent {
				n++
			}
		}
	}
	return n
}

func (s *State) divergences() int { return int(floats.Sum(s.draws().Values(draws.Divergent))) }

// divergesOften weighs divergences against effective draws as well as transitions. A region that
// slow chains seldom reach, and cannot enter, biases them by more than its share of transitions.
func (s *State) divergesOften(ess float64) bool {
	transitions := s.chains() * min(s.kept(), s.Goal) * s.Thin
	return diag.TooManyDivergences(s.divergences(), int(min(4*ess, float64(transitions))))
}

// shortenStep turns the draws so far into warm-up and tunes a shorter step, if their divergences
// call for it and the settings allow. It reports whether it did.
func (s *State) shortenStep(ess float64) bool {
	j := &s.Job
	if j.Method != NUTS || !j.tuned() || j.Warmup != 0 || slices.ContainsFunc(s.Groups, func(g *group) bool { return g.Aim >= greatestAim }) {
		return false
	}
	// Where a tail is long, missing even a sliver of it moves the mean, so no divergence is let by.
	raised := s.Groups[0].Aim > j.schedule().acceptance && s.Groups[0].Aim < 0.95
	longTail := (raised || s.divergences() > 0) && slices.ContainsFunc(s.draws().Variables, hasLongTail)
	if !longTail && !s.divergesOften(ess) {
		return false
	}
	for _, g := range s.Groups {
		if g.aimHigher(); longTail && g.Aim < 0.95 {
			g.aimHigher()
		}
		g.Iterations, g.Dropped, g.Kept = g.Iterations+g.Kept*s.Thin, g.Dropped+g.Kept, 0
		g.Stage, g.Window, g.Windows = closing, j.schedule().closing, 0
		for _, c := range g.Chains {
			c.Undefined = 0
		}
	}
	return true
}

// hasLongTail reports whether a parameter's kurtosis is well past that of an exponential, 9.
func hasLongTail(c draws.Column) bool {
	const long = 18
	return c.Role == draws.Parameter && stat.ExKurtosis(c.Values, nil)+3 > long
}
