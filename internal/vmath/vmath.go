// Package vmath builds mathematical functions from the primitives of package graph.
package vmath

import (
	"gonum.org/v1/gonum/mathext"
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

func lgamma(x float64) float64 { y, _ := math.Lgamma(x); return y }
func logSumExp(x, y float64) float64 {
	if x == y {
		return x + math.Ln2
	}
	return max(x, y) + math.Log1p(math.Exp(-math.Abs(x-y)))
}
func define(f *graph.Func, name string, arity int, plain func(x, y, z float64) float64, partials func(x, y, v graph.Value) graph.Args) {
	r := graph.Pointwise(name, 2, 1, func(in, out []float64) { out[0] = plain(in[0], in[1], 0) })
	*f = graph.Func{Name: name, Arity: arity, Fold: plain, Expand: func(x graph.Args) graph.Value { return r.Call(x[0], x[1])[0] }, Partials: func(x graph.Args, v graph.Value) graph.Args { return partials(x[0], x[1], v) }}
}

// XLogY returns x·log y, and 0 where x is 0.
func XLogY(x, y graph.Value) graph.Value {
	return x.Equal(graph.Const(0)).Select(graph.Const(0), x.Mul(Log(y)))
}

// XLog1pY returns x·log(1 + y), and 0 where x is 0.
func XLog1pY(x, y graph.Value) graph.Value {
	return x.Equal(graph.Const(0)).Select(graph.Const(0), x.Mul(Log1p(y)))
}

// SinCosTurn returns the sine and cosine of 2πu, for 0 ≤ u ≤ 1.
func SinCosTurn(u graph.Value) (sin, cos graph.Value) { return SinPi(u.Scale(2)), CosPi(u.Scale(2)) }

var funcExp graph.Func

// Exp returns eˣ.
func Exp(x graph.Value) graph.Value { return funcExp.Apply(x) }

var funcExp2 graph.Func

// Exp2 returns 2ˣ.
func Exp2(x graph.Value) graph.Value { return funcExp2.Apply(x) }

var funcExpm1 graph.Func

// Expm1 returns eˣ − 1.
func Expm1(x graph.Value) graph.Value { return funcExpm1.Apply(x) }

var funcLog graph.Func

// Log returns log x.
func Log(x graph.Value) graph.Value { return funcLog.Apply(x) }

var funcLogPositive graph.Func

// LogPositive returns log x for a normal, positive, finite x.
func LogPositive(x graph.Value) graph.Value { return funcLogPositive.Apply(x) }

var funcLog2 graph.Func

// Log2 returns log₂ x.
func Log2(x graph.Value) graph.Value { return funcLog2.Apply(x) }

var funcLog10 graph.Func

// Log10 returns log₁₀ x.
func Log10(x graph.Value) graph.Value { return funcLog10.Apply(x) }

var funcLog1p graph.Func

// Log1p returns log(1 + x).
func Log1p(x graph.Value) graph.Value { return funcLog1p.Apply(x) }

var funcLog1pmx graph.Func

// Log1pmx returns log(1 + x) − x.
func Log1pmx(x graph.Value) graph.Value { return funcLog1pmx.Apply(x) }

var funcCbrt graph.Func

// Cbrt returns ∛x.
func Cbrt(x graph.Value) graph.Value { return funcCbrt.Apply(x) }

var funcSin graph.Func

// Sin returns sin x.
func Sin(x graph.Value) graph.Value { return funcSin.Apply(x) }

var funcCos graph.Func

// Cos returns cos x.
func Cos(x graph.Value) graph.Value { return funcCos.Apply(x) }

var funcTan graph.Func

// Tan returns tan x.
func Tan(x graph.Value) graph.Value { return funcTan.Apply(x) }

var funcSinPi graph.Func

// SinPi returns sin πx.
func SinPi(x graph.Value) graph.Value { return funcSinPi.Apply(x) }

var funcCosPi graph.Func

// CosPi returns cos πx.
func CosPi(x graph.Value) graph.Value { return funcCosPi.Apply(x) }

var funcAsin graph.Func

// Asin returns arcsin x.
func Asin(x graph.Value) graph.Value { return funcAsin.Apply(x) }

var funcAcos graph.Func

// Acos returns arccos x.
func Acos(x graph.Value) graph.Value { return funcAcos.Apply(x) }

var funcAtan graph.Func

// Atan returns arctan x.
func Atan(x graph.Value) graph.Value { return funcAtan.Apply(x) }

var funcSinh graph.Func

// Sinh returns sinh x.
func Sinh(x graph.Value) graph.Value { return funcSinh.Apply(x) }

var funcCosh graph.Func

// Cosh returns cosh x.
func Cosh(x graph.Value) graph.Value { return funcCosh.Apply(x) }

var funcTanh graph.Func

// Tanh returns tanh x.
func Tanh(x graph.Value) graph.Value { return funcTanh.Apply(x) }

var funcAsinh graph.Func

// Asinh returns arsinh x.
func Asinh(x graph.Value) graph.Value { return funcAsinh.Apply(x) }

var funcAcosh graph.Func

// Acosh returns arcosh x.
func Acosh(x graph.Value) graph.Value { return funcAcosh.Apply(x) }

var funcAtanh graph.Func

// Atanh returns artanh x.
func Atanh(x graph.Value) graph.Value { return funcAtanh.Apply(x) }

var funcErf graph.Func

// Erf returns erf x.
func Erf(x graph.Value) graph.Value { return funcErf.Apply(x) }

var funcErfc graph.Func

// Erfc returns 1 − erf x.
func Erfc(x graph.Value) graph.Value { return funcErfc.Apply(x) }

var funcErfcx graph.Func

// Erfcx returns exp(x²)·erfc x.
func Erfcx(x graph.Value) graph.Value { return funcErfcx.Apply(x) }

var funcPhi graph.Func

// Phi returns the standard normal CDF.
func Phi(x graph.Value) graph.Value { return funcPhi.Apply(x) }

var funcLogPhi graph.Func

// LogPhi returns log Φ(x).
func LogPhi(x graph.Value) graph.Value { return funcLogPhi.Apply(x) }

var funcInvPhi graph.Func

// InvPhi returns the standard normal quantile.
func InvPhi(x graph.Value) graph.Value { return funcInvPhi.Apply(x) }

var funcInvPhiLog graph.Func

// InvPhiLog returns the standard normal quantile of eˣ.
func InvPhiLog(x graph.Value) graph.Value { return funcInvPhiLog.Apply(x) }

var funcLgamma graph.Func

// Lgamma returns log |Γ(x)|.
func Lgamma(x graph.Value) graph.Value { return funcLgamma.Apply(x) }

var funcTgamma graph.Func

// Tgamma returns Γ(x).
func Tgamma(x graph.Value) graph.Value { return funcTgamma.Apply(x) }

var funcDigamma graph.Func

// Digamma returns ψ(x).
func Digamma(x graph.Value) graph.Value { return funcDigamma.Apply(x) }

var funcTrigamma graph.Func

// Trigamma returns ψ′(x).
func Trigamma(x graph.Value) graph.Value { return funcTrigamma.Apply(x) }

var funcStirlingRemainder graph.Func

// StirlingRemainder returns log Γ(x) − ((x − ½)·log x − x + ½·log 2π), for x > 0.
func StirlingRemainder(x graph.Value) graph.Value { return funcStirlingRemainder.Apply(x) }

var funcLogit graph.Func

// Logit returns log(x/(1 − x)).
func Logit(x graph.Value) graph.Value { return funcLogit.Apply(x) }

var funcInvLogit graph.Func

// InvLogit returns 1/(1 + e⁻ˣ).
func InvLogit(x graph.Value) graph.Value { return funcInvLogit.Apply(x) }

var funcLog1pExp graph.Func

// Log1pExp returns log(1 + eˣ).
func Log1pExp(x graph.Value) graph.Value { return funcLog1pExp.Apply(x) }

var funcLog1mExp graph.Func

// Log1mExp returns log(1 − eˣ).
func Log1mExp(x graph.Value) graph.Value { return funcLog1mExp.Apply(x) }

var funcPow graph.Func

// Pow returns xʸ.
func Pow(x, y graph.Value) graph.Value { return funcPow.Apply(x, y) }

var funcHypot graph.Func

// Hypot returns √(x² + y²).
func Hypot(x, y graph.Value) graph.Value { return funcHypot.Apply(x, y) }

var funcAtan2 graph.Func

// Atan2 returns the angle of the point (y, x), as math.Atan2(x, y) does.
func Atan2(x, y graph.Value) graph.Value { return funcAtan2.Apply(x, y) }

var funcLbeta graph.Func

// Lbeta returns log B(x, y).
func Lbeta(x, y graph.Value) graph.Value { return funcLbeta.Apply(x, y) }

var funcLogSumExp graph.Func

// LogSumExp returns log(eˣ + eʸ).
func LogSumExp(x, y graph.Value) graph.Value { return funcLogSumExp.Apply(x, y) }

var funcLogDiffExp graph.Func

// LogDiffExp returns log(eˣ − eʸ).
func LogDiffExp(x, y graph.Value) graph.Value { return funcLogDiffExp.Apply(x, y) }
func init() {
	define(&funcExp, "Exp", 1, func(x, _, _ float64) float64 { return math.Exp(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y} })
	define(&funcExp2, "Exp2", 1, func(x, _, _ float64) float64 { return math.Exp2(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Scale(math.Ln2)} })
	define(&funcExpm1, "Expm1", 1, func(x, _, _ float64) float64 { return math.Expm1(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Shift(1)} })
	define(&funcLog, "Log", 1, func(x, _, _ float64) float64 { return math.Log(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Inverse()} })
	define(&funcLogPositive, "LogPositive", 1, func(x, _, _ float64) float64 { return math.Log(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Inverse()} })
	define(&funcLog2, "Log2", 1, func(x, _, _ float64) float64 { return math.Log2(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Scale(math.Ln2).Inverse()} })
	define(&funcLog10, "Log10", 1, func(x, _, _ float64) float64 { return math.Log10(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Scale(math.Ln10).Inverse()} })
	define(&funcLog1p, "Log1p", 1, func(x, _, _ float64) float64 { return math.Log1p(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Shift(1).Inverse()} })
	define(&funcLog1pmx, "Log1pmx", 1, func(x, _, _ float64) float64 { return math.Log1p(x) - x }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Neg().Div(x.Shift(1))} })
	define(&funcCbrt, "Cbrt", 1, func(x, _, _ float64) float64 { return math.Cbrt(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Square().Scale(3).Inverse()} })
	define(&funcSin, "Sin", 1, func(x, _, _ float64) float64 { return math.Sin(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Cos(x)} })
	define(&funcCos, "Cos", 1, func(x, _, _ float64) float64 { return math.Cos(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Sin(x).Neg()} })
	define(&funcTan, "Tan", 1, func(x, _, _ float64) float64 { return math.Tan(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Square().Shift(1)} })
	define(&funcSinPi, "SinPi", 1, func(x, _, _ float64) float64 { return math.Sin(math.Pi * x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{CosPi(x).Scale(math.Pi)} })
	define(&funcCosPi, "CosPi", 1, func(x, _, _ float64) float64 { return math.Cos(math.Pi * x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{SinPi(x).Scale(-math.Pi)} })
	define(&funcAsin, "Asin", 1, func(x, _, _ float64) float64 { return math.Asin(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Square().Neg().Shift(1).Sqrt().Inverse()} })
	define(&funcAcos, "Acos", 1, func(x, _, _ float64) float64 { return math.Acos(x) }, func(x, _, y graph.Value) graph.Args {
		return graph.Args{x.Square().Neg().Shift(1).Sqrt().Inverse().Neg()}
	})
	define(&funcAtan, "Atan", 1, func(x, _, _ float64) float64 { return math.Atan(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Square().Shift(1).Inverse()} })
	define(&funcSinh, "Sinh", 1, func(x, _, _ float64) float64 { return math.Sinh(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Cosh(x)} })
	define(&funcCosh, "Cosh", 1, func(x, _, _ float64) float64 { return math.Cosh(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Sinh(x)} })
	define(&funcTanh, "Tanh", 1, func(x, _, _ float64) float64 { return math.Tanh(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Square().Neg().Shift(1)} })
	define(&funcAsinh, "Asinh", 1, func(x, _, _ float64) float64 { return math.Asinh(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Square().Shift(1).Sqrt().Inverse()} })
	define(&funcAcosh, "Acosh", 1, func(x, _, _ float64) float64 { return math.Acosh(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Square().Shift(-1).Sqrt().Inverse()} })
	define(&funcAtanh, "Atanh", 1, func(x, _, _ float64) float64 { return math.Atanh(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Square().Neg().Shift(1).Inverse()} })
	define(&funcErf, "Erf", 1, func(x, _, _ float64) float64 { return math.Erf(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Exp(x.Square().Neg()).Scale(2 / math.SqrtPi)} })
	define(&funcErfc, "Erfc", 1, func(x, _, _ float64) float64 { return math.Erfc(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Exp(x.Square().Neg()).Scale(-2 / math.SqrtPi)} })
	define(&funcErfcx, "Erfcx", 1, func(x, _, _ float64) float64 { return math.Exp(x*x) * math.Erfc(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Mul(y).Scale(2).Shift(-2 / math.SqrtPi)} })
	define(&funcPhi, "Phi", 1, func(x, _, _ float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }, func(x, _, y graph.Value) graph.Args {
		return graph.Args{Exp(x.Square().Scale(-0.5)).Scale(1 / (math.Sqrt2 * math.SqrtPi))}
	})
	define(&funcLogPhi, "LogPhi", 1, func(x, _, _ float64) float64 { return math.Log(math.Erfc(-x/math.Sqrt2) / 2) }, func(x, _, y graph.Value) graph.Args {
		return graph.Args{Exp(x.Square().Scale(-0.5).Sub(y)).Scale(1 / (math.Sqrt2 * math.SqrtPi))}
	})
	define(&funcInvPhi, "InvPhi", 1, func(x, _, _ float64) float64 { return mathext.NormalQuantile(min(max(x, 0), 1)) }, func(x, _, y graph.Value) graph.Args {
		return graph.Args{Exp(y.Square().Scale(0.5)).Scale(math.Sqrt2 * math.SqrtPi)}
	})
	define(&funcInvPhiLog, "InvPhiLog", 1, func(x, _, _ float64) float64 { return mathext.NormalQuantile(min(math.Exp(x), 1)) }, func(x, _, y graph.Value) graph.Args {
		return graph.Args{Exp(y.Square().Scale(0.5).Add(x)).Scale(math.Sqrt2 * math.SqrtPi)}
	})
	define(&funcLgamma, "Lgamma", 1, func(x, _, _ float64) float64 { return lgamma(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Digamma(x)} })
	define(&funcTgamma, "Tgamma", 1, func(x, _, _ float64) float64 { return math.Gamma(x) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Mul(Digamma(x))} })
	define(&funcDigamma, "Digamma", 1, func(x, _, _ float64) float64 { return mathext.Digamma(max(x, 1e-300)) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Trigamma(x)} })
	define(&funcTrigamma, "Trigamma", 1, func(x, _, _ float64) float64 { return mathext.Zeta(2, max(x, 1e-100)) }, func(x, _, y graph.Value) graph.Args { return graph.Args{graph.Const(math.NaN())} })
	define(&funcStirlingRemainder, "StirlingRemainder", 1, func(x, _, _ float64) float64 { return lgamma(x) - (x-0.5)*math.Log(x) + x - 0.5*math.Log(2*math.Pi) }, func(x, _, y graph.Value) graph.Args {
		return graph.Args{Digamma(x).Sub(Log(x)).Add(x.Inverse().Scale(0.5))}
	})
	define(&funcLogit, "Logit", 1, func(x, _, _ float64) float64 { return math.Log(x / (1 - x)) }, func(x, _, y graph.Value) graph.Args { return graph.Args{x.Sub(x.Square()).Inverse()} })
	define(&funcInvLogit, "InvLogit", 1, func(x, _, _ float64) float64 { return 1 / (1 + math.Exp(-x)) }, func(x, _, y graph.Value) graph.Args { return graph.Args{y.Mul(InvLogit(x.Neg()))} })
	define(&funcLog1pExp, "Log1pExp", 1, func(x, _, _ float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }, func(x, _, y graph.Value) graph.Args { return graph.Args{InvLogit(x)} })
	define(&funcLog1mExp, "Log1mExp", 1, func(x, _, _ float64) float64 { return math.Log(-math.Expm1(x)) }, func(x, _, y graph.Value) graph.Args { return graph.Args{Expm1(x.Neg()).Inverse().Neg()} })
	define(&funcPow, "Pow", 2, func(x, y, _ float64) float64 { return math.Pow(x, y) }, func(x, y, v graph.Value) graph.Args { return graph.Args{y.Mul(Pow(x, y.Shift(-1))), XLogY(v, x)} })
	define(&funcHypot, "Hypot", 2, func(x, y, _ float64) float64 { return math.Hypot(x, y) }, func(x, y, v graph.Value) graph.Args { return graph.Args{x.Div(v), y.Div(v)} })
	define(&funcAtan2, "Atan2", 2, func(x, y, _ float64) float64 { return math.Atan2(x, y) }, func(x, y, v graph.Value) graph.Args {
		return graph.Args{y.Div(x.Square().Add(y.Square())), x.Neg().Div(x.Square().Add(y.Square()))}
	})
	define(&funcLbeta, "Lbeta", 2, func(x, y, _ float64) float64 { return lgamma(x) + lgamma(y) - lgamma(x+y) }, func(x, y, v graph.Value) graph.Args {
		return graph.Args{Digamma(x).Sub(Digamma(x.Add(y))), Digamma(y).Sub(Digamma(x.Add(y)))}
	})
	define(&funcLogSumExp, "LogSumExp", 2, func(x, y, _ float64) float64 { return logSumExp(x, y) }, func(x, y, v graph.Value) graph.Args { return graph.Args{InvLogit(x.Sub(y)), InvLogit(y.Sub(x))} })
	define(&funcLogDiffExp, "LogDiffExp", 2, func(x, y, _ float64) float64 { return x + math.Log(-math.Expm1(y-x)) }, func(x, y, v graph.Value) graph.Args { return graph.Args{Exp(x.Sub(v)), Exp(y.Sub(v)).Neg()} })
}
