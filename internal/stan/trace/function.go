package trace

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A function is one overload of a user's function.
type function struct {
	source *syntax.Function
	number int
	params []value.Type
	result value.Type
	slots  int
	body   stmt
}

// functions compiles the functions block. A function may call those that come after it.
func (c *compiler) functions(sources []*syntax.Function) {
	var all []*function
	for _, source := range sources {
		if source.Body == nil {
			continue
		}
		f := &function{source: source, number: len(all), result: check.TypeOf(source.Result)}
		for _, param := range source.Params {
			f.params = append(f.params, check.TypeOf(param.Type))
		}
		id, ok := c.named[source.Name]
		if !ok {
			id = len(c.program.overloads)
			c.named[source.Name], c.program.overloads = id, append(c.program.overloads, nil)
		}
		c.program.overloads[id], all = append(c.program.overloads[id], f), append(all, f)
	}
	c.program.functions = len(all)
	for _, f := range all {
		for _, param := range f.source.Params {
			c.define(param.Pos, param.Name)
		}
		f.body = c.block(f.source.Body.Stmts...)
		f.slots, c.slots = c.slots, 0
		c.forget(0)
	}
}

// promotions returns how many ints must be promoted for f to take them, or -1 if it cannot.
func (f *function) promotions(args []value.Value) int {
	if len(args) != len(f.params) {
		return -1
	}
	n := 0
	for i, param := range f.params {
		if !param.Accepts(args[i].Type) {
			return -1
		}
		n += param.Promotions(args[i].Type)
	}
	return n
}

// bestOverload returns the overload that needs the fewest promotions, or nil.
func bestOverload(overloads []*function, args []value.Value) *function {
	var best *function
	fewest := math.MaxInt
	for _, f := range overloads {
		if n := f.promotions(args); n >= 0 && n < fewest {
			best, fewest = f, n
		}
	}
	return best
}

// promote returns the shape with reals wherever the type has them.
func promote(s *value.Shape, t value.Type) *value.Shape {
	switch {
	case s.Kind == value.Int && t.Kind == value.Real:
		return s.Promoted()
	case s.Kind != value.Tuple || t.Equal(s.Type):
		return s
	}
	parts := make([]*value.Shape, len(t.Fields))
	for i, part := range s.Element().Parts {
		parts[i] = promote(part, t.Fields[i])
	}
	return value.ArrayShape(value.TupleShape(parts...), s.Dims()...)
}

// invoke runs a user's function.
func (m *machine) invoke(from *callee, f *function, args []value.Value) value.Value {
	if m.spend(stepsOfCall); m.depth+from.weight > MaxDepth {
		m.stop("calls of %s nest deeper than the limit of %d", f.source.Name, MaxDepth)
	}
	calls := &m.recursions[f.number]
	switch {
	case calls.depth == 0:
		calls.entered, calls.steps = m.active, m.steps
	case m.steps-calls.steps > MaxOpenSteps:
		m.stop("the recursion of %s takes more than the limit of %d steps", f.source.Name, MaxOpenSteps)
	case m.active != calls.entered && calls.depth >= m.rung:
		m.stopUnrolling()
	}
	calls.depth++
	defer func() { calls.depth-- }()

	position, exits, outerResult, entry := m.position, m.exits, m.result, m.active
	m.frame = m.frames.take(f.slots)
	for i, arg := range args {
		arg.Shape = promote(arg.Shape, f.params[i])
		m.frame[i].Value = arg
	}
	m.depth, m.path, m.normalised = m.depth+from.weight, graph.Mix(m.path, uint64(from.site)), m.normalised || from.density
	m.varying = from.varying(m)
	m.continued, m.broken, m.returned, m.result = never, never, never, value.Value{}
	if f.body(m); m.active != never {
		m.fallOffEnd(f)
	}
	result, survivors := m.result, m.returned
	m.position, m.exits, m.result, m.active, m.at = position, exits, outerResult, entry, from.at
	if survivors == never {
		panic(abandonment{})
	}
	result.Shape = promote(result.Shape, f.result)
	return result
}

// fallOffEnd deals with the lanes that reach the end of a function's body.
func (m *machine) fallOffEnd(f *function) {
	switch {
	case f.result.Kind == value.Void:
		m.leave(value.Value{Shape: value.VoidShape})
	case m.active == always:
		panic(f.source.Errorf("%s ends without returning a value", f.source.Name))
	default: // the lanes that are left have most likely been rejected already
		m.recheck = true
		m.exclude(always)
	}
}

// leave returns v from the active lanes.
func (m *machine) leave(v value.Value) {
	m.result = m.blend(m.active, v, m.result)
	m.returned, m.active = m.returned.Or(m.active), never
}
