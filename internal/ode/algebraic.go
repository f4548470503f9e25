package ode

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/roots"
)

// Reduce returns the rates of an ODE that has the solutions of residual(t, y, y′, params) = 0, a
// differential-algebraic equation of index 1. It lists the constraints, the equations without y′,
// which are differentiated and so must hold at the start. The rates take a guess at y′ as their
// first parameters, and are NaN where the equations do not determine y′.
func Reduce(residual *graph.Function, tolerance float64) (rates *graph.Function, constraints []int) {
	n, inputs := len(residual.Outputs()), len(residual.Graph().Inputs())
	var linear bool
	regular := graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		equations, slopes := residual.Apply(x...), x[1+n:1+2*n]
		for i, e := range equations {
			if !e.DependsOn(slopes...) {
				constraints = append(constraints, i)
				partials := graph.Gradient(e, x[:1+n])
				equations[i] = sparseDot(partials[0], partials[1:], slopes)
			}
		}
		linear = !slices.ContainsFunc(slices.Concat(jacobian(equations, slopes)...), func(v graph.Value) bool { return v.DependsOn(slopes...) })
		return equations
	})
	// The unknown y′ comes first, as a root's does.
	system := graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		return regular.Apply(slices.Concat(x[n:1+2*n], x[:n], x[1+2*n:])...)
	})
	return graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		guess, others := x[1+n:1+2*n], slices.Concat(x[:1+n], x[1+2*n:])
		if !linear {
			return roots.Solve(system, guess, others, tolerance, 100)
		}
		mass := linalg.Matrix{Rows: n, Cols: n, Elems: slices.Concat(jacobian(regular.Apply(x...), guess)...)}
		atRest := system.Apply(append(make([]graph.Value, n), others...)...)
		return linalg.Solve(mass, linalg.Column(atRest).Map(graph.Value.Neg)).Elems
	}), constraints
}
