package graph

// Expand returns the same function in a new graph with no OpApply or OpAffine among the nodes
// that its outputs need. Inputs keep their numbers.
func (f *Function) Expand() *Function {
	e := expander{g: New(), expanded: map[Value]Value{}}
	c := NewCopier(f.g)
	for _, input := range f.g.inputs {
		c.Set(ID(input.bits), e.g.Input())
	}
	for id, live := range f.live {
		if live && f.g.Op(ID(id)) != OpInput {
			c.Set(ID(id), e.expand(c.Copy(ID(id))))
		}
	}
	outputs := make([]Value, len(f.outputs))
	for i, v := range f.outputs {
		outputs[i] = c.Image(v)
	}
	expanded := e.g.Function(outputs...)
	for id, live := range expanded.live {
		if op := e.g.Op(ID(id)); live && (op == OpApply || op == OpAffine) {
			return expanded.Expand() // an expansion was written with other functions
		}
	}
	return expanded
}

type expander struct {
	g        *Graph
	expanded map[Value]Value
}

// expand opens v by one level.
func (e *expander) expand(v Value) Value {
	op := v.Op()
	if op != OpApply && op != OpAffine {
		return v
	}
	if result, ok := e.expanded[v]; ok {
		return result
	}
	id := ID(v.bits)
	var result Value
	if op == OpApply {
		result = v.Func().Expand(e.g.Args(id))
	} else {
		weights, constant := e.g.Weights(id)
		result = Dot(Const(constant), len(weights), func(i int) (Value, Value) { return v.Operand(i), Const(weights[i]) })
	}
	e.expanded[v] = result
	return result
}

// Args returns the operands of a node that has at most three.
func (g *Graph) Args(id ID) Args {
	var x Args
	for i, operand := range g.Operands(id) {
		x[i] = g.Value(operand)
	}
	return x
}

// Dot returns start plus the products of n pairs, as fused multiply-adds. A long sum runs as
// several chains, so that it does not wait on the latency of each step.
func Dot(start Value, n int, pair func(i int) (x, y Value)) Value {
	const longChain = 12
	sums := [4]Value{start}
	chains := min(len(sums), 1+n/longChain)
	for i := range n {
		x, y := pair(i)
		sums[i%chains] = x.FMA(y, sums[i%chains])
	}
	return sums[0].Add(sums[1]).Add(sums[2].Add(sums[3]))
}
