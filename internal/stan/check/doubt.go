package check

import "github.com/carlo-mc/carlo/internal/stan/syntax"

// doubt notes an operation that is valid Stan, but seldom means what it looks like.
func (c *checker) doubt(e *syntax.Binary) {
	const most = 3
	isOrder := func(op syntax.Op) bool { return op >= syntax.Less && op <= syntax.GreaterEq }
	left, _ := e.X.(*syntax.Binary)
	above, _ := e.X.(*syntax.IntLit)
	if negated, ok := e.X.(*syntax.Unary); ok {
		above, _ = negated.X.(*syntax.IntLit)
	}
	below, _ := e.Y.(*syntax.IntLit)
	switch {
	case len(c.doubts) == most:
	case left != nil && isOrder(left.Op) && isOrder(e.Op):
		c.doubts = append(c.doubts, e.Errorf("in Stan a < b < c compares c with 0 or 1").WithHint("for a chain, write a < b && b < c"))
	case e.Op == syntax.Div && above != nil && below != nil && below.Value != 0 && above.Value%below.Value != 0:
		c.doubts = append(c.doubts, e.Errorf("in Stan %d / %d is %d", above.Value, below.Value, above.Value/below.Value).
			WithHint("add a decimal point to keep the fraction, or write %/%"))
	}
}
