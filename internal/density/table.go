package density

import (
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/vmath"
)

// Families returns every family, in order of name. The caller must not change the slice.
func Families() []*Family { return table }

// Lookup returns the family of the given name, or nil.
func Lookup(name string) *Family {
	if i, ok := slices.BinarySearchFunc(table, name, func(f *Family, name string) int { return strings.Compare(f.Name, name) }); ok {
		return table[i]
	}
	return nil
}

// table has Stan's names and parameters, in order of name.
var table = []*Family{
	{Name: "bernoulli", Params: []Param{{"theta", Probability}}, Discrete: true,
		bind: func(p params) law { return bernoulli{Plain(p[0])} }},
	{Name: "bernoulli_logit", Params: []Param{{"alpha", LogOdds}}, Discrete: true,
		tame: []span{anySize},
		bind: func(p params) law { return bernoulli{logit(p[0])} }},
	{Name: "beta", Params: []Param{{"alpha", Positive}, {"beta", Positive}},
		bind: func(p params) law { return beta{p[0], p[1]} }},
	{Name: "beta_binomial", Params: []Param{{"N", Count}, {"alpha", Positive}, {"beta", Positive}}, Discrete: true,
		tame: []span{anySize, tameShape, tameShape},
		bind: func(p params) law { return betaBinomial{p[0], p[1], p[2]} }},
	{Name: "beta_neg_binomial", Params: []Param{{"r", Positive}, {"alpha", Positive}, {"beta", Positive}}, Discrete: true,
		tame: []span{{1e-100, 1e10}, {1e-100, 1e10}, {1e-100, 1e10}},
		bind: func(p params) law { return betaNegBinomial{r: p[0], a: p[1], b: p[2]} }},
	{Name: "beta_proportion", Params: []Param{{"mu", OpenProbability}, {"kappa", Positive}},
		tame: []span{tameSize, tameSize},
		bind: func(p params) law { return beta{p[0].Mul(p[1]), one.Sub(p[0]).Mul(p[1])} }},
	{Name: "binomial", Params: []Param{{"N", Count}, {"theta", Probability}}, Discrete: true,
		bind: func(p params) law { return binomial{p[0], Plain(p[1])} }},
	{Name: "binomial_logit", Params: []Param{{"N", Count}, {"alpha", Real}}, Discrete: true,
		bind: func(p params) law { return binomial{p[0], logit(p[1])} }},
	{Name: "cauchy", Params: []Param{{"mu", Real}, {"sigma", Scale}},
		bind: func(p params) law { return cauchy{placement{p[0], p[1]}} }},
	{Name: "chi_square", Params: []Param{{"nu", Positive}},
		bind: func(p params) law { return gamma{shape: p[0].Scale(0.5), rate: half} }},
	{Name: "discrete_range", Params: []Param{{"lower", Whole}, {"upper", Whole}}, Discrete: true, rule: &discreteRangeRule,
		bind: func(p params) law { return discreteRange{p[0], p[1]} }},
	{Name: "double_exponential", Params: []Param{{"mu", Real}, {"sigma", Scale}},
		bind: func(p params) law { return doubleExponential{placement{p[0], p[1]}} }},
	{Name: "exp_mod_normal", Params: []Param{{"mu", Real}, {"sigma", Positive}, {"lambda", Scale}},
		tame: []span{anySize, tameSize, tameSize},
		bind: func(p params) law { return expModNormal{placement{p[0], p[1]}, p[2]} }},
	{Name: "exponential", Params: []Param{{"beta", Scale}},
		bind: func(p params) law { return exponential{rate: p[0]} }},
	{Name: "frechet", Params: []Param{{"alpha", Scale}, {"sigma", Scale}},
		bind: func(p params) law { return frechet{alpha: p[0], sigma: p[1]} }},
	{Name: "gamma", Params: []Param{{"alpha", Positive}, {"beta", Scale}},
		bind: func(p params) law { return gamma{shape: p[0], rate: p[1]} }},
	{Name: "geometric", Params: []Param{{"theta", PositiveProbability}}, Discrete: true,
		bind: func(p params) law { return geometric{success: Plain(p[0])} }},
	{Name: "gumbel", Params: []Param{{"mu", Real}, {"beta", Scale}},
		bind: func(p params) law { return gumbel{placement{p[0], p[1]}} }},
	{Name: "hypergeometric", Params: []Param{{"N", Count}, {"a", Count}, {"b", Count}}, Discrete: true, rule: &hypergeometricRule,
		bind: func(p params) law { return hypergeometric{p[0], p[1], p[2]} }},
	{Name: "inv_chi_square", Params: []Param{{"nu", Positive}},
		bind: func(p params) law { return invGamma{shape: p[0].Scale(0.5), scale: half} }},
	{Name: "inv_gamma", Params: []Param{{"alpha", Positive}, {"beta", Scale}},
		bind: func(p params) law { return invGamma{shape: p[0], scale: p[1]} }},
	{Name: "inv_gaussian", Params: []Param{{"mu", Positive}, {"lambda", Scale}},
		bind: func(p params) law { return invGaussian{mu: p[0], lambda: p[1]} }},
	{Name: "logistic", Params: []Param{{"mu", Real}, {"sigma", Scale}},
		bind: func(p params) law { return logistic{placement{p[0], p[1]}} }},
	{Name: "loglogistic", Params: []Param{{"alpha", Scale}, {"beta", Scale}},
		bind: func(p params) law { return loglogistic{scale: p[0], shape: p[1]} }},
	{Name: "lognormal", Params: []Param{{"mu", Real}, {"sigma", Scale}},
		bind: func(p params) law { return lognormal{log: normal{placement{p[0], p[1]}}} }},
	{Name: "neg_binomial", Params: []Param{{"alpha", Positive}, {"beta", Positive}}, Discrete: true,
		tame: []span{tameShape, tameSize},
		bind: func(p params) law { return negBinomial{r: p[0], success: shares(p[1], one)} }},
	{Name: "neg_binomial_2", Params: []Param{{"mu", Positive}, {"phi", Scale}}, Discrete: true,
		tame: []span{tameSize, tameShape},
		bind: func(p params) law { return negBinomial{r: p[1], success: shares(p[1], p[0])} }},
	{Name: "neg_binomial_2_log", Params: []Param{{"eta", Real}, {"phi", Scale}}, Discrete: true,
		tame: []span{tameLog, tameShape},
		bind: func(p params) law { return negBinomial{r: p[1], success: logit(vmath.Log(p[1]).Sub(p[0]))} }},
	{Name: "normal", Params: []Param{{"mu", Real}, {"sigma", Scale}},
		bind: func(p params) law { return normal{placement{p[0], p[1]}} }},
	{Name: "pareto", Params: []Param{{"y_min", Scale}, {"alpha", Scale}},
		bind: func(p params) law { return pareto{p[0], p[1]} }},
	{Name: "pareto_type_2", Params: []Param{{"mu", Real}, {"lambda", Scale}, {"alpha", Scale}},
		bind: func(p params) law { return paretoType2{p[0], p[1], p[2]} }},
	{Name: "poisson", Params: []Param{{"lambda", NonNegative}}, Discrete: true,
		bind: func(p params) law { return poisson{lambda: p[0]} }},
	{Name: "poisson_log", Params: []Param{{"alpha", LogRate}}, Discrete: true,
		tame: []span{{-math.MaxFloat64, 700}},
		bind: func(p params) law { return poisson{lambda: vmath.Exp(p[0]), eta: p[0], logged: true} }},
	{Name: "rayleigh", Params: []Param{{"sigma", Scale}},
		bind: func(p params) law { return rayleigh{sigma: p[0]} }},
	{Name: "scaled_inv_chi_square", Params: []Param{{"nu", Positive}, {"sigma", Positive}},
		tame: []span{tameSize, tameSize},
		bind: func(p params) law { return invGamma{shape: p[0].Scale(0.5), scale: p[0].Scale(0.5).Mul(p[1].Square())} }},
	{Name: "skew_double_exponential", Params: []Param{{"mu", Real}, {"sigma", Scale}, {"tau", OpenProbability}},
		bind: func(p params) law { return skewDoubleExponential{placement{p[0], p[1]}, Plain(p[2])} }},
	{Name: "skew_normal", Params: []Param{{"xi", Real}, {"omega", Scale}, {"alpha", Real}},
		tame: []span{anySize, anySize, {-1e100, 1e100}},
		bind: func(p params) law { return skewNormal{placement{p[0], p[1]}, p[2]} }},
	{Name: "std_normal",
		bind: func(params) law { return normal{placement{zero, one}} }},
	{Name: "student_t", Params: []Param{{"nu", Scale}, {"mu", Real}, {"sigma", Scale}},
		tame: []span{tameSize},
		bind: func(p params) law { return studentT{p[0], placement{p[1], p[2]}} }},
	{Name: "triangular", Params: []Param{{"lower", Real}, {"mode", Real}, {"upper", Real}}, rule: &triangularRule,
		bind: func(p params) law { return triangular{p[0], p[1], p[2]} }},
	{Name: "uniform", Params: []Param{{"alpha", Real}, {"beta", Real}}, rule: &uniformRule,
		bind: func(p params) law { return uniform{p[0], p[1]} }},
	{Name: "von_mises", Params: []Param{{"mu", Real}, {"kappa", NonNegative}},
		bind: func(p params) law { return vonMises{p[0], p[1]} }},
	{Name: "weibull", Params: []Param{{"alpha", Scale}, {"sigma", Scale}},
		bind: func(p params) law { return weibull{alpha: p[0], sigma: p[1]} }},
	{Name: "yule_simon", Params: []Param{{"alpha", Scale}}, Discrete: true,
		bind: func(p params) law { return yuleSimon{p[0]} }},
}
