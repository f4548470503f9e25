package trace

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func (c *compiler) unary(e *syntax.Unary) expr {
	if e.Op == syntax.Not {
		return c.test(e).expr()
	}
	return c.builtin(e.Pos, e.Op.String(), []expr{c.expr(e.X)})
}

func (c *compiler) binary(e *syntax.Binary) expr {
	if e.Op == syntax.And || e.Op == syntax.Or || e.Op.Compares() {
		return c.test(e).expr()
	}
	return c.arithmetic(e.Pos, e.Op, c.expr(e.X), c.expr(e.Y))
}

// arithmetic compiles an operator. Scalar loops spend most of their time in the commonest four,
// which so skip the library's choice of overload.
func (c *compiler) arithmetic(at syntax.Pos, op syntax.Op, left, right expr) expr {
	var scalar func(x, y graph.Value) graph.Value
	switch op {
	case syntax.Add:
		scalar = graph.Value.Add
	case syntax.Sub:
		scalar = graph.Value.Sub
	case syntax.Mul:
		scalar = graph.Value.Mul
	case syntax.Div:
		scalar = graph.Value.Div
	default:
		return c.builtin(at, op.String(), []expr{left, right})
	}
	general, formula := c.callee(at, op.String()), c.formula
	return func(m *machine) value.Value {
		x, y := left(m), right(m)
		if x.IsScalar() && y.IsScalar() {
			if formula || x.Kind == value.Real || y.Kind == value.Real {
				return value.RealOf(scalar(x.Scalar, y.Scalar))
			}
			if op != syntax.Div {
				if n := scalar(x.Scalar, y.Scalar).Float(); math.Abs(n) <= math.MaxInt32 {
					return value.OfInt(int(n))
				}
			}
		}
		return general.with(m, x, y)
	}
}
