package density

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// The multivariate functions leave it to their callers to check sizes, sums and symmetry.

// sumOver returns the sum of n terms.
func sumOver(n int, term func(i int) value) value {
	terms := make([]value, n)
	for i := range terms {
		terms[i] = term(i)
	}
	return graph.Sum(terms)
}

// Dirichlet returns the log density of the simplex x.
func Dirichlet(x, alpha []graph.Value) graph.Value {
	total := graph.Sum(alpha)
	if large(total) && !slices.ContainsFunc(x, func(v value) bool { return v.Float() < 1e-100 }) {
		return saddleMultinomial(alpha, x).Add(sumOver(len(x), func(i int) value { return logRatio(alpha[i], x[i]) })).Sub(vmath.Log(total))
	}
	constant := vmath.LgammaPositive(total).Sub(sumOver(len(x), func(i int) value { return vmath.LgammaPositive(alpha[i]) }))
	return sumOver(len(x), func(i int) value { return weigh(alpha[i].Shift(-1), vmath.Log(x[i])) }).Add(constant)
}

// DrawDirichlet returns a simplex, which sums to 1 however small alpha is.
func DrawDirichlet(d Drawer, alpha []graph.Value) []graph.Value {
	parts, unit := make([]gammaDraw, len(alpha)), alpha[0]
	for i, a := range alpha {
		parts[i], unit = drawGamma(d, a), a.Min(unit)
	}
	least := zero
	if !slices.ContainsFunc(parts, func(g gammaDraw) bool { return g.penalty == zero }) {
		least = inf
		for _, g := range parts {
			least = g.scaledPenalty(unit).Min(least)
		}
	}
	x, total := make([]value, len(alpha)), zero
	for i, g := range parts {
		x[i] = g.relativeTo(least, unit)
		total = total.Add(x[i])
	}
	for i := range x {
		x[i] = x[i].Mul(total.Inverse())
	}
	return x
}

// DrawCategorical returns an index from 0, with chances in proportion to the weights.
func DrawCategorical(d Drawer, weights []graph.Value) graph.Value {
	sums := slices.Clone(weights)
	for i := 1; i < len(sums); i++ {
		sums[i] = sums[i].Add(sums[i-1])
	}
	last := len(sums) - 1
	level := d.Uniform().Mul(sums[last])
	return sumOver(last, func(i int) value { return sums[i].Less(level).Indicator() })
}

// CategoricalQuantile returns the category, from 1, at a chance. The weights need not sum to 1.
func CategoricalQuantile(c Chance, weights []graph.Value) graph.Value {
	var below, above value
	total, small, valid := graph.Sum(weights), c.smaller().p(), graph.Bool(true)
	rising, falling := one, number(float64(len(weights)))
	for i, w := range weights {
		if valid = valid.And(NonNegative.admits(w)); i > 0 {
			below, above = below.Add(weights[i-1]), above.Add(weights[len(weights)-i])
			rising = rising.Add(below.Less(small.Mul(total)).Indicator())
			falling = falling.Sub(above.Less(small.Mul(total)).Indicator())
		}
	}
	return valid.And(total.Greater(zero)).Select(c.low().Select(rising, falling), nan)
}

// Multinomial returns the log mass of the counts, given the simplex theta.
func Multinomial(counts, theta []graph.Value) graph.Value {
	if n := graph.Sum(counts); n.Float() > cheapCount || large(n) && graph.Sum(theta).Graph() == nil {
		return saddleMultinomial(counts, theta)
	}
	logTheta := make([]value, len(theta))
	for i, p := range theta {
		logTheta[i] = vmath.Log(p)
	}
	return MultinomialLog(counts, logTheta)
}

// MultinomialLog is [Multinomial] given the logs of theta.
func MultinomialLog(counts, logTheta []graph.Value) graph.Value {
	return sumOver(len(counts), func(i int) value {
		return weigh(counts[i], logTheta[i]).Sub(logFactorial(counts[i]))
	}).Add(logFactorial(graph.Sum(counts)))
}

func saddleMultinomial(counts, theta []value) value {
	n := graph.Sum(counts)
	return sumOver(len(counts), func(i int) value {
		// Adding the excess back keeps the slope by each theta what it is off the simplex.
		excess := n.FMA(theta[i], counts[i].Neg())
		term := saddlePoisson(counts[i], n.Mul(theta[i]), excess)
		if excess.Graph() != nil {
			return term.Add(excess)
		}
		return term
	}).Add(stirling(n))
}

// DrawMultinomial shares n trials among categories, with chances in proportion to the weights.
func DrawMultinomial(d Drawer, n graph.Value, weights []graph.Value) []graph.Value {
	last := len(weights) - 1
	counts, rest := make([]value, len(weights)), make([]value, len(weights))
	for i := last; i > 0; i-- {
		rest[i-1] = rest[i].Add(weights[i])
	}
	for i := range last {
		counts[i] = binomial{n, shares(weights[i], number(math.SmallestNonzeroFloat64).Max(rest[i]))}.draw(d)
		n = n.Sub(counts[i])
	}
	counts[last] = n
	return counts
}

// DirichletMultinomial returns the log mass of the counts.
func DirichletMultinomial(counts, alpha []graph.Value) graph.Value {
	return sumOver(len(counts), func(i int) value { return logMultiset(counts[i], alpha[i]) }).
		Sub(logMultiset(graph.Sum(counts), graph.Sum(alpha)))
}
