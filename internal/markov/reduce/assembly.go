package reduce

import (
	"context"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
)

// An assembly builds and eliminates one front after another.
type assembly struct {
	*plan
	m       *sparse.Matrix
	dense   *Dense
	local   []int32   // for each place, its row in the current front
	waiting [][]int32 // the places of each remainder that no front has taken in
	stack   []float64 // their entries
	offsets []int
	row     []float64
	places  arena[int32]
	entries arena[float64]
}

// An arena hands out many small slices from few large ones.
type arena[T int32 | float64] struct {
	free  []T
	block int
}

func (a *arena[T]) take(n int) []T {
	if n > len(a.free) {
		if a.block = min(2*a.block+256, 1<<20); n > a.block/8 {
			return vector.Large[T](n)
		}
		a.free = vector.Large[T](a.block)
	}
	taken := a.free[:n:n]
	a.free = a.free[n:]
	return taken
}

// eliminateFronts eliminates all but the root. If there is a mass for each place, it passes that on
// as [front.passOn] does, and saves half the memory by keeping no front's upper.
func eliminateFronts(ctx context.Context, m *sparse.Matrix, p *plan, mass []float64) (fronts, error) {
	a, w := assembly{plan: p, m: m, dense: new(Dense), local: nones(m.Len())}, workers.Get().(*worker)
	defer workers.Put(w)
	all := make(fronts, len(p.groups))
	var places []int32
	var upper []float64
	first := int32(0)
	for g, group := range p.groups {
		end := first + group.states
		places = a.gather(places[:0], first, end, int(group.children))
		count := int(min(end, int32(m.Len()-1)) - first)
		f := &all[g]
		f.places, f.exits = a.places.take(len(places)), a.entries.take(count)
		switch {
		case g == len(all)-1:
			f.whole, f.lower = a.dense, make([]float64, count)
		case mass == nil:
			f.lower, f.upper = a.entries.take(f.side()), a.entries.take(f.side())
		default:
			upper = grown(upper[:0], f.side())
			f.lower, f.upper = a.entries.take(f.side()), upper
		}
		copy(f.places, places)
		a.assemble(places, first, end, int(group.children))
		if err := w.eliminate(ctx, a.dense, f.exits); err != nil {
			return nil, err
		}
		if f.whole == nil {
			a.keep(f)
		}
		if mass != nil {
			all[g:g+1].each(mass, false, (*front).passOn)
			f.upper = nil
		}
		first = end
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
	d := a.dense
	d.reset(len(places))
	for row, i := range a.order[first:end] {
		to, p := a.m.Row(int(i))
		if a.transpose == nil && len(to) == d.n { // a full row needs only the root moved to its end
			root := a.order[d.n-1]
			a.row = append(append(append(a.row[:0], p[:root]...), p[root+1:]...), p[root])
			d.SetRow(row, a.row)
			continue
		}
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
	f.copyFrom(a.dense)
	a.waiting, a.stack = append(a.waiting, f.places[count:]), grown(a.stack, size*size)
	remainder := a.stack[len(a.stack)-size*size:]
	for i := range size {
		a.dense.GetRow(remainder[i*size:][:size], count+i, count)
	}
	for _, at := range f.places {
		a.local[at] = none
	}
}

// grown lengthens a list by n. It doubles the room, where append would leave more garbage.
func grown(list []float64, n int) []float64 {
	if len(list)+n > cap(list) {
		list = append(vector.Large[float64](max(len(list)+n, 2*cap(list)))[:0], list...)
	}
	return list[:len(list)+n]
}
