package dist

import (
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// A Univariate is a named distribution of one variable, continuous or discrete. Whole numbers are
// held in float64, which is exact up to 2⁵³.
type Univariate struct {
	member density.Member
	recipe lazyRecipe
}

// New returns the univariate distribution of the given name. [Catalogue] lists the names.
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

// Sampler returns a sampler whose draws are fixed by the state of r, which it advances.
func (d *Univariate) Sampler(r *rng.Stream) *Sampler { return d.recipe.sampler(r, d.newRecipe) }

// The most masses that are worth tabulating in place of rejection in vector code, and in place of
// a call to Go for each draw.
const (
	tableBesideRejection = 1 << 15
	tableBesideGo        = 1 << 18
)

func (d *Univariate) newRecipe() *recipe {
	formula := newRecipe(1, func(a *density.Attempt) []graph.Value { return []graph.Value{d.member.Draw(a)} })
	most := 0.0
	switch {
	case !d.Discrete():
	case formula.callsGo:
		most = tableBesideGo
	case formula.rejects:
		most = tableBesideRejection
	}
	if most > 0 {
		// What lies outside is less likely than any one word of random bits.
		const beyondReach = 0x1p-70
		if low := d.Quantile(beyondReach); low < density.MaxCount-most && d.Survival(low+most) <= beyondReach {
			high := min(d.UpperQuantile(beyondReach), low+most)
			return newAliasTable(d.masses(low, int(high-low)+1)).recipe(low)
		}
	}
	return formula
}

// masses returns the masses of n counts from the first on.
func (d *Univariate) masses(first float64, n int) []float64 {
	const worthCompiling = 2000
	if n < worthCompiling {
		return tabulate(n, func(i int) float64 { return d.Prob(first + float64(i)) })
	}
	p := kernel.NewProgram()
	place := p.Argument().Each(0, 1)
	l := p.Loop(kernel.Given)
	l.Store(place, vmath.Exp(d.member.Family.LogDensity(l.Load(place), d.member.Params()...)))
	masses := tabulate(n+lanes, func(i int) float64 { return first + float64(i) })
	p.Compile(lanes).NewMachine().Run(len(masses)/lanes, masses)
	return masses[:n]
}

func numbersOf(values []graph.Value) []float64 {
	x := make([]float64, len(values))
	for i, v := range values {
		x[i] = v.Float()
	}
	return x
}
