package value

import (
	"fmt"
	"slices"
	"strings"
)

// MaxSize is the most scalars that one value may hold.
const MaxSize = 1 << 28

// A Shape is a type with sizes. It never changes once it is built.
type Shape struct {
	Type
	Size  int      // the number of scalars in all
	Len   int      // the range of the first index
	Inner *Shape   // what one index gives (a row, for a matrix); nil for a scalar or a tuple
	Parts []*Shape // the fields of a tuple
}

// The shapes that have no sizes.
var (
	VoidShape     = &Shape{}
	IntShape      = &Shape{Type: Type{Kind: Int}, Size: 1}
	RealShape     = &Shape{Type: Type{Kind: Real}, Size: 1}
	functionShape = &Shape{Type: Type{Kind: Function}}
)

// VectorShape returns the shape vector[n].
func VectorShape(n int) *Shape { return repeat(Type{Kind: Vector}, n, RealShape) }

// RowVectorShape returns the shape row_vector[n].
func RowVectorShape(n int) *Shape { return repeat(Type{Kind: RowVector}, n, RealShape) }

// MatrixShape returns the shape matrix[rows, cols].
func MatrixShape(rows, cols int) *Shape {
	return repeat(Type{Kind: Matrix}, rows, RowVectorShape(cols))
}

// ArrayShape returns the shape array[dims…] element.
func ArrayShape(element *Shape, dims ...int) *Shape {
	for _, n := range slices.Backward(dims) {
		t := element.Type
		t.Arrays++
		element = repeat(t, n, element)
	}
	return element
}

// TupleShape returns the shape tuple(parts…). It keeps the slice.
func TupleShape(parts ...*Shape) *Shape {
	s := &Shape{Type: Type{Kind: Tuple}, Parts: parts}
	for _, part := range parts {
		s.Fields, s.Size = append(s.Fields, part.Type), s.Size+part.Size
	}
	return s
}

func repeat(t Type, n int, inner *Shape) *Shape {
	switch {
	case n < 0:
		Fail("a size is %d, but must not be negative", n)
	case n > MaxSize || n*inner.Size > MaxSize:
		Fail("a value would hold more than the limit of %d numbers", MaxSize)
	}
	return &Shape{Type: t, Size: n * inner.Size, Len: n, Inner: inner}
}

// WithLen returns the same container with another range for its first index.
func (s *Shape) WithLen(n int) *Shape {
	if n == s.Len {
		return s
	}
	return repeat(s.Type, n, s.Inner)
}

// Dims returns the range of each index: the array's, then the vector's or matrix's.
func (s *Shape) Dims() []int {
	var dims []int
	for ; s.Inner != nil; s = s.Inner {
		dims = append(dims, s.Len)
	}
	return dims
}

// Element returns what is left once the array dimensions are taken off.
func (s *Shape) Element() *Shape {
	for s.Arrays > 0 {
		s = s.Inner
	}
	return s
}

// SameSizes reports whether s and t have the same sizes, whatever their kinds.
func (s *Shape) SameSizes(t *Shape) bool {
	for ; s != t; s, t = s.Inner, t.Inner {
		if s == nil || t == nil || s.Len != t.Len || !slices.EqualFunc(s.Parts, t.Parts, (*Shape).SameSizes) {
			return false
		}
	}
	return true
}

// Promoted returns the shape with reals in place of ints.
func (s *Shape) Promoted() *Shape {
	switch {
	case s.Kind != Int && s.Kind != Tuple:
		return s
	case s.Arrays > 0:
		return ArrayShape(s.Inner.Promoted(), s.Len)
	case s.Kind == Int:
		return RealShape
	}
	parts := make([]*Shape, len(s.Parts))
	for i, part := range s.Parts {
		parts[i] = part.Promoted()
	}
	return TupleShape(parts...)
}

// String returns the shape as Stan declares it.
func (s *Shape) String() string {
	sizes := func(dims []int) string { return strings.ReplaceAll(fmt.Sprint(dims), " ", ", ") }
	switch {
	case s.Arrays > 0:
		return "array" + sizes(s.Dims()[:s.Arrays]) + " " + s.Element().String()
	case s.Inner != nil:
		return s.Kind.String() + sizes(s.Dims())
	default:
		return s.Type.String()
	}
}
