package trace

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// resolve returns the overload of a solver's function that takes the arguments.
func (m *machine) resolve(name value.Value, args []value.Value) (*callee, *function) {
	id, _ := name.Int()
	overloads := m.program.overloads[id]
	f := bestOverload(overloads, args)
	if f == nil {
		m.fail("%s cannot take (%s)", overloads[0].source.Name, value.List(typesOf(args)))
	}
	return &callee{at: m.at, weight: 1, density: true}, f
}

func (m *machine) apply(name value.Value, args []value.Value) value.Value {
	from, f := m.resolve(name, args)
	// Of reduce_sum's arguments, the second becomes the first, and those after the third keep their places.
	outer, bits := m.varying, syntax.Origin(m.library.Varying)
	m.varying, from.density = bits>>1&1|bits&^7, !m.library.DropConstants
	from.site = m.steps // so that no two jobs of map_rect have one path
	for i := range args {
		from.origins = append(from.origins, syntax.ArgumentOrigin(i))
	}
	result := m.invoke(from, f, args)
	m.varying = outer
	return result
}

// isolate calls a function on values of another graph, for a solver.
func (m *machine) isolate(name value.Value, args []value.Value) (result value.Value, rejected graph.Cond) {
	from, f := m.resolve(name, args)
	from.weight = MaxDepth / 100 // a solver within a solver is far heavier than a call
	nodes := nodesOf(args)
	var inner *machine
	run := func(rung, mostNodes int) error {
		inner = m.program.newMachine(m.ctx)
		inner.at, inner.depth, inner.steps, inner.rung = m.at, m.depth, m.steps, rung
		if len(nodes) > 0 {
			inner.graph = nodes[0].Graph()
			inner.maxNodes = min(MaxNodes, inner.graph.Len()+mostNodes)
		}
		return inner.run(func() { result = inner.invoke(from, f, args) })
	}
	// There is no ladder here, but a search of a table ends by itself if it is unrolled far enough.
	const longSearch = 1024
	err := run(firstRung, MaxNodes)
	partial, shape := inner.partial, result.Shape
	if len(inner.short) > 0 {
		if partial = run(longSearch, ladderNodes/8) != nil || inner.partial; !partial {
			err = nil
		}
	}
	switch m.steps = inner.steps; {
	case partial && shape == nil:
		m.stop("%s is given to a solver, so its sizes cannot depend on the solver's state or on parameters", f.source.Name)
	case partial:
		outputs := m.program.pointwise(from, f, args, len(nodes), shape.Size).Call(nodes...)
		return value.Of(shape, outputs), never
	case err != nil:
		rethrow(err)
	}
	for _, when := range inner.rejections {
		rejected = rejected.Or(when)
	}
	return result, rejected
}

// nodesOf lists the scalars of the values that are nodes.
func nodesOf(values []value.Value) []graph.Value {
	var nodes []graph.Value
	for _, v := range values {
		for _, x := range v.Flat() {
			if x.Graph() != nil {
				nodes = append(nodes, x)
			}
		}
	}
	return nodes
}

// withInputs returns the values with a new input of g in place of each node.
func withInputs(g *graph.Graph, values []value.Value) []value.Value {
	replaced := make([]value.Value, len(values))
	for i, v := range values {
		if replaced[i] = v; v.Known() {
			continue
		}
		elems := v.AppendTo(nil)
		for j, x := range elems {
			if x.Graph() != nil {
				elems[j] = g.Input()
			}
		}
		replaced[i] = value.Of(v.Shape, elems)
	}
	return replaced
}

// pointwise returns a routine that runs a function at one point at a time. Its inputs stand for
// the nodes among args. Its outputs are the function's, followed by the gradient of each.
func (p *Program) pointwise(from *callee, f *function, args []value.Value, inputs, outputs int) *graph.Routine {
	r := graph.Pointwise(f.source.Name, inputs, outputs*(1+inputs), func(in, out []float64) {
		for i := range out {
			out[i] = math.NaN()
		}
		for _, x := range in {
			if math.IsNaN(x - x) {
				return
			}
		}
		m := p.newMachine(context.Background())
		m.follow(in)
		_ = m.run(func() { // a failure leaves NaN, which the solver reports
			result := m.invoke(from, f, withInputs(m.graph, args)).Flat()
			for i := 0; i < outputs && len(result) == outputs; i++ {
				out[i] = m.point.differentiate(result[i], out[outputs+i*inputs:][:inputs])
			}
		})
	})
	r.Pullback = func(_, out, adjoints []graph.Value) []graph.Value {
		sums := make([]graph.Value, inputs)
		for j := range sums {
			sums[j] = graph.Dot(zero, outputs, func(i int) (graph.Value, graph.Value) { return adjoints[i], out[outputs+i*inputs+j] })
		}
		return sums
	}
	return r
}
