package library

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

func operators(t table) {
	arithmetic(t)
	logic(t)
	for name, symbol := range map[string]string{
		"add": "+", "plus": "+", "subtract": "-", "minus": "-", "multiply": "*", "divide": "/", "modulus": "%",
		"elt_multiply": ".*", "elt_divide": "./", "pow": "^", ".^": "^", "transpose": "'",
		"mdivide_left": `\`, "mdivide_right": "/", "logical_negation": "!", "logical_and": "&&", "logical_or": "||",
		"logical_eq": "==", "logical_neq": "!=", "logical_lt": "<", "logical_lte": "<=", "logical_gt": ">", "logical_gte": ">=",
	} {
		t.alias(name, symbol)
	}
}

func arithmetic(t table) {
	// An int has no negative zero, and adding zero removes it.
	ints := func(f func(x, y scalar) scalar) body {
		return func(_ call, a []value.Value) value.Value { return value.IntOf(f(a[0].Scalar, a[1].Scalar).Add(zero)) }
	}
	reals := func(f func(x, y scalar) scalar) body {
		return func(_ call, a []value.Value) value.Value { return value.RealOf(f(a[0].Scalar, a[1].Scalar)) }
	}
	for symbol, f := range map[string]func(x, y scalar) scalar{"+": scalar.Add, "-": scalar.Sub, "*": scalar.Mul, ".*": scalar.Mul} {
		t.def(symbol, "int, int -> int", ints(f))
		t.def(symbol, "real, real -> real", reals(f))
		t.def(symbol, "real, dense -> $2", pairwise(f))
		t.def(symbol, "dense, real -> $1", pairwise(f))
		if symbol != "*" {
			t.def(symbol, "dense, dense -> common", pairwise(f))
		}
	}
	for _, symbol := range []string{"/", "./", "%/%"} {
		t.def(symbol, "int, int -> int", func(c call, a []value.Value) value.Value { return value.IntOf(c.quotient(a)) })
	}
	t.def("%", "int, int -> int", func(c call, a []value.Value) value.Value {
		return value.IntOf(a[0].Scalar.Sub(c.quotient(a).Mul(a[1].Scalar)))
	})
	for _, symbol := range []string{"/", "./"} {
		t.def(symbol, "real, real -> real", reals(scalar.Div))
		t.def(symbol, "real, dense -> $2", pairwise(scalar.Div))
		t.def(symbol, "dense, real -> $1", pairwise(scalar.Div))
	}
	t.def("./", "dense, dense -> common", pairwise(scalar.Div))
	t.def("^", "numeric, numeric -> real broadcast", pairwise(vmath.Pow))

	t.def("+", "numeric -> $1", func(_ call, a []value.Value) value.Value { return a[0] })
	t.def("-", "int[*] -> $1", keepingInts(zero.Sub))
	t.def("-", "numeric -> $1", elementwise(scalar.Neg))

	t.def("*", "row_vector, vector -> real", func(c call, a []value.Value) value.Value {
		c.match(a[0].Len == a[1].Len, a[0], a[1])
		return value.RealOf(linalg.Dot(a[0].Elems, a[1].Elems))
	})
	t.def("*", "matrix, vector -> vector", product(value.Vector))
	t.def("*", "row_vector, matrix -> row_vector", product(value.RowVector))
	t.def("*", "vector, row_vector -> matrix", product(value.Matrix))
	t.def("*", "matrix, matrix -> matrix", product(value.Matrix))
	t.def(`\`, "matrix, vector|matrix -> $2", leftDivision(call.solve))
	t.def("/", "row_vector|matrix, matrix -> $1", rightDivision(func(c call, a, b linalg.Matrix) linalg.Matrix {
		return c.solve(a.T(), b)
	}))

	for signature, kind := range map[string]value.Kind{
		"vector -> row_vector": value.RowVector, "row_vector -> vector": value.Vector, "matrix -> matrix": value.Matrix,
	} {
		t.def("'", signature, func(_ call, a []value.Value) value.Value { return ofKind(kind, asMatrix(a[0]).T()) })
	}
}

// quotient divides two ints, rounding toward zero.
func (c call) quotient(a []value.Value) scalar {
	c.require(a[1].Scalar.Equal(zero).Not(), "the divisor", a[1].Scalar, "other than 0")
	return truncate(a[0].Scalar.Div(a[1].Scalar)).Add(zero)
}

func product(kind value.Kind) body {
	return func(c call, a []value.Value) value.Value { return ofKind(kind, c.product(a[0], a[1])) }
}

func (c call) product(x, y value.Value) linalg.Matrix {
	c.match(x.Cols() == y.Rows(), x, y)
	checkSize(x.Rows(), y.Cols())
	return linalg.Mul(asMatrix(x), asMatrix(y))
}

func logic(t table) {
	for symbol, f := range map[string]func(x, y scalar) graph.Cond{
		"==": scalar.Equal, "<": scalar.Less, "<=": scalar.LessEq, ">": scalar.Greater, ">=": scalar.GreaterEq,
		"!=": func(x, y scalar) graph.Cond { return x.Equal(y).Not() },
	} {
		t.def(symbol, "real, real -> int", func(_ call, a []value.Value) value.Value { return value.BoolOf(f(a[0].Scalar, a[1].Scalar)) })
	}
	for symbol, f := range map[string]func(x, y graph.Cond) graph.Cond{"&&": graph.Cond.And, "||": graph.Cond.Or} {
		t.def(symbol, "real, real -> int", func(_ call, a []value.Value) value.Value { return value.BoolOf(f(a[0].Truth(), a[1].Truth())) })
	}
	t.def("!", "real -> int", func(_ call, a []value.Value) value.Value { return value.BoolOf(a[0].Truth().Not()) })
	for name, f := range map[string]func(x scalar) graph.Cond{
		"is_nan":   scalar.IsNaN,
		"is_inf":   func(x scalar) graph.Cond { return x.Abs().Equal(infinity) },
		"int_step": zero.Less,
	} {
		t.def(name, "real -> int", func(_ call, a []value.Value) value.Value { return value.BoolOf(f(a[0].Scalar)) })
	}
	t.def("if_else", "int, real, real -> real", func(_ call, a []value.Value) value.Value {
		return value.RealOf(a[0].Truth().Select(a[1].Scalar, a[2].Scalar))
	})
}
