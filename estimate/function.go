package estimate

import (
	"context"
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

type value = graph.Value

var (
	zero, one     = graph.Bits(0), graph.Bits(0x3ff << 52)
	minusInfinity = graph.Bits(0xfff << 52)
)

// A Function is what is integrated or averaged. A Go function must be safe for concurrent use,
// and must not keep x.
type Function struct {
	plain   func(x []float64) float64
	formula Compiled
	event   bool // it is 1 or 0; plain then gives the margin
	smooth  bool
}

// Func returns the function that f computes.
func Func(f func(x []float64) float64) Function { return Function{plain: f} }

// Event returns the function that is 1 where margin is positive and 0 elsewhere, such as load less
// strength. A margin that grows towards the event leads the search to it, however rare it is.
func Event(margin func(x []float64) float64) Function { return Function{plain: margin, event: true} }

// Smooth returns f with the promise that it never jumps. Without it, the error of a Go function is
// never put below what one point on the other side of a jump would change.
func (f Function) Smooth() Function {
	f.smooth = true
	return f
}

// A Compiled is a formula from package model.
type Compiled interface {
	Graph() *graph.Function
	SignedLog() *graph.Function
	Parts() *graph.Function
	HasParts() bool
	IsEvent() bool
	HasSteps() bool
	At(x ...float64) (float64, error)
}

// Formula returns the function that a formula from package model computes, in vector code.
func Formula(f Compiled) Function {
	return Function{formula: f, event: f.IsEvent(), smooth: !f.HasSteps()}
}

// A builder puts a function into a graph.
type builder struct {
	value func(x []value) value
	// signedLog gives the log of the magnitude, which neither overflows nor underflows.
	signedLog func(x []value) (log value, negative graph.Cond)
	parts     func(x []value) []part
}

// A part is a term of a sum, or one of the ways in which an event can happen. A search climbs each
// on its own, so that a large one does not hide the rest.
type part struct {
	log    value // of its magnitude
	margin value // grows towards where it is not 0; −∞ if unknown
}

// builder returns the graph builders of f. A Go function is no longer called once the context that
// current returns is done.
func (f Function) builder(dim int, current func() context.Context) builder {
	if f.formula != nil {
		direct, signedLog, parts := f.formula.Graph(), sync.OnceValue(f.formula.SignedLog), sync.OnceValue(f.formula.Parts)
		return builder{
			value: func(x []value) value { return direct.Apply(x...)[0] },
			signedLog: func(x []value) (value, graph.Cond) {
				y := signedLog().Apply(x...)
				return y[0], y[1].IsSet()
			},
			parts: func(x []value) (list []part) {
				for y := parts().Apply(x...); len(y) > 0; y = y[2:] {
					list = append(list, part{y[0], y[1]})
				}
				return list
			},
		}
	}
	routine := cancellable(dim, f.plain, current)
	call := func(x []value) value { return routine.Call(x...)[0] }
	b := builder{value: call}
	b.signedLog = func(x []value) (value, graph.Cond) { return vmath.Log(call(x).Abs()), call(x).Less(zero) }
	margin := func([]value) value { return minusInfinity }
	if f.event {
		choose := func(x []value, inside, outside value) value {
			return call(x).IsNaN().Select(call(x), call(x).Greater(zero).Select(inside, outside))
		}
		margin = call
		b.value = func(x []value) value { return choose(x, one, zero) }
		b.signedLog = func(x []value) (value, graph.Cond) { return choose(x, zero, minusInfinity), graph.Bool(false) }
	}
	b.parts = func(x []value) []part {
		log, _ := b.signedLog(x)
		return []part{{log, margin(x)}}
	}
	return b
}

// cancellable lets a kernel call f. Whatever is computed after cancellation must be thrown away.
func cancellable(dim int, f func(x []float64) float64, current func() context.Context) *graph.Routine {
	return &graph.Routine{Name: "user", Inputs: dim, Outputs: 1, New: func(lanes int) func(in, out []float64) {
		points := make([]float64, lanes*dim)
		return func(in, out []float64) {
			if current().Err() == nil {
				transpose(points, in, dim)
				callEach(f, points, out)
			}
		}
	}}
}

// transpose turns a row for each variable into a row for each point.
func transpose(points, variables []float64, dim int) {
	if dim == 1 {
		copy(points, variables)
		return
	}
	lanes := len(points) / dim
	for i := range dim {
		for lane, x := range variables[i*lanes:][:lanes] {
			points[lane*dim+i] = x
		}
	}
}

func callEach(f func(x []float64) float64, points, out []float64) {
	dim := len(points) / len(out)
	for lane := range out {
		out[lane], points = f(points[:dim:dim]), points[dim:]
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
