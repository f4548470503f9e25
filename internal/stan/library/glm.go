package library

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// linearModels defines the densities whose location is α + x·β.
func linearModels(t table) {
	const predictor = "matrix|row_vector, real|vector, vector"
	for _, m := range []struct {
		name, family, params string
		at                   int // the place of x among the arguments
	}{
		{"normal_id_glm", "normal", "real|vector, " + predictor + ", real|vector", 1},
		{"bernoulli_logit_glm", "bernoulli_logit", "ints, " + predictor, 1},
		{"binomial_logit_glm", "binomial_logit", "ints, ints, " + predictor, 2},
		{"poisson_log_glm", "poisson_log", "ints, " + predictor, 1},
		{"neg_binomial_2_log_glm", "neg_binomial_2_log", "ints, " + predictor + ", reals", 1},
	} {
		f := density.Lookup(m.family)
		t.density(m.name, f.Discrete, m.params, func(c call, a []value.Value) scalar {
			return c.logDensity(f, slices.Concat(a[:m.at], []value.Value{c.predictor(a[m.at:])}, a[m.at+3:]))
		})
	}
	t.random("bernoulli_logit_glm", "matrix|row_vector, vector, vector -> int[]", func(c call, a []value.Value) value.Value {
		return c.draws(density.Lookup("bernoulli_logit"), []value.Value{c.predictor(a)})
	})
}

// predictor returns α + x·β from the arguments x, α and β.
func (c call) predictor(a []value.Value) value.Value {
	return c.pair([]value.Value{c.slopes(a[0], a[2]), a[1]}, scalar.Add)
}

// slopes returns x·β: a vector, or a real if x is one row that serves every observation.
func (c call) slopes(x, beta value.Value) value.Value {
	if x.Kind == value.RowVector {
		return ofKind(value.Real, c.product(x, beta))
	}
	return ofKind(value.Vector, c.product(x, beta))
}
