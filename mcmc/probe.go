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
	probeJumps  = 4
	probeFactor = 100 // by which a jump multiplies the distance
)

// A ray is a chain that has one coordinate held at a distance from the centre of the draws.
type ray struct {
	*chain
	coordinate       int
	centre, distance float64
	firstMass        float64
}

// doubtfulTails returns a ray along each tail that may be improper, if they are cheap to probe.
func (g *group) doubtfulTails(j *job) (rays []*ray) {
	const longTail, maxCost = 15, 20_000
	c := &g.Coverage
	if j.Conditional || j.OwnProposal || gradientCost(j.Description) > maxCost {
		return nil
	}
	for i, low := range c.Low {
		if width := c.High[i] - low; width > longTail*c.SD[i] || !g.Agreed && j.Warmup == 0 {
			for _, distance := range []float64{-width / 2, width / 2} {
				start := &chain{Number: len(rays), X: slices.Clone(g.Chains[0].X), Steps: slices.Clone(c.SD)}
				rays = append(rays, &ray{chain: start, coordinate: i, centre: low + width/2, distance: distance})
			}
		}
	}
	return rays
}

// probeTails returns a parameter along which the mass of the target does not fall off, if it finds one.
func (w *worker) probeTails(ctx context.Context, g *group) (name string, err error) {
	for rays := range slices.Chunk(g.doubtfulTails(w.job), GroupSize) {
		lanes := lanesFor(len(rays))
		slicer := newSlicer(w.model.(Target).NewDensity(lanes), w.job.Dim, lanes, true)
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
	settle := &block{seed: seed, first: 64 * jump, draws: 1, thin: 30 + 30*jump, acceptance: sliceTravel, gain: 2}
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
