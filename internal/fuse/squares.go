package fuse

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A square is a term weight·factor·form².
type square struct {
	form
	weight float64
	factor factor
}

// A factor is times/(over·scale²), where a node that is absent stands for 1.
type factor struct {
	times, over, scale graph.ID
	negative           bool // the sign of the weights, since only squares of one sign can be reduced
}

const absent graph.ID = -1

func (f factor) nodes() [3]graph.ID { return [3]graph.ID{f.times, f.over, f.scale} }

func isSquare(g *graph.Graph, id graph.ID) bool {
	return g.Op(id) == graph.OpMul && g.Operands(id)[0] == g.Operands(id)[1]
}

// matchSquare sees whether a leaf is factor·base².
func matchSquare(g *graph.Graph, l weighted) (base weighted, f factor, ok bool) {
	f = factor{absent, absent, absent, l.weight < 0}
	id := l.id
	switch op, x := g.Op(id), g.Operands(id); {
	case isSquare(g, id):
	case op == graph.OpDiv && isSquare(g, x[0]):
		id, f.over = x[0], x[1]
	case op == graph.OpMul && isSquare(g, x[0]):
		id, f.times = x[0], x[1]
	case op == graph.OpMul && isSquare(g, x[1]):
		id, f.times = x[1], x[0]
	default:
		return base, f, false
	}
	base = weighted{g.Operands(id)[0], l.weight}
	if x := g.Operands(base.id); g.Op(base.id) == graph.OpDiv && g.Op(x[0]) != graph.OpConst {
		if c, isNumber := g.Value(x[1]).Number(); isNumber {
			base = weighted{x[0], l.weight / c / c}
		} else {
			base.id, f.scale = x[0], x[1]
		}
	}
	return base, f, base.weight != 0 && base.weight-base.weight == 0
}

// gatherSquares moves the leaves that are squares with a common factor to s.squares, in fewer
// rows where it can. A Gaussian regression of any length comes down to a triangle of its
// predictors.
func (s *sum) gatherSquares() {
	sizes := map[factor]int{}
	for _, l := range s.leaves {
		if _, f, ok := matchSquare(s.g, l.weighted); ok && (f.scale == absent || s.uses[f.scale] > 2 || s.uses[l.id] > 1) {
			sizes[f]++
		}
	}
	var factors []factor
	bases := map[factor][]weighted{}
	s.leaves = slices.DeleteFunc(s.leaves, func(l leaf) bool {
		base, f, ok := matchSquare(s.g, l.weighted)
		if !ok || sizes[f] < 2 {
			return false
		}
		if bases[f] == nil {
			factors = append(factors, f)
		}
		bases[f] = append(bases[f], base)
		return true
	})
	r := reducer{sum: s}
	for _, f := range factors {
		sign := 1.0
		if f.negative {
			sign = -1
		}
		rows, kept := r.reduce(bases[f])
		for _, row := range rows {
			s.squares = append(s.squares, square{row, sign, f})
		}
		for _, base := range kept {
			s.squares = append(s.squares, square{form{parts: []weighted{{base.id, 1}}}, base.weight, f})
		}
	}
}

// A reducer finds shorter lists of forms with the same sum of squares.
type reducer struct {
	*sum
	merger
	stack form
}

const (
	rowCost      = 5  // in multiply-adds, what a row costs beside its parts
	maxDeepWidth = 64 // of a shared node that is opened
	// A dense reduction may take this many steps for each part that it saves from every gradient.
	stepsForPart = 600
)

// reduce returns rows whose squares, with those of the bases that it keeps, add up to the same.
func (r *reducer) reduce(bases []weighted) (rows []form, kept []weighted) {
	var blocks blockSet
	var row form
	before := 0
	for _, base := range bases {
		row.reset()
		row.parts = append(row.parts, weighted{base.id, math.Sqrt(math.Abs(base.weight))})
		shared := false
		row.expand(r.g, &r.stack, func(id graph.ID) bool {
			opens := isScaled(r.g, id) && (r.uses[id] == 1 || r.widths[id] == 1 && r.shallow(id))
			shared = shared || opens && r.uses[id] > 1
			return opens
		})
		r.merge(&row)
		private := !shared && slices.ContainsFunc(row.parts, func(p weighted) bool { return r.uses[p.id] == 1 })
		if private || !row.finite() {
			kept = append(kept, base)
			continue
		}
		before += rowCost + len(row.parts)
		blocks.add(row)
	}
	rows = r.settle(blocks.rows(r.uses))
	if deep := r.settle(r.deepen(rows)); cost(deep) < cost(rows) {
		rows = deep
	}
	if 4*cost(rows) > 3*before {
		return nil, bases
	}
	return rows, kept
}

// shallow reports whether a node of width 1 is a few steps from its leaf, unlike one at the end
// of a long recurrence.
func (r *reducer) shallow(id graph.ID) bool {
	for range 4 {
		x := r.g.Operands(id)
		if id = x[0]; r.g.Op(id) == graph.OpConst {
			id = x[1]
		}
		if !isScaled(r.g, id) {
			return true
		}
	}
	return false
}

// deepen opens shared nodes too, which pays when they are combinations of a few others.
func (r *reducer) deepen(rows []form) []form {
	var blocks blockSet
	for _, original := range rows {
		row, budget := form{slices.Clone(original.parts), original.constant}, 4*maxDeepWidth+len(original.parts)
		row.expand(r.g, &r.stack, func(id graph.ID) bool {
			budget--
			return budget > 0 && isScaled(r.g, id) && r.widths[id] <= maxDeepWidth
		})
		r.merge(&row)
		if !row.finite() {
			row = original
		}
		blocks.add(row)
	}
	return blocks.rows(r.uses)
}

// settle merges the ends of triangles, which hold only nodes that their blocks have in common,
// and then reduces all rows as one block if that is shorter still.
func (r *reducer) settle(rows []form) []form {
	var blocks blockSet
	var all form
	for _, row := range rows {
		blocks.add(row)
	}
	rows = blocks.rows(r.uses)
	for _, row := range rows {
		all.parts = append(all.parts, row.parts...)
	}
	r.merge(&all)
	k := len(all.parts)
	if saved := cost(rows) - k*(k+1)/2 - rowCost*(k+1); saved <= 0 || len(rows)*k*k > stepsForPart*saved {
		return rows
	}
	dense := newBlock(all)
	for _, row := range rows {
		entries := dense.nextRow()
		for _, p := range row.parts {
			entries[r.places[p.id]] = p.weight
		}
		entries[k] = row.constant
	}
	return dense.triangle(nil, nil)
}

func cost(rows []form) int {
	total := 0
	for _, row := range rows {
		total += rowCost + len(row.parts)
	}
	return total
}

// finite reports whether the squares of the form's numbers are far from overflow.
func (f *form) finite() bool {
	const large = 1e140
	return math.Abs(f.constant) < large && !slices.ContainsFunc(f.parts, func(p weighted) bool { return !(math.Abs(p.weight) < large) })
}
