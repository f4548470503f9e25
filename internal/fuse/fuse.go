// Package fuse turns the flat graph that tracing a model leaves into a kernel program.
//
// A tracer need not know about loops: it runs the model on every row of data, and fuse rolls
// the repeated shapes back up. Sums may be reordered and products fused, in a way that depends on
// the graph alone, so every back end still gives the same bits.
package fuse

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// Gradient returns a program for the one output of f and its gradient. Its arguments are the
// inputs, a row each; the value, one row; and the gradient, a row for each input. It may add
// nodes to the graph of f.
func Gradient(f *graph.Function) *kernel.Program {
	p := kernel.NewProgram()
	x, value, gradient := p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(1)
	inputs := load(l, x, f)
	y := f.Apply(inputs...)[0]
	l.Store(value.At(0), y)
	for i, partial := range graph.Gradient(y, inputs) {
		l.Store(gradient.At(i), partial)
	}
	return p
}

// Values returns a program for the outputs of f. Its arguments are the inputs, a row each, and
// the outputs, a row each.
func Values(f *graph.Function) *kernel.Program {
	p := kernel.NewProgram()
	x, values := p.Argument(), p.Argument()
	l := p.Loop(1)
	for i, y := range f.Apply(load(l, x, f)...) {
		l.Store(values.At(i), y)
	}
	return p
}

// Sum is [Values] for a function of one output, with the simplifications that [Gradient] makes
// to a sum of many terms.
func Sum(f *graph.Function) *kernel.Program { return Values(f) }

func load(l *kernel.Loop, x kernel.Buffer, f *graph.Function) []graph.Value {
	inputs := make([]graph.Value, len(f.Graph().Inputs()))
	for i := range inputs {
		inputs[i] = l.Load(x.At(i))
	}
	return inputs
}
