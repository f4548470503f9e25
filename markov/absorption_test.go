package markov

import (
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// A walk in a cube ends at two opposite faces, so it is the gambler's ruin at a third of the pace.
// Sweeps are the last resort for such a chain when it is too large to eliminate.
func TestSweepsFindSlowAbsorption(t *testing.T) {
	const side = 16
	m := &sparse.Matrix{Start: []int{0, 0}}
	for i := range side * side * side {
		for _, stride := range []int{1, side, side * side} {
			for _, step := range []int{-1, 1} {
				switch at := i/stride%side + step; {
				case at >= 0 && at < side:
					m.Append(int32(1+i+step*stride), 1.0/6)
				case stride == 1:
					m.Append(0, 1.0/6)
				}
			}
		}
		m.EndRow()
	}
	solver := totalling{m: m, tooCostly: true}
	steps, err := solver.totals(t.Context(), slices.Repeat([]float64{1}, m.Len()))
	if err != nil || !(solver.err <= maxError) {
		t.Fatalf("the error is estimated at %v: %v", solver.err, err)
	}
	for i, got := range steps[1:] {
		x := float64(i%side + 1)
		if want := 3 * x * (side + 1 - x); !(math.Abs(got/want-1) <= solver.err+1e-13) {
			t.Fatalf("state %d takes %v steps, want %v within %v", i, got, want, solver.err)
		}
	}
}
