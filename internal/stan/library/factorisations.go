package library

import (
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// factorisations defines decompositions, and the solves, inverses and determinants that rest on them.
func factorisations(t table) {
	for name, f := range map[string]func(c call, v value.Value) linalg.Matrix{
		"cholesky_decompose": func(c call, v value.Value) linalg.Matrix { return c.cholesky("the matrix", v) },
		"inverse_spd":        func(c call, v value.Value) linalg.Matrix { return linalg.InverseCholesky(c.cholesky("the matrix", v)) },
		"chol2inv":           func(c call, v value.Value) linalg.Matrix { return linalg.InverseCholesky(c.lower("the matrix", v)) },
		"inverse":            func(c call, v value.Value) linalg.Matrix { return linalg.Inverse(c.square(v)) },
		"matrix_exp":         func(c call, v value.Value) linalg.Matrix { return linalg.Exp(c.square(v)) },
	} {
		t.def(name, "matrix -> matrix", func(c call, a []value.Value) value.Value { return ofMatrix(f(c, a[0])) })
	}
	for name, f := range map[string]func(c call, v value.Value) scalar{
		"determinant":         func(c call, v value.Value) scalar { return linalg.Determinant(c.square(v)) },
		"log_determinant":     func(c call, v value.Value) scalar { return linalg.LogDeterminant(c.square(v)) },
		"log_determinant_spd": func(c call, v value.Value) scalar { return linalg.LogDiagonal(c.cholesky("the matrix", v)).Scale(2) },
	} {
		t.def(name, "matrix -> real", func(c call, a []value.Value) value.Value { return value.RealOf(f(c, a[0])) })
	}
	t.def("matrix_power", "matrix, int -> matrix", func(c call, a []value.Value) value.Value {
		c.require(a[1].Scalar.GreaterEq(zero), "the power", a[1].Scalar, "0 or more")
		return ofMatrix(linalg.Power(c.square(a[0]), max(0, c.integer(a[1].Scalar, "the power"))))
	})
	t.def("matrix_exp_multiply", "matrix, matrix -> matrix", func(c call, a []value.Value) value.Value {
		return ofMatrix(c.product(ofMatrix(linalg.Exp(c.square(a[0]))), a[1]))
	})
	t.def("scale_matrix_exp_multiply", "real, matrix, matrix -> matrix", func(c call, a []value.Value) value.Value {
		return ofMatrix(c.product(ofMatrix(linalg.Exp(c.square(a[1]).Map(a[0].Scalar.Mul))), a[2]))
	})

	const left, right = "matrix, vector|matrix -> $2", "row_vector|matrix, matrix -> $1"
	positiveDefinite := func(c call, a, b linalg.Matrix) linalg.Matrix {
		return linalg.SolveCholesky(c.cholesky("the matrix", ofMatrix(a)), b)
	}
	t.def("mdivide_left_spd", left, leftDivision(positiveDefinite))
	t.def("mdivide_right_spd", right, rightDivision(positiveDefinite))
	t.def("mdivide_left_tri_low", left, leftDivision(func(_ call, l, b linalg.Matrix) linalg.Matrix { return linalg.SolveLower(l, b) }))
	t.def("mdivide_right_tri_low", right, rightDivision(func(_ call, l, b linalg.Matrix) linalg.Matrix { return linalg.SolveLowerT(l, b) }))

	t.decomposition("eigendecompose_sym", "tuple(matrix; vector)", func(c call, v value.Value) value.Value {
		values, vectors := linalg.EigenSym(c.symmetric("the matrix", v))
		return value.TupleOf(ofMatrix(vectors), value.VectorOf(values))
	}, "eigenvectors_sym", "eigenvalues_sym")
	t.decomposition("svd", "tuple(matrix; vector; matrix)", func(_ call, m value.Value) value.Value {
		u, s, v := linalg.SVD(asMatrix(m))
		return value.TupleOf(ofMatrix(u), value.VectorOf(s), ofMatrix(v))
	}, "svd_U", "singular_values", "svd_V")
	qr := func(v value.Value, width int) value.Value {
		checkSize(v.Rows(), width)
		q, r := linalg.QR(asMatrix(v), width)
		return value.TupleOf(ofMatrix(q), ofMatrix(r))
	}
	t.decomposition("qr", "tuple(matrix; matrix)", func(_ call, v value.Value) value.Value { return qr(v, v.Rows()) }, "qr_Q", "qr_R")
	t.decomposition("qr_thin", "tuple(matrix; matrix)", func(_ call, v value.Value) value.Value {
		return qr(v, min(v.Rows(), v.Cols()))
	}, "qr_thin_Q", "qr_thin_R")
}

// decomposition defines a function of a matrix that returns a tuple, and a function for each field.
func (t table) decomposition(name, result string, f func(c call, v value.Value) value.Value, fields ...string) {
	t.def(name, "matrix -> "+result, func(c call, a []value.Value) value.Value { return f(c, a[0]) })
	for i, field := range tupleFields(result) {
		t.def(fields[i], "matrix -> "+field, func(c call, a []value.Value) value.Value { return f(c, a[0]).Field(i) })
	}
}

// A solver returns a⁻¹·b, or for a division from the right a⁻ᵀ·b.
type solver func(c call, a, b linalg.Matrix) linalg.Matrix

func (call) solve(a, b linalg.Matrix) linalg.Matrix { return linalg.Solve(a, b) }

func leftDivision(solve solver) body {
	return func(c call, a []value.Value) value.Value {
		c.match(a[0].Cols() == a[1].Rows(), a[0], a[1])
		return ofKind(a[1].Kind, solve(c, c.square(a[0]), asMatrix(a[1])))
	}
}

func rightDivision(solve solver) body {
	return func(c call, a []value.Value) value.Value {
		c.match(a[0].Cols() == a[1].Rows(), a[0], a[1])
		return ofKind(a[0].Kind, solve(c, c.square(a[1]), asMatrix(a[0]).T()).T())
	}
}

func (c call) symmetric(argument string, v value.Value) linalg.Matrix {
	m := c.square(v)
	c.require(linalg.IsSymmetric(m), argument, unshown, "symmetric")
	return m
}

// cholesky returns the factor of an argument that must be symmetric and positive definite.
func (c call) cholesky(argument string, v value.Value) linalg.Matrix {
	l := linalg.Cholesky(c.symmetric(argument, v))
	c.require(linalg.IsFactor(l), argument, unshown, "positive definite")
	return l
}

// lower returns an argument that must be square and lower triangular.
func (c call) lower(argument string, v value.Value) linalg.Matrix {
	m := c.square(v)
	for i := range m.Rows {
		for _, x := range m.Row(i)[i+1:] {
			c.require(x.Equal(zero), argument, unshown, "lower triangular")
		}
	}
	return m
}
