// Package ode solves initial value problems inside graphs, with forward sensitivities.
//
// A solve is one routine. All lanes advance together, each with a step size of its own, and a whole
// step is one kernel. A lane starts with an explicit Runge–Kutta method and changes to a linearly
// implicit one if its problem proves stiff, so no result depends on another lane.
package ode

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// MaxSteps caps [Settings.MaxSteps], since a solve cannot be interrupted.
const MaxSteps = 1_000_000

// Settings bound the error of each step, in the solution and in its sensitivities.
type Settings struct {
	RelativeTolerance, AbsoluteTolerance float64
	MaxSteps                             int // from one output time to the next
}

// A Problem is y′ = Rates(t, y, Params), with y = Initial at time Start.
type Problem struct {
	// Rates takes the time, then the state, then the parameters.
	Rates   *graph.Function
	Params  []graph.Value
	Start   graph.Value
	Initial []graph.Value
	// Times are when the solution is wanted. They rise from Start.
	Times []graph.Value
}

var zero, one = graph.Const(0), graph.Const(1)

// Solve returns the state at each time, one after another. From the first time that the solver
// cannot reach, it is NaN. The error says that the problem is too large.
func Solve(p Problem, settings Settings) ([]graph.Value, error) {
	if len(p.Initial) == 0 || len(p.Times) == 0 {
		return nil, nil
	}
	settings.MaxSteps = min(settings.MaxSteps, MaxSteps)
	inputs := slices.Concat([]graph.Value{p.Start}, p.Initial, p.Params)
	s, err := newSystem(p.Rates, inputs)
	if err != nil {
		return nil, err
	}
	routine := &graph.Routine{
		Name: "ODE", Inputs: len(inputs) + len(p.Times), Outputs: len(p.Times) * s.size,
		Cost: 10 * (30 + len(p.Times)) * s.extended.Graph().Len(), // a guess at the steps and their stages
		New: func(lanes int) func(in, out []float64) {
			return newSolver(s, settings, len(p.Times), lanes).solve
		},
		Pullback: s.pullback,
	}
	var states []graph.Value
	for z := range slices.Chunk(routine.Call(append(inputs, p.Times...)...), s.size) {
		states = append(states, z[:s.states]...)
	}
	return states, nil
}
