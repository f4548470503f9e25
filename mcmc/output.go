package mcmc

import (
	"errors"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/rng"
)

// A tableSlot is the part of a table where the draws of a block go.
type to struct {
	*draws.Table
	firstChain, firstDraw int
}

// write turns the traces of the chains into variables and sampler columns. The lanes of the
// output are successive draws of one chain, which is how the table holds them.
func (w *worker) write(b *block, chains []*chain, to to) error {
	const lanes = GroupSize
	dim := w.job.Dim
	if w.output == nil {
		w.output, w.keys = w.model.NewOutput(lanes), make([]uint64, lanes)
		w.x, w.values = newRows(dim, lanes), newRows(len(w.job.Variables), lanes)
	}
	var r rng.Stream
	for _, c := range chains {
		t, at := &c.trace, (c.Number-to.firstChain)*to.Draws+to.firstDraw
		t.errors = nil
		for first := 0; first < len(t.moves); first += lanes {
			n := min(lanes, len(t.moves)-first)
			for lane := range w.keys {
				// Spare lanes are idle, but a model with no dimensions cannot tell.
				i := first + min(lane, n-1)
				w.x.setLane(lane, t.x[i*dim:][:dim])
				r.Seed(b.seed, c.key(b.first+i, forOutput))
				w.keys[lane] = r.Uint64()
			}
			w.x.setIdle(n)
			err := w.output(w.x.values, w.keys, w.values.values)
			if faults, ok := errors.AsType[DrawErrors](err); ok {
				t.errors = t.errors.with(faults)
			} else if err != nil {
				return err
			}
			for v := range to.Variables {
				copy(to.Variables[v].Values[at+first:], w.values.row(v)[:n])
			}
		}
		for _, column := range to.Sampler {
			c.describe(column.Name, column.Values[at:][:len(t.moves)])
		}
	}
	return nil
}

// samplerColumns names what the method records of each draw.
func (j *job) samplerColumns() []string {
	switch {
	case j.Method == NUTS:
		return []string{draws.LogDensity, draws.Acceptance, draws.StepSize, draws.TreeDepth, draws.Leapfrogs, draws.Divergent, draws.Energy}
	case j.Conditional || j.Method == Simulation:
		return nil
	case j.Method == Gibbs:
		return []string{draws.LogDensity}
	}
	return []string{draws.LogDensity, draws.Acceptance}
}

// describe fills a sampler column from the trace.
func (c *chain) describe(column string, values []float64) {
	fill := func(value func(m *move) float64) {
		for i := range values {
			values[i] = value(&c.trace.moves[i])
		}
	}
	switch column {
	case draws.LogDensity:
		fill(func(m *move) float64 { return m.logDensity })
	case draws.Acceptance:
		fill(func(m *move) float64 { return m.acceptance })
	case draws.StepSize:
		fill(func(m *move) float64 { return c.Steps[0] / float64(int(1)<<m.jitter) })
	case draws.TreeDepth:
		fill(func(m *move) float64 { return float64(m.depth) })
	case draws.Leapfrogs:
		fill(func(m *move) float64 { return float64(m.evaluations) })
	case draws.Divergent:
		fill(func(m *move) float64 { return float64(laneIf(m.divergent, 0)) })
	case draws.Energy:
		fill(func(m *move) float64 { return m.energy })
	}
}

func (j *job) newTable(chains, length int) *draws.Table {
	t := draws.New(chains, length, Description{Variables: j.Variables}.Names(), j.samplerColumns())
	for i, v := range j.Variables {
		if t.Variables[i].Role = draws.Derived; v.Role == Parameter {
			t.Variables[i].Role = draws.Parameter
		}
	}
	return t
}

// copyDraws copies the first n draws of each chain of a table to a slot.
func copyDraws(to to, from *draws.Table, n int) {
	columns := to.Columns()
	for i, column := range from.Columns() {
		for c := range from.Chains {
			copy(to.Chain(columns[i].Values, to.firstChain+c)[to.firstDraw:], from.Chain(column.Values, c)[:n])
		}
	}
}
