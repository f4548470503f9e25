package formula

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/trace"
)

// IsEvent reports whether e is a comparison, or is made of them, and so is 0 or 1.
func IsEvent(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Binary:
		return e.Op.Compares() || e.Op == syntax.And || e.Op == syntax.Or
	case *syntax.Unary:
		return e.Op == syntax.Not
	default:
		return false
	}
}

// splitGate returns a formula as (gate ? rest : 0). A nil gate is always open; a nil rest is 1.
func splitGate(e syntax.Expr) (gate, rest syntax.Expr) {
	if IsEvent(e) {
		return e, nil
	}
	if c, ok := e.(*syntax.Conditional); ok {
		if zero, ok := c.Else.(*syntax.IntLit); ok && zero.Value == 0 {
			return c.Cond, c.Then
		}
	}
	return nil, e
}

// binary returns x op y, with the indicators among the factors gathered into one gate.
func binary(at syntax.Pos, op syntax.Op, x, y syntax.Expr) syntax.Expr {
	join := func(op syntax.Op, x, y syntax.Expr) syntax.Expr {
		switch {
		case x == nil:
			return y
		case y == nil:
			return x
		}
		return &syntax.Binary{Pos: at, Op: op, X: x, Y: y}
	}
	gate, rest := splitGate(x)
	switch {
	case op == syntax.Mul:
		otherGate, otherRest := splitGate(y)
		gate, rest = join(syntax.And, gate, otherGate), join(op, rest, otherRest)
	case op == syntax.Div && rest == nil:
		rest = join(op, &syntax.IntLit{Pos: at, Value: 1}, y)
	case op == syntax.Div:
		rest = join(op, rest, y)
	default:
		return join(op, x, y)
	}
	if gate == nil || rest == nil {
		return join(op, gate, rest)
	}
	return &syntax.Conditional{Pos: at, Cond: gate, Then: rest, Else: &syntax.IntLit{Pos: at}}
}

// Margin returns a measure of how far inside an event the point is: positive within it, negative
// outside, and continuous if its comparisons are. For a formula times an indicator, it is the
// margin of the indicator. It reports false for other formulas, and for events that test equality.
func (v Values) Margin(e syntax.Expr) (margin graph.Value, ok bool, err error) {
	defer syntax.Catch(&err)
	gate, _ := splitGate(e)
	margin, ok = v.margin(gate)
	return margin, ok, nil
}

func (v Values) margin(event syntax.Expr) (graph.Value, bool) {
	if not, ok := event.(*syntax.Unary); ok && not.Op == syntax.Not {
		m, ok := v.margin(not.X)
		return m.Neg(), ok
	}
	e, ok := event.(*syntax.Binary)
	if !ok {
		return graph.Value{}, false
	}
	switch e.Op {
	case syntax.Greater, syntax.GreaterEq:
		return v.scalar(e.X).Sub(v.scalar(e.Y)), true
	case syntax.Less, syntax.LessEq:
		return v.scalar(e.Y).Sub(v.scalar(e.X)), true
	case syntax.Equal: // in whole steps, or a search would close in on an event that has no probability
		return v.scalar(e.X).Sub(v.scalar(e.Y)).Abs().Floor().Neg(), true
	case syntax.And, syntax.Or:
		x, xOK := v.margin(e.X)
		y, yOK := v.margin(e.Y)
		if e.Op == syntax.And {
			// Where both fall short, the shortfalls add, so that lessening either is progress.
			return x.Min(y).Add(x.Max(y).Min(graph.Value{})), xOK && yOK
		}
		return x.Max(y), xOK && yOK
	default:
		return graph.Value{}, false
	}
}

// HasSteps reports whether e may jump as its variables move.
func HasSteps(e syntax.Expr) (found bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		if c, ok := e.(*syntax.Conditional); ok {
			found = found || len(Variables(c.Cond)) > 0
		}
		if !jumps(e) {
			return !found
		}
		found = found || len(Variables(e)) > 0
		return false
	})
	return found
}

func jumps(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Binary:
		return IsEvent(e) || e.Op == syntax.Mod || e.Op == syntax.IntDiv
	case *syntax.Call:
		return trace.HasSteps(e.Name)
	}
	return IsEvent(e)
}

// Variables returns each use of a variable in a resolved formula, from left to right.
func Variables(e syntax.Expr) (uses []*syntax.Ident) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		if id, ok := e.(*syntax.Ident); ok {
			uses = append(uses, id)
		}
		return true
	})
	return uses
}
