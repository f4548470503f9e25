package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A goal is the logarithm wanted of the smaller tail.
type goal struct {
	side Side
	logP float64
}

func newGoal(side Side, logP float64) goal {
	if logP > -math.Ln2 {
		return goal{!side, scalar.Log1mExp(logP)}
	}
	return goal{side, logP}
}

func (g goal) logLower() float64 { return Tails{side: g.side, exponent: g.logP, factor: 1}.Log(Lower) }

// normal returns the standard normal quantile.
func (g goal) normal() float64 { return g.side.sign() * scalar.InvPhiLog(g.logP) }

// miss is negative where the point of t is too low, and positive where it is too high.
func (g goal) miss(t Tails) float64 { return g.side.sign() * (t.Log(g.side) - g.logP) }

// solve finds x up to limit by Newton's method on log x, bisecting where that strays. The function
// at returns the tails, and the logarithm of the derivative of log x by the kernel's variable.
func (g goal) solve(x, limit float64, at func(x float64) (Tails, float64)) float64 {
	low, high := math.SmallestNonzeroFloat64, min(limit, math.MaxFloat64)
	switch {
	case math.IsInf(g.logP, -1) && g.side == Upper:
		return limit
	case math.IsInf(g.logP, -1) || x == 0:
		return 0
	}
	x = min(x, high)
	for turn := range 100 {
		t, logScale := at(x)
		log := t.Log(g.side)
		if g.miss(t) < 0 {
			low = x
		} else {
			high = x
		}
		step := (g.logP - log) / t.slope(g.side, logScale)
		if g.side == Upper { // this tail falls like exp(−x), so its second logarithm is the straight one
			step = scalar.Log1p((g.logP-log)/log) * log / t.slope(g.side, logScale)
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
