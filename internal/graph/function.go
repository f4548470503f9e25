package graph

// A Function is a finished graph with its outputs. It is safe for concurrent use as long as
// nothing is added to the graph.
type Function struct {
	g       *Graph
	outputs []Value
	live    []bool
}

// Function returns the function from all of the graph's inputs to the outputs.
func (g *Graph) Function(outputs ...Value) *Function {
	return &Function{g, outputs, g.Live(outputs...)}
}

// Trace returns the function that build computes from the given number of inputs.
func Trace(inputs int, build func(x []Value) []Value) *Function {
	g := New()
	x := make([]Value, inputs)
	for i := range x {
		x[i] = g.Input()
	}
	return g.Function(build(x)...)
}

// Graph returns the graph of f.
func (f *Function) Graph() *Graph { return f.g }

// Outputs returns the outputs of f. The caller must not change the slice.
func (f *Function) Outputs() []Value { return f.outputs }

// Apply returns the outputs for the arguments, which are numbers or nodes of another graph.
func (f *Function) Apply(args ...Value) []Value {
	c := NewCopier(f.g)
	for i, input := range f.g.inputs {
		c.Set(ID(input.bits), args[i])
	}
	for id, live := range f.live {
		if live && f.g.Op(ID(id)) != OpInput {
			c.Copy(ID(id))
		}
	}
	results := make([]Value, len(f.outputs))
	for i, v := range f.outputs {
		results[i] = c.Image(v)
	}
	return results
}

// A Copier rebuilds the nodes of a graph on other values. Operands are copied before their users.
type Copier struct {
	g      *Graph
	images []Value
	args   []Value
}

// NewCopier returns a copier for the nodes that g has now.
func NewCopier(g *Graph) *Copier { return &Copier{g: g, images: make([]Value, g.nodes.size)} }

// Set makes v stand for a node.
func (c *Copier) Set(id ID, v Value) { c.images[id] = v }

// Get returns what stands for a node.
func (c *Copier) Get(id ID) Value { return c.images[id] }

// Image returns what stands for v. A number stands for itself.
func (c *Copier) Image(v Value) Value {
	if v.g == nil {
		return v
	}
	return c.images[v.bits]
}

// Copy applies the operation of a node to what stands for its operands, and sets the result.
// Copying a call sets all of its results.
func (c *Copier) Copy(id ID) Value {
	c.args = c.args[:0]
	for _, operand := range c.g.Operands(id) {
		c.args = append(c.args, c.images[operand])
	}
	switch c.g.Op(id) {
	case OpCall:
		copy(c.images[id+1:], c.g.Routine(id).Call(c.args...))
	case OpResult:
	default:
		c.images[id] = c.g.Rebuild(id, c.args)
	}
	return c.images[id]
}

// Rebuild applies the operation of a node, other than an input, a call or a result, to x.
func (g *Graph) Rebuild(id ID, x []Value) Value {
	switch op := g.Op(id); op {
	case OpConst:
		return g.Value(id)
	case OpMul:
		return x[0].Mul(x[1])
	case OpDiv:
		return x[0].Div(x[1])
	case OpFMA:
		return x[0].FMA(x[1], x[2])
	case OpSelect:
		return x[0].IsSet().Select(x[1], x[2])
	case OpNeg:
		return x[0].Neg()
	case OpAbs:
		return x[0].Abs()
	case OpSqrt, OpFloor, OpRound:
		return unary(op, x[0])
	case OpShiftLeft, OpShiftRight, OpRotateLeft:
		return shift(op, x[0], g.Literal(id))
	case OpLookup:
		return g.Table(id).Lookup(x[0])
	case OpAffine:
		weights, constant := g.Weights(id)
		return Affine(constant, weights, x)
	case OpApply:
		return g.funcs[g.Literal(id)].Apply(x...)
	default:
		return binary(op, x[0], x[1])
	}
}
