package trace

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A destination stores a value in the target of an assignment.
type destination func(*machine, value.Value)

// A step leads from a variable towards a part of it: by indices, or else to a field of a tuple.
type step struct {
	indexing *indexing
	field    int
}

func (c *compiler) assign(s *syntax.Assign) stmt {
	store := c.destination(s.Pos, s.Target)
	var source expr
	if s.Op == syntax.None {
		source = c.expr(s.Value)
	} else {
		source = c.operation(s.Pos, s.Op, c.expr(s.Target), s.Value)
	}
	return func(m *machine) { store(m, source(m)) }
}

func (c *compiler) destination(at syntax.Pos, target syntax.Expr) destination {
	var steps []step
	for {
		switch e := target.(type) {
		case *syntax.Indexed:
			steps, target = append(steps, step{indexing: c.indexing(e)}), e.X
		case *syntax.Projection:
			steps, target = append(steps, step{field: e.Field - 1}), e.X
		case *syntax.TupleLit:
			return c.unpacking(at, e)
		case *syntax.Ident:
			slices.Reverse(steps)
			c.writes[e.Name]++
			return (&assignment{at, e.Name, c.slot(e), steps}).run
		default:
			panic(at.Errorf("this cannot be assigned to"))
		}
	}
}

func (c *compiler) unpacking(at syntax.Pos, e *syntax.TupleLit) destination {
	var fields []destination
	for _, target := range e.Elems {
		fields = append(fields, c.destination(at, target))
	}
	return func(m *machine, v value.Value) {
		v = v.Clone()
		for i, store := range fields {
			m.split(func(m *machine) { store(m, v.Field(i)) })
		}
	}
}

// An assignment writes to a variable, in place.
type assignment struct {
	at    syntax.Pos
	name  string
	slot  int
	steps []step
}

func (a *assignment) run(m *machine, v value.Value) {
	target, when := &m.frame[a.slot], m.active
	if when == target.born {
		when = always
	}
	if target.IsScalar() {
		a.fit(target.Shape, v)
		target.Scalar = merge(when, v.Scalar, target.Scalar)
		return
	}
	a.store(m, target.Shape, target.Elems, a.steps, v, when)
}

// fit reports a value that does not fit the shape.
func (a *assignment) fit(s *value.Shape, v value.Value) {
	if s != v.Shape && (!s.Accepts(v.Type) || !s.SameSizes(v.Shape) && s.Size+v.Size > 0) {
		what := a.name
		if len(a.steps) > 0 {
			what = "this part of " + what
		}
		panic(a.at.Errorf("%s is %v, but the value is %v", what, s, v.Shape))
	}
}

// store writes v to the part of elems that the steps lead to, where the condition holds.
func (a *assignment) store(m *machine, s *value.Shape, elems []graph.Value, steps []step, v value.Value, when graph.Cond) {
	for i, next := range steps {
		if next.indexing == nil {
			s, elems = s.Parts[next.field], elems[s.Offset(next.field):][:s.Parts[next.field].Size]
			continue
		}
		var rest []selector
		if s, elems, rest = next.indexing.narrow(m, s, elems); rest == nil {
			continue
		}
		// The part is scattered. It is put together in a copy, as are the indices, which may lie in it.
		for j := range rest {
			rest[j].list = slices.Clone(rest[j].list)
		}
		selected := selectedShape(s, rest)
		copied := make([]graph.Value, selected.Size)
		if i+1 < len(steps) {
			copied = m.gather(copied[:0], s, elems, rest)
		}
		a.store(m, selected, copied, steps[i+1:], v, always)
		scatter(s, elems, rest, copied, when)
		m.spend(len(copied) / scalarsPerStep)
		return
	}
	switch a.fit(s, v); {
	case v.IsScalar():
		elems[0] = merge(when, v.Scalar, elems[0])
	case when == always:
		m.steps += copy(elems, v.Elems) / scalarsPerStep
	default:
		scatter(s, elems, nil, slices.Clone(v.Elems), when)
	}
}

// scatter writes the first of the values to what the selectors pick, and returns the others.
func scatter(s *value.Shape, elems []graph.Value, selectors []selector, values []graph.Value, when graph.Cond) []graph.Value {
	if len(selectors) == 0 {
		for i, old := range elems {
			elems[i] = merge(when, values[i], old)
		}
		return values[len(elems):]
	}
	for i := range selectors[0].size {
		place, rest := selectors[0].place(i), values
		if k, known := place.Number(); known {
			rest = scatter(s.Inner, part(s, elems, int(k)-1), selectors[1:], values, when)
		} else {
			for k := range s.Len {
				rest = scatter(s.Inner, part(s, elems, k), selectors[1:], values, when.And(place.Equal(graph.Const(float64(k+1)))))
			}
		}
		values = rest
	}
	return values
}
