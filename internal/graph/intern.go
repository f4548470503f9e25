package graph

import (
	"math"
	"slices"
)

// An index is an open-addressed set of nodes.
type index struct {
	slots []slot
	used  int
}

type slot struct {
	hash uint32
	next ID // the node's ID plus 1, so that 0 is an empty slot
}

// intern returns the node equal to n, adding it if there is none. Most nodes are the first user
// of their youngest operand and are found through it, which spares a cache miss in the index.
func (g *Graph) intern(n node, youngest ID) ID {
	if youngest >= 0 {
		operand := g.at(youngest)
		if operand.user == 0 {
			operand.user = g.nodes.push(n)
			return operand.user
		}
		if g.equal(g.at(operand.user), &n) {
			return operand.user
		}
	}
	if 2*g.index.used >= len(g.index.slots) {
		g.index.grow()
	}
	hash, mask := g.hash(&n), uint32(len(g.index.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := &g.index.slots[i]
		if s.next == 0 {
			*s = slot{hash, g.nodes.push(n) + 1}
			g.index.used++
			return s.next - 1
		}
		if s.hash == hash && g.equal(g.at(s.next-1), &n) {
			return s.next - 1
		}
	}
}

func (x *index) grow() {
	old := x.slots
	x.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		if s.next == 0 {
			continue
		}
		i := s.hash & mask
		for x.slots[i].next != 0 {
			i = (i + 1) & mask
		}
		x.slots[i] = s
	}
}

func (g *Graph) equal(a, b *node) bool {
	if a.op != b.op || a.fn != b.fn {
		return false
	}
	if a.op != OpAffine && a.op != OpCall {
		return a.args == b.args
	}
	x, y := g.lists.at(a.args[0]), g.lists.at(b.args[0])
	return a.args[1] == b.args[1] && slices.Equal(g.operands.at(x.operands), g.operands.at(y.operands)) &&
		slices.Equal(g.weights.at(x.weights), g.weights.at(y.weights))
}

func (g *Graph) hash(n *node) uint32 {
	h := Mix(uint64(n.op)<<16|uint64(n.fn), uint64(uint32(n.args[1]))<<32|uint64(uint32(n.args[2])))
	if n.op != OpAffine && n.op != OpCall {
		return uint32(Mix(h, uint64(n.args[0])))
	}
	l := g.lists.at(n.args[0])
	for _, id := range g.operands.at(l.operands) {
		h = Mix(h, uint64(id))
	}
	for _, w := range g.weights.at(l.weights) {
		h = Mix(h, math.Float64bits(w))
	}
	return uint32(h)
}

// Mix folds a word into a running hash.
func Mix(hash, word uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash = (hash*odd ^ word ^ word>>32) * odd
	return hash ^ hash>>32
}
