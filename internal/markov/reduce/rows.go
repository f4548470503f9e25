package reduce

import (
	"context"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// rows is an elimination done a row at a time in wide numbers, so that nothing underflows. It is
// the quickest for chains with little fill, and the last resort for others. Its entries mean what
// those of [worker.eliminate] do, and its vectors are indexed by place in the plan.
type rows struct {
	bounds  []int // row i has entries to earlier states from bounds[2i], and later from bounds[2i+1]
	places  []int32
	entries []wide.Number
	exits   []wide.Number
}

func (r *rows) part(b int) ([]int32, []wide.Number) {
	return r.places[r.bounds[b]:r.bounds[b+1]], r.entries[r.bounds[b]:r.bounds[b+1]]
}

func eliminateRows(ctx context.Context, m *sparse.Matrix, p *plan) (*rows, error) {
	n := m.Len()
	r := &rows{make([]int, 1, 2*n+1), make([]int32, 0, len(m.To)+n), make([]wide.Number, 0, len(m.To)+n), make([]wide.Number, n)}
	row := make([]wide.Number, n)
	var earlier minHeap
	var later []int32
	for i := range int32(n) {
		if i%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		add := func(j int32, x wide.Number) {
			switch {
			case j == i:
				return
			case row[j] != wide.Number{}:
			case j < i:
				earlier.push(j)
			default:
				later = append(later, j)
			}
			row[j] = row[j].Add(x)
		}
		to, probabilities := m.Row(int(p.order[i]))
		for k, j := range to {
			add(p.place[j], wide.Of(probabilities[k]))
		}
		for len(earlier) > 0 {
			k := earlier.pop()
			entry := row[k]
			r.places, r.entries, row[k] = append(r.places, k), append(r.entries, entry), wide.Number{}
			places, entries := r.part(2*int(k) + 1)
			for at, j := range places {
				add(j, entry.Mul(entries[at]))
			}
		}
		r.bounds = append(r.bounds, len(r.places))
		for _, j := range later {
			r.exits[i] = r.exits[i].Add(row[j])
		}
		for _, j := range later {
			r.places, r.entries, row[j] = append(r.places, j), append(r.entries, row[j].Div(r.exits[i])), wide.Number{}
		}
		r.bounds, later = append(r.bounds, len(r.places)), later[:0]
	}
	return r, nil
}

// visits returns the expected visits to each state for one visit to the root.
func (r *rows) visits() []wide.Number {
	n := len(r.exits)
	x := make([]wide.Number, n)
	x[n-1] = wide.Of(1)
	for i := n - 1; i >= 0; i-- {
		if i < n-1 {
			x[i] = x[i].Div(r.exits[i])
		}
		places, entries := r.part(2 * i)
		for at, k := range places {
			x[k] = x[k].Add(x[i].Mul(entries[at]))
		}
	}
	return x
}

// totals is like [fronts.totals].
func (r *rows) totals(x []wide.Number) {
	gather := func(i, part int) {
		places, entries := r.part(part)
		for at, k := range places {
			x[i] = x[i].Add(entries[at].Mul(x[k]))
		}
	}
	root := len(x) - 1
	for i := range root {
		gather(i, 2*i)
		x[i] = x[i].Div(r.exits[i])
	}
	x[root] = wide.Number{}
	for i := range slices.Backward(x[:root]) {
		gather(i, 2*i+1)
	}
}

// minHeap avoids the boxing of container/heap.
type minHeap []int32

func (h *minHeap) push(x int32) {
	*h = append(*h, x)
	for list, i := *h, len(*h)-1; i > 0 && list[(i-1)/2] > x; i = (i - 1) / 2 {
		list[i], list[(i-1)/2] = list[(i-1)/2], x
	}
}

func (h *minHeap) pop() int32 {
	list, n := *h, len(*h)-1
	least := list[0]
	list[0], *h = list[n], list[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && list[child+1] < list[child] {
			child++
		}
		if list[i] <= list[child] {
			break
		}
		list[i], list[child] = list[child], list[i]
	}
	return least
}
