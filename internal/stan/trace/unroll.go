package trace

import (
	"context"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A program with a loop or a recursion on a node gets a ladder of traces, each unrolled twice as
// far as the one before. These give its ends.
const (
	firstRung   = 4
	lastRung    = 8192
	ladderNodes = 1 << 20 // that unrolling may add
	// Past this size, running each point on numbers is about as quick as compiling.
	vastNodes = 1 << 24
)

// mayShorten reports whether a for loop that some lanes have left is unrolled by stages too. A large
// bound is most often a cap that is seldom reached, as on the terms of a series.
func (m *machine) mayShorten(turns int) bool {
	const longFor = 256
	return m.recording && turns > longFor && m.rung < lastRung
}

// stopUnrolling leaves the active lanes to a deeper trace.
func (m *machine) stopUnrolling() {
	m.short = append(m.short, m.active)
	m.giveUp()
}

// shortfall returns a sum of x's, which has no term unless a deeper trace is needed.
func (m *machine) shortfall(x graph.Value) graph.Value {
	terms := make([]graph.Value, len(m.short))
	for i, when := range m.short {
		terms[i] = when.Select(x, zero)
	}
	return graph.Sum(terms)
}

// ladder returns the trace that unrolls each open loop and recursion so many times.
func (b *Model) ladder(ctx context.Context, rung, maxNodes int, run recipe) (Trace, error) {
	m := b.newMachine()
	m.ctx, m.laddered, m.rung, m.maxNodes = ctx, true, rung, maxNodes
	m.places = map[graph.Value]uint64{}
	t, err := m.record(run)
	if complete := len(m.short) == 0; t.Function != nil {
		t.Deeper = func() Trace {
			if rung == lastRung || complete {
				return Trace{}
			}
			// A failure gives no graph, and is met again when the point runs on its own.
			deeper, _ := b.ladder(context.Background(), 2*rung, maxNodes, run)
			return deeper
		}
	}
	return t, err
}

// checkEnds returns an error if the log density passes a limit at each of two random starts.
func (b *Model) checkEnds(ctx context.Context) (err error) {
	for x := range b.RandomPoints(2) {
		m := b.newMachine()
		m.ctx = ctx
		if err = m.run(func() { m.density(taker(&x)) }); !m.halted {
			return nil
		}
	}
	return err
}
