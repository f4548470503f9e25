package mcmc

import "math"

// A treeAlignment lets trees begin only once in a period of leapfrogs. A kernel costs the same for one
// lane as for all, so it pays, by about a tenth, to keep lanes waiting until their subtrees are merged
// together. It has no effect on the draws.
type treeAlignment struct {
	dim, cost int
	period    int
	trees     int
	ticks     [5]int // that those trees would take with each period 2^k
}

// observe counts a finished tree, and now and then picks the period that would have cost least.
func (p *treeAlignment) observe(leapfrogs int) {
	for k := range p.ticks {
		p.ticks[k] += (leapfrogs + 1<<k - 1) >> k << k
	}
	if p.trees++; p.trees < 2*GroupSize {
		return
	}
	least := math.MaxInt
	for k, ticks := range p.ticks {
		merging := (80*p.dim + 600) >> k
		if work := ticks * (p.cost + tickCost(p.dim) + merging); work < least {
			least, p.period = work, 1<<k
		}
	}
	p.trees, p.ticks = 0, [5]int{}
}
