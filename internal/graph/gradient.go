package graph

import "slices"

// A Seed starts a reverse sweep: it gives the derivative of the final result by Value.
type Seed struct {
	Value, Adjoint Value
	// Optional marks a value that the result may ignore, as a select ignores the side not taken.
	Optional bool
}

// Gradient returns the derivative of y by each of the inputs xs, as new nodes of their graph.
func Gradient(y Value, xs []Value) []Value { return Backward([]Seed{{Value: y, Adjoint: one}}, xs) }

// GradientAt is [Gradient] at one point, where at gives the number of any node. It is far quicker
// than building the gradient and evaluating that.
func GradientAt(y Value, xs []Value, at func(Value) Value) []Value {
	return backward([]Seed{{Value: y, Adjoint: one}}, xs, at)
}

// Backward returns the sum over the seeds of adjoint times the gradient by the inputs xs.
func Backward(seeds []Seed, xs []Value) []Value {
	return backward(seeds, xs, func(x Value) Value { return x })
}

func backward(seeds []Seed, xs []Value, at func(Value) Value) []Value {
	gradient := make([]Value, len(xs))
	g := graphOf(xs)
	if g == nil {
		return gradient
	}
	s := sweep{g: g, at: at, nodes: make([]sweepNode, g.nodes.size)}
	for _, x := range xs {
		s.nodes[g.Node(x)].active = true
	}
	for id := range g.nodes.size {
		for _, operand := range g.Operands(id) {
			s.nodes[id].active = s.nodes[id].active || s.nodes[operand].active
		}
	}
	for _, seed := range seeds {
		if seed.Value.g != nil {
			s.optional = seed.Optional
			s.add(g.Node(seed.Value), seed.Adjoint, one)
		}
	}
	for id := ID(len(s.nodes)) - 1; id >= 0; id-- {
		if n := s.nodes[id]; n.reached {
			s.optional = !n.required
			s.propagate(id, n.adjoint)
		}
	}
	for i, x := range xs {
		gradient[i] = s.nodes[x.bits].adjoint
	}
	return gradient
}

type sweep struct {
	g        *Graph
	at       func(Value) Value // what stands for a node in the derivatives
	nodes    []sweepNode
	optional bool // whether the node being propagated may be on a side not taken
}

type sweepNode struct {
	adjoint  Value
	active   bool // depends on an input of interest
	reached  bool
	required bool // some path to the result passes no select
}

// add adds adjoint·partial to the adjoint of a node.
func (s *sweep) add(id ID, adjoint, partial Value) {
	n := &s.nodes[id]
	if !n.active {
		return
	}
	if s.optional && !isFinite(partial) {
		// On a side not taken the adjoint is 0 and the partial may be NaN.
		partial = adjoint.Equal(zero).Select(zero, partial)
	}
	n.adjoint = adjoint.FMA(partial, n.adjoint)
	n.reached = true
	n.required = n.required || !s.optional
}

func isFinite(v Value) bool { return v.Float()-v.Float() == 0 }

// route sends the adjoint to one operand where c holds, and to the other elsewhere.
func (s *sweep) route(c Cond, yes, no ID, adjoint Value) {
	s.optional = true
	s.add(yes, c.Select(adjoint, zero), one)
	s.add(no, c.Select(zero, adjoint), one)
}

func (s *sweep) propagate(id ID, adjoint Value) {
	g := s.g
	ids := g.Operands(id)
	operand := func(i int) Value { return s.at(g.Value(ids[i])) }
	switch g.Op(id) {
	case OpAffine:
		weights, _ := g.Weights(id)
		for i, weight := range weights {
			s.add(ids[i], adjoint, Const(weight))
		}
	case OpResult:
		call := &s.nodes[ids[0]]
		call.reached, call.required = true, call.required || !s.optional
	case OpCall:
		s.propagateCall(id)
	case OpSelect:
		s.route(operand(0).IsSet(), ids[1], ids[2], adjoint)
	case OpMin:
		s.route(operand(0).Less(operand(1)), ids[0], ids[1], adjoint)
	case OpMax:
		s.route(operand(0).Greater(operand(1)), ids[0], ids[1], adjoint)
	default:
		var x Args
		for i := range ids {
			x[i] = operand(i)
		}
		for i, partial := range partials(g.Value(id), s.at(g.Value(id)), x) {
			if partial != zero {
				s.add(ids[i], adjoint, partial)
			}
		}
	}
}

// partials returns the derivatives of a node, whose value is y, by its operands x.
func partials(node, y Value, x Args) Args {
	switch node.Op() {
	case OpAdd:
		return Args{one, one}
	case OpSub:
		return Args{one, minusOne}
	case OpNeg:
		return Args{minusOne}
	case OpMul:
		if node.Operand(0) == node.Operand(1) {
			return Args{x[0].Add(x[0])}
		}
		return Args{x[1], x[0]}
	case OpFMA:
		return Args{x[1], x[0], one}
	case OpDiv:
		inverse := x[1].Inverse()
		return Args{inverse, y.Neg().Mul(inverse)}
	case OpSqrt:
		// A root of exactly 0 comes from a 0 in the data, such as a time or a distance, and does not
		// move. Stan too takes its slope to be 0.
		return Args{y.Equal(zero).Select(zero, Const(0.5).Div(y))}
	case OpAbs:
		return Args{x[0].Equal(zero).Select(zero, x[0].And(Bits(SignBit)).Or(one))}
	case OpApply:
		return node.Func().Partials(x, y)
	default:
		return Args{}
	}
}

func (s *sweep) propagateCall(id ID) {
	r, ids := s.g.Routine(id), s.g.Operands(id)
	in, out, adjoints := make([]Value, r.Inputs), make([]Value, r.Outputs), make([]Value, r.Outputs)
	for i, operand := range ids {
		in[i] = s.g.Value(operand)
	}
	for i := range out {
		result := id + 1 + ID(i)
		out[i], adjoints[i] = s.g.Value(result), s.nodes[result].adjoint
	}
	for i, adjoint := range r.Backward(in, out, adjoints, s.optional) {
		s.add(ids[i], s.at(adjoint), one)
	}
}

// Backward is the routine's Pullback, or nothing if it has none. Optional is as in a [Seed].
func (r *Routine) Backward(in, out, adjoints []Value, optional bool) []Value {
	if r.Pullback == nil {
		return nil
	}
	ignored := Bool(optional)
	for _, adjoint := range adjoints {
		if optional {
			ignored = ignored.And(adjoint.Equal(zero))
		}
	}
	results := slices.Clone(r.Pullback(in, out, adjoints))
	for i, v := range results {
		results[i] = ignored.Select(zero, v)
	}
	return results
}

// Required reports, for each node, whether a derivative reaches it from one of the roots along a
// path that passes no select.
func (g *Graph) Required(roots ...Value) []bool {
	return g.reach(roots, func(op Op) bool {
		return op >= OpAdd && op <= OpFMA || op >= OpNeg
	})
}
