package mcmc

import "math"

// A treeAlignment says on which ticks trees may begin. A kernel costs the same for one lane as for all, so
// it can pay to keep lanes waiting until their merges coincide. It has no effect on the draws.
type treeAlignment struct {
	dim, cost int
	period    int
	trees     int
	ticks     [5]int // that those trees would take with each period 2^k
}

func (p *treeAlignment) observe(leapfrogs int) {
	for k := range p.ticks {
		p.ticks[k] += (leapfrogs + 1<<k - 1) >> k << k
	}
	if p.trees++; p.trees < 2*GroupSize {
		return
	}
	least := math.MaxInt
	for k, ticks := range p.ticks {
		if work := ticks * (p.cost + tickCost(p.dim) + (80*p.dim+600)>>k); work < least {
			least, p.period = work, 1<<k
		}
	}
	p.trees, p.ticks = 0, [5]int{}
}
