package estimate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Integrate estimates the integral of f over the region.
//
// If the context is cancelled once the estimate has begun, it returns the work so far, as a result
// marked partial, along with the context's error.
func Integrate(ctx context.Context, f Function, over Region, s Settings) (*Result, error) {
	return Integral(f, over).solve(ctx, s)
}

// Expect estimates the mean of f, which for an event is its probability. It stops as [Integrate] does.
func Expect(ctx context.Context, f Function, of Variables, s Settings) (*Result, error) {
	return Expectation(f, of).solve(ctx, s)
}

// A Problem is an integral or an expectation, for a [Run].
type Problem struct {
	f            Function
	space        space
	random       bool
	unnormalised *Function
}

// Integral returns the problem that [Integrate] solves.
func Integral(f Function, over Region) Problem { return Problem{f: f, space: over.space} }

// Expectation returns the problem that [Expect] solves.
func Expectation(f Function, of Variables) Problem {
	return Problem{f: f, space: of.space, random: true, unnormalised: of.unnormalised}
}

func (p Problem) solve(ctx context.Context, s Settings) (*Result, error) {
	r, err := NewRun(p, s)
	if err != nil {
		return nil, err
	}
	for done := false; !done && err == nil; {
		done, err = r.Advance(ctx)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	return r.State().Result(), err
}

// An integrand is a problem and its settings, as graph builders.
type integrand struct {
	Problem
	builder
	settings Settings
	controls []builder
	ctx      context.Context // of the call that is under way
}

func newIntegrand(p Problem, s Settings) (*integrand, error) {
	if err := errors.Join(p.space.err, s.check()); err != nil {
		return nil, err
	}
	functions := []Function{p.f}
	if p.unnormalised != nil {
		p.space, functions = s.Proposal.space, append(functions, *p.unnormalised)
	}
	for _, c := range s.Controls {
		functions = append(functions, c.Function)
	}
	switch dim := p.space.dim; {
	case p.unnormalised != nil && !s.proposes():
		return nil, errors.New("a density that is known up to a constant needs a proposal")
	case dim == 0 || dim > mostDims:
		return nil, fmt.Errorf("there are %d variables, but there must be from 1 to %d", dim, mostDims)
	case s.proposes() && s.Proposal.dim != dim:
		return nil, fmt.Errorf("the proposal has %d variables, but the problem has %d", s.Proposal.dim, dim)
	case s.proposes() && p.unnormalised == nil && !slices.Equal(p.space.discrete, s.Proposal.discrete):
		return nil, errors.New("a proposal must be discrete for a discrete variable, and continuous for a continuous one")
	}
	in := &integrand{Problem: p, settings: s, ctx: context.Background()}
	builders := make([]builder, len(functions))
	for i, f := range functions {
		if f.formula == nil && f.plain == nil {
			return nil, errors.New("a function is missing")
		}
		if f.formula != nil && len(f.formula.Graph().Graph().Inputs()) != p.space.dim {
			return nil, fmt.Errorf("a formula has %d variables, but the problem has %d", len(f.formula.Graph().Graph().Inputs()), p.space.dim)
		}
		builders[i] = f.builder(p.space.dim, func() context.Context { return in.ctx })
	}
	in.builder, in.controls = builders[0], builders[len(builders)-len(s.Controls):]
	if p.unnormalised != nil {
		in.space.logDensity = builders[1].value
	}
	return in, nil
}

// at returns the weighted value of the function at a point.
func (b builder) at(p point) value {
	if !p.inLogs {
		return p.void.Select(zero, b.value(p.x).Mul(p.weight))
	}
	log, negative := b.signedLog(p.x)
	size := exp(log.Add(p.logWeight))
	return p.void.Select(zero, negative.Select(size.Neg(), size))
}

// exp gives 0 in place of a subnormal number, since making one stalls the processor.
func exp(x value) value {
	least := graph.Const(-708)
	return x.Less(least).Select(zero, vmath.Exp(least.Max(x)))
}

// unit returns the weight that every point has if they all have the same, and NaN otherwise.
func (in *integrand) unit() float64 {
	if in.random {
		return 1
	}
	at := in.space.draw(random.From(graph.New().Input))
	if at.void == graph.Bool(true) {
		return 0
	} else if at.inLogs {
		return math.NaN()
	}
	return at.weight.Float()
}

// undefined returns the error for a point whose weighted value is y, which is not finite.
func (in *integrand) undefined(x []float64, y float64) error {
	var cause error
	if in.space.explain != nil {
		cause = in.space.explain(x...)
	}
	if cause == nil && in.settings.proposes() && in.settings.Proposal.explain != nil {
		cause = in.settings.Proposal.explain(x...)
	}
	if cause == nil && in.unnormalised != nil && in.unnormalised.formula != nil {
		_, cause = in.unnormalised.formula.At(x...)
	}
	if cause == nil && in.f.formula != nil {
		_, cause = in.f.formula.At(x...)
	}
	if cause == nil {
		cause = fmt.Errorf("the weighted value is %v at %s", y, in.space.describe(x))
	}
	return fmt.Errorf("%w: %w", ErrUndefined, cause)
}
