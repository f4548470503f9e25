package library

import (
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// sparse defines the functions of matrices in compressed sparse row form: the values w, their
// columns v, and the place u at which each row starts.
func sparse(t table) {
	t.decomposition("csr_extract", "tuple(vector; int[]; int[])", func(c call, v value.Value) value.Value {
		m := asMatrix(v)
		var values, columns []scalar
		starts := []scalar{one}
		for i := range m.Rows {
			for j, x := range m.Row(i) {
				if c.integer(x.Equal(zero).Indicator(), "the pattern of zeros") == 0 {
					values, columns = append(values, x), append(columns, number(j+1))
				}
			}
			starts = append(starts, number(len(values)+1))
		}
		return value.TupleOf(value.VectorOf(values), intArray(columns), intArray(starts))
	}, "csr_extract_w", "csr_extract_v", "csr_extract_u")

	t.def("csr_to_dense_matrix", "int, int, vector, int[], int[] -> matrix", func(c call, a []value.Value) value.Value {
		dense := value.New(value.MatrixShape(c.size(a[0]), c.size(a[1])))
		c.sparseRows(a, func(i int, values []scalar, columns []int) {
			for k, j := range columns {
				asMatrix(dense).Set(i, j, values[k])
			}
		})
		return dense
	})
	t.def("csr_matrix_times_vector", "int, int, vector, int[], int[], vector -> vector", func(c call, a []value.Value) value.Value {
		if c.size(a[1]) != a[5].Len {
			c.fail("a matrix of %d columns cannot multiply %v", c.size(a[1]), a[5].Shape)
		}
		result := value.New(value.VectorShape(c.size(a[0])))
		c.sparseRows(a, func(i int, values []scalar, columns []int) {
			result.Elems[i] = linalg.Dot(values, tabulate(len(columns), func(k int) scalar { return a[5].Elems[columns[k]] }))
		})
		return result
	})
}

// sparseRows checks the arguments m, n, w, v and u, and visits each row, with columns from 0.
func (c call) sparseRows(a []value.Value, visit func(i int, values []scalar, columns []int)) {
	rows, cols, w, v, u := c.size(a[0]), c.size(a[1]), a[2], a[3], a[4]
	c.match(w.Len == v.Len, w, v)
	if u.Len != rows+1 {
		c.fail("%d rows need %d row starts, not %d", rows, rows+1, u.Len)
	}
	if end := c.integer(u.Elems[rows], "a row start"); end != w.Len+1 {
		c.fail("the last row start is %d, but must be 1 more than the %d values", end, w.Len)
	}
	var columns []int
	for i := range rows {
		n := c.size(value.IntOf(u.Elems[i+1].Sub(u.Elems[i])))
		from := c.span(u.Index(i), n, w.Len)
		columns = columns[:0]
		for k := range n {
			columns = append(columns, c.span(v.Index(from+k), 1, cols))
		}
		visit(i, w.Elems[from:from+n], columns)
	}
}
