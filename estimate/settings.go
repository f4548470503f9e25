package estimate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/shard"
)

// A Method is a way to estimate.
type Method string

// The methods. All but the first two use 32 independent scrambles of Sobol points.
const (
	// Plain averages over independent points.
	Plain Method = "plain"
	// Importance weights independent points from [Settings.Proposal]. Without one, it weights points
	// from a mixture of normal distributions that it fits.
	Importance Method = "importance"
	// QMC averages over Sobol points.
	QMC Method = "qmc"
	// Adaptive moves the points to where the function is large, by a grid on each axis or by a mixture.
	Adaptive Method = "adaptive"
	// Rare searches for the ways in which an event happens, and fits a mixture to them.
	Rare Method = "rare"
)

// Settings describe a run. The zero value is ready for use.
type Settings struct {
	Seed uint64
	// Method is by default chosen from a pilot run.
	Method Method
	// N is the most evaluations to make. A pilot counts, but the estimate always gets half. Sobol
	// points are rounded down to 4, 5, 6 or 7 times a power of two.
	N int64
	// RelError is the standard error to reach, as a share of the estimate; the verdict fails if it
	// is not reached. With neither N nor RelError, a run goes on to 1e-4, or 1% for a rare event
	// (0.5% for the volume of a small region), or else to a budget worth about a second.
	RelError float64
	// Proposal is the distribution to draw from in importance sampling.
	Proposal Variables
	// Antithetic makes plain sampling pair each point with its mirror image.
	Antithetic bool
	// Controls reduce the error of plain or Sobol points.
	Controls []Control
	// Shard limits the run to some of its N points, for [Merge] to join.
	Shard Shard

	// Quantiles asks for a [Result.Spread] with the quantiles at these probabilities.
	Quantiles []float64
	// Keep is how many of the first points, up to 8,192, to keep as [Result.Sample].
	Keep int
	// Threads is the most goroutines that work at once. The default is one.
	Threads int
	// Progress, if set, is told that done of at most total points are over.
	Progress func(done, total int64)
}

// A Control is a function like the one being estimated, whose own integral or expectation is known.
type Control struct {
	Function Function
	Known    float64
}

// A Shard is part Index of Count, from 1. The zero Shard is the whole run.
type Shard = shard.Shard

// ErrSettings is wrapped by the error for a problem or settings that are invalid.
var ErrSettings = errors.New("cannot estimate")

// ErrUndefined is wrapped by the error for a point at which the function has no finite value.
var ErrUndefined = errors.New("no estimate")

// Defaults and limits.
const (
	defaultError = 1e-4
	rareError    = 1e-2
	volumeError  = 5e-3
	mostDims     = 10_000
	mostPoints   = 1 << 53
	mostControls = 100
)

func (s *Settings) proposes() bool { return s.Proposal.dim > 0 }

// method returns the method that the settings name or imply, or "" if the pilot is to choose.
func (s *Settings) method() Method {
	switch {
	case s.Method != "":
		return s.Method
	case s.proposes():
		return Importance
	case s.Antithetic || len(s.Controls) > 0:
		return Plain
	}
	return ""
}

func (s *Settings) check() error {
	method := s.method()
	switch {
	case !slices.Contains([]Method{"", Plain, Importance, QMC, Adaptive, Rare}, method):
		return fmt.Errorf("there is no method %q", method)
	case s.N < 0 || s.N > mostPoints:
		return fmt.Errorf("the number of points is %d, but must be from 1 to 2^53", s.N)
	case !(s.RelError >= 0 && s.RelError < 1):
		return fmt.Errorf("the relative error is %v, but must be between 0 and 1", s.RelError)
	case s.Proposal.err != nil:
		return s.Proposal.err
	case s.Proposal.unnormalised != nil:
		return errors.New("a proposal must be a distribution that can be drawn from")
	case s.proposes() && method != Importance:
		return fmt.Errorf("a proposal is for the method importance, not %s", method)
	case s.Antithetic && method != Plain:
		return fmt.Errorf("antithetic points are for the method plain, not %s", method)
	case len(s.Controls) > 0 && method != Plain && method != QMC:
		return fmt.Errorf("controls are for the methods plain and qmc, not %s", method)
	case len(s.Controls) > mostControls:
		return fmt.Errorf("there are %d controls, and the limit is %d", len(s.Controls), mostControls)
	case slices.ContainsFunc(s.Controls, func(c Control) bool { return !isFinite(c.Known) }):
		return errors.New("the known value of a control must be finite")
	case slices.ContainsFunc(s.Quantiles, func(p float64) bool { return p < 0 || p > 1 || math.IsNaN(p) }):
		return errors.New("the probability of a quantile must be from 0 to 1")
	case s.Shard == Shard{}:
	case s.Shard.Index < 1 || s.Shard.Index > s.Shard.Count:
		return fmt.Errorf("there is no %v", s.Shard)
	case s.N == 0 || s.RelError > 0:
		return errors.New("a run in shards needs a fixed size: give -n and no --rel-error")
	}
	return nil
}
