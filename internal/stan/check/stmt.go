package check

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func (c *checker) stmt(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Decl:
		c.decl(s, local)
	case *syntax.Assign:
		c.assign(s)
	case *syntax.Increment:
		c.increment(s)
	case *syntax.Tilde:
		c.tilde(s)
	case *syntax.CallStmt:
		if t := c.call(s.Call); t.Kind != value.Void {
			panic(s.Errorf("the result of %s is not used", s.Call.Name).WithHint("assign it to a variable, or add it to target"))
		}
	case *syntax.If:
		c.scalar(s.Cond, "a condition")
		c.stmt(s.Then)
		c.stmt(s.Else)
	case *syntax.While:
		c.scalar(s.Cond, "a condition")
		c.loopBody(s.Body)
	case *syntax.For:
		c.integer(s.Low, "the start of a loop")
		c.integer(s.High, "the end of a loop")
		c.loop(s.Pos, s.Name, intType, s.Body)
	case *syntax.ForEach:
		c.origin = 0
		c.loop(s.Pos, s.Name, c.loopElement(s.Over), s.Body)
	case *syntax.Break, *syntax.Continue:
		if c.loops == 0 {
			panic(s.Position().Errorf("break and continue belong inside a loop"))
		}
	case *syntax.Return:
		c.returnStmt(s)
	case *syntax.Print:
		c.printables(s.Args)
	case *syntax.Reject:
		c.printables(s.Args)
	case *syntax.Block:
		c.nested(func() {
			for _, inner := range s.Stmts {
				c.stmt(inner)
			}
		})
	}
}

func (c *checker) assign(s *syntax.Assign) {
	to, from := c.expr(s.Target), c.expr(s.Value)
	c.writable(s.Target)
	if s.Op != syntax.None {
		from = operation(s.Pos, s.Op, to, from)
	}
	what := "the left side"
	if id, ok := s.Target.(*syntax.Ident); ok {
		what = id.Name
	}
	assignable(s.Pos, what, to, from)
}

func (c *checker) writable(target syntax.Expr) {
	if tuple, ok := target.(*syntax.TupleLit); ok {
		for _, member := range tuple.Elems {
			c.writable(member)
		}
		return
	}
	c.refuseNestedSlices(target)
	id := syntax.Root(target)
	switch v := c.lookUp(id); {
	case v.role == loopVariable:
		panic(id.Errorf("%s is a loop variable, and cannot be assigned to", id.Name))
	case v.role == argument:
		panic(id.Errorf("%s is an argument, and cannot be assigned to", id.Name).WithHint("copy it to a local variable"))
	case v.block != c.block:
		panic(id.Errorf("%s belongs to the %s block, and cannot be assigned to in the %s block", id.Name, v.block, c.block))
	}
}

// refuseNestedSlices refuses x[a:b][i] = …, which older Stan read as x[a:b, i] and newer refuses.
func (c *checker) refuseNestedSlices(target syntax.Expr) {
	outer, ok := target.(*syntax.Indexed)
	for ok {
		if outer, ok = outer.X.(*syntax.Indexed); ok && slices.ContainsFunc(outer.Indices, c.picksSeveral) {
			panic(outer.Errorf("on the left of an assignment, no index may follow brackets that pick several elements").
				WithHint("put the indices in one pair of brackets"))
		}
	}
}

func (c *checker) picksSeveral(i syntax.Index) bool { return i.At == nil || c.expr(i.At).Arrays > 0 }

func (c *checker) increment(s *syntax.Increment) {
	if s.Jacobian {
		c.mayAdjust(s.Pos, "jacobian +=")
	} else {
		c.mayIncrement(s.Pos, "target +=")
	}
	if t := c.expr(s.Value); t.Kind == value.Tuple {
		panic(s.Value.Position().Errorf("%s cannot be added to the log density", article(t)))
	}
}

func (c *checker) loop(at syntax.Pos, name string, t value.Type, body syntax.Stmt) {
	c.nested(func() {
		c.declare(name, variable{at, t, c.block, loopVariable, c.origin})
		c.loopBody(body)
	})
}

func (c *checker) loopBody(body syntax.Stmt) {
	c.loops++
	c.stmt(body)
	c.loops--
}

func (c *checker) loopElement(over syntax.Expr) value.Type {
	switch t := c.expr(over); {
	case t.Arrays > 0:
		t.Arrays--
		return t
	case t.IsScalar() || t.Kind == value.Tuple:
		panic(over.Position().Errorf("a loop runs over a range or a container, not %s", article(t)).WithHint("write a range as 1:N"))
	default:
		return realType
	}
}

func (c *checker) returnStmt(s *syntax.Return) {
	switch f := c.function; {
	case f == nil:
		panic(s.Errorf("return belongs inside a function"))
	case f.Result == nil && s.Value != nil:
		panic(s.Errorf("%s is void, and cannot return a value", f.Name))
	case f.Result != nil && s.Value == nil:
		panic(s.Errorf("%s must return %s", f.Name, article(f.result)))
	case s.Value != nil:
		assignable(s.Pos, "the result of "+f.Name, f.result, c.expr(s.Value))
	}
}

func (c *checker) printables(args []syntax.Expr) {
	for _, e := range args {
		if _, isText := e.(*syntax.StringLit); !isText {
			c.expr(e)
		}
	}
}

// terminates reports whether s can be trusted not to run on past its end. It gives loops the
// benefit of the doubt.
func terminates(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.Return, *syntax.Reject, *syntax.While:
		return true
	case *syntax.If:
		return terminates(s.Then) && terminates(s.Else)
	case *syntax.For:
		return terminates(s.Body)
	case *syntax.ForEach:
		return terminates(s.Body)
	case *syntax.Block:
		return slices.ContainsFunc(s.Stmts, terminates)
	default:
		return false
	}
}
