package reduce

import (
	"context"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// A front is the dense matrix of a group and its neighbours, after [worker.eliminate].
type front struct {
	places  []int32 // of its states in the plan, ascending
	exits   []float64
	entries []float64 // the rows of the eliminated states, then those columns of the other rows
}

// row returns what is kept of row i.
func (f *front) row(i int) []float64 {
	size, count := len(f.places), len(f.exits)
	if i < count {
		return f.entries[i*size:][:size]
	}
	return f.entries[count*size+(i-count)*count:][:count]
}

// fronts is a multifrontal elimination in float64. Its vectors are indexed by place in the plan.
type fronts []front

// An assembly builds and eliminates one front after another.
type assembly struct {
	*plan
	m       *sparse.Matrix
	dense   Dense
	local   []int32   // for each place, its row in the current front
	waiting [][]int32 // the places of each remainder that no front has taken in
	stack   []float64 // their entries
	offsets []int
	places  arena[int32]
	entries arena[float64]
}

// An arena hands out many small slices from few large ones.
type arena[T any] struct {
	free  []T
	block int
}

func (a *arena[T]) take(n int) []T {
	if n > len(a.free) {
		if a.block = min(2*a.block+256, 1<<20); n > a.block/8 {
			return make([]T, n)
		}
		a.free = make([]T, a.block)
	}
	taken := a.free[:n:n]
	a.free = a.free[n:]
	return taken
}

func eliminateFronts(ctx context.Context, m *sparse.Matrix, p *plan) (fronts, error) {
	a, w := assembly{plan: p, m: m, local: nones(m.Len())}, newWorker()
	all := make(fronts, len(p.groups))
	var places []int32
	first := int32(0)
	for g, group := range p.groups {
		end := first + group.states
		places = a.gather(places[:0], first, end, int(group.children))
		count := int(min(end, int32(m.Len()-1)) - first)
		f := front{a.places.take(len(places)), a.entries.take(count), a.entries.take(count * (2*len(places) - count))}
		copy(f.places, places)
		a.assemble(places, first, end, int(group.children))
		if err := w.eliminate(ctx, &a.dense, f.exits); err != nil {
			return nil, err
		}
		a.keep(&f)
		all[g], first = f, end
	}
	return all, nil
}

// gather lists the places from first to end, and then the later ones that they are joined to.
func (a *assembly) gather(places []int32, first, end int32, children int) []int32 {
	add := func(at int32) {
		if at >= first && a.local[at] == none {
			a.local[at], places = 0, append(places, at)
		}
	}
	for at := first; at < end; at++ {
		add(at)
	}
	if int(end) < len(a.order) {
		for _, i := range a.order[first:end] {
			for _, neighbours := range [...][]int32{a.m.Targets(int(i)), a.transpose.Targets(int(i))} {
				for _, j := range neighbours {
					add(a.place[j])
				}
			}
		}
		for _, remainder := range a.waiting[len(a.waiting)-children:] {
			for _, at := range remainder {
				add(at)
			}
		}
		slices.Sort(places[end-first:])
	}
	for row, at := range places {
		a.local[at] = int32(row)
	}
	return places
}

// assemble fills the dense matrix with the chain's entries in the group's rows and columns, and
// with the remainders of its children.
func (a *assembly) assemble(places []int32, first, end int32, children int) {
	d := &a.dense
	d.reset(len(places))
	for row, i := range a.order[first:end] {
		to, p := a.m.Row(int(i))
		for k, j := range to {
			if at := a.place[j]; at >= first {
				*d.at(row, int(a.local[at])) += p[k]
			}
		}
		if int(end) == len(a.order) {
			continue
		}
		from, p := a.transpose.Row(int(i))
		for k, j := range from {
			if at := a.place[j]; at >= end {
				*d.at(int(a.local[at]), row) += p[k]
			}
		}
	}
	for range children {
		remainder := a.waiting[len(a.waiting)-1]
		size := len(remainder)
		entries := a.stack[len(a.stack)-size*size:]
		a.waiting, a.stack, a.offsets = a.waiting[:len(a.waiting)-1], a.stack[:len(a.stack)-size*size], a.offsets[:0]
		for _, at := range remainder {
			a.offsets = append(a.offsets, d.offset(int(a.local[at])))
		}
		for i, at := range remainder {
			row, source := d.data[int(a.local[at])*lanes:], entries[i*size:][:len(a.offsets)]
			for j, offset := range a.offsets {
				row[offset] += source[j]
			}
		}
	}
}

// keep copies the eliminated part to the front, and leaves the remainder waiting for its parent.
func (a *assembly) keep(f *front) {
	count := len(f.exits)
	size := len(f.places) - count
	a.waiting, a.stack = append(a.waiting, f.places[count:]), slices.Grow(a.stack, size*size)
	for i, at := range f.places {
		a.local[at] = none
		a.dense.GetRow(f.row(i), i, 0)
		if end := len(a.stack); i >= count {
			a.stack = a.stack[:end+size]
			a.dense.GetRow(a.stack[end:], i, count)
		}
	}
}
