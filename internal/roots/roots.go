// Package roots solves systems of equations inside graphs.
package roots

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// maxSteps caps the limit that a caller gives, since a solve cannot be interrupted.
const maxSteps = 100_000

var zero graph.Value

// Solve returns an x at which f(x, params) = 0, by Newton's method with backtracking from the guess.
// It goes on to full precision, and gives NaN if the norm of f is then above the tolerance.
func Solve(f *graph.Function, guess, params []graph.Value, tolerance, steps float64) []graph.Value {
	n := len(guess)
	linear := linearise(f, n+len(params))
	// The state is x, the parameters, the direction, the share of it to try, and the norm at x.
	direction, share := n+len(params), 2*n+len(params)
	step := graph.Trace(share+2, func(s []graph.Value) []graph.Value {
		return newtonStep(linear, s[:n], s[n:direction], s[direction:share], s[share], s[share+1])
	})
	program := fuse.Values(step)
	return (&graph.Routine{
		Name: "root", Inputs: n + len(params), Outputs: n, Cost: 10 * program.Cost(),
		New: func(lanes int) func(in, out []float64) {
			machine := program.Compile(lanes).NewMachine()
			state, next := kernel.Aligned((share+2)*lanes), kernel.Aligned((share+2)*lanes)
			return func(in, out []float64) {
				clear(state[copy(state, in):])
				for lane := range lanes {
					state[share*lanes+lane], state[(share+1)*lanes+lane] = 1, math.Inf(1)
				}
				for i := 0.0; i <= min(steps, maxSteps) && slices.Max(state[share*lanes:][:lanes]) > 0; i++ {
					machine.Run(0, state, next)
					state, next = next, state
				}
				for i := range out {
					if out[i] = state[i]; !(state[(share+1)*lanes+i%lanes] <= tolerance) {
						out[i] = math.NaN()
					}
				}
			}
		},
		Pullback: func(in, out, adjoints []graph.Value) []graph.Value { // by the implicit function theorem
			_, byX, byParams := linear.at(out, in[n:])
			weights := linalg.Solve(byX.T(), linalg.Column(adjoints)).Map(graph.Value.Neg)
			return append(make([]graph.Value, n), linalg.Mul(byParams.T(), weights).Elems...)
		},
	}).Call(slices.Concat(guess, params)...)
}

// A linearisation is a function whose outputs are followed by their gradients.
type linearisation struct{ *graph.Function }

func linearise(f *graph.Function, inputs int) linearisation {
	return linearisation{graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		outputs := f.Apply(x...)
		for _, y := range outputs {
			outputs = append(outputs, graph.Gradient(y, x)...)
		}
		return outputs
	})}
}

func (l linearisation) at(x, params []graph.Value) (y, byX, byParams linalg.Matrix) {
	n, outputs := len(x), l.Apply(slices.Concat(x, params)...)
	partials := linalg.Matrix{Rows: n, Cols: n + len(params), Elems: outputs[n:]}
	return linalg.Column(outputs[:n]), partials.Block(0, 0, n, n), partials.Block(0, n, n, len(params))
}

// newtonStep returns the next state. A share of 0 marks a lane that has finished.
func newtonStep(f linearisation, x, params, direction []graph.Value, share, norm graph.Value) []graph.Value {
	trial := linalg.Column(x).Add(linalg.Column(direction).Map(share.Neg().Mul)).Elems
	y, slopes, _ := f.at(trial, params)
	trialNorm := linalg.SumSquares(y.Elems).Sqrt()
	better := trialNorm.Less(norm).And(share.Greater(zero))
	newton, descent := linalg.Solve(slopes, y).Elems, linalg.Mul(slopes.T(), y).Elems
	regular := linalg.SumSquares(newton).IsFinite()

	next := slices.Concat(x, params, direction, []graph.Value{zero, better.Select(trialNorm, norm)})
	moves := graph.Bool(false)
	for i := range x {
		next[i] = better.Select(trial[i], x[i])
		next[len(x)+len(params)+i] = better.Select(regular.Select(newton[i], descent[i]), direction[i])
		moves = moves.Or(direction[i].Mul(share).Abs().Greater(x[i].Abs().Scale(1e-13)))
	}
	retry := moves.And(share.Greater(graph.Const(1e-12)))
	next[len(next)-2] = better.Select(trialNorm.Greater(zero).Indicator(), retry.Select(share.Scale(0.5), zero))
	return next
}
