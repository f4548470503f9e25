package dist

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// A Categorical is a distribution over the indices 0 to K − 1.
type Categorical struct {
	weights []float64 // scaled, so that their sum cannot overflow
	given   []float64
	total   float64
	first   float64 // the number that a sampler gives for index 0

	alias  func() aliasTable
	tails  func() (below, above []float64)
	recipe lazyRecipe
}

// NewCategorical returns the distribution whose chances are in proportion to the weights.
func NewCategorical(weights []float64) (*Categorical, error) {
	scaled, err := scaleWeights("categorical", "weights", weights)
	if err != nil {
		return nil, err
	}
	c := &Categorical{weights: scaled, given: slices.Clone(weights), total: floats.SumCompensated(scaled)}
	c.alias = sync.OnceValue(func() aliasTable { return newAliasTable(c.weights) })
	c.tails = sync.OnceValues(c.addTails)
	return c, nil
}

// scaleWeights checks the weights, and returns them times a power of two that brings the greatest
// near 1.
func scaleWeights(family, name string, weights []float64) ([]float64, error) {
	if err := checkVector(family, name, weights, density.NonNegative); err != nil {
		return nil, err
	}
	greatest := slices.Max(weights)
	if greatest == 0 {
		return nil, fmt.Errorf("%s: all %d elements of %s are 0, but one must be positive", family, len(weights), name)
	}
	_, exponent := math.Frexp(greatest)
	scaled := make([]float64, len(weights))
	for i, w := range weights {
		if w > 0 {
			scaled[i] = max(math.Ldexp(w, -exponent), math.SmallestNonzeroFloat64)
		}
	}
	return scaled, nil
}

// addTails returns P(X ≤ k) and P(X > k) for each index k.
func (c *Categorical) addTails() (below, above []float64) {
	n := len(c.weights)
	below, above = floats.CumSum(make([]float64, n), c.weights), make([]float64, n)
	for k := n - 1; k > 0; k-- {
		above[k-1] = above[k] + c.weights[k]
	}
	for k := range n {
		whole := below[k] + above[k]
		below[k], above[k] = below[k]/whole, above[k]/whole
	}
	return below, above
}

// Shape returns nil, since a draw is one number.
func (c *Categorical) Shape() []int { return nil }

// Discrete returns true.
func (c *Categorical) Discrete() bool { return true }

// Prob returns the chance of the index x.
func (c *Categorical) Prob(x float64) float64 {
	if k := x - c.first; k >= 0 && k < float64(len(c.weights)) && k == math.Floor(k) {
		return c.weights[int(k)] / c.total
	}
	return 0 * math.Min(math.Abs(x), 1) // NaN for NaN
}

// LogProb returns the log of [Categorical.Prob].
func (c *Categorical) LogProb(x float64) float64 { return scalar.Log(c.Prob(x)) }

// CDF returns P(X ≤ x).
func (c *Categorical) CDF(x float64) float64 {
	below, _ := c.tails()
	return c.step(x, 0, below)
}

// Survival returns P(X > x).
func (c *Categorical) Survival(x float64) float64 {
	_, above := c.tails()
	return c.step(x, 1, above)
}

// LogCDF returns log P(X ≤ x).
func (c *Categorical) LogCDF(x float64) float64 { return logTail(c.CDF(x), c.Survival(x)) }

// LogSurvival returns log P(X > x).
func (c *Categorical) LogSurvival(x float64) float64 { return logTail(c.Survival(x), c.CDF(x)) }

func logTail(tail, other float64) float64 {
	if tail < other {
		return scalar.Log(tail)
	}
	return scalar.Log1p(-other)
}

func (c *Categorical) step(x, before float64, levels []float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x < c.first:
		return before
	}
	return levels[int(min(x-c.first, float64(len(levels)-1)))]
}

// Quantile returns the least index with P(X ≤ x) ≥ p, and NaN unless 0 ≤ p ≤ 1.
func (c *Categorical) Quantile(p float64) float64 {
	if !(p >= 0 && p <= 1) {
		return math.NaN()
	}
	below, _ := c.tails()
	k, _ := slices.BinarySearch(below, max(p, math.SmallestNonzeroFloat64))
	return float64(k) + c.first
}

// Mean returns the mean index.
func (c *Categorical) Mean() float64 { return c.expect(func(x float64) float64 { return x }) }

// Variance returns the variance of the index.
func (c *Categorical) Variance() float64 {
	mean := c.Mean()
	return c.expect(func(x float64) float64 { return (x - mean) * (x - mean) })
}

func (c *Categorical) expect(f func(x float64) float64) float64 {
	sum := 0.0
	for k, w := range c.weights {
		sum += w * f(float64(k)+c.first)
	}
	return sum / c.total
}

// Draw returns an index, in constant time.
func (c *Categorical) Draw(r *rng.Stream) int {
	return c.alias().draw(r.Uint64()) + int(c.first)
}

// Sampler returns a sampler of indices, fixed by the state of r, which it advances.
func (c *Categorical) Sampler(r *rng.Stream) *Sampler {
	return c.recipe.get(func() recipe { return c.alias().recipe(c.first) }).sampler(r)
}

// DrawDistinct returns n indices drawn without replacement, in the order of drawing.
func (c *Categorical) DrawDistinct(r *rng.Stream, n int) ([]int, error) {
	// Each index rings after an exponential time at its own rate (Efraimidis and Spirakis, 2006).
	// Logs keep weights of any size apart, and nothing is ever subtracted from a total.
	type clock struct {
		time  float64
		index int
	}
	clocks := make([]clock, 0, len(c.weights))
	for k, w := range c.given {
		if w > 0 {
			clocks = append(clocks, clock{scalar.LogPositive(-scalar.LogPositive(r.Float64())) - scalar.Log(w), k + int(c.first)})
		}
	}
	if n < 0 || n > len(clocks) {
		return nil, fmt.Errorf("categorical: cannot draw %d distinct indices when %d have positive weight", n, len(clocks))
	}
	earlier := func(a, b clock) int { return cmp.Or(cmp.Compare(a.time, b.time), a.index-b.index) }
	// Keep the earliest n, sorting only when as many again have gathered.
	kept, latest := clocks[:0], math.Inf(1)
	for _, next := range clocks {
		if next.time < latest {
			if kept = append(kept, next); len(kept) > 2*n {
				slices.SortFunc(kept, earlier)
				kept, latest = kept[:n], kept[n].time
			}
		}
	}
	slices.SortFunc(kept, earlier)
	indices := make([]int, n)
	for i := range indices {
		indices[i] = kept[i].index
	}
	return indices, nil
}
