// Package lanetest checks what a seed needs of a routine to fix a result to the bit.
package lanetest

import (
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
)

// Routine checks that r gives one result at a point, however many lanes there are, whatever the
// others hold and whatever it was given before, and that it leaves its inputs alone.
func Routine(t *testing.T, r *graph.Routine, point []float64) {
	t.Helper()
	want := make([]float64, r.Outputs)
	r.New(1)(slices.Clone(point), want)
	if math.IsNaN(slices.Max(want)) {
		t.Fatalf("%s has a NaN at the point", r.Name)
	}
	// The other lanes hold the point times these.
	scales := []float64{math.NaN(), 1.5, 1e300, 0, -1, 1e9, math.Inf(1), 1e-300, 0.25}
	for _, lanes := range []int{8, 16, 32} {
		run, in, out := r.New(lanes), make([]float64, r.Inputs*lanes), make([]float64, r.Outputs*lanes)
		for _, lane := range []int{1, 0, lanes - 2} {
			for i := range in {
				if in[i] = point[i/lanes]; i%lanes != lane {
					in[i] *= scales[i%lanes%len(scales)]
				}
			}
			given := slices.Clone(in)
			run(in, out)
			if !slices.EqualFunc(in, given, sameBits) {
				t.Fatalf("%s wrote to its inputs", r.Name)
			}
			for i, y := range want {
				if got := out[i*lanes+lane]; !sameBits(got, y) {
					t.Fatalf("%s: output %d is %v in lane %d of %d, and %v alone", r.Name, i, got, lane, lanes, y)
				}
			}
		}
	}
}

// Called is [Routine] for the routine that f calls on its arguments, at each of the points.
func Called(t *testing.T, f func(x []graph.Value) graph.Value, points ...[]float64) {
	t.Helper()
	g := graph.Trace(len(points[0]), func(x []graph.Value) []graph.Value { return []graph.Value{f(x)} }).Expand().Graph()
	for id := range graph.ID(g.Len()) {
		if g.Op(id) == graph.OpCall {
			for _, point := range points {
				Routine(t, g.Routine(id), point)
			}
			return
		}
	}
	t.Fatal("no routine is called")
}

func sameBits(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
