package vmath

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/carlo-mc/carlo/internal/graph"
)

func call(f func(a, b, c float64) float64, a, b, c graph.Value) graph.Value {
	return graph.Pointwise("special", 3, 1, func(in, out []float64) {
		out[0] = math.NaN()
		defer func() { _ = recover() }()
		out[0] = f(in[0], in[1], in[2])
	}).Call(a, b, c)[0]
}

// GammaP returns the regularised lower incomplete gamma function P(a, x).
func GammaP(a, x graph.Value) graph.Value {
	return call(func(a, x, _ float64) float64 { return mathext.GammaIncReg(a, x) }, a, x, x)
}

// GammaQ returns 1 − P(a, x).
func GammaQ(a, x graph.Value) graph.Value {
	return call(func(a, x, _ float64) float64 { return mathext.GammaIncRegComp(a, x) }, a, x, x)
}

// LogGammaP returns log P(a, x).
func LogGammaP(a, x graph.Value) graph.Value { return Log(GammaP(a, x)) }

// LogGammaQ returns log Q(a, x).
func LogGammaQ(a, x graph.Value) graph.Value { return Log(GammaQ(a, x)) }

// InvGammaP returns the x at which P(a, x) = p.
func InvGammaP(a, p graph.Value) graph.Value {
	return call(func(a, x, _ float64) float64 { return mathext.GammaIncRegInv(a, x) }, a, p, p)
}

// InvGammaQ returns the x at which Q(a, x) = q.
func InvGammaQ(a, q graph.Value) graph.Value {
	return call(func(a, x, _ float64) float64 { return mathext.GammaIncRegCompInv(a, x) }, a, q, q)
}

// BetaI returns the regularised incomplete beta function Iₓ(a, b).
func BetaI(a, b, x graph.Value) graph.Value { return call(mathext.RegIncBeta, a, b, x) }

// BetaIC returns 1 − Iₓ(a, b).
func BetaIC(a, b, x graph.Value) graph.Value { return BetaI(b, a, x.Neg().Shift(1)) }

// LogBetaI returns log Iₓ(a, b).
func LogBetaI(a, b, x graph.Value) graph.Value { return Log(BetaI(a, b, x)) }

// LogBetaIC returns log(1 − Iₓ(a, b)).
func LogBetaIC(a, b, x graph.Value) graph.Value { return Log(BetaIC(a, b, x)) }

// InvBetaI returns the x at which Iₓ(a, b) = p.
func InvBetaI(a, b, p graph.Value) graph.Value { return call(mathext.InvRegIncBeta, a, b, p) }

// InvBetaIC returns the x at which 1 − Iₓ(a, b) = q.
func InvBetaIC(a, b, q graph.Value) graph.Value { return InvBetaI(a, b, q.Neg().Shift(1)) }
