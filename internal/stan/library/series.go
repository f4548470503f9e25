package library

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// series defines hidden Markov models and the Kalman filter.
func series(t table) {
	const hmm = "matrix, matrix, vector -> "
	t.def("hmm_marginal", hmm+"real", func(c call, a []value.Value) value.Value { return value.RealOf(c.filter(a).logDensity) })
	t.def("hmm_hidden_state_prob", hmm+"matrix", func(c call, a []value.Value) value.Value { return ofMatrix(c.filter(a).smoothed().T()) })
	t.random("hmm_latent", hmm+"int[]", func(c call, a []value.Value) value.Value {
		f := c.filter(a)
		states := make([]scalar, f.filtered.Rows)
		for n := len(states) - 1; n >= 0; n-- {
			weights := f.filtered.Row(n)
			if n+1 < len(states) {
				weights = tabulate(len(weights), func(i int) scalar {
					return weights[i].Mul(pick(states[n+1], len(weights), func(j int) scalar { return f.transition.At(i, j) }))
				})
			}
			states[n] = density.DrawCategorical(c.drawer(), weights)
		}
		return intArray(mapped(states, one.Add))
	})
	t.density("gaussian_dlm_obs", false, "matrix, matrix, matrix, vector|matrix, matrix, vector, matrix", kalmanFilter)
}

// A filter is the forward pass over a hidden Markov model. Its matrices have a row for each time.
type filter struct {
	transition linalg.Matrix
	emission   linalg.Matrix // the densities of each observation, up to a factor
	filtered   linalg.Matrix // the chances of the states, given the observations so far
	logDensity scalar
}

// filter takes the log densities (a column for each time), the transition matrix and the first chances.
func (c call) filter(a []value.Value) filter {
	logs := asMatrix(a[0]).T()
	f := filter{transition: c.square(a[1]), emission: linalg.New(logs.Rows, logs.Cols), filtered: linalg.New(logs.Rows, logs.Cols)}
	c.match(a[1].Len == logs.Cols, a[0], a[1])
	c.match(a[2].Len == logs.Cols, a[0], a[2])
	for i := range f.transition.Rows {
		c.simplex("each row of the transition matrix", f.transition.Row(i))
	}
	predicted, backward := c.simplex("the chances of the first state", a[2].Elems), f.transition.T()
	f.logDensity = sumOver(logs.Rows, func(n int) scalar {
		if n > 0 {
			predicted = linalg.Mul(backward, linalg.Column(f.filtered.Row(n-1))).Elems
		}
		emission, shift := shiftedExps(logs.Row(n))
		copy(f.emission.Row(n), emission)
		return vmath.Log(normaliseProduct(f.filtered.Row(n), predicted, emission)).Add(shift)
	})
	return f
}

// normaliseProduct sets shares to x[i]·y[i] over the sum of those, which it returns.
func normaliseProduct(shares, x, y []scalar) scalar {
	products := tabulate(len(x), func(i int) scalar { return x[i].Mul(y[i]) })
	sum := total(products)
	copy(shares, mapped(products, sum.Inverse().Mul))
	return sum
}

// smoothed returns the chances of the states, given all the observations.
func (f filter) smoothed() linalg.Matrix {
	result := linalg.New(f.filtered.Rows, f.filtered.Cols)
	future := slices.Repeat([]scalar{one}, result.Cols)
	for n := result.Rows - 1; n >= 0; n-- {
		normaliseProduct(result.Row(n), f.filtered.Row(n), future)
		normaliseProduct(future, future, f.emission.Row(n))
		future = linalg.Mul(f.transition, linalg.Column(future)).Elems
	}
	return result
}

// kalmanFilter takes y, F, G, V, W, m₀ and C₀, for yₜ ~ N(Fᵀ·θₜ, V), θₜ ~ N(G·θₜ₋₁, W) and θ₀ ~ N(m₀, C₀).
func kalmanFilter(c call, a []value.Value) scalar {
	for _, i := range []int{2, 4, 5, 6} {
		c.match(a[i].Len == a[1].Rows(), a[1], a[i])
	}
	c.match(a[0].Rows() == a[1].Cols(), a[0], a[1])
	c.match(a[0].Rows() == a[3].Len, a[0], a[3])
	noise := linalg.Diagonal(a[3].Elems[:a[3].Len])
	if a[3].Kind == value.Matrix {
		noise = c.symmetric("the observations' covariance", a[3])
	}
	y, design, transition := asMatrix(a[0]).T(), asMatrix(a[1]).T(), c.square(a[2])
	drift, mean, covariance := c.symmetric("the states' covariance", a[4]), asMatrix(a[5]), c.symmetric("the first covariance", a[6])
	for _, variance := range slices.Concat(noise.Diagonal(), drift.Diagonal(), covariance.Diagonal()) {
		c.require(variance.GreaterEq(zero), "a variance", variance, "0 or more")
	}
	return sumOver(y.Rows, func(t int) scalar {
		mean = linalg.Mul(transition, mean)
		covariance = linalg.Symmetric(mean.Rows, linalg.Mul(linalg.Mul(transition, covariance), transition.T()).Add(drift).At)
		cross := linalg.Mul(design, covariance)
		l := linalg.Cholesky(linalg.Mul(cross, design.T()).Add(noise))
		residual := linalg.Column(difference(y.Row(t), linalg.Mul(design, mean).Elems))
		gain := linalg.SolveLower(l, cross).T()
		mean = mean.Add(linalg.Mul(gain, linalg.SolveLower(l, residual)))
		covariance = covariance.Add(linalg.Gram(gain).Map(scalar.Neg))
		return density.MultiNormalCholesky(residual, l)
	})
}
