// Package graph builds expression graphs of float64 values and differentiates them.
//
// A [Value] is a number or a node. Operations on numbers are carried out at once, with the bits
// that every back end gives, so a function written on Values is also its own scalar evaluator.
// Equal expressions share one node, and a node's operands always precede it.
package graph

import "slices"

// An ID names a node of a graph. IDs count from 0 in the order of creation.
type ID int32

// A Graph holds nodes. Building is not safe for concurrent use; reading is.
type Graph struct {
	nodes    paged[node]
	inputs   []Value
	lists    paged[list]
	funcs    []*Func
	tables   []*Table
	routines []*Routine
	index    index
	operands arena[ID]
	weights  arena[float64]
	// Working memory:
	ids     []ID
	numbers []float64
}

type node struct {
	op   Op
	fn   uint16 // of OpApply: its place in funcs
	args [3]ID  // operands first, then any literal
	user ID     // the first node whose youngest operand is this one, or 0
}

// A list holds the operands of a node that has any number of them.
type list struct {
	operands span
	weights  span // of OpAffine: one for each operand, then the constant
}

// New returns an empty graph.
func New() *Graph { return &Graph{} }

// Input adds an input to the graph. Inputs are numbered from 0.
func (g *Graph) Input() Value {
	v := g.Value(g.nodes.push(node{op: OpInput, args: [3]ID{ID(len(g.inputs))}}))
	g.inputs = append(g.inputs, v)
	return v
}

// Inputs returns the inputs added so far. The caller must not change the slice.
func (g *Graph) Inputs() []Value { return g.inputs }

// Len returns the number of nodes.
func (g *Graph) Len() int { return int(g.nodes.size) }

// Op returns the operation of a node.
func (g *Graph) Op(id ID) Op { return g.at(id).op }

// Operands returns the operands of a node. The caller must not change the slice.
func (g *Graph) Operands(id ID) []ID {
	n := g.at(id)
	switch n.op {
	case OpAffine, OpCall:
		return g.operands.at(g.lists.at(n.args[0]).operands)
	case OpApply:
		return n.args[:g.funcs[n.fn].Arity]
	default:
		return n.args[:arity[n.op]]
	}
}

// Literal returns the number of an input, the distance of a shift, the place of a result, or
// what tells one function, table or routine of this graph from another.
func (g *Graph) Literal(id ID) int {
	n := g.at(id)
	switch n.op {
	case OpInput:
		return int(n.args[0])
	case OpApply:
		return int(n.fn)
	case OpShiftLeft, OpShiftRight, OpRotateLeft, OpResult, OpLookup, OpCall:
		return int(n.args[1])
	default:
		return 0
	}
}

// Weights returns the weights and the constant of an OpAffine node.
func (g *Graph) Weights(id ID) (weights []float64, constant float64) {
	w := g.weights.at(g.lists.at(g.at(id).args[0]).weights)
	return w[:len(w)-1], w[len(w)-1]
}

// Table returns the table of an OpLookup node.
func (g *Graph) Table(id ID) *Table { return g.tables[g.Literal(id)] }

// Routine returns the routine of an OpCall node.
func (g *Graph) Routine(id ID) *Routine { return g.routines[g.Literal(id)] }

// Value returns the value of a node: a plain number if the node is a constant.
func (g *Graph) Value(id ID) Value {
	if n := g.at(id); n.op == OpConst {
		return Bits(uint64(uint32(n.args[0])) | uint64(n.args[1])<<32)
	}
	return Value{g, uint64(id)}
}

// Node returns the node of v, which belongs to g or is a number.
func (g *Graph) Node(v Value) ID {
	switch v.g {
	case g:
		return ID(v.bits)
	case nil:
		return g.intern(node{op: OpConst, args: [3]ID{ID(v.bits), ID(v.bits >> 32)}}, -1)
	default:
		panic("graph: values of two graphs are mixed")
	}
}

// Live reports, for each node, whether one of the roots depends on it.
func (g *Graph) Live(roots ...Value) []bool { return g.reach(roots, func(Op) bool { return true }) }

// reach marks the roots, and the operands of each marked node whose operation passes.
func (g *Graph) reach(roots []Value, passes func(Op) bool) []bool {
	live := make([]bool, g.nodes.size)
	for _, v := range roots {
		if v.g != nil {
			live[g.Node(v)] = true
		}
	}
	for id := g.nodes.size - 1; id >= 0; id-- {
		if live[id] && passes(g.Op(id)) {
			for _, operand := range g.Operands(id) {
				live[operand] = true
			}
		}
	}
	return live
}

func (g *Graph) at(id ID) *node { return g.nodes.at(id) }

// build returns the node n with the given operands, of which at least one is not a number.
func build(n node, operands ...Value) Value {
	g := graphOf(operands)
	youngest := ID(0)
	for i, v := range operands {
		n.args[i] = g.Node(v)
		youngest = max(youngest, n.args[i])
	}
	return Value{g, uint64(g.intern(n, youngest))}
}

// buildList is build for a node with any number of operands.
func (g *Graph) buildList(n node, operands []Value, weights []float64) Value {
	g.ids = g.ids[:0]
	youngest := ID(0)
	for _, v := range operands {
		g.ids = append(g.ids, g.Node(v))
		youngest = max(youngest, g.ids[len(g.ids)-1])
	}
	l, shared := list{weights: g.weights.push(weights)}, false
	if l.operands, shared = g.recent(g.ids); !shared {
		l.operands = g.operands.push(g.ids)
	}
	n.args[0] = g.lists.push(l)
	id := g.intern(n, youngest)
	if g.at(id).args[0] != n.args[0] { // the node was there already
		g.lists.size--
		if g.weights.pop(l.weights); !shared {
			g.operands.pop(l.operands)
		}
	}
	return Value{g, uint64(id)}
}

// recent looks for the operands in the last few lists. The rows of a matrix product share theirs.
func (g *Graph) recent(ids []ID) (span, bool) {
	for i := g.lists.size - 1; i >= max(0, g.lists.size-3); i-- {
		if recent := g.lists.at(i).operands; slices.Equal(g.operands.at(recent), ids) {
			return recent, true
		}
	}
	return span{}, false
}

// graphOf returns the graph of the values, or nil if all are numbers.
func graphOf(values []Value) *Graph {
	for _, v := range values {
		if v.g != nil {
			return v.g
		}
	}
	return nil
}

// place returns the position of item in the list, adding it if it is new.
func place[T comparable](items *[]T, item T) int {
	for i := len(*items) - 1; i >= 0; i-- {
		if (*items)[i] == item {
			return i
		}
	}
	*items = append(*items, item)
	return len(*items) - 1
}
