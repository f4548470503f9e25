package drawrun

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/sketch"
)

// MostSummarised limits the variables of a summary, times the threads that make it. Each takes
// some 150 KB.
const MostSummarised = 10_000

// A Variable summarises one number of the draws.
type Variable struct {
	Name                                          string
	Mean, SD, MCSEMean, Min, Q5, Median, Q95, Max float64
}

// Summary returns the variables of a run that was to be summarised.
func (r *Run) Summary() []Variable {
	variables := make([]Variable, len(r.moments))
	for j, m := range r.moments {
		at := r.quantiles[j].At
		variables[j] = Variable{r.Names[j], m.Mean, m.SD(), m.SD() / math.Sqrt(float64(m.Count)), at(0), at(0.05), at(0.5), at(0.95), at(1)}
	}
	return variables
}

// Acceptance returns the share of proposals that were accepted, and its standard error.
func (r *Run) Acceptance() (rate, stdError float64) {
	proposed := float64(r.counts.Proposed)
	rate = float64(r.counts.Accepted) / proposed
	return rate, math.Sqrt(rate * (1 - rate) / proposed)
}

// FirstDraws makes the first million draws of a finished run again, since a run keeps none.
func (r *Run) FirstDraws() *draws.Table {
	const mostDraws, mostNumbers = 1 << 20, 1 << 22
	dim, fill := len(r.Names), r.filler()
	t := draws.New(1, min(r.Done, mostDraws, max(mostNumbers/dim, 1)), r.Names, nil)
	block := make([]float64, r.perBlock()*dim)
	for done := 0; done < t.Draws; done += r.perBlock() {
		block = block[:min(r.perBlock(), t.Draws-done)*dim]
		_, _, _ = fill(context.Background(), r.streamOf(done/r.perBlock()), block) // they were made once without an error
		for i, x := range block {
			t.Variables[i%dim].Values[done+i/dim] = x
		}
	}
	return t
}

// awaitsSummary reports whether a summary is yet to be started from the first block.
func (r *Run) awaitsSummary() bool { return r.Summarise && r.quantiles == nil }

func (r *Run) startSummary(firstBlock []float64) {
	dim := len(r.Names)
	r.moments = make([]sketch.Moments, dim)
	var column []float64
	for j := range dim {
		r.quantiles = append(r.quantiles, sketch.NewQuantiles(Column(firstBlock, j, dim, &column)))
	}
}

func (r *Run) addMoments(block []sketch.Moments) {
	for j, m := range block {
		r.moments[j].Merge(m)
	}
}

// summarise adds a block to the worker's own sketches, which are like the run's.
func (w *worker) summarise(b *block, like []*sketch.Quantiles, draws int) {
	for _, q := range like[len(w.quantiles):] {
		w.quantiles = append(w.quantiles, q.Empty(draws))
	}
	for j, q := range w.quantiles {
		column := Column(b.numbers, j, len(w.quantiles), &w.column)
		q.Add(column)
		b.moments = append(b.moments, sketch.MomentsOf(column))
	}
}

// Column returns number j of each row, using scratch for room if it needs any.
func Column(rows []float64, j, dim int, scratch *[]float64) []float64 {
	if dim == 1 {
		return rows
	}
	column := (*scratch)[:0]
	for i := j; i < len(rows); i += dim {
		column = append(column, rows[i])
	}
	*scratch = column
	return column
}
