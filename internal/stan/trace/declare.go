package trace

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// unassignedInt is what an int holds until it is assigned, as in Stan. A real holds NaN.
const unassignedInt = math.MinInt32

// A declaration is a compiled variable declaration.
type declaration struct {
	assignment
	typ  *declaredType
	init expr // or nil
}

// A declaredType is a type with its sizes and constraints.
type declaredType struct {
	kind                             syntax.Kind
	dims, sizes                      []size
	fields                           []*declaredType
	lower, upper, offset, multiplier expr // nil where absent
}

func (t *declaredType) isPlain() bool {
	return t.lower == nil && t.upper == nil && t.offset == nil && t.multiplier == nil
}

func (c *compiler) declaration(d *syntax.Decl) *declaration {
	typ, init := c.declaredType(d.Type), c.expr(d.Init)
	return &declaration{assignment{at: d.Pos, name: d.Name, slot: c.define(d.Pos, d.Name)}, typ, init}
}

func (c *compiler) declaredType(t *syntax.Type) *declaredType {
	return &declaredType{
		kind: t.Kind, dims: each(t.Dims, c.size), sizes: each(t.Sizes, c.size), fields: each(t.Elems, c.declaredType),
		lower: c.expr(t.Lower), upper: c.expr(t.Upper), offset: c.expr(t.Offset), multiplier: c.expr(t.Multiplier),
	}
}

func (d *declaration) run(m *machine) {
	if d.init == nil {
		d.allocate(m)
		return
	}
	shape, v := d.shape(m, d.typ), d.init(m)
	d.fit(shape, v)
	m.frame[d.slot] = variable{value.Value{Shape: shape, Scalar: v.Scalar, Elems: slices.Clone(v.Elems)}, m.active}
	m.steps += shape.Size / scalarsPerStep
}

// allocate and initialise do in two steps what run does.
func (d *declaration) allocate(m *machine) {
	shape := d.shape(m, d.typ)
	m.frame[d.slot] = variable{unassigned(shape), m.active}
	m.steps += shape.Size / scalarsPerStep
}

func (d *declaration) initialise(m *machine) {
	if d.init != nil {
		d.assignment.run(m, d.init(m))
	}
}

func unassigned(s *value.Shape) value.Value {
	switch s.Kind {
	case value.Int:
		return value.Filled(s, graph.Const(unassignedInt))
	case value.Tuple:
		tuple := s.Element()
		fields := make([]value.Value, len(tuple.Parts))
		for i, field := range tuple.Parts {
			fields[i] = unassigned(field)
		}
		return value.Of(s, slices.Repeat(value.TupleOf(fields...).Elems, s.Size/max(tuple.Size, 1)))
	default:
		return value.Filled(s, graph.Const(math.NaN()))
	}
}

// shape evaluates the sizes of the variable's type, or of a part of it.
func (d *declaration) shape(m *machine, t *declaredType) *value.Shape {
	var s *value.Shape
	switch t.kind.Base() {
	case syntax.Int:
		s = value.IntShape
	case syntax.Real:
		s = value.RealShape
	case syntax.Vector:
		s = value.VectorShape(d.size(m, t.sizes[0]))
	case syntax.RowVector:
		s = value.RowVectorShape(d.size(m, t.sizes[0]))
	case syntax.Matrix:
		s = value.MatrixShape(d.size(m, t.sizes[0]), d.size(m, t.sizes[len(t.sizes)-1]))
	default:
		parts := make([]*value.Shape, len(t.fields))
		for i, field := range t.fields {
			parts[i] = d.shape(m, field)
		}
		s = value.TupleShape(parts...)
	}
	for _, dim := range slices.Backward(t.dims) {
		s = value.ArrayShape(s, d.size(m, dim))
	}
	return s
}

func (d *declaration) size(m *machine, e size) int {
	n := e(m)
	if m.at = d.at; n == unassignedInt {
		m.fail("a size of %s is an int that has not been assigned", d.name)
	} else if n < 0 {
		m.fail("a size of %s is %d, but must not be negative", d.name, n)
	}
	return n
}

// eachPart visits the parts of a value that hold no tuple, with their offsets among its scalars.
func (t *declaredType) eachPart(s *value.Shape, offset int, visit func(t *declaredType, s *value.Shape, offset int)) {
	if t.kind != syntax.Tuple {
		visit(t, s, offset)
		return
	}
	tuple := s.Element()
	for end := offset + s.Size; offset < end; {
		for i, field := range t.fields {
			field.eachPart(tuple.Parts[i], offset, visit)
			offset += tuple.Parts[i].Size
		}
	}
}

// subscript returns the indices, such as [2].1[3,4], of the part of shape within that starts at a
// scalar. A nil within stands for the scalar itself.
func subscript(s *value.Shape, offset int, within *value.Shape) string {
	var text strings.Builder
	for s != within && !s.IsScalar() {
		if s.Inner == nil {
			field := 0
			for ; offset >= s.Parts[field].Size; field++ {
				offset -= s.Parts[field].Size
			}
			fmt.Fprintf(&text, ".%d", field+1)
			s = s.Parts[field]
			continue
		}
		for separator := "["; s != within && s.Inner != nil; s, separator = s.Inner, "," {
			text.WriteString(separator)
			text.WriteString(strconv.Itoa(offset/s.Inner.Size + 1))
			offset %= s.Inner.Size
		}
		text.WriteByte(']')
	}
	return text.String()
}

// eachScalar visits the offsets of a value's scalars in the order of Stan's output, in which the
// first index runs fastest.
func eachScalar(s *value.Shape, offset int, visit func(offset int)) {
	var walk func(levels []*value.Shape, offset int)
	var levels []*value.Shape
	for ; s.Inner != nil; s = s.Inner {
		levels = append(levels, s)
	}
	walk = func(levels []*value.Shape, offset int) {
		switch last := len(levels) - 1; {
		case last >= 0:
			for i := range levels[last].Len {
				walk(levels[:last], offset+i*levels[last].Inner.Size)
			}
		case s.IsScalar():
			visit(offset)
		default:
			for i, field := range s.Parts {
				eachScalar(field, offset+s.Offset(i), visit)
			}
		}
	}
	if len(levels) == 0 || levels[0].Size > 0 {
		walk(levels, offset)
	}
}
