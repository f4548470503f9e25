// Package value holds the run-time values of Stan expressions.
//
// Every scalar, int or real, is a [graph.Value]: a number, or a node when it depends on parameters
// or draws. An int is an integral float64. A container is one flat list of scalars with the last
// index running fastest, so a matrix is stored by rows and indexing shares memory.
package value

import (
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A Value is a shape with its scalars. Copies and parts share the scalars; see [Value.Clone].
type Value struct {
	*Shape
	Scalar graph.Value   // of an int or a real
	Elems  []graph.Value // of anything else
}

// An Error is a fault that no choice of parameters can mend, such as sizes that do not match.
// It travels as a panic to the evaluator, which knows the place in the program.
type Error struct {
	Message string
	// Untraceable marks a value that had to be a number but was a node. The same code can still
	// run on numbers, a point at a time.
	Untraceable bool
	// Int is that node, if it is an int, whose values can be tried one by one.
	Int graph.Value
}

func (e *Error) Error() string { return e.Message }

// Fail panics with an [*Error].
func Fail(format string, args ...any) { panic(&Error{Message: fmt.Sprintf(format, args...)}) }

// FailUntraceable panics with an [*Error] that is untraceable. The node is its Int.
func FailUntraceable(node graph.Value, format string, args ...any) {
	panic(&Error{fmt.Sprintf(format, args...), true, node})
}

// OfInt returns the int n.
func OfInt(n int) Value { return IntOf(graph.Const(float64(n))) }

// OfFloat returns the real x.
func OfFloat(x float64) Value { return RealOf(graph.Const(x)) }

// IntOf returns x, which is integral, as an int.
func IntOf(x graph.Value) Value { return Value{Shape: IntShape, Scalar: x} }

// RealOf returns x as a real.
func RealOf(x graph.Value) Value { return Value{Shape: RealShape, Scalar: x} }

// BoolOf returns the int 1 where c holds and 0 elsewhere.
func BoolOf(c graph.Cond) Value { return IntOf(c.Indicator()) }

// FunctionOf returns a user's function as an argument. The evaluator chooses what id means.
func FunctionOf(id int) Value { return Value{Shape: functionShape, Scalar: graph.Const(float64(id))} }

// Of returns the value of a shape with the given scalars. It keeps the slice.
func Of(s *Shape, elems []graph.Value) Value {
	if s.IsScalar() {
		return Value{Shape: s, Scalar: elems[0]}
	}
	return Value{Shape: s, Elems: elems[:s.Size:s.Size]}
}

// New returns a value of zeros.
func New(s *Shape) Value {
	if s.IsScalar() {
		return Value{Shape: s}
	}
	return Value{Shape: s, Elems: make([]graph.Value, s.Size)}
}

// Filled returns a value whose scalars are all x.
func Filled(s *Shape, x graph.Value) Value {
	if s.IsScalar() {
		return Value{Shape: s, Scalar: x}
	}
	return Value{Shape: s, Elems: slices.Repeat([]graph.Value{x}, s.Size)}
}

// VectorOf returns a vector. It keeps the slice.
func VectorOf(elems []graph.Value) Value { return Of(VectorShape(len(elems)), elems) }

// RowVectorOf returns a row vector. It keeps the slice.
func RowVectorOf(elems []graph.Value) Value { return Of(RowVectorShape(len(elems)), elems) }

// MatrixOf returns a matrix, given row after row. It keeps the slice.
func MatrixOf(rows, cols int, elems []graph.Value) Value { return Of(MatrixShape(rows, cols), elems) }

// ArrayOf returns the array {items…}, which are at least one. Ints among reals are promoted.
func ArrayOf(items ...Value) Value {
	element := items[0].Shape
	elems := make([]graph.Value, 0, len(items)*element.Size)
	for _, item := range items {
		if !item.SameSizes(element) {
			Fail("the elements of an array must have the same sizes, but one is %v and another %v", element, item.Shape)
		}
		if !element.Accepts(item.Type) {
			element = item.Shape
		}
		elems = item.AppendTo(elems)
	}
	return Of(ArrayShape(element, len(items)), elems)
}

// TupleOf returns the tuple (fields…).
func TupleOf(fields ...Value) Value {
	parts := make([]*Shape, len(fields))
	var elems []graph.Value
	for i, field := range fields {
		parts[i], elems = field.Shape, field.AppendTo(elems)
	}
	return Of(TupleShape(parts...), elems)
}

// At returns scalar i of the flat list. An int or a real returns itself for every i.
func (v Value) At(i int) graph.Value {
	if v.IsScalar() {
		return v.Scalar
	}
	return v.Elems[i]
}

// Flat returns the scalars. It allocates only for an int or a real.
func (v Value) Flat() []graph.Value {
	if v.IsScalar() {
		return []graph.Value{v.Scalar}
	}
	return v.Elems
}

// AppendTo appends the scalars to a list.
func (v Value) AppendTo(list []graph.Value) []graph.Value {
	if v.IsScalar() {
		return append(list, v.Scalar)
	}
	return append(list, v.Elems...)
}

// Index returns element i of a container, counting from 0. The caller checks the range.
func (v Value) Index(i int) Value { return Of(v.Inner, v.Elems[i*v.Inner.Size:]) }

// Slice returns elements from to to−1 of a container, counting from 0.
func (v Value) Slice(from, to int) Value { return Of(v.WithLen(to-from), v.Elems[from*v.Inner.Size:]) }

// Field returns field i of a tuple, counting from 0.
func (v Value) Field(i int) Value { return Of(v.Parts[i], v.Elems[v.Offset(i):]) }

// Offset returns where field i of a tuple starts in the flat list.
func (s *Shape) Offset(i int) int {
	offset := 0
	for _, part := range s.Parts[:i] {
		offset += part.Size
	}
	return offset
}

// Rows returns the number of rows of a vector, row vector or matrix.
func (s *Shape) Rows() int {
	if s.Kind == RowVector {
		return 1
	}
	return s.Len
}

// Cols returns the number of columns of a vector, row vector or matrix.
func (s *Shape) Cols() int {
	if s.Kind == RowVector {
		return s.Len
	}
	return s.Inner.Size
}

// Clone returns a value that shares no scalars with v.
func (v Value) Clone() Value {
	v.Elems = slices.Clone(v.Elems)
	return v
}

// Known reports whether every scalar is a number.
func (v Value) Known() bool {
	return v.Scalar.Graph() == nil && !slices.ContainsFunc(v.Elems, func(x graph.Value) bool { return x.Graph() != nil })
}

// Int returns the value of an int, and false if it is a node.
func (v Value) Int() (int, bool) {
	x, known := v.Scalar.Number()
	return int(x), known
}

// Truth reports whether an int or a real is other than zero.
func (v Value) Truth() graph.Cond {
	x, zero := v.Scalar, graph.Value{}
	if x.Op() == graph.OpSelect { // undo BoolOf
		switch yes, no := x.Operand(1), x.Operand(2); {
		case yes == graph.Const(1) && no == zero:
			return x.Operand(0).IsSet()
		case yes == zero && no == graph.Const(1):
			return x.Operand(0).IsSet().Not()
		}
	}
	return x.Equal(zero).Not()
}
