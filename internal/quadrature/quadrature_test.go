package quadrature

import (
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// The integral of |x|ᵃ⁻¹·exp(−|x|) over the line is 2·Γ(a). It has a pole for a < 1, and diverges for a ≤ 0.
func TestEachLaneSettlesOrIsNaN(t *testing.T) {
	f := graph.Trace(3, func(v []graph.Value) []graph.Value {
		x := v[0].Abs()
		return []graph.Value{vmath.Exp(vmath.Log(x).Mul(v[2].Shift(-1)).Sub(x))}
	})
	integral := graph.Trace(1, func(a []graph.Value) []graph.Value {
		return []graph.Value{New(f, 1e-8).CutAtZero(graph.Const(math.Inf(-1)), graph.Const(math.Inf(1)), a)}
	})
	a := []float64{0.2, 0.5, 1, 7.5, 100, 0, -1, math.NaN()}
	got, slope := make([]float64, len(a)), make([]float64, len(a))
	fuse.Gradient(integral).Compile(len(a)).NewMachine().Run(0, a, got, slope)
	for i := range a {
		want, digamma := 2*math.Gamma(a[i]), vmath.Digamma(graph.Const(a[i])).Float()
		if !(a[i] > 0) {
			if !math.IsNaN(got[i]) {
				t.Errorf("a = %v gives %v, want NaN", a[i], got[i])
			}
		} else if !(math.Abs(got[i]/want-1) < 1e-8 && math.Abs(slope[i]/want-digamma) < 1e-8) {
			t.Errorf("a = %v gives %v with slope %v, want %v and %v", a[i], got[i], slope[i], want, want*digamma)
		}
	}
}

// A peak that the first levels miss must not pass for an integral of 0.
func TestADistantPeakIsFound(t *testing.T) {
	f := graph.Trace(2, func(v []graph.Value) []graph.Value {
		return []graph.Value{vmath.Exp(v[0].Shift(-500).Square().Scale(-1.0 / 8))}
	})
	if got := New(f, 1e-8).CutAtZero(graph.Const(math.Inf(-1)), graph.Const(math.Inf(1)), nil).Float(); !(math.Abs(got-5.0132565493) < 1e-8) {
		t.Errorf("got %v", got)
	}
}
