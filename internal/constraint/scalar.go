package constraint

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Bound maps u to the interval from low to high. An infinite bound is no bound.
func Bound(u, low, high graph.Value) (x, logJacobian graph.Value) {
	switch hasLow, hasHigh := !math.IsInf(low.Float(), -1), !math.IsInf(high.Float(), 1); {
	case choosesInfinity(low):
		return boundEither(low.Operand(0).IsSet(), u, low.Operand(1), high, low.Operand(2), high)
	case choosesInfinity(high):
		return boundEither(high.Operand(0).IsSet(), u, low, high.Operand(1), low, high.Operand(2))
	case hasLow && hasHigh:
		width := high.Sub(low)
		return width.FMA(vmath.InvLogit(u), low), u.Sub(vmath.Log1pExp(u).Scale(2)).Add(vmath.Log(width))
	case hasLow:
		return vmath.Exp(u).Add(low), u
	case hasHigh:
		return high.Sub(vmath.Exp(u)), u
	default:
		return u, zero
	}
}

// choosesInfinity reports whether a bound is absent on one side of a condition.
func choosesInfinity(bound graph.Value) bool {
	return bound.Op() == graph.OpSelect && (math.IsInf(bound.Operand(1).Float(), 0) || math.IsInf(bound.Operand(2).Float(), 0))
}

func boundEither(c graph.Cond, u, low1, high1, low2, high2 graph.Value) (x, logJacobian graph.Value) {
	x1, log1 := Bound(u, low1, high1)
	x2, log2 := Bound(u, low2, high2)
	return c.Select(x1, x2), c.Select(log1, log2)
}

// Unbound is the inverse of [Bound], for bounds that are numbers.
func Unbound(x, low, high graph.Value) graph.Value {
	switch hasLow, hasHigh := !math.IsInf(low.Float(), -1), !math.IsInf(high.Float(), 1); {
	case hasLow && hasHigh:
		return vmath.Log(x.Sub(low).Div(high.Sub(x)))
	case hasLow:
		return vmath.Log(x.Sub(low))
	case hasHigh:
		return vmath.Log(high.Sub(x))
	default:
		return x
	}
}

// Rescale maps u to offset + multiplier·u.
func Rescale(u, offset, multiplier graph.Value) (x, logJacobian graph.Value) {
	return multiplier.FMA(u, offset), vmath.Log(multiplier)
}

// Unscale is the inverse of [Rescale].
func Unscale(x, offset, multiplier graph.Value) graph.Value { return x.Sub(offset).Div(multiplier) }
