package graph

import "math/bits"

// The operations of this file read a value's 64 bits as an unsigned integer. Their derivative is 0.

// Bits returns the number that has the given bits.
func Bits(b uint64) Value { return Value{bits: b} }

// And returns x & y.
func (x Value) And(y Value) Value { return binary(OpAnd, x, y) }

// Or returns x | y.
func (x Value) Or(y Value) Value { return binary(OpOr, x, y) }

// Xor returns x ^ y.
func (x Value) Xor(y Value) Value { return binary(OpXor, x, y) }

// IntAdd returns x + y modulo 2⁶⁴.
func (x Value) IntAdd(y Value) Value { return binary(OpIntAdd, x, y) }

// IntSub returns x − y modulo 2⁶⁴.
func (x Value) IntSub(y Value) Value { return binary(OpIntSub, x, y) }

// Mul32 returns the 64-bit product of the low 32 bits of x and y.
func (x Value) Mul32(y Value) Value { return binary(OpMul32, x, y) }

// ShiftLeft returns x << n, for 0 ≤ n < 64.
func (x Value) ShiftLeft(n int) Value { return shift(OpShiftLeft, x, n) }

// ShiftRight returns x >> n, filling with zeros, for 0 ≤ n < 64.
func (x Value) ShiftRight(n int) Value { return shift(OpShiftRight, x, n) }

// RotateLeft returns x rotated by n bits, for 0 ≤ n < 64.
func (x Value) RotateLeft(n int) Value { return shift(OpRotateLeft, x, n) }

func shift(op Op, x Value, n int) Value {
	switch {
	case n < 0 || n > 63:
		panic("graph: shift out of range")
	case n == 0:
		return x
	case x.g == nil:
		return Bits(op.Compute(x.bits, uint64(n), 0))
	}
	return build(node{op: op, args: [3]ID{1: ID(n)}}, x)
}

// SmallTable is the size of a table that AVX-512 reads in one cycle. Larger ones need a gather.
const SmallTable = 16

// A Table is an array that each lane reads at an index of its own.
type Table struct{ entries []float64 }

// NewTable copies the entries, padding them with zeros to a power of two, at least SmallTable.
func NewTable(entries []float64) *Table {
	t := &Table{make([]float64, 1<<bits.Len(uint(max(len(entries), SmallTable)-1)))}
	copy(t.entries, entries)
	return t
}

// Entries returns the table's own memory. Kernels see changes made between their runs.
func (t *Table) Entries() []float64 { return t.entries }

// Lookup returns the entry at index, an integer, modulo the padded size. An integral float64 i
// in [0, 2⁵²) serves as an index once 2⁵² is added to it.
func (t *Table) Lookup(index Value) Value {
	if index.g == nil {
		return Const(t.entries[index.bits&uint64(len(t.entries)-1)])
	}
	return build(node{op: OpLookup, args: [3]ID{1: ID(place(&index.g.tables, t))}}, index)
}
