package dist

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// landmarks returns places where a sum or a comparison within a formula of one variable changes
// sign. Narrow peaks, poles and steps lie at such places, however far from 0.
func landmarks(f *graph.Function) []float64 {
	const most = 100 // sums and comparisons
	g := f.Graph()
	var inner []graph.Value
	if len(g.Inputs()) == 1 {
		// Differences are new nodes, so they go into a copy.
		g = graph.Trace(1, func(x []graph.Value) []graph.Value { return f.Apply(x...) }).Graph()
		for id := range graph.ID(g.Len()) {
			switch v := g.Value(id); v.Op() {
			case graph.OpAdd, graph.OpSub, graph.OpFMA, graph.OpAffine:
				inner = append(inner, v)
			case graph.OpLess, graph.OpLessEq, graph.OpEqual:
				inner = append(inner, v.Operand(0).Sub(v.Operand(1)))
			}
		}
	}
	var places []float64
	for _, v := range inner[:min(len(inner), most)] {
		part := g.Function(v)
		places = appendRoots(places, func(x float64) float64 { return part.Apply(graph.Const(x))[0].Float() })
	}
	return places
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
