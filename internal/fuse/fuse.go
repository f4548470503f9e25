// Package fuse turns the flat graph that tracing a model leaves into a kernel program.
//
// A tracer need not know about loops: it runs the model on every row of data, and fuse rolls
// the repeated shapes back up. A sum is first split into terms, with repeats merged and sums of
// squares reduced. The graph is then cut into clusters, clusters of one shape become a loop, and
// each loop is differentiated on its own. All of this depends on the graph alone, so every back
// end still gives the same bits.
package fuse

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// Gradient returns a program for the one output of f and its gradient. Its arguments are the
// inputs, a row each; the value, one row; and the gradient, a row for each input. Sums may be
// reordered and products fused.
func Gradient(f *graph.Function) *kernel.Program { return newProgram(simplify(f), sumAndGradient) }

// Sum is [Gradient] without the gradient and its argument.
func Sum(f *graph.Function) *kernel.Program { return newProgram(simplify(f), sumOnly) }

// Values returns a program for the outputs of f, with the arithmetic as written. Its arguments
// are the inputs, a row each, and the outputs, a row each.
func Values(f *graph.Function) *kernel.Program { return newProgram(f, storeOutputs) }
