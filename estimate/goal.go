package estimate

import (
	"math"
	"math/bits"

	"github.com/carlo-mc/carlo/diag"
)

// A goal says when a run ends.
type goal struct {
	Points   int64   // at most
	RelError float64 // or 0
	Insist   bool    // on that error, as the user asked for it
}

func (r *Run) goal() goal {
	const (
		instructions = 1 << 35 // take about a second
		patience     = 64      // budgets, for an error that was asked for
	)
	s, plan := &r.settings, r.state.Plan
	g := goal{max(s.N-plan.Pilot, (s.N+1)/2), s.RelError, s.RelError > 0}
	if s.Antithetic {
		g.Points = (g.Points + 1) / 2
	}
	if s.N == 0 {
		cost := max(128, costOf(r.measure(plan)))
		g.Points = 1 << max(18, bits.Len64(instructions/uint64(cost))-1)
		switch {
		case g.Insist:
			g.Points *= patience
		case plan.Method == Rare && r.random:
			g.RelError = rareError
		case plan.Method == Rare:
			g.RelError = volumeError
		default:
			g.RelError = defaultError
		}
	}
	if plan.Sobol {
		g.Points = lanes * roundDown(max(1, g.Points/lanes))
	}
	return g
}

// roundDown keeps the first three bits of n.
func roundDown(n int64) int64 {
	dropped := max(0, bits.Len64(uint64(n))-3)
	return n >> dropped << dropped
}

// nextReview returns the number of blocks after which the error is next compared with the goal.
// Sobol points are at their best at powers of two.
func (s *State) nextReview() int64 {
	switch doubling := int64(1) << bits.Len64(uint64(s.Next)); {
	case s.Goal.RelError == 0:
		return math.MaxInt64
	case s.Plan.Sobol:
		return doubling
	default:
		return roundDown(s.Next) + max(1, doubling/2/stretchesPerDoubling)
	}
}

// precise reports whether the run has reached its relative error. Stopping at the first error that
// looks small would favour those that are too small by chance. So reviews are few, and the error at
// half the points must bear the last one out.
func (s *State) precise() bool {
	const fewestBlocks, fastestFall = 4, 3
	if s.Goal.RelError == 0 || s.Next < fewestBlocks || roundDown(s.Next) != s.Next || s.Plan.Sobol && s.Next&(s.Next-1) != 0 {
		return false
	}
	total := s.Ledger.total(s.Next)
	mean, err := s.estimate(total)
	_, before := s.estimate(s.Ledger.total(s.Next / 2))
	if y := &total.Columns[columnValue]; s.Job.Constant || !s.Job.Unnormalised && err < 8*s.rounding()*y.SD { // no more points can help
		return true
	}
	wanted := s.Goal.RelError * math.Abs(mean)
	if mean == 0 || !(max(err, before/fastestFall) <= wanted) {
		return false
	}
	// A few large values leave the error in doubt. If their tail ends, more points will show that.
	var v diag.Verdict
	s.judgeValues(&v, total, err)
	return v.OK() || err < wanted/16
}
