package reduce

// A front is the dense matrix of a group and its neighbours, after [worker.eliminate].
type front struct {
	places       []int32 // of its states in the plan, ascending
	exits        []float64
	lower, upper []float64 // row by row, the entries into and out of the eliminated states
	whole        *Dense    // in their place in the last front; lower is then room for one row
}

// triangle counts the entries of so many rows of a front that lie on one side of the diagonal.
func triangle(rows int) int { return rows * (rows - 1) / 2 }

// side returns the length of lower, and of upper.
func (f *front) side() int {
	count := len(f.exits)
	return triangle(count) + count*(len(f.places)-count)
}

// left returns the entries from state i to the states eliminated before it.
func (f *front) left(i int) []float64 {
	count := min(i, len(f.exits))
	if f.whole != nil {
		f.whole.GetRow(f.lower[:count], i, 0)
		return f.lower[:count]
	}
	return f.lower[triangle(count)+count*(i-count):][:count]
}

// right returns the entries from an eliminated state to later ones.
func (f *front) right(k int) []float64 {
	later := len(f.places) - 1
	if f.whole != nil {
		f.whole.GetRow(f.lower[:later-k], k, k+1)
		return f.lower[:later-k]
	}
	return f.upper[k*later-triangle(k):][:later-k]
}

// copyFrom fills lower and upper.
func (f *front) copyFrom(d *Dense) {
	for i := range f.places {
		if d.GetRow(f.left(i), i, 0); i < len(f.exits) {
			d.GetRow(f.right(i), i, i+1)
		}
	}
}

// fronts is a multifrontal elimination in float64. Its vectors are indexed by place in the plan.
type fronts []front
