package estimate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// A probe is a point from far and wide, which shows what a proposal would make of its neighbourhood.
type probe struct {
	Mass  float64 // what the neighbourhood adds to the answer
	Value float64 // the size of the weighted value there; +Inf where the proposal never goes
}

// planImportance surveys what the user's proposal may miss. For an unnormalised density it surveys
// the weights, about the proposal itself, and finds their scale.
func (p *pilot) planImportance() *plan {
	plan, points := &plan{}, p.points/4
	logs := p.survey(points, func(src *random.Source) sample {
		z, logWeight := (&mixture{Dim: p.space.dim}).draw(src)
		at := p.space.fromNormal(z)
		ratio := p.againstProposal(sure(at.x), 0).logWeight
		if p.unnormalised != nil {
			return sample{kept: []value{ratio.Add(logWeight), ratio, one}}
		}
		log, negative := p.signedLog(at.x)
		return sample{kept: []value{log.Add(at.logWeight).Add(logWeight), log.Add(ratio), at.void.Select(zero, negative.Select(one.Neg(), one))}}
	}).kept()
	masses, sizes, signs := logs[0], logs[1], logs[2]
	if finite := slices.DeleteFunc(slices.Clone(masses), func(x float64) bool { return !isFinite(x) }); p.unnormalised != nil && len(finite) > 0 {
		plan.Shift = slices.Max(finite)
	}
	for i, mass := range masses {
		if isFinite(mass) && !math.IsNaN(sizes[i]) {
			plan.Probes = append(plan.Probes, probe{signs[i] * scalar.Exp(mass-plan.Shift) / float64(points), scalar.Exp(sizes[i] - plan.Shift)})
		}
	}
	if p.unnormalised != nil {
		plan.Outside = p.outside(plan.Shift)
	}
	return plan
}

// outside returns the mass of an unnormalised density beyond the range of the proposal. If it is
// undefined there or has no finite mass, as x*(1 - x) or exp(-x), it can only be meant to end with
// the proposal, and the mass is 0.
func (p *pilot) outside(shift float64) float64 {
	const near, far = 4, 1e6
	proposal, dim := p.settings.Proposal, p.space.dim
	centre := proposal.fromNormal(make([]value, dim)).x
	stretched := func(x []value, by float64) []value {
		wide := slices.Clone(x)
		for i := range x {
			if !slices.Contains(proposal.discrete, i) {
				wide[i] = x[i].Sub(centre[i]).FMA(graph.Const(by), centre[i])
			}
		}
		return wide
	}
	if !slices.ContainsFunc([]float64{-1, 1}, func(z float64) bool {
		return proposal.logDensity(stretched(proposal.fromNormal(slices.Repeat([]value{graph.Const(z)}, dim)).x, far)) == minusInfinity
	}) {
		return 0
	}
	mass := func(by float64) float64 {
		return p.survey(p.points/4, func(src *random.Source) sample {
			x := proposal.fromUniform(uniforms(src, dim)).x
			wide, volume := stretched(x, by), float64(dim-len(proposal.discrete))*scalar.Log(by)
			weight := exp(p.space.logDensity(wide).Sub(proposal.logDensity(x)).Shift(volume - shift))
			return sample{measured: []value{proposal.logDensity(wide).Equal(minusInfinity).Select(weight, zero)}}
		}).tally(0).Columns[columnValue].Mean
	}
	if found := mass(1 + (near-1)/float64(dim)); isFinite(found) && found > 0 && mass(far) < found/8 {
		return found
	}
	return 0
}

// planControls fits the slopes on the controls, by least squares on points of the pilot's own.
func (p *pilot) planControls(plan *plan) (*plan, error) {
	if len(p.controls) == 0 {
		return plan, nil
	}
	t, err := p.try(plan, p.points/2, func(src *random.Source) sample {
		at := p.space.fromUniform(uniforms(src, p.space.dim))
		out := sample{measured: []value{p.at(at)}}
		for _, c := range p.controls {
			out.measured = append(out.measured, c.at(at))
		}
		return out
	})
	if err != nil {
		return nil, err
	}
	const mostErrors = 8
	standard := mat.NewDense(t.points, t.measured, nil)
	for c, m := range t.tally.Columns {
		if c > 0 && !(math.Abs(m.Mean-p.settings.Controls[c-1].Known) <= mostErrors*m.SD/math.Sqrt(float64(t.points))+1e-9*math.Abs(m.Mean)) {
			return nil, fmt.Errorf("%w: control %d is said to give %v, but gives about %.4g", ErrSettings, c, p.settings.Controls[c-1].Known, m.Mean)
		}
		for i, x := range t.column(c) {
			standard.Set(i, c, (x-m.Mean)/max(m.SD, leastRange))
		}
	}
	// The singular values let controls repeat each other.
	var svd mat.SVD
	var slopes mat.VecDense
	if svd.Factorize(standard.Slice(0, t.points, 1, t.measured), mat.SVDThin) && svd.Rank(1e-8) > 0 {
		svd.SolveVecTo(&slopes, standard.ColView(columnValue), svd.Rank(1e-8))
	}
	for c := range slopes.Len() {
		plan.Slopes = append(plan.Slopes, slopes.AtVec(c)*t.tally.Columns[columnValue].SD/max(t.tally.Columns[c+1].SD, leastRange))
	}
	return plan, nil
}
