package fuse

import (
	"cmp"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A sum is a value split into the parts that are added up.
type sum struct {
	g        *graph.Graph
	uses     counts
	widths   counts // for a linear node, the leaves of its tree; 1 for any other
	constant float64
	leaves   []leaf
	squares  []square
}

// A leaf is a part of the sum. Leaves of one term were added to it together, as the parts of one
// observation's log density are, and are likely to share work.
type leaf struct {
	weighted
	term graph.ID
}

// maxTermWidth is the most leaves that are kept together as a term.
const maxTermWidth = 12

// split finds the weight of each leaf in one sweep, so that repeats merge and linear parts
// collapse onto the nodes that they are linear in.
func split(g *graph.Graph, root graph.ID) *sum {
	s := &sum{g: g, uses: make(counts, root+1), widths: make(counts, root+1)}
	s.uses[root] = 1
	s.uses.spread(g)
	for id := range root + 1 {
		if s.uses[id] > 0 && isScaled(g, id) {
			for _, operand := range g.Operands(id) {
				s.widths.add(id, s.widths[operand])
			}
		} else if g.Op(id) != graph.OpConst {
			s.widths[id] = 1
		}
	}
	weights := make([]float64, root+1)
	terms := make([]graph.ID, root+1) // the term's ID plus 1, or 0 if the sum does not reach the node
	weights[root], terms[root] = 1, root+1
	var f form
	for id := root; id >= 0; id-- {
		switch {
		case terms[id] == 0:
		case !isScaled(g, id):
			s.leaves = append(s.leaves, leaf{weighted{id, weights[id]}, terms[id] - 1})
		default:
			f.parts = f.parts[:0]
			f.open(g, id, weights[id])
			for _, p := range f.parts {
				weights[p.id] += p.weight
				if s.widths[id] <= maxTermWidth && (terms[p.id] == 0 || terms[p.id] == terms[id]) {
					terms[p.id] = terms[id]
				} else {
					terms[p.id] = p.id + 1
				}
			}
		}
	}
	s.constant = f.constant
	slices.Reverse(s.leaves)
	return s
}

// terms calls visit with the leaves of each term.
func (s *sum) terms(visit func(leaves []leaf)) {
	slices.SortStableFunc(s.leaves, func(a, b leaf) int { return cmp.Compare(a.term, b.term) })
	for start, end := 0, 0; start < len(s.leaves); start = end {
		for end < len(s.leaves) && s.leaves[end].term == s.leaves[start].term {
			end++
		}
		visit(s.leaves[start:end])
	}
}
