package mcmc

import (
	"context"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/rng"
)

// Chains can agree on an improper target for a long time, if its mass leaks away along a narrow
// ridge. So where the draws of a small model have a long tail, or warm-up did not converge, the
// tails are probed: a coordinate is held ever further out, while the others follow it by slice
// sampling. The target is improper if there is as much mass around each distance as around the first.

const (
	probeJumps  = 5
	probeFactor = 100 // by which a jump multiplies the distance
)

// A ray is a chain that has one coordinate held at a distance from the centre of the draws.
type ray struct {
	*chain
	coordinate       int
	centre, distance float64
	firstMass        float64
}

// worthProbing reports whether the tails of a group are in doubt, and cheap to probe.
func (g *group) worthProbing(j *job) bool {
	const longTail, maxCost = 15, 20_000
	if j.Conditional || j.OwnProposal || g.Coverage.Low == nil || gradientCost(j.Description) > maxCost {
		return false
	}
	for i, sd := range g.Coverage.SD {
		if g.Coverage.High[i]-g.Coverage.Low[i] > longTail*sd {
			return true
		}
	}
	return !g.Agreed && j.Warmup == 0
}

// probeTails returns a parameter along which the mass of the target does not fall off, if it finds one.
func (w *worker) probeTails(ctx context.Context, g *group) (name string, err error) {
	var all []*ray
	for i := range w.job.Dim {
		for _, end := range []float64{g.Coverage.Low[i], g.Coverage.High[i]} {
			c := &chain{Number: len(all), X: slices.Clone(g.Chains[0].X), Steps: slices.Repeat([]float64{1}, w.job.Dim)}
			centre := (g.Coverage.Low[i] + g.Coverage.High[i]) / 2
			copy(c.Steps, g.Coverage.SD)
			all = append(all, &ray{chain: c, coordinate: i, centre: centre, distance: end - centre})
		}
	}
	density := w.model.(Target).NewDensity(GroupSize)
	slicer := newSlicer(density, w.job.Dim, GroupSize, true)
	for rays := range slices.Chunk(all, GroupSize) {
		for jump := 0; jump <= probeJumps && len(rays) > 0; jump++ {
			if rays, err = follow(ctx, slicer, rays, w.job.Seed, jump); err != nil {
				return "", ctx.Err() // the model need not work so far out
			}
		}
		if len(rays) > 0 {
			return w.largestParameter(rays[0].X), nil
		}
	}
	return "", nil
}

// follow takes the rays further out, and returns those that still have their mass.
func follow(ctx context.Context, slicer *lockstep, rays []*ray, seed uint64, jump int) ([]*ray, error) {
	const tolerance = 3 // in the logarithm of the mass
	settle := &block{seed: seed, first: 64 * jump, draws: 1, thin: 120, acceptance: sliceTravel, gain: 2}
	measure := &block{seed: seed, first: 64*jump + 1, draws: 32, thin: 2}
	for _, r := range rays {
		if jump > 0 {
			r.distance *= probeFactor
		}
		r.X[r.coordinate] = r.centre + r.distance
	}
	rays, err := withDensity(slicer, rays)
	for _, b := range []*block{settle, measure} {
		if len(rays) == 0 || err != nil {
			return nil, err
		}
		chains := make([]*chain, len(rays))
		for k, r := range rays {
			r.Steps[r.coordinate], chains[k] = 0, r.chain
			r.begin(b)
		}
		if err = slicer.advance(ctx, b, chains); err == nil {
			task{group: &group{Chains: chains}, block: b}.commit()
		}
	}
	return slices.DeleteFunc(rays, func(r *ray) bool {
		mass := r.logMass()
		if jump == 0 {
			r.firstMass = mass
		}
		return !(finite(mass) && mass > r.firstMass-tolerance)
	}), err
}

// withDensity returns the rays that are still where the density is positive.
func withDensity(slicer *lockstep, rays []*ray) (kept []*ray, err error) {
	for lane, r := range rays {
		slicer.x.setLane(lane, r.X)
	}
	slicer.x.setIdle(len(rays))
	logDensity := slicer.memory.row(rowCurrent)
	err = slicer.density(slicer.x.values, logDensity, nil)
	for lane, r := range rays {
		if finite(logDensity[lane]) {
			kept = append(kept, r)
		}
	}
	return kept, err
}

// logMass estimates, up to a constant, the logarithm of the mass within a factor of the ray's distance.
func (r *ray) logMass() float64 {
	mass := log(math.Abs(r.distance))
	for _, m := range r.trace.moves {
		mass += m.logDensity / float64(len(r.trace.moves))
	}
	for i, variance := range newMoments(r.trace.x, len(r.X)).variance {
		if i != r.coordinate {
			mass += log(variance) / 2
		}
	}
	return mass
}

// largestParameter names the parameter that is furthest from 0 at a position.
func (w *worker) largestParameter(position []float64) (name string) {
	lanes := lanesFor(1)
	x, values := newRows(len(position), lanes), newRows(len(w.job.Variables), lanes)
	x.setChains([]*chain{{X: position}})
	keys := slices.Repeat([]uint64{rng.New(w.job.Seed).Uint64()}, lanes)
	_ = w.model.NewOutput(lanes)(x.values, keys, values.values) // only derived variables can fail
	largest := -1.0
	for i, v := range w.job.Variables {
		if size := math.Abs(values.row(i)[0]); v.Role == Parameter && size > largest {
			name, largest = v.Name, size
		}
	}
	return name
}
