// Package iterate runs loops whose length differs from lane to lane, as routines of a graph.
//
// All lanes take each step together in a kernel. One that has finished keeps its state, so no
// result depends on another lane.
package iterate

import (
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A Loop is a while loop on graph values.
type Loop struct {
	Inputs, Outputs int
	// Start returns the first state, and whether it needs a step.
	Start func(in []graph.Value) (state []graph.Value, unfinished graph.Cond)
	// Step returns the next state likewise.
	Step func(state []graph.Value) (next []graph.Value, unfinished graph.Cond)
	// Finish returns the outputs. A lane is still unfinished only if it has taken MaxSteps.
	Finish   func(state []graph.Value, unfinished graph.Cond) []graph.Value
	MaxSteps int
}

// programs are the parts of a loop. They pass on a row that is 1 while a lane is unfinished, and
// then the state.
type programs struct {
	start, step, finish *kernel.Program
	rows                int
}

// Routine returns the loop as a routine with no pullback. It is traced when it first runs.
func (l Loop) Routine(name string, cost int) *graph.Routine {
	traced := sync.OnceValue(l.trace)
	return &graph.Routine{Name: name, Inputs: l.Inputs, Outputs: l.Outputs, Cost: cost, New: func(lanes int) func(in, out []float64) {
		return l.evaluator(traced(), lanes)
	}}
}

func (l Loop) trace() programs {
	pack := func(state []graph.Value, unfinished graph.Cond) []graph.Value {
		return append([]graph.Value{unfinished.Indicator()}, state...)
	}
	isSet := graph.Const(0).Less
	start := graph.Trace(l.Inputs, func(in []graph.Value) []graph.Value { return pack(l.Start(in)) })
	rows := len(start.Outputs())
	step := graph.Trace(rows, func(old []graph.Value) []graph.Value {
		next := pack(l.Step(slices.Clone(old[1:])))
		for i := range next {
			next[i] = isSet(old[0]).Select(next[i], old[i])
		}
		return next
	})
	finish := graph.Trace(rows, func(last []graph.Value) []graph.Value { return l.Finish(last[1:], isSet(last[0])) })
	return programs{fuse.Values(start), fuse.Values(step), fuse.Values(finish), rows}
}

func (l Loop) evaluator(p programs, lanes int) func(in, out []float64) {
	start, step, finish := p.start.Compile(lanes).NewMachine(), p.step.Compile(lanes).NewMachine(), p.finish.Compile(lanes).NewMachine()
	state, next := kernel.Aligned(p.rows*lanes), kernel.Aligned(p.rows*lanes)
	return func(in, out []float64) {
		start.Run(0, in, state)
		for steps := 0; steps < l.MaxSteps && slices.Contains(state[:lanes], 1); steps++ {
			step.Run(0, state, next)
			state, next = next, state
		}
		finish.Run(0, state, out)
	}
}

// IsIdle reports whether one of a routine's inputs is NaN in a lane, as it is where a lane has no work.
func IsIdle(in []float64, lane, lanes int) bool {
	for i := lane; i < len(in); i += lanes {
		if math.IsNaN(in[i]) {
			return true
		}
	}
	return false
}

// OrElse returns r, except that it calls f, in plain Go, for each lane whose first output is NaN.
// It spares f the idle lanes, whose outputs are all NaN.
func OrElse(r *graph.Routine, f func(in, out []float64)) *graph.Routine {
	mended, undefined := *r, slices.Repeat([]float64{math.NaN()}, r.Outputs)
	mended.New = func(lanes int) func(in, out []float64) {
		usual, laneIn, laneOut := r.New(lanes), make([]float64, r.Inputs), make([]float64, r.Outputs)
		return func(in, out []float64) {
			usual(in, out)
			for lane, first := range out[:lanes] {
				if !math.IsNaN(first) {
					continue
				}
				results := undefined
				if !IsIdle(in, lane, lanes) {
					for i := range laneIn {
						laneIn[i] = in[i*lanes+lane]
					}
					f(laneIn, laneOut)
					results = laneOut
				}
				for i, y := range results {
					out[i*lanes+lane] = y
				}
			}
		}
	}
	return &mended
}
