package dist

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/invert"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// Errors of inversion and rejection wrap one of these where a caller may be able to help.
var (
	// ErrNoMass means that the search saw only zeros. A hint or a narrower range may find the mass.
	ErrNoMass = invert.ErrNoMass
	// ErrInvalid means that the function is negative, undefined or of infinite mass, or is not a
	// CDF. Its range may be too wide.
	ErrInvalid = invert.ErrInvalid
)

// An Inverse is a user's distribution of one variable, drawn by inverse-transform sampling from a
// table of polynomials. It is safe for concurrent use.
//
// Making one starts with a search for the mass. That looks at the whole range of float64: at 4,096
// even steps across a finite range; in steps of 1% of the distance from 0, from each end and from
// each hint, for distances from 2⁻¹² to 2⁴⁰; and in doublings or more beyond. It also looks wherever
// a sum or comparison within a formula changes sign, and closes in on every peak that it sees. A
// peak that is narrower than these steps may need a hint.
type Inverse struct {
	table     *invert.Table
	density   *Function // nil if it was made from a CDF
	discrete  bool
	low, high float64
	recipe    lazyRecipe
}

// InvertDensity returns the distribution with density proportional to f from low to high, either
// of which may be infinite. Hints are places where there may be mass.
func InvertDensity(f Function, low, high float64, hints ...float64) (*Inverse, error) {
	return (&Inverse{density: &f}).build(invert.Density, f, f.log, low, high, hints)
}

// InvertMass is [InvertDensity] for a mass function on the whole numbers from low to high.
func InvertMass(f Function, low, high float64, hints ...float64) (*Inverse, error) {
	return (&Inverse{density: &f, discrete: true}).build(invert.Mass, f, f.log, low, high, hints)
}

// InvertCDF returns the distribution with the given CDF, which may jump. If low or high cuts it
// short, the distribution is truncated, and [Inverse.LogMass] tells how much is left. But if low is 0
// and f is no CDF below that, its value at 0 is an atom.
func InvertCDF(f Function, low, high float64, hints ...float64) (*Inverse, error) {
	return new(Inverse).build(invert.CDF, f, f.value, low, high, hints)
}

const mostHints = 200

func (d *Inverse) build(method func(invert.Problem) (*invert.Table, error), f Function,
	form func(x []graph.Value) graph.Value, low, high float64, hints []float64) (*Inverse, error) {
	switch {
	case f.dim != 1:
		return nil, fmt.Errorf("inversion needs a function of one variable, not %d", f.dim)
	case d.discrete && !(math.Floor(high)-math.Ceil(low) >= 0):
		return nil, fmt.Errorf("the range from %g to %g holds no whole number", low, high)
	case !d.discrete && !(low < high):
		return nil, fmt.Errorf("the range from %g to %g is empty", low, high)
	case len(hints) > mostHints:
		return nil, fmt.Errorf("there are %d hints, and the limit is %d", len(hints), mostHints)
	}
	for _, hint := range hints {
		if !(low <= hint && hint <= high) || math.IsInf(hint, 0) {
			return nil, fmt.Errorf("the hint %g is not a point of the range from %g to %g", hint, low, high)
		}
	}
	problem := f.problem(form, low, high)
	problem.Hints = hints
	table, err := method(problem)
	if err != nil {
		return nil, err
	}
	d.table, d.low, d.high = table, low, high
	return d, nil
}

// Shape returns nil, since a draw is one number.
func (d *Inverse) Shape() []int { return nil }

// Discrete reports whether the distribution was made from a mass function.
func (d *Inverse) Discrete() bool { return d.discrete }

// Accuracy returns the greatest error in probability of a quantile, apart from the rounding of x.
// It is 1e-10, unless the function has more detail than can be resolved.
func (d *Inverse) Accuracy() float64 { return d.table.Accuracy }

// LogMass returns the logarithm of the integral or sum of the function, or of the rise of the CDF.
func (d *Inverse) LogMass() float64 { return d.table.LogMass }

// Support returns the least and greatest possible draws. Tails that hold under 1e-16 are cut off.
func (d *Inverse) Support() (low, high float64) { return d.Quantile(0), d.Quantile(1) }

// Quantile returns the x with P(X ≤ x) = p, and NaN unless 0 ≤ p ≤ 1.
func (d *Inverse) Quantile(p float64) float64 {
	if !(0 <= p && p <= 1) {
		return math.NaN()
	}
	return d.table.Quantile(p)
}

// CDF returns P(X ≤ x).
func (d *Inverse) CDF(x float64) float64 {
	cdf, _ := d.table.CDF(x)
	return cdf
}

// Prob returns the normalised density or mass at x. That of a CDF is the slope of the table.
func (d *Inverse) Prob(x float64) float64 { return scalar.Exp(d.LogProb(x)) }

// LogProb returns the logarithm of [Inverse.Prob].
func (d *Inverse) LogProb(x float64) float64 {
	switch {
	case d.density == nil:
		_, slope := d.table.CDF(x)
		return scalar.Log(slope)
	case x < d.low || x > d.high || d.discrete && math.Floor(x) < x:
		return math.Inf(-1)
	}
	return d.density.log([]graph.Value{graph.Const(x)}).Float() - d.table.LogMass
}

// Draw returns one draw.
func (d *Inverse) Draw(r *rng.Stream) float64 { return d.Quantile(r.Float64()) }

// Sampler returns a sampler whose draws are fixed by the state of r, which it advances.
func (d *Inverse) Sampler(r *rng.Stream) *Sampler {
	return d.recipe.get(func() recipe {
		grid := d.table.Grid()
		return uniforms.get(newUniforms).then(func(_ *rng.Stream, u []float64) { grid.Quantiles(u) })
	}).sampler(r)
}

// uniforms makes the uniform numbers of every inversion.
var uniforms lazyRecipe

func newUniforms() recipe { return newNumberLoop((*density.Attempt).Uniform).compile() }
