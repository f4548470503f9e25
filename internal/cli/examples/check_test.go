package examples

import (
	"slices"
	"testing"
)

func TestComparisonsCanFail(t *testing.T) {
	var o outcome
	o.near("far", 1, 0.1, 2)
	o.within("off", 1.01, 1, 1e-3)
	o.equal("one of two", [][]float64{{1, 0}}, []float64{1, 0}, []float64{0, 1})
	o.is("false", false, true)
	if slices.ContainsFunc(o.comparisons, func(k Comparison) bool { return k.Agrees }) {
		t.Errorf("a wrong result agrees: %v", o.comparisons)
	}
}
