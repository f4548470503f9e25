package library

import (
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Stan's ~, _lupdf and _lupmf drop each term of a log density that has only data in it. Under a
// branch on a parameter that changes the posterior, so Carlo drops the very same terms.

// unnormalised returns the body of family_lupdf or family_lupmf.
func unnormalised(family string, logDensity func(c call, a []value.Value) scalar) body {
	terms := rowTerms(family)
	return func(c call, a []value.Value) value.Value {
		c.sampling = true
		sum := logDensity(c, a)
		var dropped scalar
		switch {
		case !c.DropConstants || family == "ordered_probit": // Stan keeps that whole
		case c.Varying == 0:
			dropped = sum
		case terms == nil:
			dropped = c.matrixConstants(family, a)
		case strings.HasSuffix(family, "_glm"):
			dropped = c.linearModelConstants(terms, a)
		default:
			dropped = c.rowConstants(terms, a)
		}
		if dropped = dropped.IsFinite().Select(dropped, zero); dropped != zero {
			c.Dropped(dropped)
		}
		return value.RealOf(sum.Sub(dropped))
	}
}

// data reports whether Stan takes the arguments at these places for data.
func (c call) data(places ...int) bool {
	return !slices.ContainsFunc(places, func(i int) bool { return c.Varying>>i&1 != 0 })
}

// rowConstants adds up the terms that have only data in them, over the observations.
func (c call) rowConstants(terms []term, a []value.Value) (sum scalar) {
	n, _ := c.rows(a)
	for _, t := range terms {
		if n == 0 || !c.data(t.places...) {
			continue
		}
		distinct := 1
		if slices.ContainsFunc(t.places, func(i int) bool { return !a[i].IsScalar() }) {
			distinct = n
		}
		for i := range distinct {
			var x [3]scalar
			for k, place := range t.places {
				x[k] = a[place].At(i)
			}
			sum = sum.Add(t.value(x[0], x[1], x[2]).Scale(float64(n / distinct)))
		}
	}
	return sum
}

// linearModelConstants is rowConstants with the predictor in place of x, α and β.
func (c call) linearModelConstants(terms []term, a []value.Value) scalar {
	at := slices.IndexFunc(a, func(v value.Value) bool { return v.Kind == value.Matrix || v.Kind == value.RowVector })
	predictor, varying := a[at+1], uint64(1) // if it varies, only its length is looked at
	if c.data(at, at+1, at+2) {
		predictor, varying = c.predictor(a[at:]), 0
	} else if a[at].Kind == value.Matrix {
		predictor = a[at]
	}
	c.Varying = c.Varying&(1<<at-1) | varying<<at | c.Varying>>(at+3)<<(at+1) // no one reads it after this call
	return c.rowConstants(terms, slices.Concat(a[:at], []value.Value{predictor}, a[at+3:]))
}

// matrixConstants returns what is dropped from a density of vectors or matrices.
func (c call) matrixConstants(family string, a []value.Value) (sum scalar) {
	family, isFactor := strings.CutSuffix(family, "_cholesky")
	add := func(term func() scalar, places ...int) {
		if c.data(places...) {
			sum = sum.Add(term())
		}
	}
	factor := func(i int) linalg.Matrix {
		if isFactor {
			return asMatrix(a[i])
		}
		return linalg.Cholesky(asMatrix(a[i]))
	}
	addLogRoot := func(i int, times float64) { // of a determinant
		add(func() scalar { return linalg.LogDiagonal(factor(i)).Scale(times) }, i)
	}
	switch last := len(a) - 1; family {
	case "multi_normal", "multi_normal_prec":
		n := float64(c.pairs(a[0], a[1]))
		if sum = number(a[2].Len).Scale(-logSqrt2Pi * n); family == "multi_normal_prec" {
			n = -n
		}
		addLogRoot(2, -n)
	case "multi_student_t":
		n, k, nu := float64(c.pairs(a[0], a[2])), float64(a[3].Len), a[1].Scalar
		sum = graph.Const(-n * k * logPi / 2)
		add(func() scalar { return studentConstant(nu, k).Scale(n) }, 1)
		addLogRoot(3, -n)
	case "multi_gp":
		sum = number(a[0].Size).Scale(-logSqrt2Pi)
		addLogRoot(1, -float64(a[0].Rows()))
		add(func() scalar { return total(mapped(a[2].Elems, vmath.Log)).Scale(float64(a[0].Cols()) / 2) }, 2)
	case "gaussian_dlm_obs":
		sum = number(a[0].Size).Scale(-logSqrt2Pi)
	case "wishart", "inv_wishart":
		sum = c.wishartConstants(a, family == "inv_wishart", isFactor)
	case "lkj_corr", "lkj_cov":
		add(func() scalar { return density.LKJ(linalg.Identity(a[0].Len), a[last].Scalar) }, last)
		if family == "lkj_cov" {
			sds := value.VectorOf(mapped(asMatrix(a[0]).Diagonal(), scalar.Sqrt))
			sum = sum.Add(c.rowConstants(rowTerms("lognormal"), []value.Value{sds, a[1], a[2]}))
		}
	case "dirichlet":
		add(func() scalar {
			return sumOver(c.pairs(a[0], a[1]), func(i int) scalar {
				return vmath.Lgamma(total(vectorAt(a[1], i))).Sub(total(mapped(vectorAt(a[1], i), vmath.Lgamma)))
			})
		}, 1)
	case "multinomial", "multinomial_logit":
		sum = logFactorial(total(a[0].Elems)).Sub(total(mapped(a[0].Elems, logFactorial)))
	case "dirichlet_multinomial":
		logCount := func(n scalar) scalar { return vmath.Log(n.Max(one)) }
		sum = logCount(total(a[0].Elems)).Sub(total(mapped(a[0].Elems, logCount)))
	}
	return sum
}

// wishartConstants takes the variate, ν and the scale.
func (c call) wishartConstants(a []value.Value, inverse, isFactor bool) (sum scalar) {
	k, nu := float64(a[0].Len), a[1].Scalar
	factor := func(i int) linalg.Matrix { return linalg.Cholesky(asMatrix(a[i])) }
	if c.data(1) {
		logGamma := sumOver(a[0].Len, func(j int) scalar { return vmath.Lgamma(nu.Shift(-float64(j)).Scale(0.5)) })
		sum = logGamma.Shift(k * (k - 1) / 4 * logPi).Neg()
		if isFactor {
			return sum.Add(nu.Scale(-0.5).Shift(1).Scale(k * math.Ln2))
		}
	}
	if isFactor {
		return sum
	}
	power, above, below := nu, 0, 2 // of the variate's determinant; the two matrices in the trace
	if inverse {
		power, above, below = nu.Neg(), 2, 0
	}
	if c.data(1) && (!inverse || c.data(2)) {
		sum = sum.Sub(nu.Scale(k * math.Ln2 / 2))
	}
	if c.data(1, 2) {
		sum = sum.Sub(power.Mul(linalg.LogDiagonal(factor(2))))
	}
	if c.data(0, 1) && !inverse {
		sum = sum.Add(power.Shift(-k - 1).Mul(linalg.LogDiagonal(factor(0))))
	}
	if c.data(0, 2) {
		sum = sum.Sub(linalg.SumSquares(linalg.SolveLower(factor(below), factor(above)).Elems).Scale(0.5))
	}
	return sum
}
