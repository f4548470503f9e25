package library

import (
	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// transforms defines the maps of the constrained types as functions.
func transforms(t table) {
	bounds := func(name, params string, limits func(a []value.Value, i int) (low, high scalar)) {
		t.scalarTransform(name, params, limits, constraint.Bound, constraint.Unbound)
	}
	bounds("lower_bound", "numeric, numeric", func(a []value.Value, i int) (_, _ scalar) { return cycled(a[1], i), infinity })
	bounds("upper_bound", "numeric, numeric", func(a []value.Value, i int) (_, _ scalar) { return infinity.Neg(), cycled(a[1], i) })
	both := func(a []value.Value, i int) (_, _ scalar) { return cycled(a[1], i), cycled(a[2], i) }
	bounds("lower_upper_bound", "numeric, numeric, numeric", both)
	t.scalarTransform("offset_multiplier", "numeric, numeric, numeric", both, constraint.Rescale, constraint.Unscale)

	for name, set := range map[string]func(n int) constraint.Constraint{
		"ordered":          func(n int) constraint.Constraint { return constraint.Ordered{N: n} },
		"positive_ordered": func(n int) constraint.Constraint { return constraint.Ordered{N: n, Positive: true} },
		"unit_vector":      func(n int) constraint.Constraint { return constraint.UnitVector{N: n} },
		"simplex":          func(n int) constraint.Constraint { return constraint.Simplex{N: n} },
		"sum_to_zero":      func(n int) constraint.Constraint { return constraint.SumToZero{N: n} },
	} {
		lost := 1 - set(1).Free()
		t.transform(name, transform{
			forward: "vector[*] -> $1", backward: "vector[*] -> $1",
			set:   func(s *value.Shape) constraint.Constraint { return set(s.Len) },
			bound: func(_ call, a []value.Value) *value.Shape { return value.VectorShape(a[0].Element().Len + lost) },
		})
	}
	for name, m := range map[string]struct {
		lostRows, lostCols int
		set                func(rows, cols int) constraint.Constraint
	}{
		"stochastic_column": {1, 0, func(m, n int) constraint.Constraint { return constraint.Stochastic{Rows: m, Cols: n} }},
		"stochastic_row":    {0, 1, func(m, n int) constraint.Constraint { return constraint.Stochastic{Rows: m, Cols: n, ByRow: true} }},
		"sum_to_zero":       {1, 1, func(m, n int) constraint.Constraint { return constraint.SumToZeroMatrix{Rows: m, Cols: n} }},
	} {
		t.transform(name, transform{
			forward: "matrix[*] -> $1", backward: "matrix[*] -> $1",
			set: func(s *value.Shape) constraint.Constraint { return m.set(s.Rows(), s.Cols()) },
			bound: func(_ call, a []value.Value) *value.Shape {
				return value.MatrixShape(a[0].Element().Rows()+m.lostRows, a[0].Element().Cols()+m.lostCols)
			},
			free: func(s *value.Shape) *value.Shape { return value.MatrixShape(s.Rows()-m.lostRows, s.Cols()-m.lostCols) },
		})
	}
	for name, set := range map[string]func(s *value.Shape) constraint.Constraint{
		"cholesky_factor_corr": func(s *value.Shape) constraint.Constraint { return constraint.CholeskyCorr{N: s.Len} },
		"cholesky_factor_cov":  func(s *value.Shape) constraint.Constraint { return constraint.CholeskyCov{Rows: s.Len, Cols: s.Cols()} },
		"corr_matrix":          func(s *value.Shape) constraint.Constraint { return constraint.Corr{N: s.Len} },
		"cov_matrix":           func(s *value.Shape) constraint.Constraint { return constraint.Cov{N: s.Len} },
	} {
		sizes, tall := "int", name == "cholesky_factor_cov"
		if tall {
			sizes = "int, int"
		}
		t.transform(name, transform{
			forward: "vector[*], " + sizes + " -> matrix in $1", backward: "matrix[*] -> vector in $1", set: set,
			bound: func(c call, a []value.Value) *value.Shape {
				return value.MatrixShape(c.size(a[1]), c.size(a[len(a)-1]))
			},
			fits: func(s *value.Shape) bool { return s.Rows() == s.Cols() || tall && s.Rows() > s.Cols() },
		})
	}
}

// cycled returns scalar i of a bound that is repeated over an array.
func cycled(v value.Value, i int) scalar { return v.At(i % v.Size) }

func (t table) scalarTransform(name, params string, limits func(a []value.Value, i int) (p, q scalar),
	constrain func(u, p, q scalar) (x, logJacobian scalar), unconstrain func(x, p, q scalar) scalar,
) {
	def := func(suffix string, f func(c call, u, p, q scalar) scalar) {
		t.def(name+suffix, params+" -> real $1", func(c call, a []value.Value) value.Value {
			for _, limit := range a[1:] {
				c.match(limit.IsScalar() || limit.SameSizes(a[0].Shape) || limit.SameSizes(a[0].Element()), a[0], limit)
			}
			return generate(a[0].Promoted(), func(i int) scalar {
				p, q := limits(a, i)
				return f(c, a[0].At(i), p, q)
			})
		})
	}
	def("_constrain", func(_ call, u, p, q scalar) scalar { x, _ := constrain(u, p, q); return x })
	def("_jacobian", func(c call, u, p, q scalar) scalar { x, term := constrain(u, p, q); c.Jacobian(term); return x })
	def("_unconstrain", func(_ call, x, p, q scalar) scalar { return unconstrain(x, p, q) })
}

// A transform maps vectors or matrices of free coordinates onto a set.
type transform struct {
	forward, backward string // signatures
	set               func(bound *value.Shape) constraint.Constraint
	bound             func(c call, a []value.Value) *value.Shape
	free              func(bound *value.Shape) *value.Shape // if nil, the coordinates are a vector
	fits              func(bound *value.Shape) bool         // if nil, any sizes do
}

func (m transform) setOf(c call, bound *value.Shape) constraint.Constraint {
	if m.fits != nil && !m.fits(bound) || bound.Size == 0 && m.set(bound).Free() != 0 {
		c.fail("the type cannot have the sizes of %v", bound)
	}
	return m.set(bound)
}

func (t table) transform(name string, m transform) {
	for suffix, adjusts := range map[string]bool{"_constrain": false, "_jacobian": true} {
		t.def(name+suffix, m.forward, func(c call, a []value.Value) value.Value {
			bound := m.bound(c, a)
			set := m.setOf(c, bound)
			if set.Free() != a[0].Element().Size {
				c.fail("%v needs %d coordinates, not %d", bound, set.Free(), a[0].Element().Size)
			}
			return eachElement(a[0], bound, func(free, x value.Value) {
				if term := set.Constrain(byColumns(free), x.Elems); adjusts {
					c.Jacobian(term)
				}
			})
		})
	}
	t.def(name+"_unconstrain", m.backward, func(c call, a []value.Value) value.Value {
		set := m.setOf(c, a[0].Element())
		shape := value.VectorShape(set.Free())
		if m.free != nil {
			shape = m.free(a[0].Element())
		}
		return eachElement(a[0], shape, func(x, free value.Value) {
			c.within(set, "the argument", x.Elems, "a valid "+name)
			set.Unconstrain(x.Elems, free.Elems)
			copy(free.Elems, linalg.Matrix{Rows: free.Cols(), Cols: free.Rows(), Elems: free.Elems}.T().Elems)
		})
	})
}

// eachElement returns an array of the dimensions of v, each element of which f fills from that of v.
func eachElement(v value.Value, element *value.Shape, f func(from, to value.Value)) value.Value {
	result := value.New(value.ArrayShape(element, v.Dims()[:v.Arrays]...))
	var visit func(from, to value.Value)
	visit = func(from, to value.Value) {
		if from.Arrays == 0 {
			f(from, to)
			return
		}
		for i := range from.Len {
			visit(from.Index(i), to.Index(i))
		}
	}
	visit(v, result)
	return result
}
