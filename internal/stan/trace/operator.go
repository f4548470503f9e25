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
	return c.callee(e.Pos, e.Op.String()).applied([]expr{c.expr(e.X)})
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
		return c.callee(at, op.String()).applied([]expr{left, right})
	}
	general, formula := c.callee(at, op.String()), c.formula
	return func(m *machine) value.Value {
		x, y := left(m), right(m)
		if x.IsScalar() && y.IsScalar() {
			if formula || x.Kind == value.Real || y.Kind == value.Real {
				return value.RealOf(scalar(x.Scalar, y.Scalar))
			}
			if op != syntax.Div {
				return intResult(at, op, x, y, scalar(x.Scalar, y.Scalar))
			}
		}
		return general.with(m, x, y)
	}
}

// intResult returns x op y, which is n, as an int. Stan leaves overflow undefined, so it is refused.
func intResult(at syntax.Pos, op syntax.Op, x, y value.Value, n graph.Value) value.Value {
	number, known := n.Number()
	switch {
	case !known && op == syntax.Mul:
		return value.IntOf(zero.Sub(n.Neg())) // no int is −0
	case !known:
		return value.IntOf(n)
	case x.Scalar.Float() == unassignedInt || y.Scalar.Float() == unassignedInt:
		return value.OfInt(int(int32(int64(number)))) // harmless in Stan, so long as it is not used
	case number < math.MinInt32 || number > math.MaxInt32:
		panic(at.Errorf("%s %v %s is too large for an int", show(x.Scalar), op, show(y.Scalar)).WithHint("make one of them real, as in 1.0 * n"))
	}
	return value.OfInt(int(number))
}
