package trace

import (
	"io"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func nothing(*machine) {}

// block compiles statements in a scope of their own.
func (c *compiler) block(stmts ...syntax.Stmt) stmt {
	if len(stmts) == 1 {
		if inner, ok := stmts[0].(*syntax.Block); ok {
			return c.block(inner.Stmts...)
		}
	}
	c.nesting++
	defer func(outer int) { c.nesting--; c.forget(outer) }(len(c.scope))
	body, _ := c.sequence(stmts)
	return body.run
}

func (c *compiler) stmt(s syntax.Stmt) stmt {
	switch s := s.(type) {
	case *syntax.Block:
		return c.block(s.Stmts...)
	case *syntax.Assign:
		return c.assign(s)
	case *syntax.Increment:
		return c.increment(s)
	case *syntax.Tilde:
		return c.tilde(s)
	case *syntax.CallStmt:
		call := c.call(s.Call)
		return func(m *machine) { call(m) }
	case *syntax.If:
		return c.ifElse(s)
	case *syntax.While:
		return c.while(s)
	case *syntax.For:
		return c.forRange(s)
	case *syntax.ForEach:
		return c.forEach(s)
	case *syntax.Break:
		c.breaks = true
		return func(m *machine) { m.broken, m.active = m.broken.Or(m.active), never }
	case *syntax.Continue:
		return func(m *machine) { m.continued, m.active = m.continued.Or(m.active), never }
	case *syntax.Return:
		return c.returnStmt(s)
	case *syntax.Print:
		return c.print(s)
	case *syntax.Reject:
		return c.reject(s)
	default:
		panic(s.Position().Errorf("this statement is not supported"))
	}
}

func (c *compiler) increment(s *syntax.Increment) stmt {
	term := c.expr(s.Value)
	return func(m *machine) {
		v := term(m)
		if m.at = s.Pos; v.IsScalar() {
			m.addTerm(v.Scalar)
		} else {
			m.addTerm(graph.Sum(v.Elems))
		}
	}
}

func (c *compiler) ifElse(s *syntax.If) stmt {
	test, yes, no := c.test(s.Cond), c.block(s.Then), nothing
	if s.Else != nil {
		no = c.block(s.Else)
	}
	return func(m *machine) {
		switch holds := test(m); holds {
		case always:
			yes(m)
		case never:
			no(m)
		default:
			m.branch(holds, yes, no)
		}
	}
}

func (c *compiler) returnStmt(s *syntax.Return) stmt {
	c.returns = true
	result := c.expr(s.Value)
	if result == nil {
		result = constant(value.Value{Shape: value.VoidShape})
	}
	return func(m *machine) { m.leave(result(m)) }
}

// message compiles the arguments of print or reject.
func (c *compiler) message(args []syntax.Expr) func(*machine) string {
	parts := make([]func(*machine) string, len(args))
	for i, arg := range args {
		if text, ok := arg.(*syntax.StringLit); ok {
			parts[i] = func(*machine) string { return text.Value }
		} else {
			x := c.expr(arg)
			parts[i] = func(m *machine) string { return x(m).String() }
		}
	}
	return func(m *machine) string {
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part(m))
		}
		return text.String()
	}
}

func (c *compiler) print(s *syntax.Print) stmt {
	message := c.message(s.Args)
	return func(m *machine) {
		text := message(m)
		if m.printed = true; m.output != nil {
			if _, err := io.WriteString(m.output, text+"\n"); err != nil {
				panic(halt{err})
			}
		}
	}
}

func (c *compiler) reject(s *syntax.Reject) stmt {
	message := c.message(s.Args)
	return func(m *machine) {
		text := message(m)
		if m.at = s.Pos; s.Fatal {
			m.fail("%s", text)
		}
		m.reject(always, "%s", text)
	}
}
