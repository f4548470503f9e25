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
	return c.operation(e.Pos, e.Op, c.expr(e.X), e.Y)
}

// operation compiles left op right.
//
// A node plus data times a node becomes one affine node. Scalar loops over rows are mostly that, and
// it spares them a node for the product, and the search for one that holds the number.
func (c *compiler) operation(at syntax.Pos, op syntax.Op, left expr, right syntax.Expr) expr {
	outer := c.operator(at, op)
	product, ok := right.(*syntax.Binary)
	if !ok || product.Op != syntax.Mul || op != syntax.Add && op != syntax.Sub || c.formula {
		return outer.of(left, c.expr(right))
	}
	c.nesting++
	defer func() { c.nesting-- }()
	inner, first, second := c.operator(product.Pos, syntax.Mul), c.expr(product.X), c.expr(product.Y)
	return func(m *machine) value.Value {
		a, x, y := left(m), first(m), second(m)
		if weight, node := x, y; a.Scalar.Graph() != nil && x.IsScalar() && y.IsScalar() {
			if y.Scalar.Graph() == nil {
				weight, node = y, x
			}
			if w, known := weight.Scalar.Number(); known && node.Kind == value.Real && node.Scalar.Graph() != nil {
				if op == syntax.Sub {
					w = -w
				}
				return value.RealOf(graph.Affine(0, []float64{1, w}, []graph.Value{a.Scalar, node.Scalar}))
			}
		}
		return outer.apply(m, a, inner.apply(m, x, y))
	}
}

// An operator is a binary one at one place. Scalar loops spend most of their time in the commonest
// four, which so skip the library's choice of overload.
type operator struct {
	*callee
	op     syntax.Op
	scalar func(x, y graph.Value) graph.Value // or nil
}

func (c *compiler) operator(at syntax.Pos, op syntax.Op) *operator {
	o := &operator{callee: c.callee(at, op.String()), op: op}
	switch op {
	case syntax.Add:
		o.scalar = graph.Value.Add
	case syntax.Sub:
		o.scalar = graph.Value.Sub
	case syntax.Mul:
		o.scalar = graph.Value.Mul
	case syntax.Div:
		o.scalar = graph.Value.Div
	}
	return o
}

func (o *operator) of(left, right expr) expr {
	return func(m *machine) value.Value { return o.apply(m, left(m), right(m)) }
}

func (o *operator) apply(m *machine, x, y value.Value) value.Value {
	if o.scalar != nil && x.IsScalar() && y.IsScalar() {
		if o.formula || x.Kind == value.Real || y.Kind == value.Real {
			return value.RealOf(o.scalar(x.Scalar, y.Scalar))
		}
		if o.op != syntax.Div {
			return intResult(o.at, o.op, x, y, o.scalar(x.Scalar, y.Scalar))
		}
	}
	return o.with(m, x, y)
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
