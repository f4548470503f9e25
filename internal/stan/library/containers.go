package library

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// containers defines the functions that measure, cut, join and convert containers.
func containers(t table) {
	sizes(t)
	slicing(t)
	joining(t)
	conversions(t)
}

func sizes(t table) {
	measure := func(name, params string, f func(s *value.Shape) int) {
		t.def(name, params+" -> int", func(_ call, a []value.Value) value.Value { return value.OfInt(f(a[0].Shape)) })
	}
	count := func(s *value.Shape) int { return s.Size }
	measure("rows", "dense", (*value.Shape).Rows)
	measure("cols", "dense", (*value.Shape).Cols)
	measure("size", "array", func(s *value.Shape) int { return s.Len })
	measure("size", "numeric", count)
	measure("num_elements", "any", count)
	t.def("dims", "any -> int[]", func(_ call, a []value.Value) value.Value {
		dims := a[0].Dims()
		return intArray(tabulate(len(dims), func(i int) scalar { return number(dims[i]) }))
	})
}

func slicing(t table) {
	const sequence = "vector|row_vector|array"
	segment := func(c call, v, start value.Value, n int) value.Value {
		from := c.span(start, n, v.Len)
		return v.Slice(from, from+n)
	}
	t.def("head", sequence+", int -> $1", func(c call, a []value.Value) value.Value { return segment(c, a[0], value.OfInt(1), c.size(a[1])) })
	t.def("tail", sequence+", int -> $1", func(c call, a []value.Value) value.Value {
		return segment(c, a[0], value.OfInt(a[0].Len-c.size(a[1])+1), c.size(a[1]))
	})
	t.def("segment", sequence+", int, int -> $1", func(c call, a []value.Value) value.Value { return segment(c, a[0], a[1], c.size(a[2])) })
	t.def("reverse", sequence+" -> $1", func(_ call, a []value.Value) value.Value {
		elems := make([]scalar, 0, a[0].Size)
		for i := a[0].Len - 1; i >= 0; i-- {
			elems = a[0].Index(i).AppendTo(elems)
		}
		return value.Of(a[0].Shape, elems)
	})

	first := value.OfInt(1)
	t.def("block", "matrix, int, int, int, int -> matrix", func(c call, a []value.Value) value.Value {
		return ofMatrix(c.block(a[0], a[1], a[2], c.size(a[3]), c.size(a[4])))
	})
	t.def("row", "matrix, int -> row_vector", func(c call, a []value.Value) value.Value {
		return value.RowVectorOf(c.block(a[0], a[1], first, 1, a[0].Cols()).Elems)
	})
	t.def("col", "matrix, int -> vector", func(c call, a []value.Value) value.Value {
		return value.VectorOf(c.block(a[0], first, a[1], a[0].Rows(), 1).Elems)
	})
	t.def("sub_row", "matrix, int, int, int -> row_vector", func(c call, a []value.Value) value.Value {
		return value.RowVectorOf(c.block(a[0], a[1], a[2], 1, c.size(a[3])).Elems)
	})
	t.def("sub_col", "matrix, int, int, int -> vector", func(c call, a []value.Value) value.Value {
		return value.VectorOf(c.block(a[0], a[1], a[2], c.size(a[3]), 1).Elems)
	})
	t.def("diagonal", "matrix -> vector", func(_ call, a []value.Value) value.Value { return value.VectorOf(asMatrix(a[0]).Diagonal()) })
}

// block cuts out a part of a matrix. Its corner may depend on draws.
func (c call) block(v, row, col value.Value, rows, cols int) linalg.Matrix {
	m := asMatrix(v)
	if row.Known() && col.Known() {
		return m.Block(c.span(row, rows, m.Rows), c.span(col, cols, m.Cols), rows, cols)
	}
	tops, lefts := m.Rows-rows+1, m.Cols-cols+1
	c.require(between(row.Scalar, one, number(tops)).And(between(col.Scalar, one, number(lefts))), "each index", unshown, "within the matrix")
	return linalg.Build(rows, cols, func(i, j int) scalar {
		return pick(row.Scalar.Shift(-1), tops, func(top int) scalar {
			return pick(col.Scalar.Shift(-1), lefts, func(left int) scalar { return m.At(top+i, left+j) })
		})
	})
}

func joining(t table) {
	joined := func(a []value.Value) []scalar { return slices.Concat(a[0].Flat(), a[1].Flat()) }
	t.def("append_row", "real|vector, real|vector -> vector", func(_ call, a []value.Value) value.Value { return value.VectorOf(joined(a)) })
	t.def("append_row", "row_vector|matrix, row_vector|matrix -> matrix", func(c call, a []value.Value) value.Value {
		c.match(a[0].Cols() == a[1].Cols(), a[0], a[1])
		return value.MatrixOf(a[0].Rows()+a[1].Rows(), a[0].Cols(), joined(a))
	})
	t.def("append_col", "real|row_vector, real|row_vector -> row_vector", func(_ call, a []value.Value) value.Value { return value.RowVectorOf(joined(a)) })
	t.def("append_col", "vector|matrix, vector|matrix -> matrix", func(c call, a []value.Value) value.Value {
		left, right := asMatrix(a[0]), asMatrix(a[1])
		c.match(left.Rows == right.Rows, a[0], a[1])
		m := value.New(value.MatrixShape(left.Rows, left.Cols+right.Cols))
		for i := range left.Rows {
			row := asMatrix(m).Row(i)
			copy(row[copy(row, left.Row(i)):], right.Row(i))
		}
		return m
	})
	t.def("append_array", "array, array -> common", func(c call, a []value.Value) value.Value {
		shape := a[0].Shape
		if a[0].Len == 0 {
			shape = a[1].Shape
		}
		c.match(a[0].Len == 0 || a[1].Len == 0 || a[0].Inner.SameSizes(a[1].Inner), a[0], a[1])
		if !a[0].Equal(a[1].Type) {
			shape = shape.Promoted()
		}
		return value.Of(shape.WithLen(a[0].Len+a[1].Len), joined(a))
	})
}

func conversions(t table) {
	t.def("to_vector", "list|matrix -> vector", func(_ call, a []value.Value) value.Value { return value.VectorOf(byColumns(a[0])) })
	t.def("to_row_vector", "list|matrix -> row_vector", func(_ call, a []value.Value) value.Value { return value.RowVectorOf(byColumns(a[0])) })
	t.def("to_array_1d", "int[+] -> int[]", func(_ call, a []value.Value) value.Value { return intArray(a[0].Elems) })
	t.def("to_array_1d", "real[+]|dense -> real[]", func(_ call, a []value.Value) value.Value { return realArray(byColumns(a[0])) })
	t.def("to_array_2d", "matrix -> real[][]", func(_ call, a []value.Value) value.Value {
		return value.Of(value.ArrayShape(value.RealShape, a[0].Dims()...), a[0].Elems)
	})
	t.def("to_matrix", "dense -> matrix", func(_ call, a []value.Value) value.Value { return ofMatrix(asMatrix(a[0])) })
	t.def("to_matrix", "real[][]|row_vector[] -> matrix", func(_ call, a []value.Value) value.Value {
		return value.MatrixOf(a[0].Len, a[0].Inner.Len, a[0].Elems)
	})
	t.def("to_matrix", "list|matrix, int, int -> matrix", reshape)
	t.def("to_matrix", "list|matrix, int, int, int -> matrix", reshape)
}

// byColumns returns the scalars in Stan's order, which for a matrix is column after column.
func byColumns(v value.Value) []scalar {
	if v.Kind == value.Matrix {
		return asMatrix(v).T().Elems
	}
	return v.Elems
}

// reshape fills a matrix by columns or, if a fourth argument is 0, by rows.
func reshape(c call, a []value.Value) value.Value {
	rows, cols := c.size(a[1]), c.size(a[2])
	if rows*cols != a[0].Size {
		c.fail("%v cannot fill %d rows and %d columns", a[0].Shape, rows, cols)
	}
	if len(a) == 4 && c.integer(a[3].Scalar, "the order") == 0 {
		return value.MatrixOf(rows, cols, byColumns(a[0]))
	}
	return ofMatrix(linalg.Matrix{Rows: cols, Cols: rows, Elems: byColumns(a[0])}.T())
}
