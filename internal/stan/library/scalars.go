package library

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

// scalars defines the functions of one, two or three numbers, which containers take one by one.
func scalars(t table) {
	for name, x := range map[string]float64{
		"pi": math.Pi, "e": math.E, "sqrt2": math.Sqrt2, "log2": math.Ln2, "log10": math.Ln10, "machine_precision": 0x1p-52,
		"not_a_number": math.NaN(), "positive_infinity": math.Inf(1), "negative_infinity": math.Inf(-1),
	} {
		t.def(name, "-> real", func(call, []value.Value) value.Value { return value.OfFloat(x) })
	}

	t.def("abs", "int[*] -> $1", keepingInts(scalar.Abs))
	for name, f := range map[string]func(x scalar) scalar{
		"abs": scalar.Abs, "fabs": scalar.Abs, "floor": scalar.Floor, "trunc": truncate, "round": round,
		"ceil": func(x scalar) scalar { return x.Neg().Floor().Neg() },
		"step": func(x scalar) scalar { return x.Less(zero).Select(zero, one) },

		"sqrt": scalar.Sqrt, "cbrt": vmath.Cbrt, "square": scalar.Square, "inv": scalar.Inverse,
		"inv_sqrt":   func(x scalar) scalar { return x.Sqrt().Inverse() },
		"inv_square": func(x scalar) scalar { return x.Square().Inverse() },

		"exp": vmath.Exp, "exp2": vmath.Exp2, "expm1": vmath.Expm1,
		"log": vmath.Log, "log2": vmath.Log2, "log10": vmath.Log10, "log1p": vmath.Log1p, "log1m": vmath.Log1m,
		"log1p_exp": vmath.Log1pExp, "log1m_exp": vmath.Log1mExp,

		"sin": vmath.Sin, "cos": vmath.Cos, "tan": vmath.Tan, "asin": vmath.Asin, "acos": vmath.Acos, "atan": vmath.Atan,
		"sinh": vmath.Sinh, "cosh": vmath.Cosh, "tanh": vmath.Tanh, "asinh": vmath.Asinh, "acosh": vmath.Acosh, "atanh": vmath.Atanh,

		"logit": vmath.Logit, "inv_logit": vmath.InvLogit, "log_inv_logit": vmath.LogInvLogit,
		"log1m_inv_logit": func(x scalar) scalar { return vmath.LogInvLogit(x.Neg()) },
		"inv_cloglog":     func(x scalar) scalar { return vmath.Expm1(vmath.Exp(x).Neg()).Neg() },

		"erf": vmath.Erf, "erfc": vmath.Erfc, "Phi": vmath.Phi,
		"inv_Phi": vmath.InvPhi, "std_normal_qf": vmath.InvPhi, "std_normal_log_qf": vmath.InvPhiLog,
		"inv_erfc":   func(x scalar) scalar { return vmath.InvPhi(x.Scale(0.5)).Scale(-1 / math.Sqrt2) },
		"Phi_approx": func(x scalar) scalar { return vmath.InvLogit(x.Square().Scale(0.07056).Shift(1.5976).Mul(x)) },

		"tgamma": vmath.Tgamma, "lgamma": vmath.Lgamma, "digamma": vmath.Digamma, "trigamma": vmath.Trigamma,
		"lambert_w0": vspecial.LambertW0, "lambert_wm1": vspecial.LambertWm1,
	} {
		t.def(name, "numeric -> real $1", elementwise(f))
	}
	t.def("to_int", "real[*] -> int in $1", toInt)

	for name, f := range map[string]func(x, y scalar) scalar{
		"fmin": func(x, y scalar) scalar { return y.IsNaN().Select(x, x.Min(y)) },
		"fmax": func(x, y scalar) scalar { return y.IsNaN().Select(x, x.Max(y)) },
		"fdim": func(x, y scalar) scalar { return x.LessEq(y).Select(zero, x.Sub(y)) },
		"fmod": remainder, "hypot": vmath.Hypot, "atan2": vmath.Atan2,
		"ldexp": func(x, n scalar) scalar { return x.Mul(vmath.Exp2(n)) },

		"log_sum_exp": vmath.LogSumExp, "log_diff_exp": vmath.LogDiffExp, "lmultiply": logMultiple, "multiply_log": logMultiple,
		"log_inv_logit_diff": func(x, y scalar) scalar {
			return vmath.LogInvLogit(x).Add(vmath.LogInvLogit(y.Neg())).Add(vmath.Log1mExp(y.Sub(x)))
		},
		"binary_log_loss": func(y, p scalar) scalar { return y.Equal(zero).Select(vmath.Log1m(p), vmath.Log(p)).Neg() },

		"lbeta": vmath.Lbeta, "lchoose": logChoose, "binomial_coefficient_log": logChoose,
		"beta":                 func(x, y scalar) scalar { return vmath.Exp(vmath.Lbeta(x, y)) },
		"log_rising_factorial": func(x, n scalar) scalar { return logGammaRatio(x.Add(n), x).Add(nanUnless(x.Greater(zero))) },
		"log_falling_factorial": func(x, n scalar) scalar {
			return logGammaRatio(x.Shift(1), x.Sub(n).Shift(1)).Add(nanUnless(x.GreaterEq(zero)))
		},
		"gamma_p": vspecial.GammaP, "gamma_q": vspecial.GammaQ, "owens_t": vspecial.OwensT,

		"log_modified_bessel_first_kind": func(order, x scalar) scalar {
			return vspecial.LogBesselI(order.Equal(one.Neg()).Select(one, order), x)
		},
	} {
		t.def(name, "numeric, numeric -> real broadcast", pairwise(f))
	}
	t.def("lmgamma", "int[*], numeric -> real broadcast", func(c call, a []value.Value) value.Value {
		return c.pair(a, func(n, x scalar) scalar {
			k := c.integer(n, "the dimension")
			checkSize(max(k, 0), max(k, 0))
			sum := sumOver(max(k, 0), func(j int) scalar { return vmath.Lgamma(x.Shift(-0.5 * float64(j))) })
			return sum.Add(vmath.Log(graph.Const(math.Pi)).Scale(float64(k*(k-1)) / 4))
		})
	})
	t.def("choose", "int[*], int[*] -> broadcast", choose)
	for name, step := range map[string]int{"rising_factorial": 1, "falling_factorial": -1} {
		t.def(name, "numeric, int[*] -> broadcast", factorial(step))
	}

	for name, f := range map[string]func(x, y, z scalar) scalar{
		"inc_beta": incompleteBeta, "inv_inc_beta": vspecial.InvBetaI,
	} {
		t.def(name, "real, real, real -> real", func(_ call, a []value.Value) value.Value {
			return value.RealOf(f(a[0].Scalar, a[1].Scalar, a[2].Scalar))
		})
	}
	for _, signature := range []string{"real, real, real -> real", "dense, real|dense, real|dense -> $1", "real, dense, real|dense -> $2", "real, real, dense -> $3"} {
		t.def("fma", signature, func(c call, a []value.Value) value.Value {
			return generate(c.commonShape(a).Promoted(), func(i int) scalar { return a[0].At(i).FMA(a[1].At(i), a[2].At(i)) })
		})
	}
}

func elementwise(f func(scalar) scalar) body {
	return func(_ call, a []value.Value) value.Value {
		return generate(a[0].Promoted(), func(i int) scalar { return f(a[0].At(i)) })
	}
}

func keepingInts(f func(scalar) scalar) body {
	return func(_ call, a []value.Value) value.Value {
		return generate(a[0].Shape, func(i int) scalar { return f(a[0].At(i)) })
	}
}

func pairwise(f func(x, y scalar) scalar) body {
	return func(c call, a []value.Value) value.Value { return c.pair(a, f) }
}

func (c call) pair(a []value.Value, f func(x, y scalar) scalar) value.Value {
	return generate(c.commonShape(a).Promoted(), func(i int) scalar { return f(a[0].At(i), a[1].At(i)) })
}

// commonShape returns the shape of the containers among the arguments, which must agree in size.
// It holds ints only if they all do.
func (c call) commonShape(a []value.Value) *value.Shape {
	widest := a[0]
	for _, v := range a[1:] {
		if v.IsScalar() {
			continue
		}
		c.match(widest.IsScalar() || widest.SameSizes(v.Shape), widest, v)
		if widest.IsScalar() || widest.Kind == value.Int {
			widest = v
		}
	}
	if slices.ContainsFunc(a, func(v value.Value) bool { return v.Kind != value.Int }) {
		return widest.Promoted()
	}
	return widest.Shape
}

func withSign(magnitude, sign scalar) scalar {
	return magnitude.Or(sign.And(graph.Bits(graph.SignBit)))
}

func truncate(x scalar) scalar { return withSign(x.Abs().Floor(), x) }

// round takes halves away from zero.
func round(x scalar) scalar {
	whole := x.Abs().Floor()
	return withSign(whole.Add(x.Abs().Sub(whole).GreaterEq(graph.Const(0.5)).Indicator()), x)
}

func toInt(c call, a []value.Value) value.Value {
	return generate(value.ArrayShape(value.IntShape, a[0].Dims()...), func(i int) scalar {
		n := truncate(a[0].At(i)).Add(zero)
		c.require(between(n, number(math.MinInt32), number(math.MaxInt32)), "the argument", a[0].At(i), "within the range of an int")
		return n
	})
}

// remainder is exact while the quotient is under 2⁵³, and always on numbers. Beyond that it is
// only kept within its range.
func remainder(x, y scalar) scalar {
	if x.Graph() == nil && y.Graph() == nil {
		return graph.Const(math.Mod(x.Float(), y.Float()))
	}
	step := y.Abs()
	rest := x.Abs().Div(step).Floor().Neg().FMA(step, x.Abs())
	rest = rest.Less(zero).Select(rest.Add(step), rest) // the quotient was rounded up
	return step.Equal(infinity).Select(x, step.Min(zero.Max(rest)).Mul(withSign(one, x)))
}

func logMultiple(x, y scalar) scalar {
	if x.Graph() == nil && x != zero {
		return x.Mul(vmath.Log(y))
	}
	return x.Equal(zero).And(y.Equal(zero)).Select(zero, x.Mul(vmath.Log(y)))
}

func logGammaRatio(x, y scalar) scalar { return vmath.Lgamma(x).Sub(vmath.Lgamma(y)) }

// incompleteBeta takes a shape of 0 as a limit, which the ends of a binomial's range call for.
func incompleteBeta(a, b, x scalar) scalar {
	limit := b.Greater(a).Indicator().Add(nanUnless(a.Max(b).Greater(zero).And(between(x, zero, one))))
	return a.Min(b).Equal(zero).Select(limit, vspecial.BetaI(a, b, x))
}

func logChoose(n, k scalar) scalar {
	rest := n.Sub(k)
	general := vmath.Lbeta(rest.Shift(1), k.Shift(1)).Add(vmath.Log1p(n)).Neg()
	if k.Graph() == nil && (k == zero || n.Graph() == nil && rest == zero) {
		return nanUnless(n.GreaterEq(one.Neg()))
	}
	return general
}

func choose(c call, a []value.Value) value.Value {
	return generate(c.commonShape(a), func(i int) scalar {
		n, k := a[0].At(i), a[1].At(i)
		c.require(n.Min(k).GreaterEq(zero), "each argument", n.Min(k), "0 or more")
		ways := k.Greater(n).Select(zero, vmath.Exp(logChoose(n, k)).Round())
		c.require(ways.LessEq(number(math.MaxInt32)), "the result", ways, "within the range of an int")
		return ways
	})
}

// factorial multiplies n factors from x on, which are step apart.
func factorial(step int) body {
	const maxFactors = 1000 // by then a product is 0 or infinite
	return func(c call, a []value.Value) value.Value {
		return generate(c.commonShape(a), func(i int) scalar {
			x, n := a[0].At(i), a[1].At(i)
			c.require(n.GreaterEq(zero), "the number of factors", n, "0 or more")
			result := one
			for i := range min(c.integer(n, "the number of factors"), maxFactors) {
				result = result.Mul(x.Add(number(i * step)))
			}
			return result
		})
	}
}
