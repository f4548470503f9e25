// Package vspecial holds the special functions that need iteration, on graph values.
//
// Numbers go to package special. Nodes run in a kernel's lanes, with their derivatives, and go to
// package special only at the extreme arguments that those lanes would get wrong. The two agree to
// about 11 digits, not to the bit.
//
// So the series and fractions stand in both packages. Neither can serve for the other: one number
// must not wait for a kernel to compile, and lanes would all pay for each branch that package
// special takes to keep 14 digits at any argument.
package vspecial

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type value = graph.Value

var zero, one, nan = graph.Const(0), graph.Const(1), graph.Const(math.NaN())

const logSqrt2Pi = 0.91893853320467274178032973640561764

// A plain is a function of up to three numbers.
type plain = func(x, y, z float64) float64

// output returns the function that is one output of a routine, and f on numbers. Unlike a routine
// of several outputs, it can be rolled into a loop. Without partials, it is itself a derivative.
func output(r *graph.Routine, i int, f plain, partials func(x graph.Args, y value) graph.Args) *graph.Func {
	fn := &graph.Func{Name: r.Name, Arity: r.Inputs, Fold: f, Partials: partials, Expand: func(x graph.Args) value {
		return r.Call(x[:r.Inputs]...)[i]
	}}
	if partials == nil {
		fn.Partials = func(x graph.Args, _ value) graph.Args { return differences(fn, x) }
	}
	return fn
}

// differences returns partial derivatives to about 9 digits, which is enough for the second
// derivatives that a stiff ODE asks for.
func differences(f *graph.Func, x graph.Args) (partials graph.Args) {
	for i := range f.Arity {
		up, down := x, x
		up[i], down[i] = x[i].Scale(1+0x1p-17), x[i].Scale(1-0x1p-17)
		partials[i] = f.Apply(up[:f.Arity]...).Sub(f.Apply(down[:f.Arity]...)).Div(up[i].Sub(down[i]))
	}
	return partials
}

// pointwise returns the function that calls f for one lane at a time.
func pointwise(name string, arity int, f plain, partials func(x graph.Args, y value) graph.Args) *graph.Func {
	return output(graph.Pointwise(name, arity, 1, onLists(f)), 0, f, partials)
}

// onLists returns the form of the functions that a routine calls.
func onLists(fs ...plain) func(in, out []float64) {
	return func(in, out []float64) {
		var x [3]float64
		copy(x[:], in)
		for i, f := range fs {
			out[i] = f(x[0], x[1], x[2])
		}
	}
}

// LambertW0 returns the w ≥ −1 with w·eʷ = x.
func LambertW0(x graph.Value) graph.Value { return lambertW0().Apply(x) }

// LambertWm1 returns the w ≤ −1 with w·eʷ = x.
func LambertWm1(x graph.Value) graph.Value { return lambertWm1().Apply(x) }

var (
	lambertW0  = sync.OnceValue(func() *graph.Func { return lambert("special.LambertW0", special.LambertW0) })
	lambertWm1 = sync.OnceValue(func() *graph.Func { return lambert("special.LambertWm1", special.LambertWm1) })
)

func lambert(name string, branch func(x float64) float64) *graph.Func {
	return pointwise(name, 1, func(x, _, _ float64) float64 { return branch(x) }, func(x graph.Args, w value) graph.Args {
		return graph.Args{x[0].Add(vmath.Exp(w)).Inverse()}
	})
}
