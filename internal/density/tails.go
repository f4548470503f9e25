package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// LogCDF returns log P(X ≤ x).
func (f *Family) LogCDF(x graph.Value, p ...graph.Value) graph.Value {
	return f.guard(f.logTail(f.law(p), x, false), p, false)
}

// LogSurvival returns log P(X > x).
func (f *Family) LogSurvival(x graph.Value, p ...graph.Value) graph.Value {
	return f.guard(f.logTail(f.law(p), x, true), p, false)
}

// CDF returns P(X ≤ x).
func (f *Family) CDF(x graph.Value, p ...graph.Value) graph.Value {
	return f.guard(f.tail(f.law(p), x, false), p, false)
}

// Survival returns P(X > x).
func (f *Family) Survival(x graph.Value, p ...graph.Value) graph.Value {
	return f.guard(f.tail(f.law(p), x, true), p, false)
}

func (f *Family) logTail(l law, x value, upper bool) value {
	return f.extend(l.support(), x, upper, inf.Neg(), zero, l.logTail)
}

func (f *Family) tail(l law, x value, upper bool) value {
	return f.extend(l.support(), x, upper, zero, one, func(x value, upper bool) value { return innerTail(l, x, upper) })
}

func innerTail(l law, x value, upper bool) value {
	if plain, ok := l.(plainLaw); ok {
		return plain.tail(x, upper)
	}
	return vmath.Exp(l.logTail(x, upper))
}

// extend carries a tail from the inside of the support to the whole line.
func (f *Family) extend(s interval, x value, upper bool, none, all value, tail func(value, bool) value) value {
	below := x.LessEq(s.low)
	if f.Discrete {
		x = x.Floor()
		below = x.Less(s.low)
	}
	if upper {
		none, all = all, none
	}
	if x == inf { // even if the end of the support is a node
		return all
	}
	return unless(below, none, func() value {
		return unless(x.Less(s.high).Not(), x.IsNaN().Select(nan, all), func() value { return tail(x, upper) })
	})
}
