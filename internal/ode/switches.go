package ode

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// nextStop returns, as a function of the rates' inputs, a time that the next step must not pass.
//
// A long step could pass over a dose or an intervention and never see it. So steps stop just short
// of each time at which the rates switch, as in t > 5 or fmod(t, 24) < 1, and cross it in a tiny step.
func nextStop(rates *graph.Function) *graph.Function {
	return graph.Trace(len(rates.Graph().Inputs()), func(x []graph.Value) []graph.Value {
		t, stop := x[0], graph.Const(math.Inf(1))
		for _, s := range switches(rates.Apply(x...), t, x[1:1+len(rates.Outputs())]) {
			at, margin, ahead := s.at, s.margin, s.at.Sub(t)
			near := ahead.Greater(margin.Scale(-0.5)).Select(at.Add(margin), graph.Const(math.Inf(1)))
			stop = ahead.Greater(margin.Scale(2)).Select(at.Sub(margin), near).Min(stop)
		}
		return []graph.Value{stop}
	})
}

// A switchTime is known to within its margin.
type switchTime struct{ at, margin graph.Value }

// switches returns where each comparison or rounding of the time would change, by a step of
// Newton's method from t. Those that involve the state are left to the control of errors.
func switches(slopes []graph.Value, t graph.Value, state []graph.Value) (times []switchTime) {
	const onTime, onState = 1, 2
	g := t.Graph()
	live := g.Live(slopes...)
	depends := make([]uint8, len(live))
	depends[g.Node(t)] = onTime
	for _, y := range state {
		depends[g.Node(y)] = onState
	}
	speed := func(u graph.Value) graph.Value { return graph.Gradient(u, []graph.Value{t})[0] }
	// largestTerm gives the scale of the rounding in a node's operands, as when t is added to a date.
	var largestTerm func(id graph.ID, depth int) graph.Value
	largestTerm = func(id graph.ID, depth int) (size graph.Value) {
		for _, operand := range g.Operands(id) {
			if depth > 0 && depends[operand] == onTime {
				size = g.Value(operand).Abs().Max(size) // a mask is 0 or NaN, which this passes over
				if op := g.Op(operand); op != graph.OpApply && op != graph.OpMul && op != graph.OpDiv {
					size = largestTerm(operand, depth-1).Max(size)
				}
			}
		}
		return size
	}
	for id := range graph.ID(len(live)) {
		for _, operand := range g.Operands(id) {
			depends[id] |= depends[operand]
		}
		if !live[id] || depends[id] != onTime {
			continue
		}
		var gap, rate graph.Value
		switch v := g.Value(id); v.Op() {
		case graph.OpLess, graph.OpLessEq, graph.OpMin, graph.OpMax:
			gap = v.Operand(1).Sub(v.Operand(0))
			rate = speed(gap).Neg()
		case graph.OpFloor:
			rate = speed(v.Operand(0))
			gap = v.Add(rate.Greater(zero).Indicator()).Sub(v.Operand(0))
		}
		if rate.Abs() != zero {
			at := t.Add(gap.Div(rate))
			times = append(times, switchTime{at, largestTerm(id, 4).Div(rate.Abs()).Max(at.Abs()).Scale(0x1p-48)})
		}
	}
	return times
}
