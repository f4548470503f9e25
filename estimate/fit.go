package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/random"
)

const (
	mostComponents = 128
	mostReshaped   = 100 // dimensions; beyond them the chains' fit is better than a weighted one
	fewDims        = 10
	mostNumbers    = 1 << 22 // in the points of a round
	leastShare     = 1e-9    // of the mass, for a component to be kept
	lost           = 200     // times the usual weighted value, at a point that a proposal does not cover
	evenShare      = 0.15    // of the points, shared equally so that small components stay measured
)

// fitProposal searches for the mass and fits a bell to it if one suits. Otherwise it fits a mixture,
// and then a warp if that may do better. The trial has no plan if nothing was found.
func (p *pilot) fitProposal() (trial, error) {
	const affordable = 1 << 19 // points, which cost about as much as fitting a warp
	const fair = 0.05          // an effective share of the points
	clouds := p.newSearch().run()
	found := join(clouds)
	if p.space.boundless && p.space.dim > 1 && !p.f.event && found.size() > 0 {
		if t := p.fitBell(found); t.plan != nil {
			return t, nil
		}
	}
	mixed, err := p.fitMixture(clouds)
	if err != nil || mixed.plan == nil || mixed.Endless || p.space.dim > mostWarped || p.space.dim == 1 {
		return mixed, err
	}
	goal := p.relError()
	if p.f.event {
		goal = cmp.Or(p.settings.RelError, rareError)
	}
	excess := mixed.err / mixed.size().Mean / goal
	quick := excess*excess*float64(mixed.points) < affordable && !p.roughFit(mixed)
	// In few dimensions a warp gains little, and its thin tails and gaps would tell at a small error.
	safer := !p.f.event && p.space.dim < fewDims && mixed.size().effective() > fair
	if (quick || safer) && mixed.Unreached <= mostUnreached {
		return mixed, nil
	}
	if warped := p.fitWarp(found, goal); warped.plan != nil && p.beats(warped, mixed) {
		return warped, nil
	}
	return mixed, nil
}

// roughFit reports whether a mixture's error may be worse than it looks: its weights have a heavy
// tail, its components are so many that each rests on few points, or it has to follow the corners of
// several discrete variables.
func (p *pilot) roughFit(mixed trial) bool {
	return len(mixed.Mixture.Components) > mostComponents/4 || len(p.space.discrete) > 3 || mixed.tailIndex() > heavyTail
}

// beats reports whether a warp is plainly better than a mixture, which has the wider tails.
func (p *pilot) beats(warped, mixed trial) bool {
	margin := 1.5
	switch {
	case mixed.Unreached > mostUnreached:
		return true
	case warped.contradicts(mixed): // the one that found less mass has missed some
		return warped.size().Mean > mixed.size().Mean
	case p.roughFit(mixed):
		margin = 0.5
	}
	return margin*p.effort(warped)/warped.size().Mean < p.effort(mixed)/mixed.size().Mean
}

// fitMixture fits a mixture to a search's points, and then corrects it from its own weighted points,
// as the cross-entropy method does.
func (p *pilot) fitMixture(clouds []cloud) (last trial, err error) {
	const mostRounds, mostRepairs, goodEnough, worthMore = 12, 4, 0.2, 1.3
	found, m := join(clouds), &mixture{Dim: p.space.dim}
	m.add(separate(clouds, mostComponents), 1)
	var negligible []component
	for round, repairs, before := 1, 0, 0.0; len(m.Components) > 0; round++ {
		if last, err = p.tryMixture(m); err != nil {
			return last, err
		}
		kept, size := last.kept(), last.size()
		if size.Mean == 0 { // the parts cancel, or their mass underflows
			return trial{}, nil
		}
		next, dropped, settled := m.refit(kept[:m.Dim], kept[m.Dim], last.column(columnSize))
		m, negligible, last.Mixture = next, append(negligible, dropped...), next
		if round < mostRounds && size.effective() < goodEnough && (!settled || size.effective() > worthMore*before) {
			before = size.effective()
			continue
		}
		all := &mixture{m.Dim, slices.Clone(m.Components)}
		if len(negligible) > 0 { // their regions are not lost
			all.add(negligible, evenShare)
		}
		missed := p.unreached(found, size, lost, p.weighedBy(all.logWeight))
		last.Unreached = float64(missed.size()) / float64(found.size())
		// Repairs are cheap in few dimensions, so there they go on while the verdict would fail.
		persist := p.space.dim < fewDims && last.Unreached > mostUnreached && repairs < 3*mostRepairs
		if repairs++; missed.size() < snapshots || repairs > mostRepairs && !persist || len(m.Components) == mostComponents {
			last.Endless = p.endless(last)
			break
		}
		m.add(separate([]cloud{missed}, mostComponents-len(m.Components)), max(last.Unreached, evenShare))
		round = min(round, mostRounds-2)
	}
	return last, nil
}

// add adds components, which together get the given share.
func (m *mixture) add(components []component, share float64) {
	for k := range m.Components {
		m.Components[k].Share *= 1 - share
	}
	for _, c := range components {
		c.Share = share / float64(len(components))
		m.Components = append(m.Components, c)
	}
}

// tryMixture measures the values and their sizes, and keeps the points and their components.
func (p *pilot) tryMixture(m *mixture) (trial, error) {
	points := min(max(2048, 128*len(m.Components)*(m.Dim+6)), 1<<15, mostNumbers/m.Dim)
	return p.try(&plan{Sobol: true, Mixture: m}, lanes*int(roundDown(int64(points/lanes))), func(src *random.Source) sample {
		z, logWeight := m.draw(src)
		_, owner := m.weigh(z)
		_, measured := p.far(z, logWeight)
		return sample{[]value{measured[columnValue], measured[columnValue].Abs()}, append(z, owner)}
	})
}

// unreached returns the points of a search at which a proposal's weighted value is so far above
// the usual ones. They lie in regions that it has lost, which its own points cannot show.
func (p *pilot) unreached(found cloud, size *moments, far float64, weighted func(z []value) value) cloud {
	p.evaluations += int64(found.size())
	var missed []int
	for i, y := range found.evaluate(weighted) {
		if math.Abs(y) > far*size.Mean/max(size.effective(), 0.01) {
			missed = append(missed, i)
		}
	}
	return found.subset(missed)
}

// weighedBy returns the builder of the weighted value at given coordinates.
func (p *pilot) weighedBy(logWeight func(z []value) value) func(z []value) value {
	return func(z []value) value {
		_, measured := p.far(z, logWeight(z))
		return measured[columnValue]
	}
}

// refit returns the mixture fitted to weighted points, each of which has the number of its
// component, and the components that hold no mass. It reports whether all that matter had enough
// points for that.
func (m *mixture) refit(points cloud, owners, weights []float64) (next *mixture, dropped []component, settled bool) {
	members, own := make([][]int, len(m.Components)), make([][]float64, len(m.Components))
	masses, total, largest := make([]float64, len(m.Components)), 0.0, slices.Max(weights)
	for i, w := range weights {
		if k := int(owners[i]); w > 0 {
			members[k], own[k] = append(members[k], i), append(own[k], w/largest)
			masses[k], total = masses[k]+w/largest, total+w/largest
		}
	}
	next, settled = &mixture{Dim: m.Dim}, true
	for k, c := range m.Components {
		share := masses[k] / total
		if share < leastShare {
			dropped = append(dropped, c)
			continue
		}
		if enough := float64(min(3*m.Dim+20, m.Dim+60)); m.Dim <= mostReshaped && len(own[k]) > 2*int(enough) {
			if evidence, tempered := temper(own[k], enough); evidence >= enough {
				c, _ = points.subset(members[k]).fit(own[k], evidence)
				settled = settled && (!tempered || share < 1e-3)
			}
		}
		c.Share = share
		next.Components = append(next.Components, c)
	}
	for k := range next.Components {
		c := &next.Components[k]
		c.Share = (1-evenShare)*c.Share + evenShare/float64(len(next.Components))
	}
	return next, dropped, settled
}

// temper scales the weights to sum to 1, and returns their effective number. While that is not
// enough it takes their square roots, which moves a fit part of the way rather than onto a few points.
func temper(weights []float64, enough float64) (effective float64, tempered bool) {
	const mostRoots = 2
	for roots := 0; ; roots++ {
		sum, squares := 0.0, 0.0
		for _, w := range weights {
			sum += w
		}
		for i := range weights {
			weights[i] /= sum
			squares += float64(weights[i] * weights[i])
		}
		if 1/squares >= enough || roots == mostRoots {
			return 1 / squares, roots > 0
		}
		for i, w := range weights {
			weights[i] = math.Sqrt(w)
		}
	}
}
