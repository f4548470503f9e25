package mcmc

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/shard"
	"github.com/carlo-mc/carlo/rng"
)

// A Method is a way to move a chain.
type Method string

// The methods. The zero Method is NUTS for a smooth target, Gibbs for [Conditionals] and
// Metropolis for the rest.
const (
	// NUTS is the no-U-turn form of Hamiltonian Monte Carlo. It needs a gradient.
	NUTS Method = "nuts"
	// Metropolis is Metropolis–Hastings: a normal random walk, or the [Proposal] of the settings.
	Metropolis Method = "mh"
	// Componentwise is Metropolis–Hastings on each coordinate in turn; an iteration is a sweep.
	Componentwise Method = "componentwise"
	// Gibbs draws each coordinate in turn from its conditional distribution: exactly for
	// [Conditionals], and otherwise by slice sampling.
	Gibbs Method = "gibbs"
	// Simulation is the method of a model with no dimensions.
	Simulation Method = "simulation"
)

// A Proposal changes x, a copy of the chain's state, to the state x′ that it proposes. It returns
// the log of the Hastings ratio q(x | x′)/q(x′ | x), which is 0 for a symmetric proposal. States
// may be discrete, if the model gives starts that are. Several goroutines may call it at once, each
// with a stream of its own.
type Proposal func(r *rng.Stream, x []float64) (logRatio float64)

// GroupSize is the number of chains that warm up together. Groups never talk to each other.
const GroupSize = 16

// NoWarmup is the [Settings.Warmup] that keeps draws from the first iteration on.
const NoWarmup = -1

// Settings describe a run. The zero value is ready for use. The result depends on every field
// but Threads, KeepWarmup and Progress.
type Settings struct {
	Seed   uint64
	Method Method
	// Chains is the number of chains, by default GroupSize.
	Chains int
	// Warmup is the number of iterations to drop. By default, warm-up lasts until the chains
	// agree and the tuning is steady.
	Warmup int
	// Draws is the number kept of each chain. By default a run keeps 250, and then as many more
	// as ESS and the verdict need.
	Draws int
	// ESS is the bulk effective sample size that every parameter and expectation must reach. The
	// tail ESS must reach half of it. The default is 1,600 without Draws, and none with it.
	ESS int
	// Thin is the number of iterations for each kept draw. The default is 1 if Draws or Step is
	// set, or for [Conditionals]. Otherwise it is chosen to suit the autocorrelation.
	Thin int
	// Step turns tuning off and fixes the standard deviation of a random walk, the scale
	// of a slice, or the step size of NUTS.
	Step float64
	// Acceptance is the mean acceptance probability that tuning aims at. For NUTS the default
	// is 0.8, and more where gradients are cheap.
	Acceptance float64
	// MaxDepth limits a NUTS trajectory to 2^MaxDepth points. The default is 10.
	MaxDepth int
	// Proposal replaces the random walk of Metropolis.
	Proposal Proposal
	// Shard limits the run to some of its groups, for [Merge] to join.
	Shard Shard

	// Threads is the most goroutines that work at once. The default is one.
	Threads int
	// KeepWarmup asks for [Result.WarmupDraws].
	KeepWarmup bool
	// Progress, if set, is told now and then that done of about total iterations of a stage,
	// "warm-up" or "sampling", are over.
	Progress func(stage string, done, total int)
}

// A Shard is part Index of Count, from 1. The zero Shard is the whole run.
type Shard = shard.Shard

// Defaults and limits.
const (
	defaultDraws = 250
	defaultESS   = 1600
	defaultDepth = 10
	maxTreeDepth = 20
	maxChains    = 1 << 16
	maxValues    = 1 << 30 // in the table of draws: 8 GiB
	maxThin      = 1 << 30
)

// ErrSettings is wrapped by the error for settings that are invalid, or do not suit the model.
var ErrSettings = errors.New("cannot sample")

func badSettings(err error) error { return fmt.Errorf("%w: %w", ErrSettings, err) }

// A job is all that decides the draws of a run.
type job struct {
	Description
	Seed                     uint64
	Method                   Method
	Chains, Warmup, Thin     int // Warmup and Thin are 0 when chosen by the run
	MaxDepth                 int
	Step, Acceptance         float64
	Conditional, OwnProposal bool
}

func newJob(m Model, s Settings) (job, error) {
	j := job{
		Description: m.Describe(), Seed: s.Seed, Method: s.Method, Chains: cmp.Or(s.Chains, GroupSize),
		Warmup: s.Warmup, Thin: s.Thin, MaxDepth: cmp.Or(s.MaxDepth, defaultDepth),
		Step: s.Step, Acceptance: s.Acceptance, OwnProposal: s.Proposal != nil,
	}
	if err := s.check(); err != nil {
		return j, badSettings(err)
	}
	if err := j.chooseMethod(m); err != nil {
		return j, badSettings(err)
	}
	if s.Draws > 0 || s.Step > 0 || j.Conditional || j.Method == Simulation {
		j.Thin = max(j.Thin, 1)
	}
	return j, nil
}

func (s Settings) check() error {
	switch {
	case s.Chains < 0 || s.Chains > maxChains:
		return fmt.Errorf("the number of chains, %d, is not from 1 to %d", s.Chains, maxChains)
	case s.Warmup < NoWarmup || s.Draws < 0 || s.ESS < 0 || s.Thin < 0:
		return errors.New("the warm-up, draws, ESS and thinning cannot be negative")
	case s.Thin > maxThin:
		return fmt.Errorf("the thinning, %d, is past the limit of %d", s.Thin, maxThin)
	case !(s.Step >= 0) || math.IsInf(s.Step, 1):
		return fmt.Errorf("the step, %v, is not positive and finite", s.Step)
	case !(s.Acceptance >= 0 && s.Acceptance < 1):
		return fmt.Errorf("the acceptance to aim at, %v, is not between 0 and 1", s.Acceptance)
	case s.MaxDepth < 0 || s.MaxDepth > maxTreeDepth:
		return fmt.Errorf("the greatest tree depth, %d, is not from 1 to %d", s.MaxDepth, maxTreeDepth)
	}
	return s.checkShard()
}

func (s Settings) checkShard() error {
	switch groups := groupsOf(cmp.Or(s.Chains, GroupSize)); {
	case s.Shard == Shard{}:
	case s.Shard.Index < 1 || s.Shard.Index > s.Shard.Count:
		return fmt.Errorf("there is no shard %d of %d", s.Shard.Index, s.Shard.Count)
	case s.Draws == 0 || s.ESS > 0:
		return errors.New("a run in shards needs a fixed size: give --draws and no --ess")
	case s.Shard.Count > groups:
		return fmt.Errorf("each shard needs a group of %d chains: %d shards need --chains %d",
			GroupSize, s.Shard.Count, s.Shard.Count*GroupSize)
	}
	return nil
}

func groupsOf(chains int) int { return (chains + GroupSize - 1) / GroupSize }

// groupRange returns the range of the groups that belong to the shard.
func groupRange(s Shard, chains int) (first, end int) {
	count, index := max(s.Count, 1), max(s.Index, 1)
	return (index - 1) * groupsOf(chains) / count, index * groupsOf(chains) / count
}

func (j *job) chooseMethod(m Model) error {
	_, hasDensity := m.(Target)
	_, hasConditionals := m.(Conditionals)
	switch {
	case j.Dim == 0 && len(j.Variables) == 0:
		return errors.New("the model has no coordinates and nothing to draw")
	case j.Dim == 0:
		j.Method, j.Warmup = Simulation, NoWarmup
		return nil
	case j.Method != "":
	case j.OwnProposal:
		j.Method = Metropolis
	case hasConditionals:
		j.Method = Gibbs
	case j.Smooth:
		j.Method = NUTS
	default:
		j.Method = Metropolis
	}
	j.Conditional = hasConditionals && j.Method == Gibbs
	switch {
	case j.Method != NUTS && j.Method != Metropolis && j.Method != Componentwise && j.Method != Gibbs:
		return fmt.Errorf("there is no method %q; use nuts, mh, componentwise or gibbs", j.Method)
	case !j.Conditional && !hasDensity:
		return fmt.Errorf("the method %s needs a density; conditionals are sampled by gibbs", j.Method)
	case j.OwnProposal && j.Method != Metropolis:
		return fmt.Errorf("a proposal needs the method mh, not %s", j.Method)
	case (j.Conditional || j.OwnProposal) && j.Step > 0:
		return errors.New("a step has no meaning for given conditionals or a given proposal")
	}
	return nil
}
