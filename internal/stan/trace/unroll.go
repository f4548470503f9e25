package trace

import (
	"context"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/rng"
)

// A loop or a recursion on a node is first unrolled in the hope that it ends by itself, as a
// search of a list does. These bound the hope.
const (
	hopefulTurns = 2048
	hopefulDepth = 64
	hopefulNodes = 200_000
)

// rehearsedNodes bounds what unrolling may add to a graph once the hope has failed.
const rehearsedNodes = 1 << 21

// mayUnroll reports whether a loop or function, whose lanes disagree on when to stop, may go on
// to the given turn or depth.
func (m *machine) mayUnroll(site *siteState, reached, hope int) bool {
	if site.allowed > 0 {
		return reached < site.allowed
	}
	return !m.cut && reached < hope && m.unrolled < hopefulNodes
}

// rehearse allows each loop and function somewhat more than it needs at a few fixed points.
func (b *Model) rehearse(ctx context.Context, run recipe, sites []siteState) error {
	const points, spare = 8, 6
	stream := rng.New(0)
	for range points {
		x := make([]float64, b.Dim)
		for i := range x {
			x[i] = 4*stream.Float64() - 2
		}
		m := b.newMachine()
		m.ctx, m.draws.key = ctx, graph.Bits(stream.Uint64())
		if err := m.run(func() { run(m, taker(&x)) }); m.halted {
			return err
		}
		for i, site := range m.sites {
			sites[i].allowed = max(sites[i].allowed, site.most+site.most/4+spare)
		}
	}
	return nil
}
