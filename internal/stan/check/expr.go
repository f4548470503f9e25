package check

import (
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func (c *checker) typeOf(e syntax.Expr) value.Type {
	switch e := e.(type) {
	case *syntax.IntLit:
		return intType
	case *syntax.RealLit:
		return realType
	case *syntax.Ident:
		v := c.lookUp(e)
		c.origin |= v.origin
		return v.typ
	case *syntax.Unary:
		return operation(e.Pos, e.Op, c.expr(e.X))
	case *syntax.Binary:
		c.doubt(e)
		return operation(e.Pos, e.Op, c.expr(e.X), c.expr(e.Y))
	case *syntax.Conditional:
		return c.conditional(e)
	case *syntax.Call:
		t := c.call(e)
		if t.Kind == value.Void {
			panic(e.Errorf("%s returns nothing, so it cannot be used as a value", e.Name))
		}
		return t
	case *syntax.Indexed:
		return c.indexed(e)
	case *syntax.Projection:
		return c.projection(e)
	case *syntax.ArrayLit:
		t := c.elements(e.Elems)
		t.Arrays++
		return limited(e.Pos, t)
	case *syntax.RowLit:
		return c.row(e)
	case *syntax.TupleLit:
		fields, _ := c.arguments(e.Elems)
		return limited(e.Pos, value.Type{Kind: value.Tuple, Fields: fields})
	default:
		panic(e.Position().Errorf("a string can only be printed"))
	}
}

// integer checks that e, if it is there, is an int.
func (c *checker) integer(e syntax.Expr, what string) {
	if e == nil {
		return
	}
	if t := c.expr(e); !t.Equal(intType) {
		panic(e.Position().Errorf("%s must be an int, not %s", what, article(t)))
	}
}

// scalar checks that e, if it is there, is an int or a real.
func (c *checker) scalar(e syntax.Expr, what string) {
	if e == nil {
		return
	}
	if t := c.expr(e); !t.IsScalar() {
		panic(e.Position().Errorf("%s must be one number, not %s", what, article(t)))
	}
}

func operation(at syntax.Pos, op syntax.Op, operands ...value.Type) value.Type {
	x, y := operands[0], operands[len(operands)-1]
	if op == syntax.And || op == syntax.Or {
		if x.IsScalar() && y.IsScalar() {
			return intType
		}
	} else if f := library.Lookup(op.String()); f != nil {
		if t, ok := f.Result(operands); ok {
			return t
		}
	}
	if len(operands) == 1 {
		panic(at.Errorf("%s cannot be applied to %s", op, article(x)))
	}
	err := at.Errorf("%s cannot be applied to %s and %s", op, article(x), article(y))
	switch {
	case x.Arrays > 0 || y.Arrays > 0:
		err.Hint = "arrays have no arithmetic: use to_vector, or a loop"
	case x.Equal(y) && !x.IsScalar() && (op == syntax.Mul || op == syntax.Div) || op == syntax.Pow:
		err.Hint = "write ." + op.String() + " to work element by element"
	case op == syntax.Mod:
		err.Hint = "use fmod for reals"
	}
	panic(err)
}

func (c *checker) conditional(e *syntax.Conditional) value.Type {
	c.scalar(e.Cond, "a condition")
	c.origin |= c.compared(e.Cond)
	yes, no := c.expr(e.Then), c.expr(e.Else)
	t, ok := common(yes, no)
	if !ok {
		panic(e.Errorf("the two sides of ?: must have one type, but are %s and %s", article(yes), article(no)))
	}
	e.Promote = !yes.Equal(no)
	return t
}

func (c *checker) indexed(e *syntax.Indexed) value.Type {
	whole := c.expr(e.X)
	several := make([]bool, len(e.Indices))
	for i, index := range e.Indices {
		c.integer(index.Low, "the start of a range")
		c.integer(index.High, "the end of a range")
		if several[i] = index.At == nil; several[i] {
			continue
		}
		t := c.expr(index.At)
		if t.Kind != value.Int || t.Arrays > 1 {
			panic(index.Errorf("an index must be an int or an array of ints, not %s", article(t)))
		}
		several[i] = t.Arrays == 1
	}
	t, ok := indexed(whole, several)
	if !ok {
		panic(e.Errorf("too many indices for %s: %d", article(whole), len(several)))
	}
	return t
}

func (c *checker) projection(e *syntax.Projection) value.Type {
	t := c.expr(e.X)
	if t.Kind != value.Tuple || t.Arrays > 0 || e.Field > len(t.Fields) {
		panic(e.Errorf("%s has no member .%d", article(t), e.Field))
	}
	return t.Fields[e.Field-1]
}

// elements returns the type that all of a list have.
func (c *checker) elements(list []syntax.Expr) value.Type {
	t := c.expr(list[0])
	for _, e := range list[1:] {
		next := c.expr(e)
		both, ok := common(t, next)
		if !ok {
			panic(e.Position().Errorf("this element is %s, but those before it are %s", article(next), t))
		}
		t = both
	}
	return t
}

func (c *checker) row(e *syntax.RowLit) value.Type {
	t := realType
	if len(e.Elems) > 0 {
		t = c.elements(e.Elems)
	}
	switch {
	case t.IsScalar():
		return value.Type{Kind: value.RowVector}
	case t.Kind == value.RowVector && t.Arrays == 0:
		return value.Type{Kind: value.Matrix}
	}
	panic(e.Errorf("square brackets hold numbers or row vectors, not %s", article(t)))
}
