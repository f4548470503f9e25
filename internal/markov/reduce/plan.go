package reduce

import (
	"context"
	"errors"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// A Cost is the memory and the work of an elimination.
type Cost struct {
	Entries  float64 // float64s kept
	Products float64 // multiplications
}

// ErrTooCostly says that an elimination would exceed its budget.
var ErrTooCostly = errors.New("elimination would take too much time or memory")

// add counts the elimination of states that all have the same neighbours.
func (c *Cost) add(states, neighbours int) {
	s, n := float64(states), float64(neighbours)
	c.Entries += s * (s + 2*n)
	c.Products += s * (s*s/3 + s*n + n*n)
}

func (c Cost) exceeds(budget Cost) bool {
	return c.Entries > budget.Entries || c.Products > budget.Products
}

// A plan is an order of elimination, cut into groups of states that go together in a dense matrix.
// The root comes last, and stays.
type plan struct {
	order, place []int32 // inverses of each other
	groups       []group
	transpose    *sparse.Matrix // nil if there is one group
	cost         Cost
}

type group struct {
	states   int32
	children int32 // the groups that pass their remains to it: the latest that have not yet done so
}

// naturalPlan keeps the states in their order, as one group.
func naturalPlan(n, root int) *plan {
	p := &plan{order: make([]int32, n), place: make([]int32, n), groups: []group{{states: int32(n)}}}
	for i := range n {
		at := i
		if i == root {
			at = n - 1
		} else if i > root {
			at--
		}
		p.order[at], p.place[i] = int32(i), int32(at)
	}
	p.cost.add(n, 0)
	return p
}

// A branch is a pivot in the tree that says which elimination feeds which.
type branch struct {
	pivot
	parent, host   int32 // host is the branch whose group it has joined, or itself
	zeros          int   // entries that joining has added
	children, size int32 // groups just below it, and states at or below it
	groups         int32 // at or below it
	next           int32 // the next free place for its own states
}

// sparsePlan orders the states by minimum degree.
func sparsePlan(ctx context.Context, m *sparse.Matrix, root int, budget Cost) (*plan, error) {
	n := m.Len()
	p := &plan{order: make([]int32, n), place: make([]int32, n), transpose: m.Transpose()}
	q := newQuotient(m, p.transpose, root)
	postponed := int32(n) - q.remaining
	pivots, err := q.order(ctx, budget)
	if err != nil {
		return nil, err
	}
	tree, branchOf := q.tree(pivots, postponed)
	amalgamate(tree)
	p.layOut(tree, postponed)
	if p.cost.exceeds(Cost{1.5 * budget.Entries, 1.5 * budget.Products}) {
		return nil, ErrTooCostly
	}
	for i := range int32(n) {
		at := int32(n - 1)
		if int(i) != root {
			b := &tree[tree[branchOf[i]].host]
			at = b.next
			b.next++
		}
		p.order[at], p.place[i] = i, at
	}
	return p, nil
}

// tree returns a branch for each pivot and a last one for the postponed states, and each state's.
func (q *quotient) tree(pivots []pivot, postponed int32) (tree []branch, branchOf []int32) {
	top := int32(len(pivots))
	tree, branchOf = make([]branch, top+1), nones(len(q.nodes))
	for b, p := range pivots {
		branchOf[p.node] = int32(b)
	}
	for b, p := range pivots {
		tree[b] = branch{pivot: p, parent: top, host: int32(b)}
		if into := q.nodes[p.node].into; into != none {
			tree[b].parent = branchOf[into]
		}
	}
	tree[top] = branch{pivot: pivot{states: postponed}, parent: none, host: top}
	for i := range int32(len(branchOf)) {
		end := i
		for branchOf[end] == none && q.nodes[end].into != none {
			end = q.nodes[end].into
		}
		if branchOf[end] == none {
			branchOf[end] = top
		}
		for j := i; j != end; j = q.nodes[j].into {
			branchOf[j] = branchOf[end]
		}
	}
	return tree, branchOf
}

// amalgamate joins a branch to its parent where that adds few zeros, since one large dense matrix
// is quicker than two small ones.
func amalgamate(tree []branch) {
	for b := range tree[:len(tree)-1] {
		child, parent := &tree[b], &tree[tree[b].parent]
		states := int(child.states + parent.states)
		zeros := child.zeros + parent.zeros + int(child.states)*int(parent.states+parent.neighbours-child.neighbours)
		if zeros <= 24+states*(states/2+int(parent.neighbours))/8 {
			child.host, parent.states, parent.zeros = child.parent, int32(states), zeros
		}
	}
	for b := len(tree) - 2; b >= 0; b-- {
		tree[b].host, tree[b].parent = tree[tree[b].host].host, tree[tree[b].parent].host
	}
}

// layOut puts each group just after those below it.
func (p *plan) layOut(tree []branch, postponed int32) {
	for i := range tree {
		if b := &tree[i]; b.host == int32(i) {
			b.size, b.groups = b.size+b.states, b.groups+1
			if b.parent != none {
				parent := &tree[b.parent]
				parent.size, parent.groups, parent.children = parent.size+b.size, parent.groups+b.groups, parent.children+1
			}
		}
	}
	p.groups = make([]group, tree[len(tree)-1].groups)
	// From the top down, size and groups turn into the ends of the room left below each branch.
	for i := len(tree) - 1; i >= 0; i-- {
		b := &tree[i]
		if b.host != int32(i) {
			continue
		}
		if b.parent != none {
			parent := &tree[b.parent]
			b.size, parent.size = parent.size, parent.size-b.size
			b.groups, parent.groups = parent.groups, parent.groups-b.groups
		}
		b.size, b.groups = b.size-b.states, b.groups-1
		b.next, p.groups[b.groups] = b.size, group{b.states, b.children}
		p.cost.add(int(b.states), int(b.neighbours+min(postponed, b.neighbours)))
	}
}
