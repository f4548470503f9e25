package library

import (
	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// categories defines the densities of shares, counts and choices among categories.
func categories(t table) {
	t.density("dirichlet", false, "vectors, vectors", func(c call, a []value.Value) scalar {
		c.allPositive("a prior count", a[1].Elems)
		return sumOver(c.pairs(a[0], a[1]), func(i int) scalar {
			return density.Dirichlet(c.simplex("the variate", vectorAt(a[0], i)), vectorAt(a[1], i))
		})
	})
	t.random("dirichlet", "vector -> vector", func(c call, a []value.Value) value.Value { return value.VectorOf(c.drawShares(a[0])) })
	t.density("dirichlet_multinomial", true, "int[], vector", func(c call, a []value.Value) scalar {
		c.allPositive("a prior count", a[1].Elems)
		return density.DirichletMultinomial(c.counts(a[0], a[1]), a[1].Elems)
	})

	chances := func(c call, v value.Value) []scalar { return c.simplex("the chances", v.Elems) }
	fromLogits := func(c call, v value.Value) []scalar { return softmax(c.nonEmpty(v)) }
	t.density("multinomial", true, "int[], vector", func(c call, a []value.Value) scalar {
		return density.Multinomial(c.counts(a[0], a[1]), chances(c, a[1]))
	})
	t.density("multinomial_logit", true, "int[], vector", func(c call, a []value.Value) scalar {
		return density.MultinomialLog(c.counts(a[0], a[1]), logSoftmax(a[1].Elems))
	})
	for name, shares := range map[string]func(c call, v value.Value) []scalar{
		"multinomial": chances, "multinomial_logit": fromLogits, "dirichlet_multinomial": call.drawShares,
	} {
		t.random(name, "vector, int -> int[]", func(c call, a []value.Value) value.Value {
			c.require(a[1].Scalar.GreaterEq(zero), "the number of trials", a[1].Scalar, "0 or more")
			return intArray(density.DrawMultinomial(c.drawer(), a[1].Scalar, shares(c, a[0])))
		})
	}
	for name, shares := range map[string]func(c call, v value.Value) []scalar{"categorical": chances, "categorical_logit": fromLogits} {
		t.random(name, "vector -> int", func(c call, a []value.Value) value.Value {
			k := density.DrawCategorical(c.drawer(), shares(c, a[0]))
			c.require(k.IsNaN().Not(), "the argument", unshown, "finite")
			return value.IntOf(k.Shift(1))
		})
	}

	t.density("categorical", true, "ints, vector", func(c call, a []value.Value) scalar {
		p := chances(c, a[1])
		return sumOver(a[0].Size, func(i int) scalar {
			return c.category(a[0].At(i), len(p), func(k int) scalar { return vmath.Log(p[k]) })
		})
	})
	t.density("categorical_logit", true, "ints, vector", func(c call, a []value.Value) scalar {
		return c.choices(a[0], a[1].Elems)
	})
	t.density("categorical_logit_glm", true, "ints, matrix|row_vector, vector, matrix", func(c call, a []value.Value) scalar {
		y, x, alpha := a[0], a[1], a[2]
		c.match(alpha.Len == a[3].Cols(), alpha, a[3])
		slopes := c.product(x, a[3])
		logits := func(i int) []scalar {
			return tabulate(alpha.Len, func(k int) scalar { return slopes.At(i, k).Add(alpha.Elems[k]) })
		}
		if x.Kind == value.RowVector {
			return c.choices(y, logits(0))
		}
		n, _ := c.rows(a[:2])
		return sumOver(n, func(i int) scalar { return c.choices(value.IntOf(y.At(i)), logits(i)) })
	})
	ordinals(t)
}

func (c call) simplex(argument string, p []scalar) []scalar {
	if len(p) == 0 {
		c.fail("%s must not be empty", argument)
	}
	c.within(constraint.Simplex{N: len(p)}, argument, p, "a simplex")
	return p
}

func (c call) drawShares(alpha value.Value) []scalar {
	c.allPositive("a prior count", c.nonEmpty(alpha))
	return density.DrawDirichlet(c.drawer(), alpha.Elems)
}

func (c call) counts(v, chances value.Value) []scalar {
	c.match(v.Len == chances.Len, v, chances)
	for _, n := range v.Elems {
		c.require(n.GreaterEq(zero), "a count", n, "0 or more")
	}
	return v.Elems
}

// category returns f of an outcome from 1 to n, which f counts from 0.
func (c call) category(y scalar, n int, f func(k int) scalar) scalar {
	c.require(between(y, one, number(n)), "the outcome", y, "from 1 to the number of categories")
	return pick(y.Shift(-1), n, f)
}

// choices returns the log chance of the outcomes, which share their logits.
func (c call) choices(y value.Value, logits []scalar) scalar {
	chosen := sumOver(y.Size, func(i int) scalar {
		return c.category(y.At(i), len(logits), func(k int) scalar { return logits[k] })
	})
	return chosen.Sub(logSumExp(logits).Scale(float64(y.Size)))
}

// A link is the law of the noise that is added to a location before it is held against cut points.
type link struct {
	logCDF func(x scalar) scalar
	// logBetween returns the log chance that the location plus noise lies between two cut points.
	logBetween func(location, low, high scalar) scalar
	family     string
}

func ordinals(t table) {
	logistic := link{vmath.LogInvLogit, func(location, low, high scalar) scalar {
		return vmath.LogInvLogit(location.Sub(low)).Add(vmath.LogInvLogit(high.Sub(location))).Add(vmath.Log1mExp(low.Sub(high)))
	}, "logistic"}
	probit := link{vmath.LogPhi, func(location, low, high scalar) scalar {
		a, b := low.Sub(location), high.Sub(location) // mirrored into the lower tail, where Φ is precise
		return vmath.LogDiffExp(vmath.LogPhi(b.Min(a.Neg())), vmath.LogPhi(a.Min(b.Neg())))
	}, "normal"}
	for name, l := range map[string]link{"ordered_logistic": logistic, "ordered_probit": probit} {
		t.density(name, true, "ints, reals, vector|vector[]", func(c call, a []value.Value) scalar { return c.ordinal(l, a[0], a[1], a[2]) })
		t.random(name, "real, vector -> int", func(c call, a []value.Value) value.Value {
			c.cutPoints(a[1])
			latent := c.draws(density.Lookup(l.family), []value.Value{a[0], value.OfFloat(1)}).Scalar
			return value.IntOf(total(mapped(a[1].Elems, func(cut scalar) scalar { return cut.Less(latent).Indicator() })).Shift(1))
		})
	}
	t.density("ordered_logistic_glm", true, "ints, matrix|row_vector, vector, vector", func(c call, a []value.Value) scalar {
		return c.ordinal(logistic, a[0], c.slopes(a[1], a[2]), a[3])
	})
}

func (c call) cutPoints(v value.Value) {
	for i := range vectorCount(v) {
		c.within(constraint.Ordered{N: v.Element().Len}, "the cut points", vectorAt(v, i), "in rising order")
	}
}

func (c call) ordinal(l link, y, locations, cutPoints value.Value) scalar {
	c.cutPoints(cutPoints)
	vectorised := []value.Value{y, locations, cutPoints}
	n, _ := c.rows(vectorised[:2+cutPoints.Arrays])
	return sumOver(n, func(i int) scalar {
		location, cuts := locations.At(i), vectorAt(cutPoints, i)
		return c.category(y.At(i), len(cuts)+1, func(k int) scalar {
			switch {
			case len(cuts) == 0:
				return zero
			case k == 0:
				return l.logCDF(cuts[0].Sub(location))
			case k == len(cuts):
				return l.logCDF(location.Sub(cuts[k-1]))
			}
			return l.logBetween(location, cuts[k-1], cuts[k])
		})
	})
}
