package trace

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// An indexing is a list of indices in square brackets.
type indexing struct {
	at      syntax.Pos
	name    string // of what is indexed, for messages
	indices []index
}

// An index is at, or else the range from low to high, either of which may be nil.
type index struct {
	at        expr
	low, high size
}

// A selector is an index that has been evaluated.
type selector struct {
	single      bool
	list        []graph.Value // the places, counted from 1, unless it is a range
	first, size int           // of a range, counted from 0
}

func (s *selector) place(i int) graph.Value {
	if s.list != nil {
		return s.list[i]
	}
	return graph.Const(float64(s.first + i + 1))
}

func (c *compiler) indexing(e *syntax.Indexed) *indexing {
	x := &indexing{at: e.Pos, name: "this value"}
	if root := syntax.Root(e); root != nil {
		x.name = root.Name
	}
	for _, i := range e.Indices {
		x.indices = append(x.indices, index{c.expr(i.At), c.size(i.Low), c.size(i.High)})
	}
	return x
}

func (c *compiler) indexed(e *syntax.Indexed) expr {
	container, x := c.expr(e.X), c.indexing(e)
	return func(m *machine) value.Value {
		v := container(m)
		shape, elems, rest := x.narrow(m, v.Shape, v.Elems)
		switch {
		case rest != nil:
			selected := selectedShape(shape, rest)
			return value.Of(selected, m.gather(make([]graph.Value, 0, selected.Size), shape, elems, rest))
		case m.active != always && shape.IsScalar():
			return value.Value{Shape: shape, Scalar: m.settle(elems[0])}
		default:
			return value.Of(shape, elems)
		}
	}
}

// narrow applies indices for as long as they pick one stretch of memory, and returns the others.
func (x *indexing) narrow(m *machine, shape *value.Shape, elems []graph.Value) (*value.Shape, []graph.Value, []selector) {
	for d := range x.indices {
		var at value.Value
		if e := x.indices[d].at; e != nil {
			at = e(m)
			if i, known := at.Int(); known && at.Shape == value.IntShape && i >= 1 && i <= shape.Len {
				shape = shape.Inner
				elems = elems[(i-1)*shape.Size:][:shape.Size]
				continue
			}
		}
		return x.selectors(m, shape, elems, d, at)
	}
	return shape, elems, nil
}

// selectors is narrow from index d on, whose value is given unless it is a range.
func (x *indexing) selectors(m *machine, shape *value.Shape, elems []graph.Value, d int, at value.Value) (*value.Shape, []graph.Value, []selector) {
	var rest []selector
	for level, from := shape, d; d < len(x.indices); level, d = level.Inner, d+1 {
		if level.Inner == nil {
			panic(x.at.Errorf("%s has too many indices", x.name))
		}
		if e := x.indices[d].at; e == nil {
			rest = append(rest, x.span(m, d, level.Len))
			continue
		} else if d > from {
			at = e(m)
		}
		s := selector{single: at.IsScalar(), list: at.Flat(), size: at.Size}
		for _, i := range s.list {
			x.check(m, d, i, level.Len)
		}
		rest = append(rest, s)
	}
	if s := rest[0]; len(rest) == 1 && s.list == nil {
		return shape.WithLen(s.size), elems[s.first*shape.Inner.Size:][:s.size*shape.Inner.Size], nil
	}
	return shape, elems, rest
}

// span evaluates a range. One that runs backwards is empty.
func (x *indexing) span(m *machine, d, size int) selector {
	low, high := 1, size
	if e := x.indices[d].low; e != nil {
		low = e(m)
	}
	if e := x.indices[d].high; e != nil {
		high = e(m)
	}
	if high < low {
		return selector{}
	}
	x.check(m, d, graph.Const(float64(low)), size)
	x.check(m, d, graph.Const(float64(high)), size)
	return selector{first: low - 1, size: high - low + 1}
}

// check reports a place that is out of range.
func (x *indexing) check(m *machine, d int, place graph.Value, size int) {
	switch i, known := place.Number(); {
	case !known && size > 0:
		m.recheck = true
		m.exclude(place.GreaterEq(one).And(place.LessEq(graph.Const(float64(size)))).Not())
	case i == unassignedInt:
		panic(x.at.Errorf("index %d of %s is an int that has not been assigned", d+1, x.name))
	case size == 0:
		panic(x.at.Errorf("index %d of %s is %v, but it has no elements there", d+1, x.name, value.IntOf(place)))
	case !(i >= 1 && i <= float64(size)) || i != math.Floor(i):
		panic(x.at.Errorf("index %d of %s is %.10g, but must be from 1 to %d", d+1, x.name, i, size))
	}
}

// selectedShape returns the shape of what the selectors pick.
func selectedShape(s *value.Shape, selectors []selector) *value.Shape {
	if len(selectors) == 0 {
		return s
	}
	inner, n := selectedShape(s.Inner, selectors[1:]), selectors[0].size
	switch {
	case selectors[0].single:
		return inner
	case s.Arrays > 0:
		return value.ArrayShape(inner, n)
	case s.Kind != value.Matrix:
		return s.WithLen(n)
	case inner.IsScalar():
		return value.VectorShape(n)
	default:
		return value.MatrixShape(n, inner.Len)
	}
}

// part returns the scalars of element i, counted from 0.
func part(s *value.Shape, elems []graph.Value, i int) []graph.Value {
	return elems[i*s.Inner.Size:][:s.Inner.Size]
}

// gather appends the scalars that the selectors pick.
func (m *machine) gather(out []graph.Value, s *value.Shape, elems []graph.Value, selectors []selector) []graph.Value {
	if len(selectors) == 0 {
		return append(out, elems...)
	}
	for i := range selectors[0].size {
		place := selectors[0].place(i)
		if k, known := place.Number(); known {
			out = m.gather(out, s.Inner, part(s, elems, int(k)-1), selectors[1:])
			continue
		}
		var choices []graph.Value
		if choices = elems; len(selectors) > 1 {
			choices = m.gather(nil, s, elems, append([]selector{{size: s.Len}}, selectors[1:]...))
		}
		width := len(choices) / s.Len
		for j := range width {
			out = append(out, m.pick(place, choices[j:], width))
		}
		m.spend(len(choices) / scalarsPerStep)
	}
	return out
}

// pick returns choices[(place − 1)·stride], for a place that is a node.
func (m *machine) pick(place graph.Value, choices []graph.Value, stride int) graph.Value {
	const fewChoices = 4
	numbers := m.numbers[:0]
	for k := 0; k < len(choices) && choices[k].Graph() == nil; k += stride {
		numbers = append(numbers, choices[k].Float())
	}
	if m.numbers = numbers; len(numbers) > fewChoices && len(numbers)*stride >= len(choices) {
		return m.table(numbers).Lookup(place.Shift(1<<52 - 1))
	}
	picked := choices[0]
	for k := 1; k*stride < len(choices); k++ {
		picked = place.Equal(graph.Const(float64(k+1))).Select(choices[k*stride], picked)
	}
	return picked
}

// table returns a table that starts with the entries: a recent one, if there is one.
func (m *machine) table(entries []float64) *graph.Table {
	const recent = 64
	for _, t := range m.tables[max(0, len(m.tables)-recent):] {
		if have := t.Entries(); len(have) >= len(entries) && slices.Equal(have[:len(entries)], entries) {
			return t
		}
	}
	m.tables = append(m.tables, graph.NewTable(entries))
	return m.tables[len(m.tables)-1]
}
