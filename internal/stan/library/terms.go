package library

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

const (
	logPi      = 1.14472988584940017414342735135305871
	logSqrt2Pi = (math.Ln2 + logPi) / 2
)

// A term is a part of the log density of one observation. It takes the arguments at some places,
// of which the variate is place 0.
type term struct {
	places []int
	value  func(x, y, z scalar) scalar
}

func constant(x float64) term {
	return term{nil, func(_, _, _ scalar) scalar { return graph.Const(x) }}
}

// times returns the term weight·f(argument i).
func times(weight float64, f func(scalar) scalar, i int) term {
	return term{[]int{i}, func(x, _, _ scalar) scalar { return f(x).Scale(weight) }}
}

func ofTwo(i, j int, f func(x, y scalar) scalar) term {
	return term{[]int{i, j}, func(x, y, _ scalar) scalar { return f(x, y) }}
}

// power returns the term (slope·argument i + shift)·log(argument j).
func power(slope float64, i int, shift float64, j int) term {
	return ofTwo(i, j, func(x, y scalar) scalar { return vmath.XLogY(x.Scale(slope).Shift(shift), y) })
}

func logFactorial(n scalar) scalar { return vmath.Lgamma(n.Shift(1)) }

func lgammaOfHalf(x scalar) scalar { return vmath.Lgamma(x.Scale(0.5)) }

// studentConstant is the part of the log density of a t in k dimensions that has only ν in it.
func studentConstant(nu scalar, k float64) scalar {
	return lgammaOfHalf(nu.Shift(k)).Sub(lgammaOfHalf(nu)).Sub(vmath.Log(nu).Scale(k / 2))
}

// rowTerms returns the terms that Stan can drop from a vectorised family while it keeps others.
func rowTerms(family string) []term {
	log, lgamma, same := vmath.Log, vmath.Lgamma, func(x scalar) scalar { return x }
	switch family {
	case "std_normal":
		return []term{constant(-logSqrt2Pi)}
	case "normal", "normal_id_glm":
		return []term{constant(-logSqrt2Pi), times(-1, log, 2)}
	case "skew_normal":
		kernel := func(x, mu, sigma scalar) scalar { return x.Sub(mu).Div(sigma).Square().Scale(-0.5) }
		return []term{constant(-logSqrt2Pi), times(-1, log, 2), {[]int{0, 1, 2}, kernel}}
	case "exp_mod_normal":
		return []term{constant(-math.Ln2), times(1, log, 3)}
	case "lognormal":
		return []term{times(-1, log, 0), times(-1, log, 2)}
	case "student_t":
		return []term{constant(-logPi / 2), times(1, func(nu scalar) scalar { return studentConstant(nu, 1) }, 1), times(-1, log, 3)}
	case "cauchy":
		return []term{constant(-logPi), times(-1, log, 2)}
	case "double_exponential":
		return []term{constant(-math.Ln2), times(-1, log, 2)}
	case "skew_double_exponential":
		return []term{constant(math.Ln2), times(-1, log, 2), times(1, log, 3), times(1, vmath.Log1m, 3)}
	case "logistic", "gumbel":
		return []term{times(-1, log, 2)}
	case "uniform":
		return []term{ofTwo(1, 2, func(low, high scalar) scalar { return log(high.Sub(low)).Neg() })}
	case "von_mises":
		return []term{constant(-2 * logSqrt2Pi), times(-1, func(kappa scalar) scalar { return vspecial.LogBesselI(zero, kappa) }, 2)}
	case "beta":
		return []term{
			times(-1, lgamma, 1), times(-1, lgamma, 2), ofTwo(1, 2, func(a, b scalar) scalar { return lgamma(a.Add(b)) }),
			power(1, 1, -1, 0), ofTwo(0, 2, func(x, b scalar) scalar { return vmath.XLogY(b.Shift(-1), one.Sub(x)) }),
		}
	case "beta_proportion":
		return []term{times(1, lgamma, 2), ofTwo(1, 2, func(mu, kappa scalar) scalar {
			return lgamma(mu.Mul(kappa)).Add(lgamma(one.Sub(mu).Mul(kappa))).Neg()
		})}
	case "exponential":
		return []term{times(1, log, 1)}
	case "gamma":
		return []term{times(-1, lgamma, 1), power(1, 1, 0, 2), power(1, 1, -1, 0), ofTwo(0, 2, func(x, b scalar) scalar { return x.Mul(b).Neg() })}
	case "inv_gamma":
		return []term{times(-1, lgamma, 1), power(1, 1, 0, 2), power(-1, 1, -1, 0), ofTwo(0, 2, func(x, b scalar) scalar { return b.Div(x).Neg() })}
	case "chi_square":
		return []term{times(-math.Ln2/2, same, 1), times(-1, lgammaOfHalf, 1), times(-0.5, same, 0)}
	case "inv_chi_square":
		return []term{times(-math.Ln2/2, same, 1), times(-1, lgammaOfHalf, 1), times(-0.5, scalar.Inverse, 0)}
	case "scaled_inv_chi_square":
		return []term{times(-math.Ln2/2, same, 1), power(0.5, 1, 0, 1), times(-1, lgammaOfHalf, 1), power(1, 1, 0, 2), power(-0.5, 1, -1, 0)}
	case "weibull":
		return []term{times(1, log, 1), power(1, 1, -1, 0), power(-1, 1, 0, 2)}
	case "frechet":
		return []term{times(1, log, 1), power(-1, 1, -1, 0), power(1, 1, 0, 2)}
	case "loglogistic":
		return []term{ofTwo(1, 2, func(scale, shape scalar) scalar { return log(shape).Sub(shape.Mul(log(scale))) })}
	case "rayleigh":
		return []term{times(1, log, 0), times(-2, log, 1)}
	case "pareto":
		return []term{times(1, log, 2), power(-1, 2, -1, 0), power(1, 2, 0, 1)}
	case "pareto_type_2":
		return []term{times(-1, log, 2), times(1, log, 3)}
	}
	return countTerms(family)
}

// countTerms is [rowTerms] for the families of counts.
func countTerms(family string) []term {
	ways := func(n, shape scalar) scalar { return logChoose(n.Add(shape).Shift(-1), n) }
	switch family {
	case "poisson", "poisson_log", "poisson_log_glm", "beta_neg_binomial":
		return []term{times(-1, logFactorial, 0)}
	case "binomial", "binomial_logit", "binomial_logit_glm", "beta_binomial":
		return []term{ofTwo(1, 0, logChoose)}
	case "neg_binomial":
		return []term{ofTwo(0, 1, ways)}
	case "neg_binomial_2":
		return []term{ofTwo(0, 2, ways), ofTwo(0, 1, vmath.XLogY)}
	case "neg_binomial_2_log":
		return []term{ofTwo(0, 2, ways), ofTwo(0, 1, scalar.Mul)}
	case "neg_binomial_2_log_glm":
		return []term{times(-1, logFactorial, 0), ofTwo(0, 1, scalar.Mul), ofTwo(0, 2, func(n, phi scalar) scalar {
			return vmath.XLogY(phi, phi).Add(logGammaRatio(n.Add(phi), phi))
		})}
	case "yule_simon":
		return []term{times(1, vmath.Lgamma, 0)}
	}
	return nil
}
