package trace

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// checkPossible returns an error if no point has a finite log density, as when the data lie
// outside the support of their distribution.
func (b *Model) checkPossible(logDensity graph.Value) error {
	if !neverFinite(logDensity) {
		return nil
	}
	// A reason that changes from point to point may hide the one that is wanted.
	var reasons []error
	for x := range b.RandomPoints(2) {
		reasons = append(reasons, b.Explain(x))
	}
	if slices.Contains(reasons, nil) || reasons[0].Error() != reasons[1].Error() {
		return nil
	}
	return reasons[0]
}

// neverFinite reports whether sums and products carry an infinite number or a NaN into y.
func neverFinite(y graph.Value) bool {
	lost := func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }
	g := y.Graph()
	if g == nil {
		return lost(y.Float())
	}
	spoilt := make([]bool, g.Node(y)+1)
	isSpoilt := func(id graph.ID) bool { return spoilt[id] }
	for id := range graph.ID(len(spoilt)) {
		switch g.Op(id) {
		case graph.OpConst:
			spoilt[id] = lost(g.Value(id).Float())
		case graph.OpAdd, graph.OpSub, graph.OpNeg, graph.OpMul, graph.OpFMA:
			spoilt[id] = slices.ContainsFunc(g.Operands(id), isSpoilt)
		case graph.OpDiv:
			spoilt[id] = spoilt[g.Operands(id)[0]]
		case graph.OpAffine:
			weights, constant := g.Weights(id)
			spoilt[id] = lost(constant) || slices.ContainsFunc(weights, lost) || slices.ContainsFunc(g.Operands(id), isSpoilt)
		}
	}
	return spoilt[g.Node(y)]
}
