package linalg

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
)

// Power returns aⁿ, for n ≥ 0.
func Power(a Matrix, n int) Matrix {
	switch {
	case n == 0:
		return Identity(a.Rows)
	case n == 1:
		return a
	case n%2 == 1:
		return Mul(Power(a, n-1), a)
	}
	return Power(Mul(a, a), n/2)
}

// maxSquarings bounds the work of [Exp]. A matrix whose norm needs more gives NaN.
const maxSquarings = 64

// Exp returns the matrix exponential, by scaling, a Taylor polynomial and squaring.
func Exp(a Matrix) Matrix {
	if !known(a.Elems) {
		return Matrix{a.Rows, a.Cols, expRoutine(a.Rows, false).Call(a.Elems...)}
	}
	x, squarings := scaledExp(dual{value: a})
	for range int(squarings.Float()) {
		x = x.mul(x)
	}
	return x.value
}

// A dual is a matrix with its derivative in one direction, which may be absent.
type dual struct{ value, slope Matrix }

func newDual(n int, elems []graph.Value) dual {
	return dual{Matrix{n, n, elems[:n*n]}, Matrix{len(elems)/n - n, n, elems[n*n:]}}
}

func (d dual) mul(e dual) dual {
	if d.slope.Rows == 0 {
		return dual{value: Mul(d.value, e.value)}
	}
	return dual{Mul(d.value, e.value), Mul(d.value, e.slope).Add(Mul(d.slope, e.value))}
}

func (d dual) add(e dual) dual { return dual{d.value.Add(e.value), d.slope.Add(e.slope)} }

func (d dual) scale(c graph.Value) dual { return dual{d.value.Map(c.Mul), d.slope.Map(c.Mul)} }

func (d dual) flat() []graph.Value { return slices.Concat(d.value.Elems, d.slope.Elems) }

// scaledExp returns exp(a/2ˢ), and an s that brings the norm of a/2ˢ under 1.
func scaledExp(a dual) (x dual, squarings graph.Value) {
	n := a.value.Rows
	norm := graph.Const(0.5)
	for i := range n {
		norm = norm.Max(graph.Sum(Column(a.value.Row(i)).Map(graph.Value.Abs).Elems))
	}
	ok := norm.Less(graph.Const(1 << maxSquarings))
	exponent := norm.ShiftRight(52)
	squarings = ok.Select(exponent.Or(graph.Const(1<<52)).Shift(-1<<52-1022), zero)
	a = a.scale(ok.Select(graph.Bits(2045).IntSub(exponent).ShiftLeft(52), notANumber(zero)))

	// Degree 19 leaves under 1e-18. Paterson and Stockmeyer's scheme takes seven products.
	const degree, stride = 19, 4
	powers := [stride + 1]dual{{Identity(n), New(a.slope.Rows, n)}, a}
	for k := 2; k <= stride; k++ {
		powers[k] = powers[k-1].mul(a)
	}
	factorial := 1.0
	for k := range degree {
		factorial *= float64(k + 1)
	}
	x = powers[degree%stride].scale(graph.Const(1 / factorial))
	for k := degree - 1; k >= 0; k-- {
		if factorial /= float64(k + 1); k%stride == stride-1 {
			x = x.mul(powers[stride])
		}
		x = x.add(powers[k%stride].scale(graph.Const(1 / factorial)))
	}
	return x, squarings
}

// expRoutine returns exp(a) or, given a and a direction, the derivative in that direction.
// Each lane is squared as often as its own norm needs.
func expRoutine(n int, sloped bool) *graph.Routine {
	size := n * n
	if sloped {
		size *= 2
	}
	return shared("matrix exponential", n, size, 0, func() *graph.Routine {
		// The state is the matrix, any derivative, and the number of squarings left.
		state := func(e dual, left graph.Value) ([]graph.Value, graph.Cond) {
			return append(e.flat(), left), left.Greater(zero)
		}
		r := iterate.Loop{
			Inputs: size, Outputs: n * n, MaxSteps: maxSquarings + 1,
			Start: func(in []graph.Value) ([]graph.Value, graph.Cond) { return state(scaledExp(newDual(n, in))) },
			Step: func(x []graph.Value) ([]graph.Value, graph.Cond) {
				e := newDual(n, x[:size])
				return state(e.mul(e), x[size].Shift(-1))
			},
			Finish: func(x []graph.Value, _ graph.Cond) []graph.Value { return x[size-n*n : size] },
		}.Routine("", 20*size*(n+2))
		if !sloped {
			r.Pullback = func(in, _, adjoints []graph.Value) []graph.Value {
				return expRoutine(n, true).Call(slices.Concat(Matrix{n, n, in}.T().Elems, adjoints)...)
			}
		}
		return r
	})
}
