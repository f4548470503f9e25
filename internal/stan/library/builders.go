package library

import (
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// builders defines the functions that make a container from its size.
func builders(t table) {
	for _, list := range []struct {
		suffix, result string
		shape          func(n int) *value.Shape
	}{
		{"vector", "vector", value.VectorShape},
		{"row_vector", "row_vector", value.RowVectorShape},
		{"array", "real[]", func(n int) *value.Shape { return value.ArrayShape(value.RealShape, n) }},
		{"int_array", "int[]", func(n int) *value.Shape { return value.ArrayShape(value.IntShape, n) }},
	} {
		def := func(prefix, params string, element func(c call, a []value.Value, n int) func(i int) scalar) {
			t.def(prefix+list.suffix, params+" -> "+list.result, func(c call, a []value.Value) value.Value {
				return generate(list.shape(c.size(a[0])), element(c, a, c.size(a[0])))
			})
		}
		def("zeros_", "int", func(call, []value.Value, int) func(int) scalar { return func(int) scalar { return zero } })
		def("ones_", "int", func(call, []value.Value, int) func(int) scalar { return func(int) scalar { return one } })
		def("one_hot_", "int, int", func(c call, a []value.Value, n int) func(int) scalar {
			c.require(between(a[1].Scalar, one, number(n)), "the index", a[1].Scalar, "from 1 to the size")
			return func(i int) scalar { return a[1].Scalar.Equal(number(i + 1)).Indicator() }
		})
		if list.result == "int[]" {
			def("linspaced_", "int, int, int", spacedInts)
		} else {
			def("linspaced_", "int, real, real", spacedReals)
		}
		if list.result == list.suffix {
			t.def("rep_"+list.suffix, "real, int -> "+list.result, func(c call, a []value.Value) value.Value {
				return value.Filled(list.shape(c.size(a[1])), a[0].Scalar)
			})
		}
	}
	t.def("uniform_simplex", "int -> vector", func(c call, a []value.Value) value.Value {
		c.positive("the size", a[0].Scalar)
		return value.Filled(value.VectorShape(c.size(a[0])), a[0].Scalar.Inverse())
	})
	t.def("identity_matrix", "int -> matrix", func(c call, a []value.Value) value.Value {
		n := c.size(a[0])
		return generate(value.MatrixShape(n, n), func(i int) scalar { return number(i % (n + 1)).Equal(zero).Indicator() })
	})
	t.def("diag_matrix", "vector -> matrix", func(_ call, a []value.Value) value.Value {
		return value.Of(value.MatrixShape(a[0].Len, a[0].Len), linalg.Diagonal(a[0].Elems).Elems)
	})

	t.def("rep_matrix", "real, int, int -> matrix", func(c call, a []value.Value) value.Value {
		return value.Filled(value.MatrixShape(c.size(a[1]), c.size(a[2])), a[0].Scalar)
	})
	t.def("rep_matrix", "vector, int -> matrix", func(c call, a []value.Value) value.Value {
		cols := c.size(a[1])
		return generate(value.MatrixShape(a[0].Len, cols), func(i int) scalar { return a[0].Elems[i/cols] })
	})
	t.def("rep_matrix", "row_vector, int -> matrix", func(c call, a []value.Value) value.Value {
		return repeated(a[0], value.MatrixShape(c.size(a[1]), a[0].Len))
	})
	for _, params := range []string{"any, int", "any, int, int", "any, int, int, int"} {
		t.def("rep_array", params+" -> $1 repeated", func(c call, a []value.Value) value.Value {
			var dims []int
			for _, n := range a[1:] {
				dims = append(dims, c.size(n))
			}
			return repeated(a[0], value.ArrayShape(a[0].Shape, dims...))
		})
	}
}

func repeated(v value.Value, s *value.Shape) value.Value {
	return generate(s, func(i int) scalar { return v.At(i % v.Size) })
}

func (c call) limits(a []value.Value) (low, high scalar) {
	low, high = a[1].Scalar, a[2].Scalar
	c.require(high.GreaterEq(low), "the upper limit", high, "at least the lower")
	return low, high
}

func spacedReals(c call, a []value.Value, n int) func(i int) scalar {
	low, high := c.limits(a)
	step := high.Sub(low).Div(number(n - 1))
	return func(i int) scalar {
		if i == n-1 {
			return high
		}
		return low.Add(step.Mul(number(i)))
	}
}

// spacedInts takes equal whole steps, so it may stop short of the upper limit or repeat values.
func spacedInts(c call, a []value.Value, n int) func(i int) scalar {
	low, high := c.limits(a)
	width := c.integer(high.Sub(low), "a limit")
	return func(i int) scalar {
		switch {
		case n == 1:
			return high
		case width+1 < n:
			return low.Add(number(i / ((n + width) / (width + 1))))
		}
		return low.Add(number(i * (width / (n - 1))))
	}
}
