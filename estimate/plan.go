package estimate

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
)

// Keys keep the streams of a run's stages apart. Each trial of the pilot takes the next from keyPilot.
const (
	keyEstimate = iota
	keySpread
	keyPilot
	keyTail     = 1 << 62
	keyScramble = 1 << 63 // in place of the number of a block
)

// A plan is what the pilot decided. Nothing in it changes once the estimate has begun.
type plan struct {
	Method    Method
	Reason    string // why it was chosen, if it was not asked for
	Sobol     bool
	Pilot     int64 // evaluations
	Grid      grid
	Crowded   bool // the points crowd the ends of the ranges
	Mixture   *mixture
	Bell      *bell
	Warp      warp
	Unseen    float64   // the mass that rounding hides from crowded points
	Unreached float64   // the share of the search's points that a fitted proposal does not cover
	Endless   bool      // the mass goes on to where floating point gives out
	Slopes    []float64 // of the function on each control
	Shift     float64   // taken off the log weights of an unnormalised density
	Outside   float64   // the mass of that density where the proposal never goes, with the same shift
	Probes    []probe   // of what a proposal may miss
}

// A proposal is a distribution of a problem's standard normal coordinates that the pilot has fitted.
// Its weights are against the standard normal.
type proposal interface {
	draw(src *random.Source) (z []value, logWeight value)
}

// fitted returns the plan's mixture or warp, or nil.
func (p *plan) fitted() proposal {
	switch {
	case p.Mixture != nil:
		return p.Mixture
	case p.Warp != nil:
		return p.Warp
	}
	return nil
}

// The columns that a plan measures. Those after the first depend on the method.
const (
	columnValue = 0

	// In a trial:
	columnSize = 1 // the absolute value

	// With the user's proposal:
	columnWeight = 1
	columnSquare = 2 // the weighted square of the function

	// With a fitted proposal:
	columnEdge    = 1 // the size of a value that is nearer a bound than a float64 can tell
	columnEnd     = 2 // the size of a value at the end of a float64's range
	columnDropped = 3 // 1 for a point that has no value, and is too far out to matter
	columnRim     = 4 // the size of a value that is near a bound
	columnBroken  = 5 // 1 for a point there that has no value
)

// shifted reports whether the Sobol points are best left as a shifted grid.
func (p *plan) shifted(dim int) bool { return p.Crowded && dim == 1 }

// design returns that of the estimate's own points.
func (in *integrand) design(p *plan, points int, blocks int64) design {
	paired := !p.Sobol && in.space.dim%2 == 1 && in.space.dim < 8
	return design{seed: in.settings.Seed, key: keyEstimate, sobol: p.Sobol, shifted: p.shifted(in.space.dim), paired: paired, points: points, blocks: blocks}
}

// build builds one point of the plan, and what is measured there.
func (in *integrand) build(p *plan, src *random.Source) (at point, measured []value) {
	switch {
	case in.settings.proposes():
		at, measured = in.proposed(p, src)
	case p.fitted() != nil:
		at, measured = in.far(p.fitted().draw(src))
	case p.Bell != nil:
		at = p.Bell.point(uniforms(src, in.space.dim))
		measured = []value{in.at(at)}
	case p.Crowded:
		measured = make([]value, 1)
		at, measured[0], _, _ = in.crowded(uniforms(src, in.space.dim))
	case in.settings.Antithetic:
		u := uniforms(src, in.space.dim)
		at = in.space.fromUniform(u)
		for i := range u {
			u[i] = one.Sub(u[i])
		}
		measured = []value{in.controlled(p, at).Scale(0.5).Add(in.controlled(p, in.space.fromUniform(u)).Scale(0.5))}
	case p.Sobol:
		u, slope := p.Grid.stretch(uniforms(src, in.space.dim))
		at = in.space.fromUniform(u)
		measured = []value{in.controlled(p, at).Mul(slope)}
	default:
		at = in.space.draw(src)
		measured = []value{in.controlled(p, at)}
	}
	return at, measured
}

// measure builds a point of the plan and keeps nothing.
func (in *integrand) measure(p *plan) func(*random.Source) sample {
	return func(src *random.Source) sample {
		_, measured := in.build(p, src)
		return sample{measured: measured}
	}
}

// show builds a point of the plan and keeps the variables, and then the function's own value.
func (in *integrand) show(p *plan) func(*random.Source) sample {
	return func(src *random.Source) sample {
		at, measured := in.build(p, src)
		return sample{measured, append(slices.Clone(at.x), in.value(at.x))}
	}
}

// controlled returns the weighted value at a point, less the part that the controls account for.
func (in *integrand) controlled(p *plan, at point) value {
	y := in.at(at)
	for i, slope := range p.Slopes {
		y = in.controls[i].at(at).Shift(-in.settings.Controls[i].Known).FMA(graph.Const(-slope), y)
	}
	return y
}

// proposed draws a point from the user's proposal.
func (in *integrand) proposed(p *plan, src *random.Source) (point, []value) {
	at := in.againstProposal(in.settings.Proposal.draw(src), p.Shift)
	y, weight := in.at(at), at.void.Select(zero, exp(at.logWeight))
	switch {
	case in.unnormalised != nil:
		return at, []value{y, weight}
	case in.f.event:
		return at, []value{y, y, y}
	}
	none := y.Equal(zero)
	return at, []value{y, none.Select(zero, weight), none.Select(zero, y.Mul(in.value(at.x)))}
}

// againstProposal weights a point as if the proposal had made it.
func (in *integrand) againstProposal(at point, shift float64) point {
	target := in.space.logDensity(at.x)
	at.void = target.Equal(minusInfinity)
	return at.times(target.Sub(in.settings.Proposal.logDensity(at.x)).Shift(-shift))
}

// Distances in standard deviations.
const (
	rim        = 5  // leaves a tail of rimShare
	remote     = 7  // leaves 1e-12
	outOfReach = 37 // leaves the least that a float64 holds
	nearTheEnd = 35 // mass past it is a sign that still more lies out of reach
)

// beyondEdge is the mass of a pole at a bound, over what is seen at the last float64 before it.
const beyondEdge = 4

func farthest(z []value) value {
	var most value
	for _, each := range z {
		most = most.Max(each.Abs())
	}
	return most
}

// far measures a point of a fitted proposal, however far out its standard normal coordinates are. A
// function often overflows in remote tails, or is lost in rounding near a bound, where that must not
// end the run.
func (in *integrand) far(z []value, logWeight value) (point, []value) {
	at, reach := in.space.fromNormal(z).times(logWeight), farthest(z)
	past := func(distance float64) graph.Cond { return reach.Greater(graph.Const(distance)) }
	y, nearBound := in.at(at), past(rim).And(graph.Bool(!in.random))
	dropped := past(outOfReach).Or(y.IsFinite().Not().And(past(remote)))
	broken := y.IsFinite().Not().And(nearBound).And(dropped.Not())
	y = dropped.Or(broken).Select(zero, y)
	where := func(c graph.Cond) value { return c.Select(y.Abs(), zero) }
	return at, []value{y, where(at.edge), where(past(nearTheEnd)), dropped.Indicator(), where(nearBound), broken.Indicator()}
}

// unseen returns about how much mass rounding hides from the plan's points.
func (p *plan) unseen(t tally) float64 {
	switch {
	case p.fitted() == nil:
		return p.Unseen
	case t.Columns[columnBroken].Mean > 0:
		return beyondEdge*t.Columns[columnEdge].Mean + t.Columns[columnRim].Mean
	}
	return beyondEdge * t.Columns[columnEdge].Mean
}
