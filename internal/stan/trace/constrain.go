package trace

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// constraintOf returns the set that each element of an array of this kind lies in, or nil.
func constraintOf(kind syntax.Kind, s *value.Shape) constraint.Constraint {
	switch n := s.Len; kind {
	case syntax.Ordered, syntax.PositiveOrdered:
		return constraint.Ordered{N: n, Positive: kind == syntax.PositiveOrdered}
	case syntax.Simplex:
		return constraint.Simplex{N: n}
	case syntax.UnitVector:
		return constraint.UnitVector{N: n}
	case syntax.SumToZeroVector:
		return constraint.SumToZero{N: n}
	case syntax.SumToZeroMatrix:
		return constraint.SumToZeroMatrix{Rows: n, Cols: s.Cols()}
	case syntax.CholeskyFactorCorr:
		return constraint.CholeskyCorr{N: n}
	case syntax.CholeskyFactorCov:
		return constraint.CholeskyCov{Rows: n, Cols: s.Cols()}
	case syntax.CorrMatrix:
		return constraint.Corr{N: n}
	case syntax.CovMatrix:
		return constraint.Cov{N: n}
	case syntax.ColumnStochasticMatrix, syntax.RowStochasticMatrix:
		return constraint.Stochastic{Rows: n, Cols: s.Cols(), ByRow: kind == syntax.RowStochasticMatrix}
	default:
		return nil
	}
}

// setOf is constraintOf for a part of a variable, whose sizes it checks.
func (d *declaration) setOf(t *declaredType, s *value.Shape) constraint.Constraint {
	element := s.Element()
	set := constraintOf(t.kind, element)
	if t.kind == syntax.CholeskyFactorCov && element.Rows() < element.Cols() {
		panic(d.at.Errorf("%s is a Cholesky factor, so it cannot have %d rows and %d columns", d.name, element.Rows(), element.Cols()))
	}
	if set != nil && element.Size == 0 && (set.Free() != 0 || t.kind == syntax.UnitVector) {
		panic(d.at.Errorf("%s is a %v, so it cannot be empty", d.name, t.kind))
	}
	return set
}

// limit evaluates a bound, offset or multiplier, which is a scalar or has the sizes of s.
func (d *declaration) limit(m *machine, e expr, s *value.Shape, absent float64) value.Value {
	if e == nil {
		return value.OfFloat(absent)
	}
	v := e(m)
	if m.at = d.at; !v.IsScalar() && !v.SameSizes(s) && !v.SameSizes(s.Element()) {
		m.fail("%s is %v, but its constraint is %v", d.name, s, v.Shape)
	}
	return v
}

// cyclic returns the scalar of a limit that applies to scalar i of an array.
func cyclic(limit value.Value, i int) graph.Value {
	if limit.IsScalar() {
		return limit.Scalar
	}
	return limit.Elems[i%limit.Size]
}

// validate rejects the point where a variable breaks its constraints. If it was read from a
// file, origin says where each scalar came from.
func (m *machine) validate(d *declaration, origin func(offset int) string) {
	whole := m.frame[d.slot].Value
	complain := func(when graph.Cond, offset int, within *value.Shape, problem func() string) {
		if m.at = d.at; m.decide(when) != always {
			m.exclude(when)
			return
		}
		text := d.name + subscript(whole.Shape, offset, within) + " " + problem()
		if origin != nil {
			panic(halt{fmt.Errorf("%s: %s (declared at %v)", origin(offset), text, d.at)})
		}
		m.reject(always, "%s", text)
	}
	d.typ.eachPart(whole.Shape, 0, func(t *declaredType, s *value.Shape, offset int) {
		bound := func(e expr, words string, holds func(x, limit graph.Value) graph.Cond) {
			limit := d.limit(m, e, s, 0)
			for i := 0; e != nil && i < s.Size; i++ {
				x := whole.At(offset + i)
				if ok := holds(x, cyclic(limit, i)); ok != always {
					complain(ok.Not(), offset+i, nil, func() string {
						return fmt.Sprintf("is %s, but must be at %s %s", show(x), words, show(cyclic(limit, i)))
					})
				}
			}
		}
		bound(t.lower, "least", graph.Value.GreaterEq)
		bound(t.upper, "most", graph.Value.LessEq)
		set, element := d.setOf(t, s), s.Element()
		for start := offset; set != nil && start < offset+s.Size; start += element.Size {
			set.Check(whole.Elems[start:][:element.Size], func(ok graph.Cond, complaint string, numbers ...graph.Value) {
				if ok == always {
					return
				}
				complain(ok.Not(), start, element, func() string {
					shown := make([]any, len(numbers))
					for i, x := range numbers {
						shown[i] = show(x)
					}
					return fmt.Sprintf("is not a valid %v: ", t.kind) + fmt.Sprintf(complaint, shown...)
				})
			})
		}
	})
}

// show returns a number with enough digits to see how it misses a constraint.
func show(x graph.Value) string {
	if x.Float() == unassignedInt {
		return "unassigned"
	}
	return fmt.Sprintf("%.12g", x.Float())
}

// A scalarMap is the bounds, or the offset and multiplier, of each scalar of a parameter.
type scalarMap struct {
	a, b      value.Value
	constrain func(u, a, b graph.Value) (x, logJacobian graph.Value)
	invert    func(x, a, b graph.Value) graph.Value
}

func (d *declaration) scalarMap(m *machine, t *declaredType, s *value.Shape) scalarMap {
	if t.offset != nil || t.multiplier != nil {
		return scalarMap{d.limit(m, t.offset, s, 0), d.limit(m, t.multiplier, s, 1), constraint.Rescale, constraint.Unscale}
	}
	low, high := d.limit(m, t.lower, s, math.Inf(-1)), d.limit(m, t.upper, s, math.Inf(1))
	for i := 0; t.lower != nil && t.upper != nil && i < min(s.Size, max(low.Size, high.Size)); i++ {
		if l, h := cyclic(low, i), cyclic(high, i); l.Less(h) == never { // on nodes the Jacobian is NaN
			m.reject(always, "the lower bound of %s is %s, but must be below its upper bound, %s", d.name, show(l), show(h))
		}
	}
	return scalarMap{low, high, constraint.Bound, constraint.Unbound}
}

// eachCoordinate visits the scalars of s in the order of Stan's coordinates: a matrix by columns.
func eachCoordinate(s *value.Shape, visit func(offset int)) {
	element := s.Element()
	for start := 0; start < s.Size; start += element.Size {
		eachScalar(element, start, visit)
	}
}

// constrain defines a parameter from the next free coordinates, and adds its Jacobian.
func (m *machine) constrain(d *declaration, next func(n int) []graph.Value) {
	shape := d.shape(m, d.typ)
	elems := make([]graph.Value, shape.Size)
	d.typ.eachPart(shape, 0, func(t *declaredType, s *value.Shape, offset int) {
		x := elems[offset:][:s.Size]
		if set, size := d.setOf(t, s), s.Element().Size; set != nil {
			for m.at = d.at; len(x) > 0; x = x[size:] {
				m.addTerm(set.Constrain(next(set.Free()), x[:size]))
			}
			return
		}
		f, free := d.scalarMap(m, t, s), next(s.Size)
		m.at = d.at
		eachCoordinate(s, func(i int) {
			var logJacobian graph.Value
			x[i], logJacobian = f.constrain(free[0], cyclic(f.a, i), cyclic(f.b, i))
			m.addTerm(logJacobian)
			free = free[1:]
		})
	})
	m.frame[d.slot] = variable{value.Of(shape, elems), always}
	m.spend(1)
}

// unconstrain appends the free coordinates of a parameter that has been given a value.
func (m *machine) unconstrain(d *declaration, free []graph.Value) []graph.Value {
	whole := m.frame[d.slot].Value
	d.typ.eachPart(whole.Shape, 0, func(t *declaredType, s *value.Shape, offset int) {
		x := whole.Flat()[offset:][:s.Size]
		if set, size := d.setOf(t, s), s.Element().Size; set != nil {
			for ; len(x) > 0; x = x[size:] {
				free = append(free, make([]graph.Value, set.Free())...)
				set.Unconstrain(x[:size], free[len(free)-set.Free():])
			}
			return
		}
		f := d.scalarMap(m, t, s)
		eachCoordinate(s, func(i int) { free = append(free, f.invert(x[i], cyclic(f.a, i), cyclic(f.b, i))) })
	})
	return free
}

// moving reports, for each scalar of a parameter, whether its constraint lets it vary.
func (d *declaration) moving(shape *value.Shape) []bool {
	var moves []bool
	d.typ.eachPart(shape, 0, func(t *declaredType, s *value.Shape, _ int) {
		set, element := d.setOf(t, s), s.Element()
		for i := range s.Size {
			row, column := 0, 0
			if element.Kind == value.Matrix {
				row, column = i%element.Size/element.Cols(), i%element.Cols()
			}
			switch t.kind {
			case syntax.CholeskyFactorCorr:
				moves = append(moves, column <= row && row > 0)
			case syntax.CholeskyFactorCov:
				moves = append(moves, column <= row)
			case syntax.CorrMatrix:
				moves = append(moves, column != row)
			default:
				moves = append(moves, set == nil || set.Free() > 0)
			}
		}
	})
	return moves
}
