package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// InvBeta returns the x at which the lower tail of [Beta] is p.
func InvBeta(a, b, p float64) float64 {
	if !isShape(a) || !isShape(b) || !isShape(a+b) || !(0 <= p && p <= 1) {
		return math.NaN()
	}
	g := goal{Lower, scalar.Log(p)}
	if p > 0.5 {
		g = goal{Upper, scalar.Log1p(-p)}
	}
	if g.miss(Beta(a, b, 0.5)) < 0 {
		return 1 - goal{!g.side, g.logP}.solve(b, a)
	}
	return g.solve(a, b)
}

// A goal is the logarithm wanted of the smaller tail.
type goal struct {
	side Side
	logP float64
}

// miss is negative where the point of t is too low, and positive where it is too high.
func (g goal) miss(t Tails) float64 { return g.side.sign() * (t.Log(g.side) - g.logP) }

// guess rests on this: near 0 the lower tail is xᵃ/(a·B(a, b)), and for large shapes logit x is
// nearly normal.
func (g goal) guess(a, b float64) float64 {
	if shift := g.side.sign() * scalar.InvPhiLog(g.logP) * math.Sqrt(1/a+1/b); shift > -2 && min(a, b) > 0.5 {
		return scalar.InvLogit(scalar.Log(a/b) + shift)
	}
	logLower := Tails{side: g.side, exponent: g.logP, factor: 1}.Log(Lower)
	return scalar.Exp((logLower + scalar.Log(a) + scalar.Lbeta(a, b)) / a)
}

// solve finds an x up to ½ by Newton's method on log x, bisecting where that strays.
func (g goal) solve(a, b float64) float64 {
	low, high := math.SmallestNonzeroFloat64, 0.5
	x := min(g.guess(a, b), high)
	if math.IsInf(g.logP, -1) || x == 0 {
		return 0
	}
	for turn := range 100 {
		t := Beta(a, b, x)
		log, slope := t.Log(g.side), t.slope(g.side, scalar.Log1p(-x))
		if g.miss(t) < 0 {
			low = x
		} else {
			high = x
		}
		step := (g.logP - log) / slope
		if g.side == Upper { // this tail falls like exp(−b·x), so its second logarithm is the straight one
			step = scalar.Log1p((g.logP-log)/log) * log / slope
		}
		next := x + x*scalar.Expm1(step)
		if step < -0.5 {
			next = x * scalar.Exp(step)
		}
		if next == x || math.Abs(g.logP-log) < 1e-9*min(1, -g.logP) && math.Abs(step) < 1e-8 {
			return next
		}
		if !(low < next && next < high) || turn > 30 {
			if next = math.Sqrt(low) * math.Sqrt(high); next <= low || next >= high {
				return x
			}
		}
		x = next
	}
	return x
}
