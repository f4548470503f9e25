package dist

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// A Multivariate is a named distribution of a vector or a matrix. A matrix is a slice that holds
// one row after another.
type Multivariate struct {
	shape      []int
	discrete   bool
	logProb    func(x []float64) float64
	logDensity func(x []graph.Value) graph.Value // logProb as vector code, or nil
	// At least one of these is set: a draw as graph values, and one in plain Go.
	build      func(d density.Drawer) []graph.Value
	draw       func(r *rng.Stream, x []float64)
	bulk       func() recipe // a quicker way than compiling build, or nil
	mean       func(i int) float64
	covariance func(i, j int) float64
	recipe     lazyRecipe
}

// Shape returns the length of a vector, or the rows and columns of a matrix.
func (d *Multivariate) Shape() []int { return slices.Clone(d.shape) }

// Discrete reports whether the distribution takes whole numbers only.
func (d *Multivariate) Discrete() bool { return d.discrete }

// Dim returns the count of numbers in a draw.
func (d *Multivariate) Dim() int { return size(d.shape) }

func size(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

// LogProb returns the log density or mass at x. It is −∞ outside the support, and NaN if x holds a
// NaN or does not have [Multivariate.Dim] elements.
func (d *Multivariate) LogProb(x []float64) float64 {
	switch {
	case len(x) != d.Dim() || slices.ContainsFunc(x, math.IsNaN):
		return math.NaN()
	case slices.ContainsFunc(x, func(v float64) bool { return math.IsInf(v, 0) }):
		return math.Inf(-1)
	}
	return d.logProb(x)
}

// Prob returns the density or mass at x.
func (d *Multivariate) Prob(x []float64) float64 { return scalar.Exp(d.LogProb(x)) }

// Mean returns the mean of each element, which is NaN if there is none.
func (d *Multivariate) Mean() []float64 { return tabulate(d.Dim(), d.mean) }

// Variance returns the variance of each element, which may be infinite or NaN.
func (d *Multivariate) Variance() []float64 {
	return tabulate(d.Dim(), func(i int) float64 { return d.covariance(i, i) })
}

// Covariance returns the covariance of each pair of elements.
func (d *Multivariate) Covariance() [][]float64 {
	return tabulate(d.Dim(), func(i int) []float64 {
		return tabulate(d.Dim(), func(j int) float64 { return d.covariance(i, j) })
	})
}

func tabulate[T float64 | []float64](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

// Draw returns one draw, with no set-up.
func (d *Multivariate) Draw(r *rng.Stream) []float64 {
	x := make([]float64, d.Dim())
	d.drawInto(r, x)
	return x
}

func (d *Multivariate) drawInto(r *rng.Stream, x []float64) {
	if d.draw != nil {
		d.draw(r, x)
		return
	}
	for i, v := range d.build(density.FromStream(r)) {
		x[i] = v.Float()
	}
}

// Sampler returns a sampler whose draws are fixed by the state of r, which it advances.
func (d *Multivariate) Sampler(r *rng.Stream) *Sampler {
	return d.recipe.get(func() recipe {
		const mostCompiled = 4096
		switch {
		case d.bulk != nil:
			return d.bulk()
		case d.Dim() > mostCompiled:
			return inPlainGo(d.Dim(), d.drawInto)
		}
		return newDrawLoop(d.Dim(), func(a *density.Attempt) []graph.Value { return d.build(a) }).compile()
	}).sampler(r)
}
