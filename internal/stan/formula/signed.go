package formula

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A signed is a number held as the logarithm of its magnitude, and its sign. The zero signed is 1.
type signed struct {
	log      graph.Value
	negative graph.Cond
	factors  graph.Value // how many of its factors are negative
}

var (
	minusInfinity = graph.Bits(0xfff << 52)
	notANumber    = graph.Bits(0x7ff8 << 48)
)

func exp(x graph.Value) signed { return signed{log: x} }

func signedOf(x graph.Value) signed {
	switch {
	case isExp(x): // a variable that is bounded below by 0
		return exp(x.Operand(0))
	case neverNegative(x, 0):
		return exp(vmath.Log(x))
	}
	return factor(vmath.Log(x.Abs()), x.Less(graph.Value{}))
}

func factor(log graph.Value, negative graph.Cond) signed {
	return signed{log, negative, negative.Indicator()}
}

func isExp(x graph.Value) bool { return x.Op() == graph.OpApply && vmath.Exp(x.Operand(0)) == x }

// neverNegative spots the commonest such values, so that their signs cost nothing.
func neverNegative(x graph.Value, depth int) bool {
	const deepest = 6
	switch op := x.Op(); {
	case op == graph.OpConst:
		return x.Float() >= 0
	case op == graph.OpAbs || op == graph.OpSqrt || isExp(x) || op == graph.OpMul && x.Operand(0) == x.Operand(1):
		return true
	case depth < deepest && (op == graph.OpAdd || op == graph.OpMul || op == graph.OpDiv):
		return neverNegative(x.Operand(0), depth+1) && neverNegative(x.Operand(1), depth+1)
	default:
		return false
	}
}

func differ(c, d graph.Cond) graph.Cond { return c.And(d.Not()).Or(d.And(c.Not())) }

func choose(c graph.Cond, yes, no signed) signed {
	return signed{c.Select(yes.log, no.log), c.And(yes.negative).Or(c.Not().And(no.negative)), c.Select(yes.factors, no.factors)}
}

func (s signed) neg() signed     { return signed{s.log, s.negative.Not(), s.factors} }
func (s signed) abs() signed     { return signed{log: s.log, factors: s.factors} }
func (s signed) inverse() signed { return signed{s.log.Neg(), s.negative, s.factors} }
func (s signed) mul(t signed) signed {
	return signed{s.log.Add(t.log), differ(s.negative, t.negative), s.factors.Add(t.factors)}
}

func (s signed) add(t signed) signed {
	first := t.log.Less(s.log)
	larger := choose(first, s, t)
	// Equal infinities must not give NaN.
	gap := s.log.Equal(t.log).Select(graph.Value{}, s.log.Sub(t.log).Abs().Neg())
	opposed := differ(s.negative, t.negative)
	if opposed == graph.Bool(false) {
		larger.negative = s.negative
	}
	return factor(opposed.Select(larger.log.Add(vmath.Log1mExp(gap)), vmath.LogSumExp(s.log, t.log)), larger.negative)
}

func isWhole(x graph.Value) graph.Cond { return x.Floor().Equal(x) }

func (s signed) pow(y graph.Value) signed {
	zero := graph.Value{}
	log := y.Equal(zero).Select(zero, s.log.Mul(y)) // 0⁰ is 1
	undefined := s.negative.And(isWhole(y).Not())
	if undefined != graph.Bool(false) {
		log = undefined.And(minusInfinity.Less(s.log)).Select(notANumber, log)
	}
	return signed{log, s.negative.And(isWhole(y.Scale(0.5)).Not()), s.factors}
}

// gamma returns Γ(x), which is negative from −1 to 0, from −3 to −2, and so on.
func gamma(x graph.Value) signed {
	s := exp(vmath.Lgamma(x))
	if !neverNegative(x, 0) {
		s.negative = x.Less(graph.Value{}).And(isWhole(x.Floor().Scale(0.5)).Not())
	}
	return s
}
