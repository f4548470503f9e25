// Package roots solves systems of equations inside graphs.
package roots

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// maxSteps caps the limit that a caller gives, since a solve cannot be interrupted.
const maxSteps = 100_000

var zero, one = graph.Const(0), graph.Const(1)

// Solve returns an x at which f(x, params) = 0, by Newton's method with backtracking from the guess.
// It goes on to full precision, and gives NaN if the norm of f is then above the tolerance.
func Solve(f *graph.Function, guess, params []graph.Value, tolerance, steps float64) []graph.Value {
	n := len(guess)
	linear := linearise(f, n+len(params))
	r := iterate.Loop{
		Inputs: n + len(params), Outputs: n, MaxSteps: int(min(steps, maxSteps)) + 1,
		Start: func(in []graph.Value) ([]graph.Value, graph.Cond) {
			return search{in[:n], make([]graph.Value, n), one, graph.Const(math.Inf(1)), in[n:]}.list(), graph.Bool(true)
		},
		Step: func(state []graph.Value) ([]graph.Value, graph.Cond) {
			next := searchOf(n, state).step(linear)
			return next.list(), next.share.Greater(zero)
		},
		Finish: func(state []graph.Value, _ graph.Cond) []graph.Value {
			s := searchOf(n, state)
			return linalg.Column(s.x).Map(s.norm.LessEq(graph.Const(tolerance)).Select(zero, graph.Const(math.NaN())).Add).Elems
		},
	}.Routine("root", 10*(linear.Graph().Len()+n*n*n))
	r.Pullback = func(in, out, adjoints []graph.Value) []graph.Value { // by the implicit function theorem
		_, byX, byParams := linear.at(out, in[n:])
		weights := linalg.Solve(byX.T(), linalg.Column(adjoints)).Map(graph.Value.Neg)
		return append(make([]graph.Value, n), linalg.Mul(byParams.T(), weights).Elems...)
	}
	return r.Call(slices.Concat(guess, params)...)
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

// A search is the state of Newton's method.
type search struct {
	x, direction []graph.Value
	share        graph.Value // of the direction, to try next; 0 once the search has ended
	norm         graph.Value // of f at x
	params       []graph.Value
}

func (s search) list() []graph.Value {
	return slices.Concat(s.x, s.direction, []graph.Value{s.share, s.norm}, s.params)
}

func searchOf(n int, list []graph.Value) search {
	return search{list[:n], list[n : 2*n], list[2*n], list[2*n+1], list[2*n+2:]}
}

// step moves to a trial point if that is better, and otherwise halves the share.
func (s search) step(f linearisation) search {
	trial := linalg.Column(s.x).Add(linalg.Column(s.direction).Map(s.share.Neg().Mul)).Elems
	y, slopes, _ := f.at(trial, s.params)
	trialNorm := linalg.SumSquares(y.Elems).Sqrt()
	better := trialNorm.Less(s.norm)
	newton, descent := linalg.Solve(slopes, y).Elems, linalg.Mul(slopes.T(), y).Elems
	regular := linalg.SumSquares(newton).IsFinite()

	next := search{norm: better.Select(trialNorm, s.norm), params: s.params}
	moves := graph.Bool(false)
	for i, x := range s.x {
		next.x = append(next.x, better.Select(trial[i], x))
		next.direction = append(next.direction, better.Select(regular.Select(newton[i], descent[i]), s.direction[i]))
		moves = moves.Or(s.direction[i].Mul(s.share).Abs().Greater(x.Abs().Scale(1e-13)))
	}
	retry := moves.And(s.share.Greater(graph.Const(1e-12)))
	next.share = better.Select(trialNorm.Greater(zero).Indicator(), retry.Select(s.share.Scale(0.5), zero))
	return next
}
