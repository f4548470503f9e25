package library

import (
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// matrices defines products and quadratic forms.
func matrices(t table) {
	for name, f := range map[string]func(m linalg.Matrix) linalg.Matrix{
		"tcrossprod":                        gram,
		"crossprod":                         func(m linalg.Matrix) linalg.Matrix { return gram(m.T()) },
		"multiply_lower_tri_self_transpose": func(m linalg.Matrix) linalg.Matrix { return gram(m.Lower()) },
		"generalized_inverse":               linalg.PseudoInverse,
	} {
		t.def(name, "matrix -> matrix", func(_ call, a []value.Value) value.Value { return ofMatrix(f(asMatrix(a[0]))) })
	}
	t.def("symmetrize_from_lower_tri", "matrix -> matrix", func(c call, a []value.Value) value.Value {
		return ofMatrix(linalg.Symmetric(a[0].Len, c.square(a[0]).At))
	})
	t.def("trace", "matrix -> real", func(_ call, a []value.Value) value.Value { return value.RealOf(total(asMatrix(a[0]).Diagonal())) })
	t.def("trace_dot", "matrix, matrix -> real", func(c call, a []value.Value) value.Value {
		c.match(a[0].Cols() == a[1].Rows() && a[0].Rows() == a[1].Cols(), a[0], a[1])
		return value.RealOf(linalg.Dot(a[0].Elems, byColumns(a[1])))
	})
	lineProducts(t)
	diagonalProducts(t)
	quadraticForms(t)
}

func gram(m linalg.Matrix) linalg.Matrix {
	checkSize(m.Rows, m.Rows)
	return linalg.Gram(m)
}

// lineProducts defines the dot products of each row or each column.
func lineProducts(t table) {
	for _, line := range []struct {
		name string
		kind value.Kind
		rows func(v value.Value) linalg.Matrix
	}{
		{"rows", value.Vector, asMatrix},
		{"columns", value.RowVector, func(v value.Value) linalg.Matrix { return asMatrix(v).T() }},
	} {
		products := func(c call, a []value.Value) value.Value {
			x, y := line.rows(a[0]), line.rows(a[len(a)-1])
			c.match(x.Rows == y.Rows && x.Cols == y.Cols, a[0], a[len(a)-1])
			return ofKind(line.kind, linalg.Column(tabulate(x.Rows, func(i int) scalar { return linalg.Dot(x.Row(i), y.Row(i)) })))
		}
		t.def(line.name+"_dot_product", "dense, dense -> "+line.kind.String(), products)
		t.def(line.name+"_dot_self", "dense -> "+line.kind.String(), products)
	}
}

func diagonalProducts(t table) {
	each := func(v value.Value, f func(x scalar, i, j int) scalar) value.Value {
		m := asMatrix(v)
		return ofMatrix(linalg.Build(m.Rows, m.Cols, func(i, j int) scalar { return f(m.At(i, j), i, j) }))
	}
	t.def("diag_pre_multiply", "vector|row_vector, matrix -> matrix", func(c call, a []value.Value) value.Value {
		c.match(a[0].Len == a[1].Rows(), a[0], a[1])
		return each(a[1], func(x scalar, i, _ int) scalar { return linalg.Scaled(x, a[0].Elems[i]) })
	})
	t.def("diag_post_multiply", "matrix, vector|row_vector -> matrix", func(c call, a []value.Value) value.Value {
		c.match(a[0].Cols() == a[1].Len, a[0], a[1])
		return each(a[0], func(x scalar, _, j int) scalar { return linalg.Scaled(x, a[1].Elems[j]) })
	})
	t.def("quad_form_diag", "matrix, vector|row_vector -> matrix", func(c call, a []value.Value) value.Value {
		c.match(c.square(a[0]).Rows == a[1].Len, a[0], a[1])
		return each(a[0], func(x scalar, i, j int) scalar {
			return linalg.Scaled(x, a[1].Elems[min(i, j)].Mul(a[1].Elems[max(i, j)]))
		})
	})
	t.def("add_diag", "matrix, real|vector|row_vector -> matrix", func(c call, a []value.Value) value.Value {
		c.match(a[1].IsScalar() || a[1].Len == min(a[0].Rows(), a[0].Cols()), a[0], a[1])
		return each(a[0], func(x scalar, i, j int) scalar {
			if i != j {
				return x
			}
			return x.Add(a[1].At(i))
		})
	})
}

func quadraticForms(t table) {
	// form returns bᵀ·a·b.
	form := func(c call, a, b value.Value) linalg.Matrix {
		c.square(a)
		return linalg.Mul(asMatrix(b).T(), c.product(a, b))
	}
	for signature, kind := range map[string]value.Kind{"matrix, vector -> real": value.Real, "matrix, matrix -> matrix": value.Matrix} {
		t.def("quad_form", signature, func(c call, a []value.Value) value.Value { return ofKind(kind, form(c, a[0], a[1])) })
		t.def("quad_form_sym", signature, func(c call, a []value.Value) value.Value {
			c.symmetric("the matrix", a[0])
			m := form(c, a[0], a[1])
			return ofKind(kind, linalg.Symmetric(m.Rows, m.At))
		})
	}
	t.def("trace_quad_form", "matrix, vector|matrix -> real", func(c call, a []value.Value) value.Value {
		c.square(a[0])
		return value.RealOf(linalg.Dot(a[1].Elems, c.product(a[0], a[1]).Elems))
	})
	t.def("trace_gen_quad_form", "matrix, matrix, matrix -> real", func(c call, a []value.Value) value.Value {
		c.square(a[0])
		c.square(a[1])
		return value.RealOf(linalg.Dot(c.product(a[2], ofMatrix(asMatrix(a[0]).T())).Elems, c.product(a[1], a[2]).Elems))
	})
}
