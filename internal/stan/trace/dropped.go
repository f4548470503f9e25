package trace

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// noteDropped records the terms that a distribution statement has dropped, if they may not be the
// same at every point.
func (m *machine) noteDropped(terms graph.Value) {
	if m.recording && (m.active != always || terms.Graph() != nil) {
		m.dropped = append(m.dropped, droppedTerms{m.active, terms, m.at})
	}
}

type droppedTerms struct {
	when  graph.Cond
	terms graph.Value
	at    syntax.Pos
}

// unevenConstants returns the first place that drops terms, if their total differs between some
// random points. The posterior is then Stan's, but is probably not the one that was meant.
func (m *machine) unevenConstants(b *Model) syntax.Pos {
	const tolerance, mostPoints, work = 1e-8, 16, 1 << 21
	if len(m.dropped) == 0 || b.Dim == 0 {
		return syntax.Pos{}
	}
	var totals []float64
	for x := range b.RandomPoints(min(mostPoints, 2+work/m.graph.Len())) {
		point, total := replay{graph: m.graph, inputs: x}, 0.0
		holds := func(c graph.Cond) bool { return point.at(c.Mask()).IsSet() == always }
		for _, d := range m.dropped {
			if holds(d.when) {
				total += point.at(d.terms).Float()
			}
		}
		if !slices.ContainsFunc(m.rejections, holds) {
			totals = append(totals, total)
		}
	}
	if len(totals) > 0 && slices.Max(totals)-slices.Min(totals) > tolerance*(1+math.Abs(totals[0])) {
		return m.dropped[0].at
	}
	return syntax.Pos{}
}
