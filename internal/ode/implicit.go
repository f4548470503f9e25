package ode

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// implicitStep tries one step in the stiff lanes. It takes linearly implicit Euler steps of several
// sizes and extrapolates them to size zero (Hairer and Wanner, Solving Ordinary Differential
// Equations II, IV.9). Its order does not rest on the Jacobian being exact.
func (f *frame) implicitStep() {
	divisions := []int{2, 3, 4, 5}
	if f.RelativeTolerance < 1e-7 {
		divisions = append(divisions, 6, 7)
	}
	h, end, _ := f.plan()
	slope := f.slopes(f.t, f.z, f.theta)
	partials := jacobian(slope, append([]graph.Value{f.t}, f.z[:f.states]...))
	for _, row := range partials[f.states:] {
		for i, second := range row { // one may be infinite at an edge, and the step can do without it
			row[i] = second.IsFinite().Select(second, zero)
		}
	}

	var estimates [][]graph.Value // the latest row of Neville's table, for the change in the state
	for row, n := range divisions {
		estimate := f.eulerSteps(n, h.Scale(1/float64(n)), slope, partials)
		for column, coarser := range estimates {
			w := 1 / (float64(n)/float64(divisions[row-column-1]) - 1)
			estimates[column], estimate = estimate, combine([]float64{1 + w, -w}, [][]graph.Value{estimate, coarser})
		}
		estimates = append(estimates, estimate)
	}
	best := len(estimates) - 1
	next := combine([]float64{1, 1}, [][]graph.Value{f.z, estimates[best]})
	squared := f.errorNorm(combine([]float64{1, -1}, estimates[best-1:]), next)
	f.finish(f.stiffness.IsFinite().Not(), h, end, next, squared, len(divisions))
}

// eulerSteps returns the change in the state over n steps of size h. The partials are those of
// the slopes by t and y. Each sensitivity has the same Jacobian by itself as y has, so one factorisation
// serves them all. It needs no pivots: a poor one fails the step, and I/h − J tends to a diagonal.
func (f *frame) eulerSteps(n int, h graph.Value, slope []graph.Value, partials [][]graph.Value) []graph.Value {
	divide := linalg.Unpivoted(linalg.Build(f.states, f.states, func(i, j int) graph.Value {
		if i == j {
			return h.Inverse().Sub(partials[i][1+i])
		}
		return zero.Sub(partials[i][1+j])
	}))
	solve := func(rows []graph.Value) []graph.Value {
		return divide(linalg.Matrix{Rows: len(rows) / f.states, Cols: f.states, Elems: rows}.T()).T().Elems
	}
	total := make([]graph.Value, f.size)
	for step := range n {
		if step > 0 {
			z := combine([]float64{1, 1}, [][]graph.Value{f.z, total})
			slope = f.slopes(h.FMA(graph.Const(float64(step)), f.t), z, f.theta)
		}
		moved, drive := make([]graph.Value, 1+f.states), slices.Clone(slope)
		moved[0] = h
		for _, part := range [][2]int{{0, f.states}, {f.states, f.size}} {
			for i := part[0]; i < part[1]; i++ {
				drive[i] = sparseDot(drive[i], partials[i], moved)
			}
			copy(drive[part[0]:], solve(drive[part[0]:part[1]]))
			copy(moved[1:], drive)
		}
		total = combine([]float64{1, 1}, [][]graph.Value{total, drive})
	}
	return total
}
