package quadrature

import (
	"math"
	"testing"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/lanetest"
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

func TestLanesKeepApart(t *testing.T) {
	f := graph.Trace(3, func(v []graph.Value) []graph.Value {
		return []graph.Value{v[0].Square().GreaterEq(v[2]).Select(vmath.Exp(v[0].Neg()), zero)}
	})
	lanetest.Called(t, func(x []graph.Value) graph.Value { return New(f, 1e-8).Over(x[0], x[1], x[2:]) }, []float64{0, 3, 2}, []float64{2, 3, 2})
}

func TestKinksAndJumpsAtAParameter(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		f         func(x, s graph.Value) graph.Value
		low, high float64
		want      func(s float64) (y, slope float64)
	}{
		"absolute value": {func(x, s graph.Value) graph.Value { return vmath.Exp(x.Sub(s).Abs().Neg()) }, 0, inf,
			func(s float64) (_, _ float64) { return 2 - math.Exp(-s), math.Exp(-s) }},
		"pay-off": {func(x, s graph.Value) graph.Value { return x.Sub(s).Max(zero).Mul(vmath.Exp(x.Abs().Neg())) }, -inf, inf,
			func(s float64) (_, _ float64) { return math.Exp(-s), -math.Exp(-s) }},
		"two jumps": {func(x, s graph.Value) graph.Value {
			return x.Less(s.Scale(3)).And(x.Scale(3).GreaterEq(s.Scale(1.5))).Select(x, zero)
		}, 0, 4,
			func(s float64) (_, _ float64) {
				end := min(3*s, 4)
				return end*end/2 - s*s/8, 0 // as in Stan, the slope leaves out the movement of a jump
			}},
		"not linear": {func(x, s graph.Value) graph.Value { return x.Square().Sub(s).Abs() }, 0, 3,
			func(s float64) (_, _ float64) { return 9 - 3*s + 4*s*math.Sqrt(s)/3, 2*math.Sqrt(s) - 3 }},
		"narrow box": {func(x, s graph.Value) graph.Value { return x.Sub(s).Abs().LessEq(graph.Const(1e-4)).Select(x, zero) }, 0, inf,
			func(s float64) (_, _ float64) { return 2e-4 * s, 0 }},
	} {
		f := graph.Trace(3, func(v []graph.Value) []graph.Value { return []graph.Value{c.f(v[0], v[2])} })
		integral := graph.Trace(1, func(s []graph.Value) []graph.Value {
			return []graph.Value{New(f, 1e-8).CutAtZero(graph.Const(c.low), graph.Const(c.high), s)}
		})
		s := []float64{0.013, 0.3, 0.77, 1, 1.3, 2, 2.9, 5}
		got, slopes := make([]float64, len(s)), make([]float64, len(s))
		fuse.Gradient(integral).Compile(len(s)).NewMachine().Run(0, s, got, slopes)
		for i := range s {
			if want, slope := c.want(s[i]); !(math.Abs(got[i]-want) < 1e-10 && math.Abs(slopes[i]-slope) < 1e-10) {
				t.Errorf("%s at %v: got %v with slope %v, want %v and %v", name, s[i], got[i], slopes[i], want, slope)
			}
		}
	}
}
