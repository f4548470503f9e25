package fuse

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A weighted is a node with its weight in a sum.
type weighted struct {
	id     graph.ID
	weight float64
}

// A form is constant + Σ weight·node.
type form struct {
	parts    []weighted
	constant float64
}

func (f *form) reset() { f.parts, f.constant = f.parts[:0], 0 }

// isLinear reports whether a node is a sum of constant multiples of its operands. A division by a
// constant does not count: it is the one such step that turns exact integers inexact.
func isLinear(g *graph.Graph, id graph.ID) bool {
	switch g.Op(id) {
	case graph.OpAdd, graph.OpSub, graph.OpNeg, graph.OpAffine:
		return true
	case graph.OpMul, graph.OpFMA:
		return g.Op(g.Operands(id)[1]) == graph.OpConst
	default:
		return false
	}
}

// isScaled is isLinear with division by a constant allowed.
func isScaled(g *graph.Graph, id graph.ID) bool {
	return isLinear(g, id) || g.Op(id) == graph.OpDiv && g.Op(g.Operands(id)[1]) == graph.OpConst
}

// open adds scale times a node, for which isScaled holds, to the form in terms of its operands.
// The parts are added last first, so that a form used as a stack gives them back in order.
func (f *form) open(g *graph.Graph, id graph.ID, scale float64) {
	x := g.Operands(id)
	switch g.Op(id) {
	case graph.OpAdd:
		f.add(g, x[1], scale)
		f.add(g, x[0], scale)
	case graph.OpSub:
		f.add(g, x[1], -scale)
		f.add(g, x[0], scale)
	case graph.OpNeg:
		f.add(g, x[0], -scale)
	case graph.OpMul:
		f.add(g, x[0], scale*g.Value(x[1]).Float())
	case graph.OpDiv:
		f.add(g, x[0], scale/g.Value(x[1]).Float())
	case graph.OpFMA:
		f.add(g, x[0], scale*g.Value(x[1]).Float())
		f.add(g, x[2], scale)
	default:
		weights, constant := g.Weights(id)
		f.constant = math.FMA(scale, constant, f.constant)
		for i := len(x) - 1; i >= 0; i-- {
			f.parts = append(f.parts, weighted{x[i], scale * weights[i]})
		}
	}
}

func (f *form) add(g *graph.Graph, id graph.ID, weight float64) {
	if g.Op(id) == graph.OpConst {
		f.constant = math.FMA(weight, g.Value(id).Float(), f.constant)
	} else {
		f.parts = append(f.parts, weighted{id, weight})
	}
}

// expand replaces the form, opening each part for which opens holds, down to those for which it
// does not. It uses stack as working memory.
func (f *form) expand(g *graph.Graph, stack *form, opens func(graph.ID) bool) {
	stack.parts, stack.constant = stack.parts[:0], f.constant
	for i := len(f.parts) - 1; i >= 0; i-- {
		stack.parts = append(stack.parts, f.parts[i])
	}
	f.parts = f.parts[:0]
	for len(stack.parts) > 0 {
		top := stack.parts[len(stack.parts)-1]
		stack.parts = stack.parts[:len(stack.parts)-1]
		if opens(top.id) {
			stack.open(g, top.id, top.weight)
		} else {
			f.parts = append(f.parts, top)
		}
	}
	f.constant = stack.constant
}

// A merger adds up the weights of equal nodes in a form.
type merger struct{ places []int32 }

func (m *merger) merge(f *form) {
	kept := f.parts[:0]
	for _, p := range f.parts {
		if int(p.id) >= len(m.places) {
			m.places = append(m.places, make([]int32, int(p.id)+1-len(m.places))...)
		}
		if at := m.places[p.id]; int(at) < len(kept) && kept[at].id == p.id {
			kept[at].weight += p.weight
		} else {
			m.places[p.id], kept = int32(len(kept)), append(kept, p)
		}
	}
	f.parts = kept
}

// counts holds a small number for each node, which stops growing at its largest value.
type counts []uint8

func (c counts) add(id graph.ID, n uint8) { c[id] = uint8(min(int(c[id])+int(n), math.MaxUint8)) }

// countUses counts the uses of each node by the outputs and by the nodes that they need.
func countUses(g *graph.Graph, outputs []graph.Value) counts {
	uses := make(counts, g.Len())
	for _, v := range outputs {
		if v.Graph() != nil {
			uses.add(g.Node(v), 1)
		}
	}
	uses.spread(g)
	return uses
}

// spread completes a count of uses, given those from outside the graph. It is 0 for a dead node.
func (c counts) spread(g *graph.Graph) {
	for id := graph.ID(len(c)) - 1; id >= 0; id-- {
		if c[id] > 0 {
			for _, operand := range g.Operands(id) {
				c.add(operand, 1)
			}
		}
	}
}
