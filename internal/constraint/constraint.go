// Package constraint maps free coordinates, which range over the real line, to constrained values.
//
// The maps and the order of the coordinates are those of Stan 2.39. Matrices are stored by rows.
package constraint

import "github.com/carlo-mc/carlo/internal/graph"

// A Constraint is a set of vectors or matrices of one size.
type Constraint interface {
	// Free returns the number of free coordinates.
	Free() int
	// Constrain fills x from the free coordinates, and returns the log of the Jacobian.
	Constrain(free, x []graph.Value) graph.Value
	// Unconstrain is the inverse of Constrain. On the edge of the set a result is not finite.
	Unconstrain(x, free []graph.Value)
	// Check states what x must satisfy to be in the set.
	Check(x []graph.Value, require Require)
}

// A Require is told of one condition. The complaint describes a value that fails it, with a %v
// for each of the numbers.
type Require func(ok graph.Cond, complaint string, numbers ...graph.Value)

// tolerance is how far, as in Stan, a value may be from an equality that it must satisfy.
const tolerance = 1e-8

var zero, one = graph.Const(0), graph.Const(1)

func near(x, y graph.Value) graph.Cond { return x.Sub(y).Abs().LessEq(graph.Const(tolerance)) }

// ordinal returns a place, counted from 0, as people count it.
func ordinal(i int) graph.Value { return graph.Const(float64(i + 1)) }
