package trace

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// expr compiles e, or returns nil if e is nil.
func (c *compiler) expr(e syntax.Expr) expr {
	c.nesting++
	defer func() { c.nesting-- }()
	switch e := e.(type) {
	case nil:
		return nil
	case *syntax.IntLit:
		return constant(value.OfInt(e.Value))
	case *syntax.RealLit:
		return constant(value.OfFloat(e.Value))
	case *syntax.Ident:
		return c.variable(e)
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Conditional:
		return c.conditional(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.Indexed:
		return c.indexed(e)
	case *syntax.Projection:
		tuple := c.expr(e.X)
		return func(m *machine) value.Value { return tuple(m).Field(e.Field - 1) }
	case *syntax.ArrayLit:
		return c.literal(e.Pos, e.Elems, value.ArrayOf)
	case *syntax.RowLit:
		return c.literal(e.Pos, e.Elems, rowsOf)
	case *syntax.TupleLit:
		return c.literal(e.Pos, e.Elems, value.TupleOf)
	default:
		panic(e.Position().Errorf("text may stand only in print, reject and fatal_error"))
	}
}

// each returns f of each item.
func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func constant(v value.Value) expr { return func(*machine) value.Value { return v } }

func (c *compiler) variable(e *syntax.Ident) expr {
	slot := c.slot(e)
	return func(m *machine) value.Value {
		v := m.frame[slot].Value
		if m.active != always {
			v.Scalar = m.settle(v.Scalar)
		}
		return v
	}
}

// evaluate returns the values of a list, in memory that is freed by putting back m.arguments.
func (m *machine) evaluate(list []expr) []value.Value {
	values := m.arguments.take(len(list))
	for i, e := range list {
		values[i] = e(m)
	}
	return values
}

func (c *compiler) literal(at syntax.Pos, elems []syntax.Expr, build func(...value.Value) value.Value) expr {
	list := each(elems, c.expr)
	return func(m *machine) value.Value {
		arguments := m.arguments
		values := m.evaluate(list)
		m.at, m.arguments = at, arguments
		return build(values...)
	}
}

// rowsOf returns [items…]: a row vector of scalars, or a matrix of row vectors.
func rowsOf(items ...value.Value) value.Value {
	if len(items) == 0 {
		return value.RowVectorOf(nil)
	}
	all := value.ArrayOf(items...)
	if items[0].IsScalar() {
		return value.RowVectorOf(all.Elems)
	}
	return value.MatrixOf(len(items), items[0].Size, all.Elems)
}

func (c *compiler) conditional(e *syntax.Conditional) expr {
	test, yes, no := c.test(e.Cond), c.expr(e.Then), c.expr(e.Else)
	return func(m *machine) (v value.Value) {
		switch holds := test(m); holds {
		case always:
			v = yes(m)
		case never:
			v = no(m)
		default:
			v = m.choose(holds, yes, no)
		}
		if e.Promote {
			v.Shape = v.Promoted()
		}
		return v
	}
}

// A test is an expression whose truth alone matters.
type test func(*machine) graph.Cond

func (c *compiler) test(e syntax.Expr) test {
	switch e := e.(type) {
	case *syntax.Unary:
		if e.Op == syntax.Not {
			c.nesting++
			defer func() { c.nesting-- }()
			inner := c.test(e.X)
			return func(m *machine) graph.Cond { return inner(m).Not() }
		}
	case *syntax.Binary:
		if e.Op == syntax.And || e.Op == syntax.Or {
			return c.logical(e)
		} else if e.Op.Compares() {
			return c.comparison(e)
		}
	}
	x := c.expr(e)
	return func(m *machine) graph.Cond { return m.decide(x(m).Truth()) }
}

func (t test) expr() expr { return func(m *machine) value.Value { return value.BoolOf(t(m)) } }

// logical compiles && or ||, whose right side runs only for the lanes that the left leaves open.
func (c *compiler) logical(e *syntax.Binary) test {
	c.nesting++
	defer func() { c.nesting-- }()
	left, right := c.test(e.X), c.test(e.Y)
	decisive := graph.Bool(e.Op == syntax.Or)
	return func(m *machine) graph.Cond {
		x := left(m)
		if x == decisive {
			return x
		} else if _, known := x.Known(); known {
			return right(m)
		}
		y := decisive
		rest := func(m *machine) { y = right(m) }
		if e.Op == syntax.Or {
			m.branch(x, nothing, rest)
			return x.Or(y)
		}
		m.branch(x, rest, nothing)
		return x.And(y)
	}
}

func (c *compiler) comparison(e *syntax.Binary) test {
	left, right := c.expr(e.X), c.expr(e.Y)
	compare := map[syntax.Op]func(x, y graph.Value) graph.Cond{
		syntax.Less: graph.Value.Less, syntax.LessEq: graph.Value.LessEq,
		syntax.Greater: graph.Value.Greater, syntax.GreaterEq: graph.Value.GreaterEq,
		syntax.Equal: graph.Value.Equal, syntax.NotEqual: func(x, y graph.Value) graph.Cond { return x.Equal(y).Not() },
	}[e.Op]
	return func(m *machine) graph.Cond {
		x, y := left(m), right(m)
		if !x.IsScalar() || !y.IsScalar() {
			panic(e.Errorf("%v compares two numbers, not %v and %v", e.Op, x.Type, y.Type))
		}
		m.branches = m.branches || x.Scalar.Graph() != nil || y.Scalar.Graph() != nil
		return m.decide(compare(x.Scalar, y.Scalar))
	}
}
