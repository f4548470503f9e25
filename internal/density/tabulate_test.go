package density

import (
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
)

func TestTabulatedQuantilesAgreeWithSolvedOnes(t *testing.T) {
	var tables Quantiles
	for name, numbers := range map[string][]float64{
		"gamma": {0.3, 2}, "beta": {2, 0.5}, "student_t": {3, 1, 2}, "poisson": {40}, "binomial": {1000, 0.3}, "normal": {1, 2},
	} {
		f, p := Lookup(name), Numbers(numbers)
		table := graph.Trace(1, func(z []value) []value { return []value{tables.Invert(f, Probit(z[0]), p...)} })
		for z := -11.95; z < 12; z += 0.37 {
			got, want := table.Apply(graph.Const(z))[0].Float(), f.FromNormal(graph.Const(z), p...).Float()
			if !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
				t.Errorf("%s at %v: got %v, want %v", name, z, got, want)
			}
		}
	}
}
