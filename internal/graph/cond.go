package graph

// A Cond is a truth value: known, or one that differs between lanes. The zero Cond is false.
type Cond struct{ mask Value }

// Bool returns the known truth value b.
func Bool(b bool) Cond { return Cond{Bits(mask(b))} }

// Known returns the truth of c, and whether it is known while the graph is built.
func (c Cond) Known() (holds, known bool) {
	return c.mask.g == nil && c.mask.bits != 0, c.mask.g == nil
}

// Mask returns a value whose bits are all ones where c holds and all zeros elsewhere.
func (c Cond) Mask() Value { return c.mask }

// IsSet is the inverse of [Cond.Mask]. The bits of x must be all ones or all zeros.
func (x Value) IsSet() Cond { return Cond{x} }

// Less reports x < y. Like the other comparisons, it is false when either is NaN.
func (x Value) Less(y Value) Cond { return Cond{binary(OpLess, x, y)} }

// LessEq reports x ≤ y.
func (x Value) LessEq(y Value) Cond { return Cond{binary(OpLessEq, x, y)} }

// Greater reports x > y.
func (x Value) Greater(y Value) Cond { return y.Less(x) }

// GreaterEq reports x ≥ y.
func (x Value) GreaterEq(y Value) Cond { return y.LessEq(x) }

// Equal reports x = y.
func (x Value) Equal(y Value) Cond { return Cond{binary(OpEqual, x, y)} }

// IsNaN reports whether x is NaN.
func (x Value) IsNaN() Cond { return Cond{binary(OpEqual, x, x)}.Not() }

// IsFinite reports whether x is neither infinite nor NaN.
func (x Value) IsFinite() Cond { return x.Abs().Less(Bits(0x7ff << 52)) }

// And reports whether both hold.
func (c Cond) And(d Cond) Cond {
	switch {
	case c == d:
		return c
	case c == Bool(false) || d == Bool(false):
		return Bool(false)
	}
	return Cond{c.mask.And(d.mask)}
}

// Or reports whether either holds.
func (c Cond) Or(d Cond) Cond {
	switch {
	case c == d:
		return c
	case c == Bool(true) || d == Bool(true):
		return Bool(true)
	}
	return Cond{c.mask.Or(d.mask)}
}

// Not reports whether c fails.
func (c Cond) Not() Cond {
	if inner, ok := c.negated(); ok {
		return inner
	}
	return Cond{c.mask.Xor(Bool(true).mask)}
}

func (c Cond) negated() (Cond, bool) {
	if c.mask.Op() == OpXor && c.mask.Operand(1) == Bool(true).mask {
		return Cond{c.mask.Operand(0)}, true
	}
	return c, false
}

// Select returns yes where c holds and no elsewhere. Both sides are computed, but a NaN on the
// side not taken reaches neither the value nor its gradient.
func (c Cond) Select(yes, no Value) Value {
	if holds, known := c.Known(); holds || yes == no {
		return yes
	} else if known {
		return no
	}
	if inner, ok := c.negated(); ok {
		return inner.Select(no, yes)
	}
	return build(node{op: OpSelect}, c.mask, yes, no)
}

// Indicator returns 1 where c holds and 0 elsewhere.
func (c Cond) Indicator() Value { return c.Select(one, zero) }
