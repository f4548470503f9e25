package vmath

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// The expansions of these functions and of their derivatives share one exp(−|x|).
var logitFunc, invLogitFunc, log1pExpFunc, log1mExpFunc, logSumExpFunc, logDiffExpFunc graph.Func

func init() {
	logitFunc = unary("Logit", scalar.Logit, logit, func(p, _ value) value { return p.Neg().FMA(p, p).Inverse() })
	invLogitFunc = unary("InvLogit", scalar.InvLogit, invLogit, func(x, y value) value { return y.Mul(InvLogit(x.Neg())) })
	log1pExpFunc = unary("Log1pExp", scalar.Log1pExp, log1pExp, func(x, _ value) value { return InvLogit(x) })
	log1mExpFunc = unary("Log1mExp", scalar.Log1mExp, log1mExp, func(x, _ value) value { return Exp(x).Div(Expm1(x)) })
	logSumExpFunc = binary("LogSumExp", scalar.LogSumExp, logSumExp, func(x, y, _ value) (value, value) {
		return InvLogit(gap(x, y)), InvLogit(gap(x, y).Neg())
	})
	logDiffExpFunc = binary("LogDiffExp", nil, logDiffExp, func(x, y, _ value) (value, value) {
		byX := num(-1).Div(Expm1(gap(y, x)))
		return byX, byX.Mul(Exp(gap(y, x))).Neg()
	})
	log1pExpFunc.Factor = func(x graph.Args) (rest, factor value) { return x[0].Max(zero), decay(unsigned(x[0])).Shift(1) }
	logSumExpFunc.Factor = func(x graph.Args) (rest, factor value) { return x[0].Max(x[1]), decay(gap(x[0], x[1])).Shift(1) }
}

// Logit returns log(p/(1 − p)).
func Logit(p graph.Value) graph.Value { return logitFunc.Apply(p) }

// InvLogit returns 1/(1 + e⁻ˣ).
func InvLogit(x graph.Value) graph.Value { return invLogitFunc.Apply(x) }

// LogInvLogit returns the logarithm of [InvLogit].
func LogInvLogit(x graph.Value) graph.Value { return Log1pExp(x.Neg()).Neg() }

// Log1pExp returns log(1 + eˣ).
func Log1pExp(x graph.Value) graph.Value { return log1pExpFunc.Apply(x) }

// Log1mExp returns log(1 − eˣ).
func Log1mExp(x graph.Value) graph.Value { return log1mExpFunc.Apply(x) }

// LogSumExp returns log(eˣ + eʸ).
func LogSumExp(x, y graph.Value) graph.Value { return logSumExpFunc.Apply(x, y) }

// LogDiffExp returns log(eˣ − eʸ).
func LogDiffExp(x, y graph.Value) graph.Value { return logDiffExpFunc.Apply(x, y) }

// gap returns x − y, and 0 for equal infinities.
func gap(x, y value) value { return x.Equal(y).Select(zero, x.Sub(y)) }

// unsigned strips a negation, so that x and −x lead to the same nodes.
func unsigned(x value) value {
	if x.Op() == graph.OpNeg {
		return x.Operand(0)
	}
	return x
}

func invLogit(x value) value {
	e := decay(unsigned(x))
	larger := e.Shift(1).Inverse()
	return x.Less(zero).Select(e.Mul(larger), larger)
}

func log1pExp(x value) value { return x.Max(zero).Add(log1pUnit(decay(unsigned(x)))) }

func logSumExp(x, y value) value { return x.Max(y).Add(log1pUnit(decay(gap(x, y)))) }

func log1mExp(x value) value {
	return logEither(num(-math.Ln2).Less(x), expm1(x).Neg(), exp(x))
}

func logDiffExp(x, y value) value { return x.Add(Log1mExp(gap(y, x))) }

func logit(p value) value {
	excess, smaller := p.FMA(num(2), num(-1)), one.Sub(p).Min(p)
	tiny := below(smaller, 0x1p-900) // its inverse may overflow
	y := log1p(excess.Abs().Div(tiny.Select(smaller.Abs().Scale(0x1p100), smaller)))
	return odd(excess, y.Add(tiny.Select(smaller.Less(zero).Select(nan, num(100*math.Ln2)), zero)))
}
