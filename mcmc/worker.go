package mcmc

import (
	"context"
	"errors"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/rng"
)

// A worker holds the machines and memory of one goroutine. It keeps nothing of a chain between
// legs, so any worker can run any chains.
type worker struct {
	model      Model
	job        *job
	proposal   Proposal
	evaluators map[int]Evaluator // by the number of lanes
	steppers   map[int]stepper
	fitter     *fitter

	output    Output
	x, values rows
	keys      []uint64
}

// lanesFor returns the lanes that so many chains need: vector code works on eight at a time.
func lanesFor(chains int) int { return roundUp(chains, 8) }

// evaluator returns the evaluator that the method needs.
func (w *worker) evaluator(lanes int) (Evaluator, error) {
	if w.evaluators[lanes] == nil {
		if target := w.model.(Target); w.job.Method == NUTS {
			w.evaluators[lanes] = target.NewGradient(lanes)
		} else {
			w.evaluators[lanes] = target.NewDensity(lanes)
		}
	}
	if w.evaluators[lanes] == nil {
		return nil, badSettings(errors.New("the method nuts needs a gradient, and this target has none"))
	}
	return w.evaluators[lanes], nil
}

func (w *worker) newStepper(lanes int) (stepper, error) {
	j := w.job
	switch {
	case j.Method == Simulation:
		return newSweeper(func([]float64, []uint64) error { return nil }, 0, lanes), nil
	case j.Conditional:
		return newSweeper(w.model.(Conditionals).NewSweep(lanes), j.Dim, lanes), nil
	}
	evaluate, err := w.evaluator(lanes)
	switch {
	case err != nil:
		return nil, err
	case j.Method == NUTS:
		return newNUTS(evaluate, j.Description, lanes), nil
	case j.Method == Componentwise:
		return newComponentwise(evaluate, j.Dim, lanes, j.tuned()), nil
	case j.Method == Gibbs:
		return newSlicer(evaluate, j.Dim, lanes, gradientCost(j.Description) > 1000), nil
	case j.OwnProposal:
		return newHastings(evaluate, w.proposal, j.Dim, lanes), nil
	}
	return newRandomWalk(evaluate, j.Dim, lanes, j.tuned()), nil
}

// advance runs a leg, and leaves its draws in the chains' traces.
func (w *worker) advance(ctx context.Context, l *leg, chains []*chain) (err error) {
	for _, c := range chains {
		c.begin(l)
	}
	lanes := lanesFor(len(chains))
	if w.steppers[lanes] == nil {
		if w.steppers[lanes], err = w.newStepper(lanes); err != nil {
			return err
		}
	}
	return w.steppers[lanes].advance(ctx, l, chains)
}

// A sheet is the part of a table where the draws of a leg go.
type sheet struct {
	*draws.Table
	firstChain, firstDraw int
}

// write turns the traces of the chains into variables and sampler columns. The lanes of the
// output are successive draws of one chain, which is how the table holds them.
func (w *worker) write(l *leg, chains []*chain, to sheet) error {
	const lanes = GroupSize
	dim := w.job.Dim
	if w.output == nil {
		w.output, w.keys = w.model.NewOutput(lanes), make([]uint64, lanes)
		w.x, w.values = newRows(dim, lanes), newRows(len(w.job.Variables), lanes)
	}
	var r rng.Stream
	for _, c := range chains {
		t, at := &c.trace, (c.Number-to.firstChain)*to.Draws+to.firstDraw
		for first := 0; first < len(t.moves); first += lanes {
			n := min(lanes, len(t.moves)-first)
			for lane := range w.keys {
				// Spare lanes are idle, but a model with no dimensions cannot tell.
				i := first + min(lane, n-1)
				w.x.setLane(lane, t.x[i*dim:][:dim])
				r.Seed(l.seed, c.key(l.first+i, forOutput))
				w.keys[lane] = r.Uint64()
			}
			w.x.setIdle(n)
			if err := w.output(w.x.values, w.keys, w.values.values); err != nil {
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
		fill(func(*move) float64 { return c.Steps[0] })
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

// copyDraws copies the first n draws of each chain of a table to a sheet.
func copyDraws(to sheet, from *draws.Table, n int) {
	columns := to.Columns()
	for i, column := range from.Columns() {
		for c := range from.Chains {
			copy(to.Chain(columns[i].Values, to.firstChain+c)[to.firstDraw:], from.Chain(column.Values, c)[:n])
		}
	}
}
