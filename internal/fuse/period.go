package fuse

import (
	"cmp"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A recurrence with several kinds of step, as a filter has, is never ready one shape at a time.
// In the order of creation, though, its shapes repeat.

const (
	maxPeriod  = 4096 // in clusters
	candidates = 512  // periods tried at each place
	// maxStraightSize keeps straight-line code short enough for Go to preempt between stages.
	maxStraightSize = 1 << 14
)

// A sequence holds clusters that could not be rolled by shape.
type sequence struct {
	*partition
	list      []int32
	positions []int32 // for each cluster, its place in the list plus 1, or 0
}

// stages empties the sequence into loops where it repeats, and straight-line code elsewhere.
func (q *sequence) stages() []*stage {
	order := func(c int32) int {
		if int(c) < len(q.outputs) { // a sink follows the cluster that computes its root
			return 2*int(q.clusters[c].root) + 1
		}
		return 2 * int(q.clusters[c].root)
	}
	slices.SortStableFunc(q.list, func(a, b int32) int { return cmp.Compare(order(a), order(b)) })
	for i, c := range q.list {
		q.positions[c] = int32(i + 1)
	}
	var stages []*stage
	start, size := 0, 0
	flush := func(end int) {
		if end > start {
			stages = append(stages, &stage{clusters: q.list[start:end], turns: 1})
		}
		start, size = end, 0
	}
	for i := 0; i < len(q.list); {
		if period, turns := q.longestRepeat(i); turns > 0 {
			flush(i)
			i += period * turns
			stages, start = append(stages, &stage{clusters: q.list[start:i], turns: turns, sequential: true}), i
			continue
		}
		alone := isLargeCall(q.g, q.clusters[q.list[i]].root)
		if alone {
			flush(i)
		}
		size += q.shapeAt(i).size
		if i++; alone || size > maxStraightSize {
			flush(i)
		}
	}
	flush(len(q.list))
	for _, c := range q.list {
		q.positions[c] = 0
	}
	q.list = nil
	return stages
}

func (q *sequence) shapeAt(i int) *shape { return q.clusters[q.list[i]].shape }

// longestRepeat returns the loop that covers most from a place on, or no turns if none pays.
func (q *sequence) longestRepeat(start int) (period, turns int) {
	first := q.shapeAt(start)
	if first.count < minTurns {
		return 0, 0
	}
	size, tried := 0, 0
	for p := 1; p <= maxPeriod && start+minTurns*p <= len(q.list) && tried < candidates; p++ {
		last := q.shapeAt(start + p - 1)
		if size += last.size; last.unique || last.count < minTurns {
			break
		}
		if q.shapeAt(start+p) != first || p < period*turns && p%period == 0 { // the latter would end where the best does
			continue
		}
		tried++
		n := 1
		for start+(n+1)*p <= len(q.list) && q.sameTurn(start, start+n*p, p) {
			n++
		}
		if n >= minTurns && n*size >= 2*minLoopSize && n*p > turns*period+p {
			period, turns = p, n
		}
	}
	return period, turns
}

// sameTurn reports whether two stretches have the same shapes, and the same links within them.
func (q *sequence) sameTurn(a, b, period int) bool {
	within := func(id graph.ID, start int) int {
		if q.owners[id] < 0 {
			return 0
		}
		return max(0, int(q.positions[q.owners[id]])-start)
	}
	for i := range period {
		x, y := q.clusters[q.list[a+i]], q.clusters[q.list[b+i]]
		if x.shape != y.shape {
			return false
		}
		others := y.reads()
		for k, id := range x.reads() {
			if within(id, a) != within(others[k], b) {
				return false
			}
		}
	}
	return true
}
