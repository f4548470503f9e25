package trace

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// An interval holds the values that an int is expected to take. It is empty if low is above high.
type interval struct{ low, high float64 }

func (a interval) union(b interval) interval { return interval{min(a.low, b.low), max(a.high, b.high)} }

// rangeOf bounds an int that is built from numbers by selects and arithmetic. It passes over the
// value of one that is unassigned. Of any other int it returns an endless interval or NaNs.
func (m *machine) rangeOf(x graph.Value) interval {
	if number, known := x.Number(); number == unassignedInt {
		return interval{math.Inf(1), math.Inf(-1)}
	} else if known {
		return interval{number, number}
	}
	if r, ok := m.ranges[x]; ok {
		return r
	}
	r := interval{math.Inf(-1), math.Inf(1)}
	switch op := x.Op(); op {
	case graph.OpSelect:
		r = m.rangeOf(x.Operand(1)).union(m.rangeOf(x.Operand(2)))
	case graph.OpAdd, graph.OpSub, graph.OpMul, graph.OpMin, graph.OpMax:
		a, b := m.rangeOf(x.Operand(0)), m.rangeOf(x.Operand(1))
		corner := func(s, t float64) interval {
			y := math.Float64frombits(op.Compute(math.Float64bits(s), math.Float64bits(t), 0))
			return interval{y, y}
		}
		r = corner(a.low, b.low).union(corner(a.low, b.high)).union(corner(a.high, b.low)).union(corner(a.high, b.high))
	case graph.OpNeg:
		a := m.rangeOf(x.Operand(0))
		r = interval{-a.high, -a.low}
	case graph.OpAffine:
		weights, constant := m.graph.Weights(m.graph.Node(x))
		r = interval{constant, constant}
		for i, weight := range weights {
			a := m.rangeOf(x.Operand(i))
			r = interval{r.low + min(weight*a.low, weight*a.high), r.high + max(weight*a.low, weight*a.high)}
		}
	}
	m.ranges[x] = r
	return r
}
