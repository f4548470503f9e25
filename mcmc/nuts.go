package mcmc

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/rng"
)

// maxEnergyError is the rise in energy past which the integrator has failed.
const maxEnergyError = 1000

// nuts is the no-U-turn sampler (Hoffman and Gelman, 2014), which draws from each trajectory by
// weight and favours its newer half (Betancourt, 2017). A tree has turned back when the summed
// momenta of its two halves point against each other.
//
// Each lane grows a tree of its own, by one leapfrog of all the lanes (a tick) at a time, and
// begins the next when it is done. The points of a tree are counted in binary: each carry joins two
// subtrees.
type nuts struct {
	*phaseSpace
	block       *block
	trees       [GroupSize]tree
	count       [maxTreeDepth + 1]laneSet // bit k of each lane's number of points
	top         [maxTreeDepth + 1]laneSet // the lanes whose tree is doubling from 2^k points
	active      laneSet                   // growing a tree
	ready       laneSet                   // waiting to begin one
	substepping laneSet                   // in the middle of a step that is being halved
	tick        int                       // counts leapfrogs
	alignment   treeAlignment
}

// A tree is the trajectory of one lane.
type tree struct {
	trace                 *trace
	chain                 *chain
	random                rng.Stream
	weight, subtreeWeight float64
	acceptance            float64 // summed over the points
	points                int
	substeps, inSubtree   int // between the points of the tree, and of the half that is being added
	began                 int // the tick
	search                substepSearch
	halved                bool // whether the step to the newest point was halved
	iterations            int  // since the last draw
	move                  move
}

func newNUTS(target Evaluator, d Description, lanes int) *nuts {
	return &nuts{phaseSpace: newPhaseSpace(target, d.Dim, lanes), alignment: treeAlignment{dim: d.Dim, cost: gradientCost(d), period: 1}}
}

func (n *nuts) advance(ctx context.Context, b *block, chains []*chain) error {
	n.block, n.active, n.substepping, n.ready = b, 0, 0, firstLanes(len(chains))
	for lane, c := range chains {
		n.trees[lane] = tree{chain: c, trace: &c.trace}
	}
	n.memory.span(n.step, 1).setIdle(0)
	err := n.enter(b, chains)
	for clock := 0; err == nil && n.active|n.ready != 0; clock++ {
		if n.active == 0 {
			clock = 0
		}
		if n.ready != 0 && clock&(n.alignment.period-1) == 0 {
			n.begin()
		}
		if err = n.leapfrog(); err == nil {
			n.tick++
			n.join(n.weigh(n.substep()))
			err = ctx.Err()
		}
	}
	return err
}

// begin gives each ready lane a tree of one point.
func (n *nuts) begin() {
	steps := n.memory.row(n.step)
	for lane := range n.ready.all {
		t := &n.trees[lane]
		if t.iterations == 0 {
			t.chain.seed(&t.random, n.block, len(t.trace.moves))
		}
		n.memory.seedLane(n.streams, lane, &t.random)
		t.weight, t.subtreeWeight, t.acceptance, t.points, t.began, t.halved = 1, 0, 0, 0, n.tick, false
		t.substeps, t.inSubtree = 0, 0
		if steps[lane] = t.trace.steps[0]; n.block.jittered {
			t.move.jitter = jitter(&t.random)
			steps[lane] /= float64(int(1) << t.move.jitter)
		}
	}
	n.refresh(n.ready)
	for level := range n.block.maxDepth + 1 {
		n.count[level] &^= n.ready
		n.top[level] &^= n.ready
	}
	n.count[0] |= n.ready
	n.top[0] |= n.ready
	n.active, n.ready = n.active|n.ready, 0
}

// weigh adds each new point to its subtree, whose candidate it replaces by its share of the weight.
// It returns the lanes that have not diverged.
func (n *nuts) weigh(arrived laneSet) laneSet {
	initial, energy, weights := n.memory.row(n.initial), n.memory.row(n.current+rowEnergy), n.memory.row(n.weight)
	var taken laneSet
	for lane := range arrived.all {
		t, w := &n.trees[lane], weights[lane]
		rise := energy[lane] - initial[lane]
		if n.block.greedy && rise > 0 && n.isFarUphill(lane, rise) {
			rise, w = 0, 1
		}
		if !(rise < maxEnergyError && finite(rise)) {
			n.diverge(lane)
			continue
		}
		if t.points++; !t.halved { // to tuning, a step that had to be halved was too long
			t.acceptance += min(w, 1)
		}
		if t.halved && n.isTooCostly(t) {
			n.finish(lane)
			continue
		}
		t.subtreeWeight += w
		taken |= laneIf(t.random.Float64()*t.subtreeWeight <= w, lane)
	}
	n.copyPoint(n.candidate, n.current, taken)
	return arrived & n.active
}

// isTooCostly counts the substeps that led to the newest point, and reports whether the half of the
// tree that it is in has too many. Such a half counts as having turned, which keeps the chain
// reversible, and so the step that joins it to the other half is left out.
func (n *nuts) isTooCostly(t *tree) bool {
	t.halved = false
	t.substeps += 1 << t.search.halvings
	if t.points&(t.points-1) != 0 {
		t.inSubtree += 1 << t.search.halvings
	}
	return t.inSubtree > maxSubsteps
}

// isFarUphill reports whether the log density has risen by far more than it would in the bulk of the
// target, and by more than the energy is off. A chain on a long slope, such as that of a positive
// parameter towards 1e9, would only crawl if its steps had to keep the energy to within 1.
func (n *nuts) isFarUphill(lane int, rise float64) bool {
	gain := n.logDensity[lane] + n.memory.row(n.initial)[lane]
	return gain > float64(50+3*n.dim) && gain > rise && finite(gain)
}

func (n *nuts) diverge(lane int) {
	t := &n.trees[lane]
	if !finite(n.logDensity[lane]) {
		t.trace.noteUndefined(n.position, lane)
	}
	t.move.divergent = true
	t.points++
	n.finish(lane)
}

// join merges the subtrees that the new points complete, and ends the trees that have turned.
func (n *nuts) join(arrived laneSet) {
	var accepted, ended, reversed laneSet
	for level, carry := 0, arrived; carry != 0; level++ {
		turns := n.merge(level, carry&^n.count[level])
		n.count[level] ^= carry
		carry &^= n.count[level]
		if level >= max(1, n.block.minDepth-1) { // two points alone are too few to show a turn
			for lane := range carry.all {
				ended |= laneIf(!(turns[lane] > 0), lane)
			}
		}
		doubled := carry & n.top[level]
		for lane := range doubled.all {
			t := &n.trees[lane]
			accepted |= laneIf(t.random.Float64()*t.weight < t.subtreeWeight, lane)
			reversed |= laneIf(t.random.Uint64()>>63 == 0, lane)
			t.weight, t.subtreeWeight, t.inSubtree = t.weight+t.subtreeWeight, 0, 0
			ended |= laneIf(t.substeps > maxSubsteps, lane)
		}
		n.top[level] &^= doubled
		n.top[level+1] |= doubled
		if level+1 == n.block.maxDepth {
			ended |= doubled
		}
		carry &^= ended
	}
	n.copyPoint(n.chosen, n.candidate, accepted)
	n.swapEnds(reversed &^ ended)
	steps := n.memory.row(n.step)
	for lane := range (reversed &^ ended).all {
		steps[lane] = -steps[lane]
	}
	for lane := range ended.all {
		n.finish(lane)
	}
}

// finish ends the iteration of a lane at its chosen point.
func (n *nuts) finish(lane int) {
	t, b := &n.trees[lane], n.block
	n.active, n.substepping = n.active&^(1<<lane), n.substepping&^(1<<lane)
	n.memory.row(n.step)[lane] = math.NaN() // makes the lane idle
	n.alignment.observe(n.tick - t.began)
	acceptance := t.acceptance / float64(t.points)
	if b.gain > 0 {
		t.trace.steps[0] = nudged(t.trace.steps[0], acceptance, b)
	}
	t.move.acceptance += acceptance
	t.move.evaluations += n.tick - t.began
	if t.iterations++; t.iterations == b.thin {
		n.record(lane)
	}
	n.ready |= laneIf(len(t.trace.moves) < b.draws, lane)
}

func (n *nuts) record(lane int) {
	t := &n.trees[lane]
	t.move.acceptance /= float64(t.iterations)
	t.move.logDensity, t.move.energy = n.memory.row(n.chosen + rowLogDensity)[lane], n.memory.row(n.chosen + rowEnergy)[lane]
	for n.top[t.move.depth]&(1<<lane) == 0 {
		t.move.depth++
	}
	t.trace.record(t.move, n.memory.span(n.chosen+rowPosition, n.dim), lane)
	if n.block.gradients {
		t.trace.gradient = n.memory.span(n.chosen+n.gradientRow(), n.dim).appendLane(t.trace.gradient, lane)
	}
	t.move, t.iterations = move{}, 0
}
