package dist

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// conditions are the parts of a formula of one variable at which it may change abruptly.
type conditions struct {
	graph   *graph.Graph
	margins []graph.Value // its sums, and the differences of what it compares
	calls   []graph.Value // the results of its functions
	steps   []graph.Value // its comparisons and roundings
}

func newConditions(f *graph.Function) conditions {
	// Differences are new nodes, so they go into a copy.
	c := conditions{graph: graph.Trace(1, func(x []graph.Value) []graph.Value { return f.Apply(x...) }).Graph()}
	for id := range graph.ID(c.graph.Len()) {
		v := c.graph.Value(id)
		switch v.Op() {
		case graph.OpAdd, graph.OpSub, graph.OpFMA, graph.OpAffine:
			c.margins = append(c.margins, v)
		case graph.OpLess, graph.OpLessEq, graph.OpEqual:
			c.margins, c.steps = append(c.margins, v.Operand(0).Sub(v.Operand(1))), append(c.steps, v)
		case graph.OpMin, graph.OpMax:
			c.margins = append(c.margins, v.Operand(0).Sub(v.Operand(1)))
		case graph.OpApply, graph.OpResult:
			c.calls = append(c.calls, v)
		case graph.OpFloor, graph.OpRound:
			c.steps = append(c.steps, v)
		}
	}
	return c
}

// landmarks returns places where a margin changes sign. Narrow peaks, poles and steps lie at such
// places, however far from 0.
func (c conditions) landmarks() (places []float64) {
	const most = 100
	for _, v := range c.margins[:min(len(c.margins), most)] {
		part := c.graph.Function(v)
		places = appendRoots(places, func(x float64) float64 { return part.Apply(graph.Const(x))[0].Float() })
	}
	return places
}

// switchBetween reports whether x, a margin or a call changes sign from a to b, or a step is taken.
// Underflow and overflow do neither, but for the change to an infinity.
func (c conditions) switchBetween(a, b float64) bool {
	changes := func(values []graph.Value, changed func(x, y float64) bool) bool {
		f := c.graph.Function(values...)
		return !slices.EqualFunc(f.Apply(graph.Const(a)), f.Apply(graph.Const(b)), func(x, y graph.Value) bool { return !changed(x.Float(), y.Float()) })
	}
	opposed := func(x, y float64) bool { return min(x, y) < 0 && max(x, y) > 0 && !math.IsInf(x-y, 0) }
	// Rounding a whole x, as a named mass function does, is no step.
	stepped := func(x, y float64) bool { return math.Float64bits(x) != math.Float64bits(y) && (x != a || y != b) }
	return opposed(a, b) || changes(slices.Concat(c.margins, c.calls), opposed) || changes(c.steps, stepped)
}

// appendRoots bisects the first few changes of sign that a coarse ladder shows on each side of 0.
func appendRoots(roots []float64, f func(float64) float64) []float64 {
	const most = 2
	for _, side := range []float64{-1, 1} {
		near, atNear := 0.0, f(0)
		for far, found := side*0x1p-20, 0; math.Abs(far) < 0x1p64 && found < most; far *= 16 {
			atFar := f(far)
			if atNear != 0 && atNear*atFar <= 0 {
				// Numbers of one sign are in the order of their bits.
				in, out := math.Float64bits(math.Copysign(near, side)), math.Float64bits(far)
				for out-in > 1 {
					if middle := in + (out-in)/2; f(math.Float64frombits(middle))*math.Copysign(1, atNear) > 0 {
						in = middle
					} else {
						out = middle
					}
				}
				roots, found = append(roots, math.Float64frombits(out)), found+1
			}
			near, atNear = far, atFar
		}
	}
	return roots
}

// rounds reports whether a formula takes a floor or a remainder, other than to ask whether a number
// is whole, as a named mass function does.
func rounds(f *graph.Function) bool {
	g, count := f.Graph(), 0
	for id := range graph.ID(g.Len()) {
		switch v := g.Value(id); {
		case v.Op() == graph.OpFloor || v.Op() == graph.OpRound:
			count++
		case v.Op() == graph.OpLess && v.Operand(0).Op() == graph.OpFloor && v.Operand(0).Operand(0) == v.Operand(1):
			count--
		}
	}
	return count > 0
}
