package library

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A scalar is an int or a real: a number or a node.
type scalar = graph.Value

var (
	zero, one = graph.Const(0), graph.Const(1)
	infinity  = graph.Const(math.Inf(1))
	tolerance = graph.Const(linalg.Tolerance)
	nan       = graph.Const(math.NaN())
)

func number(n int) scalar { return graph.Const(float64(n)) }

// nanUnless is a term that spoils a sum where ok fails.
func nanUnless(ok graph.Cond) scalar { return ok.Select(zero, nan) }

func tabulate(n int, f func(i int) scalar) []scalar {
	list := make([]scalar, n)
	for i := range list {
		list[i] = f(i)
	}
	return list
}

func mapped(x []scalar, f func(scalar) scalar) []scalar {
	return tabulate(len(x), func(i int) scalar { return f(x[i]) })
}

// generate returns the value of a shape whose scalars f gives.
func generate(s *value.Shape, f func(i int) scalar) value.Value {
	if s.IsScalar() {
		return value.Value{Shape: s, Scalar: f(0)}
	}
	return value.Of(s, tabulate(s.Size, f))
}

// total returns Σ x. Only a long sum is worth a list in the graph.
func total(x []scalar) scalar {
	if len(x) > 4 {
		return graph.Sum(x)
	}
	sum := zero
	for _, term := range x {
		sum = sum.Add(term)
	}
	return sum
}

func sumOver(n int, term func(i int) scalar) scalar {
	if n == 1 {
		return term(0)
	}
	return total(tabulate(n, term))
}

func realArray(x []scalar) value.Value { return value.Of(value.ArrayShape(value.RealShape, len(x)), x) }

func intArray(x []scalar) value.Value { return value.Of(value.ArrayShape(value.IntShape, len(x)), x) }

// asMatrix views a vector, a row vector or a matrix.
func asMatrix(v value.Value) linalg.Matrix {
	return linalg.Matrix{Rows: v.Rows(), Cols: v.Cols(), Elems: v.Elems}
}

func ofMatrix(m linalg.Matrix) value.Value { return value.MatrixOf(m.Rows, m.Cols, m.Elems) }

// ofKind returns m as a real, a vector, a row vector or a matrix.
func ofKind(kind value.Kind, m linalg.Matrix) value.Value {
	switch kind {
	case value.Real:
		return value.RealOf(m.Elems[0])
	case value.Vector:
		return value.VectorOf(m.Elems)
	case value.RowVector:
		return value.RowVectorOf(m.Elems)
	default:
		return ofMatrix(m)
	}
}

// integer returns an int that has to be known while the graph is built.
func (c call) integer(x scalar, what string) int {
	n, known := x.Number()
	if !known {
		value.FailUntraceable(x, "%s: %s must not depend on parameters or random draws", c.name, what)
	}
	return int(n)
}

// size returns an argument that is the size of a container.
func (c call) size(v value.Value) int {
	n := c.integer(v.Scalar, "a size")
	if n < 0 {
		c.fail("a size is %d, but must not be negative", n)
	}
	return n
}

// checkSize refuses a matrix that is too large, before memory is taken for it.
func checkSize(rows, cols int) { value.MatrixShape(rows, cols) }

// span returns where the n elements from a 1-based start begin, counting from 0.
func (c call) span(start value.Value, n, limit int) int {
	from := c.integer(start.Scalar, "an index")
	switch {
	case n == 1 && (from < 1 || from > limit):
		c.fail("the index is %d, but must be from 1 to %d", from, limit)
	case from < 1 || from-1+n > limit:
		c.fail("indices %d to %d are not within 1 to %d", from, from+n-1, limit)
	}
	return from - 1
}

// match fails unless ok, which says that the sizes of x and y suit each other.
func (c call) match(ok bool, x, y value.Value) {
	if !ok {
		c.fail("the sizes of %v and %v do not match", x.Shape, y.Shape)
	}
}

func (c call) square(v value.Value) linalg.Matrix {
	if v.Rows() != v.Cols() {
		c.fail("%v is not square", v.Shape)
	}
	return asMatrix(v)
}

func (c call) nonEmpty(v value.Value) []scalar {
	if v.Size == 0 {
		c.fail("%v is empty", v.Shape)
	}
	return v.Elems
}

func (c call) positive(argument string, x scalar) {
	c.require(x.Greater(zero).And(x.Less(infinity)), argument, x, "positive and finite")
}

func between(x, low, high scalar) graph.Cond { return x.GreaterEq(low).And(x.LessEq(high)) }

// pick returns f(k) for a k from 0 to n−1, which may be a node. The caller checks its range.
func pick(k scalar, n int, f func(i int) scalar) scalar {
	if i, known := k.Number(); known {
		if i >= 0 && int(i) < n {
			return f(int(i))
		}
		return nan
	}
	chosen := nan
	for i := range n {
		chosen = k.Equal(number(i)).Select(f(i), chosen)
	}
	return chosen
}
