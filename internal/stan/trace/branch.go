package trace

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// exits are the lanes that have left the current turn, loop or function.
type exits struct{ continued, broken, returned graph.Cond }

// decide returns c as a known truth value, if the run or the active lanes settle it.
func (m *machine) decide(c graph.Cond) graph.Cond {
	if _, known := c.Known(); known {
		return c
	}
	if m.point != nil {
		return m.point.at(c.Mask()).IsSet()
	}
	if holds, known := implies(m.active, c.Mask()); known {
		return graph.Bool(holds)
	}
	return c
}

// implies looks for a condition, or its negation, among the last few that narrowed the lanes.
func implies(lanes graph.Cond, mask graph.Value) (holds, known bool) {
	const reach = 16
	opposite := func(a, b graph.Value) bool { return a.Op() == graph.OpXor && a.Operand(0) == b }
	rest := lanes.Mask()
	for range reach {
		last := rest
		if rest.Op() == graph.OpAnd {
			last = rest.Operand(1)
		}
		switch {
		case mask == rest || mask == last:
			return true, true
		case opposite(last, mask) || opposite(mask, last):
			return false, true
		case mask.Op() == graph.OpAnd && (opposite(last, mask.Operand(1)) || opposite(mask.Operand(1), last)):
			return false, true
		case last == rest:
			return false, false
		}
		rest = rest.Operand(0)
	}
	return false, false
}

// settle strips from x the selects that the active lanes decide, so that a counter that is
// assigned on one side of a branch is still a number there.
func (m *machine) settle(x graph.Value) graph.Value {
	for x = m.pinned(x); x.Op() == graph.OpSelect; x = m.pinned(x) {
		holds, known := implies(m.active, x.Operand(0))
		switch {
		case !known:
			return x
		case holds:
			x = x.Operand(1)
		default:
			x = x.Operand(2)
		}
	}
	return x
}

// merge returns x where the condition holds and old elsewhere.
func merge(when graph.Cond, x, old graph.Value) graph.Value {
	// After both sides of a branch have assigned, the value from before it is gone.
	if old.Op() == graph.OpSelect {
		if mask := old.Operand(0); mask == when.Mask() {
			old = old.Operand(2)
		} else if when.Mask().Op() == graph.OpXor && when.Mask().Operand(0) == mask {
			old = old.Operand(1)
		}
	}
	return when.Select(x, old)
}

// branch runs yes for the lanes where c holds, and no for the others.
func (m *machine) branch(c graph.Cond, yes, no stmt) {
	entry, before := m.active, m.exits
	m.active = entry.And(c)
	m.attempt(yes)
	afterYes := m.active
	m.active = entry.And(c.Not())
	m.attempt(no)
	switch {
	case m.exits == before:
		m.active = entry
	case afterYes == never:
	case m.active == never:
		m.active = afterYes
	default:
		m.active = entry.And(m.active.Or(afterYes))
	}
}

// choose returns the value of yes where c holds, and of no elsewhere.
func (m *machine) choose(c graph.Cond, yes, no expr) value.Value {
	var x, y value.Value
	m.branch(c, func(m *machine) { x = yes(m) }, func(m *machine) { y = no(m) })
	if x.Shape == nil && y.Shape == nil {
		panic(abandonment{})
	}
	return m.blend(c, x, y)
}

// blend returns x where c holds and y elsewhere. A value with no shape is one that no lane needs.
func (m *machine) blend(c graph.Cond, x, y value.Value) value.Value {
	switch {
	case x.Shape == nil:
		return y
	case y.Shape == nil:
		return x
	case !x.SameSizes(y.Shape):
		m.unequalSizes()
	}
	shape := x.Shape
	if !shape.Accepts(y.Type) {
		shape = y.Shape
	}
	if shape.IsScalar() {
		return value.Value{Shape: shape, Scalar: c.Select(x.Scalar, y.Scalar)}
	}
	blended := value.New(shape)
	for i := range blended.Elems {
		blended.Elems[i] = c.Select(x.Elems[i], y.Elems[i])
	}
	return blended
}
