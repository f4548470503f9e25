package check

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// expr returns the type of an expression, and adds its origin to c.origin.
func (c *checker) expr(e syntax.Expr) value.Type {
	before := c.origin
	t := c.typeOf(e)
	if !holdsReals(t) { // an int is data, whatever decides it
		c.origin = before
	}
	return t
}

// arguments returns the type and the origin of each expression.
func (c *checker) arguments(list []syntax.Expr) ([]value.Type, []syntax.Origin) {
	types, origins, all := make([]value.Type, len(list)), make([]syntax.Origin, len(list)), c.origin
	for i, e := range list {
		c.origin = 0
		types[i] = c.expr(e)
		origins[i], all = c.origin, all|c.origin
	}
	c.origin = all
	return types, origins
}

// compared returns the origin of the reals in the condition of ?:, which Stan passes to the result.
func (c *checker) compared(condition syntax.Expr) (origin syntax.Origin) {
	syntax.Walk(condition, func(e syntax.Expr) bool {
		if id, ok := e.(*syntax.Ident); ok && holdsReals(c.variables[id.Name].typ) {
			origin |= c.variables[id.Name].origin
		}
		_, settled := e.(*syntax.Conditional) // it has added its own, if it is real
		return !settled
	})
	return origin
}

// declaredOrigin returns the origin of a variable that is declared here, whatever it is then given.
func (c *checker) declaredOrigin() syntax.Origin {
	switch c.block {
	case functions:
		return ^syntax.Origin(0)
	case parameters, transformedParameters, model:
		return 1
	default:
		return 0
	}
}

func holdsReals(t value.Type) bool {
	return t.Kind != value.Int && t.Kind != value.Tuple || slices.ContainsFunc(t.Fields, holdsReals)
}
