package reduce

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// A quotient is the graph of an elimination in progress, for the approximate minimum degree
// ordering (Amestoy, Davis and Duff, 1996). An eliminated node stands for the clique that it left
// among its neighbours, and nodes with the same neighbours merge.
type quotient struct {
	nodes     []node
	lists     []int32
	byDegree  []int32 // the head of a list of the live nodes of each degree
	least     int32   // no live node has a lower degree
	remaining int32   // states
	clock     int     // marks below it are stale
	byHash    []int32
}

type node struct {
	start          int   // of its list: cliques and then nodes, or the members of a clique
	mark           int   // for a clique, the clock plus its states outside the newest clique
	length         int32 // of its list
	cliques        int32 // in its list
	states         int32 // that it stands for; 0 unless live, and negated within the newest clique
	degree         int32 // a bound on its neighbouring states, or the states of a clique
	next, previous int32 // in a list by degree; or by hash, and the hash
	into           int32 // the node that it merged with or the clique that absorbed it, or none
}

const none = -1

// A pivot is a set of states that are eliminated together.
type pivot struct {
	node               int32
	states, neighbours int32
}

// newQuotient joins the states that m joins either way, but for the root and the states with very
// many neighbours, which are best left to the end.
func newQuotient(m, transpose *sparse.Matrix, root int) *quotient {
	n := m.Len()
	q := &quotient{nodes: make([]node, n), lists: make([]int32, 0, 3*len(m.To)), byDegree: nones(n + 1), byHash: nones(n), clock: 1}
	seen, included := nones(n), make([]bool, n)
	for i := range included {
		included[i] = i != root && float64(len(m.Targets(i))+len(transpose.Targets(i))) < 64+10*math.Sqrt(float64(n))
	}
	for i := int32(n) - 1; i >= 0; i-- {
		v := &q.nodes[i]
		if v.into = none; !included[i] {
			continue
		}
		v.start, v.states, seen[i] = len(q.lists), 1, i
		for _, neighbours := range [...][]int32{m.Targets(int(i)), transpose.Targets(int(i))} {
			for _, j := range neighbours {
				if included[j] && seen[j] != i {
					q.lists, seen[j] = append(q.lists, j), i
				}
			}
		}
		v.length = int32(len(q.lists) - v.start)
		v.degree = v.length
		q.link(i)
		q.remaining++
	}
	return q
}

func nones(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = none
	}
	return list
}

func (q *quotient) list(v *node) []int32 { return q.lists[v.start : v.start+int(v.length)] }

func (q *quotient) link(i int32) {
	v := &q.nodes[i]
	v.next, v.previous = q.byDegree[v.degree], none
	if v.next != none {
		q.nodes[v.next].previous = i
	}
	q.byDegree[v.degree], q.least = i, min(q.least, v.degree)
}

func (q *quotient) unlink(v *node) {
	if v.next != none {
		q.nodes[v.next].previous = v.previous
	}
	if v.previous != none {
		q.nodes[v.previous].next = v.next
	} else {
		q.byDegree[v.degree] = v.next
	}
}

// order eliminates all nodes, and gives up as soon as the cost must exceed the budget.
func (q *quotient) order(ctx context.Context, budget Cost) ([]pivot, error) {
	var pivots []pivot
	var spent Cost
	for q.remaining > 0 {
		for q.byDegree[q.least] == none {
			q.least++
		}
		p := q.eliminate(q.byDegree[q.least])
		pivots = append(pivots, p)
		spent.add(int(p.states), int(p.neighbours))
		ahead := float64(q.remaining) * float64(p.neighbours) / 2 // most states that remain have as many neighbours
		if (Cost{spent.Entries + ahead, spent.Products}).exceeds(budget) {
			return nil, ErrTooCostly
		}
		if len(pivots)%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return pivots, nil
}

func (q *quotient) eliminate(i int32) pivot {
	v := &q.nodes[i]
	q.unlink(v)
	p := pivot{node: i, states: v.states}
	v.states = 0
	members := q.formClique(i)
	q.markOverlaps(members)
	for _, j := range members {
		if u := &q.nodes[j]; q.prune(j, i) {
			p.neighbours -= u.states
		} else { // it has no neighbour outside the clique, so it goes at no further cost
			p.states -= u.states
			u.states, u.into = 0, i
		}
	}
	q.clock += len(q.nodes) + 1
	q.mergeTwins(members)
	q.remaining -= p.states
	kept := members[:0]
	for _, j := range members {
		if u := &q.nodes[j]; u.states != 0 {
			u.states = -u.states
			u.degree = min(u.degree+p.neighbours, q.remaining) - u.states
			q.link(j)
			kept = append(kept, j)
		}
	}
	v.length, v.degree, q.lists = int32(len(kept)), p.neighbours, q.lists[:v.start+len(kept)]
	return p
}

// formClique gathers the neighbours of node i as its new list, and absorbs its cliques.
func (q *quotient) formClique(i int32) []int32 {
	v := &q.nodes[i]
	old, start := q.list(v), len(q.lists)
	gather := func(list []int32) {
		for _, j := range list {
			if u := &q.nodes[j]; u.states > 0 {
				q.unlink(u)
				u.states, q.lists = -u.states, append(q.lists, j)
			}
		}
	}
	for _, c := range old[:v.cliques] {
		gather(q.list(&q.nodes[c]))
		q.nodes[c].into = i
	}
	gather(old[v.cliques:])
	v.start = start
	return q.lists[start:]
}

func (q *quotient) markOverlaps(members []int32) {
	for _, j := range members {
		u := &q.nodes[j]
		for _, c := range q.list(u)[:u.cliques] {
			clique := &q.nodes[c]
			if clique.mark < q.clock {
				clique.mark = q.clock + int(clique.degree)
			}
			clique.mark += int(u.states)
		}
	}
}

// prune puts the newest clique in the list of member j, in place of all that it covers, and bounds
// the degree of j outside it. It reports whether anything lies outside.
func (q *quotient) prune(j, newest int32) bool {
	u := &q.nodes[j]
	list, kept, outside, hash := q.list(u), 0, 0, uint32(0)
	for _, c := range list[:u.cliques] {
		switch clique := &q.nodes[c]; {
		case clique.into != none:
		case clique.mark == q.clock: // it lies wholly within the newest
			clique.into = newest
		default:
			list[kept], kept, outside, hash = c, kept+1, outside+clique.mark-q.clock, hash+uint32(c)
		}
	}
	cliques := kept
	for _, k := range list[u.cliques:] {
		if states := q.nodes[k].states; states > 0 {
			list[kept], kept, outside, hash = k, kept+1, outside+int(states), hash+uint32(k)
		}
	}
	if outside == 0 {
		return false
	}
	list[kept] = list[cliques] // there is room, since the pivot or one of its cliques has gone
	list[cliques] = newest
	u.cliques, u.length, u.degree = int32(cliques+1), int32(kept+1), int32(min(int(u.degree), outside))
	u.previous = int32(hash % uint32(min(len(q.byHash), 1<<14-3)))
	u.next, q.byHash[u.previous] = q.byHash[u.previous], j
	return true
}

// mergeTwins merges members that have the same list.
func (q *quotient) mergeTwins(members []int32) {
	for _, j := range members {
		if q.nodes[j].states == 0 {
			continue
		}
		bucket := &q.byHash[q.nodes[j].previous]
		for i := *bucket; i != none && q.nodes[i].next != none; i = q.nodes[i].next {
			u := &q.nodes[i]
			if u.states == 0 {
				continue
			}
			for _, k := range q.list(u) {
				q.nodes[k].mark = q.clock
			}
			for k := u.next; k != none; k = q.nodes[k].next {
				if twin := &q.nodes[k]; twin.states != 0 && twin.length == u.length && q.allMarked(q.list(twin)) {
					u.states, twin.states, twin.into = u.states+twin.states, 0, i
				}
			}
			q.clock++
		}
		*bucket = none
	}
}

func (q *quotient) allMarked(list []int32) bool {
	for _, k := range list {
		if q.nodes[k].mark != q.clock {
			return false
		}
	}
	return true
}
