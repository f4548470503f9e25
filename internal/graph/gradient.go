package graph

// A Seed starts a reverse sweep: it gives the derivative of the final result by Value.
type Seed struct {
	Value, Adjoint Value
	// Optional marks a value that the result may ignore, as a select ignores the side not taken.
	Optional bool
}

// Gradient returns the derivative of y by each of the inputs xs, as new nodes of their graph.
func Gradient(y Value, xs []Value) []Value { return Backward([]Seed{{Value: y, Adjoint: one}}, xs) }

// Backward returns the sum over the seeds of adjoint times the gradient by the inputs xs.
func Backward(seeds []Seed, xs []Value) []Value {
	gradient := make([]Value, len(xs))
	g := graphOf(xs)
	if g == nil {
		return gradient
	}
	s := sweep{g: g, nodes: make([]sweepNode, g.nodes.size)}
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
	switch g.Op(id) {
	case OpAffine:
		weights, _ := g.Weights(id)
		for i, operand := range ids {
			s.add(operand, adjoint, Const(weights[i]))
		}
	case OpResult:
		call := &s.nodes[ids[0]]
		call.reached, call.required = true, call.required || !s.optional
	case OpCall:
		s.propagateCall(id)
	case OpSelect:
		s.route(g.Value(ids[0]).IsSet(), ids[1], ids[2], adjoint)
	case OpMin:
		s.route(g.Value(ids[0]).Less(g.Value(ids[1])), ids[0], ids[1], adjoint)
	case OpMax:
		s.route(g.Value(ids[0]).Greater(g.Value(ids[1])), ids[0], ids[1], adjoint)
	default:
		for i, partial := range partials(g.Value(id), g.Args(id)) {
			if partial != zero {
				s.add(ids[i], adjoint, partial)
			}
		}
	}
}

// partials returns the derivatives of y by its operands x.
func partials(y Value, x Args) Args {
	switch y.Op() {
	case OpAdd:
		return Args{one, one}
	case OpSub:
		return Args{one, minusOne}
	case OpNeg:
		return Args{minusOne}
	case OpMul:
		if x[0] == x[1] {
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
		return y.Func().Partials(x, y)
	default:
		return Args{}
	}
}

func (s *sweep) propagateCall(id ID) {
	r, ids := s.g.Routine(id), s.g.Operands(id)
	if r.Pullback == nil {
		return
	}
	in, out, adjoints := make([]Value, r.Inputs), make([]Value, r.Outputs), make([]Value, r.Outputs)
	for i, operand := range ids {
		in[i] = s.g.Value(operand)
	}
	ignored := Bool(s.optional)
	for i := range out {
		result := id + 1 + ID(i)
		out[i], adjoints[i] = s.g.Value(result), s.nodes[result].adjoint
		ignored = ignored.And(adjoints[i].Equal(zero))
	}
	for i, adjoint := range r.Pullback(in, out, adjoints) {
		s.add(ids[i], ignored.Select(zero, adjoint), one)
	}
}

// Required reports, for each node, whether a derivative reaches it from one of the roots along a
// path that passes no select.
func (g *Graph) Required(roots ...Value) []bool {
	return g.reach(roots, func(op Op) bool {
		return op >= OpAdd && op <= OpFMA || op >= OpNeg
	})
}
