package dist

import (
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// A Univariate is a named distribution of one variable, continuous or discrete. Whole numbers are
// held in float64, which is exact up to 2⁵³.
type Univariate struct {
	member density.Member
	recipe lazyRecipe
}

// New returns the univariate distribution of the given name. [Catalogue] lists the names, and
// [Named] also makes those that take vectors or matrices.
func New(name string, params ...float64) (*Univariate, error) {
	family := density.Lookup(name)
	if family == nil {
		return nil, unknownName(name)
	}
	return newUnivariate(family, params)
}

func newUnivariate(family *density.Family, params []float64) (*Univariate, error) {
	d := new(Univariate)
	if err := d.member.Bind(family, params); err != nil {
		return nil, err
	}
	return d, nil
}

// Truncate returns the distribution confined to low ≤ x ≤ high. Either bound may be infinite, and
// the interval may lie however far into a tail.
func (d *Univariate) Truncate(low, high float64) (*Univariate, error) {
	family, params := d.member.Family.Truncated(), d.Params()
	if family == d.member.Family {
		n := len(params) - 2
		params, low, high = params[:n], max(low, params[n]), min(high, params[n+1])
	}
	return newUnivariate(family, append(params, low, high))
}

// Name returns the name of the family.
func (d *Univariate) Name() string { return d.member.Family.Name }

// Params returns the parameters, followed by the bounds of any truncation.
func (d *Univariate) Params() []float64 { return numbersOf(d.member.Params()) }

// String returns the distribution as Stan writes it, such as "normal(0, 1) T[45, ]".
func (d *Univariate) String() string { return d.member.Family.Format(d.Params()...) }

// Discrete reports whether the distribution takes whole numbers only.
func (d *Univariate) Discrete() bool { return d.member.Family.Discrete }

// Shape returns nil, since a draw is one number.
func (d *Univariate) Shape() []int { return nil }

// Support returns the least and greatest values, which may be infinite.
func (d *Univariate) Support() (low, high float64) {
	a, b := d.member.Family.Support(d.member.Params()...)
	return a.Float(), b.Float()
}

// Prob returns the density at x, or the mass if the distribution is discrete.
func (d *Univariate) Prob(x float64) float64 { return scalar.Exp(d.member.LogDensity(x)) }

// LogProb returns the log of [Univariate.Prob], which is −∞ outside the support.
func (d *Univariate) LogProb(x float64) float64 { return d.member.LogDensity(x) }

// CDF returns P(X ≤ x).
func (d *Univariate) CDF(x float64) float64 { return d.member.Tail(x, false) }

// Survival returns P(X > x).
func (d *Univariate) Survival(x float64) float64 { return d.member.Tail(x, true) }

// LogCDF returns log P(X ≤ x).
func (d *Univariate) LogCDF(x float64) float64 { return d.member.LogTail(x, false) }

// LogSurvival returns log P(X > x).
func (d *Univariate) LogSurvival(x float64) float64 { return d.member.LogTail(x, true) }

// Quantile returns the least x with P(X ≤ x) ≥ p, and NaN unless 0 ≤ p ≤ 1.
func (d *Univariate) Quantile(p float64) float64 {
	return d.member.Family.Quantile(graph.Const(p), d.member.Params()...).Float()
}

// UpperQuantile returns the least x with P(X > x) ≤ q. It reaches tails that 1 − q rounds away.
func (d *Univariate) UpperQuantile(q float64) float64 {
	if !(q >= 0 && q <= 1) {
		return math.NaN()
	}
	return d.member.Family.Invert(density.Plain(graph.Const(q)).Complement(), d.member.Params()...).Float()
}

// Mean returns the mean: infinite if it diverges, and NaN if it has no sign, as for the Cauchy.
func (d *Univariate) Mean() float64 { return d.member.Family.Mean(d.member.Params()...).Float() }

// Variance returns the variance, which may be infinite or NaN like the mean.
func (d *Univariate) Variance() float64 {
	return d.member.Family.Variance(d.member.Params()...).Float()
}

// StdDev returns the standard deviation.
func (d *Univariate) StdDev() float64 { return math.Sqrt(d.Variance()) }

// Draw returns one draw, with no set-up.
func (d *Univariate) Draw(r *rng.Stream) float64 { return d.member.DrawNumber(r) }

// DrawWith returns one draw from d's family with other parameters, as listed by [Univariate.Params].
// It is far quicker than making a distribution for each draw, as the steps of a Gibbs sampler would.
func (d *Univariate) DrawWith(r *rng.Stream, params ...float64) (float64, error) {
	return d.member.DrawWith(r, params)
}

// Sampler returns a sampler whose draws are fixed by the state of r, which it advances.
func (d *Univariate) Sampler(r *rng.Stream) *Sampler { return d.recipe.get(d.newRecipe).sampler(r) }

func (d *Univariate) newRecipe() recipe {
	own := newNumberLoop(func(a *density.Attempt) graph.Value { return d.member.Draw(a) })
	if d.Discrete() {
		return d.countRecipe(own)
	}
	return own.compile()
}

// logDensity is LogProb as vector code.
func (d *Univariate) logDensity(x []graph.Value) graph.Value {
	return d.member.Family.LogDensity(x[0], d.member.Params()...)
}

func numbersOf(values []graph.Value) []float64 {
	x := make([]float64, len(values))
	for i, v := range values {
		x[i] = v.Float()
	}
	return x
}
