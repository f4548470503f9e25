package fuse

import "github.com/carlo-mc/carlo/internal/graph"

// The terms of one observation may share work, as the coordinates of a multivariate density do.
// Left apart, they pass what they share through memory, and need a reverse pass. As one term they
// keep it in registers.

const (
	// A node with more users than maxLocalUses serves many observations.
	maxLocalUses = 16
	// A bundle needs a loop of its own, which pays only for many of one kind.
	minBundles    = 64
	maxBundleSize = 2000
)

// A component is a set of nodes that are joined without passing through a widely used one.
type component struct{ terms, parts, size int32 }

// bundle returns terms with the same sum, in which those of one observation are added together.
func (r *rewriter) bundle(terms []graph.Value) []graph.Value {
	g := r.h
	sets, components := connect(g, terms)
	kinds := map[component]int{}
	for _, c := range components {
		if c.terms > 1 && c.parts <= wide && c.size <= maxBundleSize {
			kinds[c]++
		}
	}
	forms := map[int32]*form{}
	var bundles []*form
	kept := terms[:0]
	for _, term := range terms {
		if term.Graph() == nil || kinds[components[sets[g.Node(term)]]] < minBundles {
			kept = append(kept, term)
			continue
		}
		id := g.Node(term)
		f := forms[sets[id]]
		if f == nil {
			f = &form{}
			forms[sets[id]], bundles = f, append(bundles, f)
		}
		if g.Op(id) == graph.OpAffine {
			f.open(g, id, 1)
		} else {
			f.add(g, id, 1)
		}
	}
	for _, f := range bundles {
		kept = append(kept, r.node(f.constant, f.parts))
	}
	return kept
}

// connect returns the components that the terms depend on, and each node's place among them.
func connect(g *graph.Graph, terms []graph.Value) (sets []int32, components []component) {
	uses := countUses(g, terms)
	// A union-find in which each node points to an older one, or to itself.
	sets = make([]int32, len(uses))
	find := func(i int32) int32 {
		for sets[i] != i {
			sets[i] = sets[sets[i]]
			i = sets[i]
		}
		return i
	}
	for id := range graph.ID(len(uses)) {
		sets[id] = int32(id)
		for _, operand := range g.Operands(id) {
			if uses[id] > 0 && uses[operand] <= maxLocalUses && !isLeaf(g, operand) {
				a, b := find(int32(id)), find(int32(operand))
				sets[max(a, b)] = min(a, b)
			}
		}
	}
	for id, parent := range sets {
		if int(parent) == id {
			sets[id], components = int32(len(components)), append(components, component{})
		} else {
			sets[id] = sets[parent]
		}
		components[sets[id]].size += int32(sizeOf(g, graph.ID(id)))
	}
	for _, term := range terms {
		if term.Graph() != nil {
			c := &components[sets[g.Node(term)]]
			c.terms++
			if c.parts++; term.Op() == graph.OpAffine {
				c.parts += int32(len(g.Operands(g.Node(term))) - 1)
			}
		}
	}
	return sets, components
}
