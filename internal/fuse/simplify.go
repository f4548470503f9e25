package fuse

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// simplify returns a function whose outputs add up to the one output of f. In its graph each tree
// of linear steps is one affine node, so that rows of data have one shape whatever zeros, ones
// and repeated values they hold.
func simplify(f *graph.Function) *graph.Function {
	g, h := f.Graph(), graph.New()
	for range g.Inputs() {
		h.Input()
	}
	total := f.Outputs()[0]
	if total.Graph() == nil {
		return h.Function(total)
	}
	s := split(g, g.Node(total))
	s.gatherSquares()
	r := rewriter{g: g, h: h}
	r.rewrite(s)

	outputs := append(make([]graph.Value, 0, 1+len(s.leaves)+len(s.squares)), graph.Const(s.constant))
	s.terms(func(leaves []leaf) {
		r.form.reset()
		for _, l := range leaves {
			r.form.parts = append(r.form.parts, l.weighted)
		}
		outputs = append(outputs, r.affine(r.form))
	})
	for _, q := range s.squares {
		term := r.affine(q.form).Square().Mul(r.factor(q.factor))
		outputs = append(outputs, graph.Affine(0, []float64{q.weight}, []graph.Value{term}))
	}
	return h.Function(r.bundle(outputs)...)
}

// A rewriter copies from g to h what a sum needs.
type rewriter struct {
	g, h   *graph.Graph
	images []graph.ID
	merger
	form, stack, image form
	weights            []float64
	values             []graph.Value
}

func (r *rewriter) rewrite(s *sum) {
	g := r.g
	uses := make(counts, len(s.uses))
	absorbed := make([]bool, len(uses))
	for _, l := range s.leaves {
		uses.add(l.id, 1)
	}
	for _, q := range s.squares {
		for _, p := range q.parts {
			uses.add(p.id, 1)
		}
		for _, id := range q.factor.nodes() {
			if id != absent {
				uses.add(id, 1)
			}
		}
	}
	uses.spread(g)
	for id := range graph.ID(len(uses)) {
		if uses[id] > 0 && isLinear(g, id) {
			for _, operand := range g.Operands(id) {
				absorbed[operand] = uses[operand] == 1 && isLinear(g, operand)
			}
		}
	}
	r.images = make([]graph.ID, len(uses))
	for id := range graph.ID(len(uses)) {
		switch {
		case uses[id] == 0 || absorbed[id] || g.Op(id) == graph.OpConst || g.Op(id) == graph.OpResult:
		case g.Op(id) == graph.OpInput:
			r.set(id, r.h.Inputs()[g.Literal(id)])
		case isLinear(g, id):
			r.form.reset()
			r.form.parts = append(r.form.parts, weighted{id, 1})
			r.form.expand(g, &r.stack, func(part graph.ID) bool { return part == id || absorbed[part] })
			r.set(id, r.affine(r.form))
		case g.Op(id) == graph.OpCall:
			for i, result := range g.Routine(id).Call(r.operands(id)...) {
				if at := id + 1 + graph.ID(i); int(at) < len(uses) {
					r.set(at, result)
				}
			}
		case isSquare(g, id) && isSharedQuotient(g, g.Operands(id)[0], uses):
			x := r.operands(g.Operands(id)[0])
			r.set(id, x[0].Mul(x[1].Inverse()).Square())
		default:
			r.set(id, g.Rebuild(id, r.operands(id)))
		}
	}
}

// isSharedQuotient reports whether a node divides by something whose inverse many can share.
func isSharedQuotient(g *graph.Graph, id graph.ID, uses counts) bool {
	return g.Op(id) == graph.OpDiv && uses[g.Operands(id)[1]] > 4 && g.Op(g.Operands(id)[1]) != graph.OpConst
}

func (r *rewriter) set(id graph.ID, v graph.Value) { r.images[id] = r.h.Node(v) }

func (r *rewriter) get(id graph.ID) graph.Value {
	if r.g.Op(id) == graph.OpConst {
		return r.g.Value(id)
	}
	return r.h.Value(r.images[id])
}

func (r *rewriter) operands(id graph.ID) []graph.Value {
	r.values = r.values[:0]
	for _, operand := range r.g.Operands(id) {
		r.values = append(r.values, r.get(operand))
	}
	return r.values
}

const (
	// A form with more parts than wide is not a row of an ordinary design matrix.
	wide = 32
	// A form with more parts than huge is added up in chunks, which roll into a loop.
	huge, chunk = 4096, 64
)

// affine returns the node of h for a form in nodes of g.
func (r *rewriter) affine(f form) graph.Value {
	image := &r.image
	image.parts, image.constant = image.parts[:0], f.constant
	for _, p := range f.parts {
		if id := r.images[p.id]; r.h.Op(id) == graph.OpAffine && len(r.h.Operands(id)) == 1 {
			image.open(r.h, id, p.weight)
		} else {
			image.add(r.h, id, p.weight)
		}
	}
	if len(image.parts) > wide {
		r.merge(image)
		r.dropZerosIfSparse(image)
	}
	if len(image.parts) == 1 && image.parts[0].weight == 1 && image.constant == 0 {
		return r.h.Value(image.parts[0].id)
	}
	if len(image.parts) <= huge {
		return r.node(image.constant, image.parts)
	}
	sums := []graph.Value{graph.Const(image.constant)}
	for parts := range slices.Chunk(image.parts, chunk) {
		sums = append(sums, r.node(0, parts))
	}
	return graph.Sum(sums)
}

func (r *rewriter) dropZerosIfSparse(f *form) {
	zeros := 0
	for _, p := range f.parts {
		if p.weight == 0 {
			zeros++
		}
	}
	if 4*zeros > 3*len(f.parts) {
		f.parts = slices.DeleteFunc(f.parts, func(p weighted) bool { return p.weight == 0 })
	}
}

func (r *rewriter) node(constant float64, parts []weighted) graph.Value {
	r.weights, r.values = r.weights[:0], r.values[:0]
	for _, p := range parts {
		r.weights, r.values = append(r.weights, p.weight), append(r.values, r.h.Value(p.id))
	}
	return graph.Affine(constant, r.weights, r.values)
}

func (r *rewriter) factor(f factor) graph.Value {
	v := graph.Const(1)
	if f.scale != absent {
		v = r.get(f.scale).Inverse().Square()
	}
	if f.times != absent {
		v = v.Mul(r.get(f.times))
	}
	if f.over != absent {
		v = v.Div(r.get(f.over))
	}
	return v
}
