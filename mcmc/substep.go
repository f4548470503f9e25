package mcmc

import "math"

// Where the target narrows, as in a funnel, the tuned step is too long. A step over which the
// energy varies too much is therefore taken again as 2, 4, 8… shorter leapfrogs, until it holds.
// The chain stays reversible only if the way back would be halved as often, so each smaller number
// of halvings is then tried from the far end; if one of those holds, the tree ends. This is the idea
// of WALNUTS (arXiv:2506.18746). A step that holds at once costs nothing extra.

const (
	maxHalvings  = 10
	maxSubsteps  = 256 // after so many a tree stops growing, or one lane in a narrow neck would hold up the rest
	wallHalvings = 3   // after so many, a point with no density is a wall, which no shorter step will pass
)

// tolerance is how much the energy may vary over a step. It grows with the halvings, so that a jump
// in the density, which they do not make smaller, is crossed in the end.
func tolerance(halvings int) float64 { return 3 + 1.5*float64(halvings) }

// A substepSearch is the progress of one lane through a step that is being halved.
type substepSearch struct {
	step      float64 // the whole, with its direction
	halvings  int     // of the way forward
	back      int     // the halvings that are being tried on the way back, or −1
	left      int     // leapfrogs of the present try
	low, high float64 // its least and greatest energy
	energies  [2]float64
	weight    float64 // of the point that the way forward reached
}

// The two ends of a step that is being halved.
const (
	stepStart = iota
	stepEnd
)

// substep looks at the leapfrog that each lane has just taken, and returns the lanes that have
// thereby completed a step. It ends the trees that cannot go on.
func (n *nuts) substep() (arrived laneSet) {
	energy, earlier := n.memory.row(n.current+rowEnergy), n.memory.row(n.previous+n.dim+rowEnergy)
	var broken laneSet
	for lane, e := range energy {
		broken |= laneIf(!(math.Abs(e-earlier[lane]) <= tolerance(0)), lane)
	}
	if broken &= n.active &^ n.substepping; n.block.maxHalvings == 0 || broken|n.substepping == 0 {
		return n.active
	}
	steps := n.memory.row(n.step)
	for lane := range broken.all {
		n.trees[lane].search = substepSearch{step: steps[lane], back: -1, low: math.NaN(), energies: [2]float64{earlier[lane]}}
		n.trees[lane].halved = true
	}
	n.keepEnd(stepStart, n.previous, broken)
	n.substepping |= broken
	var reached laneSet
	var restarts [2]laneSet
	for lane := range n.substepping.all {
		n.continueSearch(lane, &reached, &restarts)
	}
	n.keepEnd(stepEnd, n.momentum, reached)
	n.restoreEnd(stepStart, restarts[stepStart])
	n.restoreEnd(stepEnd, restarts[stepEnd]&^reached)
	return n.active &^ n.substepping
}

// continueSearch decides what a lane in mid-step does next. It adds the lane to reached if the way forward
// has held, and to one of restarts if it must go back to that end of its step.
func (n *nuts) continueSearch(lane int, reached *laneSet, restarts *[2]laneSet) {
	t, bit := &n.trees[lane], laneSet(1)<<lane
	r, energy := &t.search, n.memory.row(n.current + rowEnergy)[lane]
	r.low, r.high = min(r.low, energy), max(r.high, energy)
	forward, tried := r.back < 0, r.back
	if forward {
		tried = r.halvings
	}
	holds, wall := r.high-r.low <= tolerance(tried), tried >= wallHalvings && !finite(n.logDensity[lane])
	try := func(from, halvings int, direction float64) {
		restarts[from] |= bit
		r.left, r.low, r.high = 1<<halvings, r.energies[from], r.energies[from]
		n.memory.row(n.step)[lane] = direction * r.step / float64(r.left)
	}
	switch r.left--; {
	case holds && r.left > 0:
	case holds && forward:
		*reached |= bit
		r.energies[stepEnd], r.weight, r.back = energy, n.memory.row(n.weight)[lane], 0
		try(stepEnd, r.back, -1)
	case forward && (r.halvings == n.block.maxHalvings || wall):
		n.diverge(lane)
	case forward:
		r.halvings++
		try(stepStart, r.halvings, 1)
	case holds || wall: // the way back would be halved otherwise
		t.move.irreversible = true
		t.points++
		n.finish(lane)
	case r.back+1 < r.halvings:
		r.back++
		try(stepEnd, r.back, -1)
	default:
		try(stepEnd, 0, 1)
		n.memory.row(n.weight)[lane] = r.weight
		n.substepping &^= bit
	}
}
