package roots

import (
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// From 10, Newton's method without backtracking runs away on arctan x = c.
func TestEachLaneFindsItsRootOrNaN(t *testing.T) {
	f := graph.Trace(2, func(v []graph.Value) []graph.Value { return []graph.Value{vmath.Atan(v[0]).Sub(v[1])} })
	root := graph.Trace(1, func(c []graph.Value) []graph.Value { return Solve(f, []graph.Value{graph.Const(10)}, c, 1e-10, 200) })
	c := []float64{0, 0.3, -1.5, 1.57, 2, math.NaN(), math.Inf(1), math.Atan(10)}
	x, slope := make([]float64, len(c)), make([]float64, len(c))
	fuse.Gradient(root).Compile(len(c)).NewMachine().Run(0, c, x, slope)
	for i := range c {
		want := math.Tan(c[i])
		if !(math.Abs(c[i]) < math.Pi/2) {
			if !math.IsNaN(x[i]) {
				t.Errorf("arctan x = %v has the root %v", c[i], x[i])
			}
		} else if !(math.Abs(x[i]-want) <= 1e-11*max(1, math.Abs(want)) && math.Abs(slope[i]/(1+want*want)-1) < 1e-11) {
			t.Errorf("arctan x = %v gives %v with slope %v, want %v", c[i], x[i], slope[i], want)
		}
	}
}
