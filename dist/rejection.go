package dist

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/invert"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// Errors of accept–reject sampling wrap one of these, or [ErrInvalid], where they apply.
var (
	// ErrBound means that the target is above the bound times the proposal at some point.
	ErrBound = errors.New("the bound is too low")
	// ErrHopeless means that under one proposal in a million would be accepted.
	ErrHopeless = errors.New("the acceptance rate is hopeless")
)

const leastAcceptance = 1e-6

// RejectionSettings describe accept–reject sampling.
type RejectionSettings struct {
	// Proposal holds independent distributions, which give the target's variables in order.
	Proposal []Distribution
	// Bound is a number C with target ≤ C·proposal everywhere, for the target as it is given and
	// not normalised. If it is 0, the least one is searched for.
	Bound float64
	// Region, if not nil, is a model.Region for the first variables. The target is 0 outside it.
	Region Compiled
}

// A Rejection draws from a user's density or mass function, in any number of dimensions, by
// accepting or rejecting the draws of a proposal. It is safe for concurrent use.
type Rejection struct {
	target    Function // confined to the region
	low, high float64  // the range of the first variable
	proposal  proposal
	ratio     *evaluator // of the logarithm of target/proposal; users clone it

	logBound  float64
	logMass   float64 // of the target, where the proposal reaches
	unreached float64
}

// NewRejection checks or finds the bound, and measures what the proposal misses. The outcome does
// not depend on any seed.
func NewRejection(target Function, settings RejectionSettings) (*Rejection, error) {
	q, err := newProposal(settings.Proposal)
	switch {
	case err != nil:
		return nil, err
	case q.dim != target.dim:
		return nil, fmt.Errorf("the target is of dimension %d, but the proposal is of dimension %d", target.dim, q.dim)
	case !(settings.Bound >= 0) || math.IsInf(settings.Bound, 1):
		return nil, fmt.Errorf("the bound is %v, but must be positive and finite", settings.Bound)
	}
	r := &Rejection{target: target, proposal: q, low: math.Inf(-1), high: math.Inf(1)}
	if settings.Region != nil {
		if err := r.confine(settings.Region.Graph()); err != nil {
			return nil, err
		}
	}
	r.ratio = newEvaluator(q.dim, r.logRatio)
	if err := r.survey(settings.Bound); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Rejection) confine(region *graph.Function) error {
	n, log := len(region.Graph().Inputs()), r.target.log
	if n > r.target.dim {
		return fmt.Errorf("the target is of dimension %d, but the region is of dimension %d", r.target.dim, n)
	}
	if n > 0 {
		r.low, r.high = region.Outputs()[0].Float(), region.Outputs()[1].Float()
	}
	within := func(x []graph.Value, y graph.Value) graph.Value {
		bounds, inside := region.Apply(x[:n]...), graph.Bool(true)
		for i := range n {
			inside = inside.And(bounds[2*i].LessEq(x[i])).And(x[i].LessEq(bounds[2*i+1]))
		}
		return inside.Select(y, negativeInfinity())
	}
	r.target.log = func(x []graph.Value) graph.Value { return within(x, log(x)) }
	if f := r.target.formula; f != nil { // the bounds are among its conditions
		r.target.formula = graph.Trace(r.target.dim, func(x []graph.Value) []graph.Value { return []graph.Value{within(x, f.Apply(x...)[0])} })
	}
	return nil
}

// logRatio is −∞ where the proposal does not reach, and NaN only where the target is invalid.
func (r *Rejection) logRatio(x []graph.Value) graph.Value {
	x = r.proposal.besidePoles(x)
	log := r.proposal.logDensity(x)
	return log.IsFinite().Select(r.target.log(x).Sub(log), negativeInfinity())
}

// Dim returns the count of numbers in a draw.
func (r *Rejection) Dim() int { return r.proposal.dim }

// Bound returns the number C with target ≤ C·proposal.
func (r *Rejection) Bound() float64 { return scalar.Exp(r.logBound) }

// LogBound returns the logarithm of the bound, which may itself overflow or underflow.
func (r *Rejection) LogBound() float64 { return r.logBound }

// Acceptance returns the expected share of proposals that are accepted. It is exact in one
// dimension and otherwise estimated.
func (r *Rejection) Acceptance() float64 { return scalar.Exp(r.logMass - r.logBound) }

// Unreached returns the share of the target's mass that lies outside the support of the proposal,
// and so is missing from the draws. It is exact in one dimension and otherwise estimated, and NaN
// if the mass there seems infinite.
func (r *Rejection) Unreached() float64 { return r.unreached }

// Prob returns the normalised density or mass of the draws at a point.
func (r *Rejection) Prob(x ...float64) float64 {
	if len(x) != r.Dim() || !(r.Envelope(x...) > 0) {
		return 0
	}
	return scalar.Exp(r.target.log(density.Numbers(x)).Float() - r.logMass)
}

// Envelope returns the bound times the proposal, on the scale of [Rejection.Prob].
func (r *Rejection) Envelope(x ...float64) float64 {
	if len(x) != r.Dim() {
		return 0
	}
	return scalar.Exp(r.proposal.logDensity(density.Numbers(x)).Float() + r.logBound - r.logMass)
}

// A Trial is a proposed point and its fate.
type Trial struct {
	Point    []float64
	Height   float64 // uniform between 0 and the envelope
	Accepted bool    // whether the height is below the density
}

// Trials returns n proposals, to show the method at work.
func (r *Rejection) Trials(stream *rng.Stream, n int) []Trial {
	points, trials := make([]float64, max(n, 0)*r.Dim()), make([]Trial, max(n, 0))
	r.proposal.proposer(stream).fill(points)
	for i := range trials {
		x := points[i*r.Dim():][:r.Dim():r.Dim()]
		height := stream.Float64() * r.Envelope(x...)
		trials[i] = Trial{x, height, height < r.Prob(x...)}
	}
	return trials
}

// fault describes a point at which the logarithm of the ratio is NaN or above the bound.
func (r *Rejection) fault(x []float64, logRatio float64) error {
	switch {
	case !math.IsNaN(logRatio):
		return fmt.Errorf("%w: at %s the target is %s times the proposal, and the bound is %s", ErrBound, pointText(x), expText(logRatio), expText(r.logBound))
	case r.target.negativeAt(x...):
		return invert.Invalidf("the target is negative at %s", pointText(x))
	default:
		return invert.Invalidf("the target is undefined at %s", pointText(x))
	}
}

func pointText(x []float64) string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.6g", x), "[]"), " ", ", ")
	if len(x) > 1 {
		return "(" + text + ")"
	}
	return text
}

func expText(log float64) string {
	if math.Abs(log) > 700 {
		return fmt.Sprintf("exp(%.7g)", log)
	}
	return fmt.Sprintf("%.7g", scalar.Exp(log))
}
