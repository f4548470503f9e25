package estimate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Variables are random variables with their joint distribution.
type Variables struct {
	space
	unnormalised *Function // the log density, if that is all that is known
}

// A Marginal is a distribution of one number, such as a [dist.Univariate] or a [dist.Categorical].
// Others than the first are called in Go, and reach only as far into the upper tail as Quantile does.
type Marginal interface {
	Quantile(p float64) float64
	LogProb(x float64) float64
	Discrete() bool
}

// Independent returns independent variables with the given distributions.
func Independent(marginals ...Marginal) Variables {
	laws := make([]law, len(marginals))
	s, quantiles := space{dim: len(marginals)}, new(density.Quantiles)
	for i, m := range marginals {
		if laws[i] = lawOf(m, quantiles); m.Discrete() {
			s.discrete = append(s.discrete, i)
		}
	}
	each := func(f func(i int) value) []value {
		x := make([]value, len(laws))
		for i := range x {
			x[i] = f(i)
		}
		return x
	}
	s.fromUniform = func(u []value) point { return sure(each(func(i int) value { return laws[i].fromUniform(u[i]) })) }
	s.fromNormal = func(z []value) point { return sure(each(func(i int) value { return laws[i].fromNormal(z[i]) })) }
	s.draw = func(src *random.Source) point { return sure(each(func(i int) value { return laws[i].draw(src) })) }
	s.logDensity = func(x []value) value { return graph.Sum(each(func(i int) value { return laws[i].logDensity(x[i]) })) }
	return Variables{space: s}
}

func sure(x []value) point { return point{x: x, weight: one} }

type law struct {
	fromUniform, fromNormal, logDensity func(value) value
	draw                                func(*random.Source) value
}

func lawOf(m Marginal, quantiles *density.Quantiles) law {
	if d, ok := m.(*dist.Univariate); ok {
		family, p := density.Lookup(d.Name()), density.Numbers(d.Params())
		if len(p) > len(family.Params) {
			family = family.Truncated()
		}
		return law{
			fromUniform: func(u value) value { return quantiles.Invert(family, density.Drawn(u), p...) },
			fromNormal:  func(z value) value { return quantiles.Invert(family, density.Probit(z), p...) },
			logDensity:  func(x value) value { return family.LogDensity(x, p...) },
			draw:        func(src *random.Source) value { return family.Draw(src, p...) },
		}
	}
	inGo := func(f func(float64) float64) func(value) value {
		routine := graph.Pointwise("marginal", 1, 1, func(in, out []float64) { out[0] = f(in[0]) })
		return func(x value) value { return routine.Call(x)[0] }
	}
	quantile := inGo(m.Quantile)
	return law{
		fromUniform: quantile,
		fromNormal:  func(z value) value { return quantile(vmath.Phi(z)) },
		logDensity:  inGo(m.LogProb),
		draw:        func(src *random.Source) value { return quantile(src.Uniform()) },
	}
}

// MultiNormal returns normal variables with a positive definite covariance.
func MultiNormal(mean []float64, covariance [][]float64) Variables {
	if _, err := dist.NewMultiNormal(mean, covariance); err != nil {
		return Variables{space: space{err: err}}
	}
	n, mu := len(mean), density.Numbers(mean)
	l := linalg.Cholesky(linalg.Matrix{Rows: n, Cols: n, Elems: density.Numbers(slices.Concat(covariance...))})
	if linalg.IsFactor(l) != graph.Bool(true) {
		return Variables{space: space{err: errors.New("multi_normal: Sigma is singular; leave out the variables that the others determine")}}
	}
	from := func(normal func(i int) value) point {
		z, x := make([]value, n), make([]value, n)
		for i := range x {
			z[i] = normal(i)
			x[i] = linalg.Dot(l.Row(i)[:i+1], z[:i+1]).Add(mu[i])
		}
		return sure(x)
	}
	return Variables{space: space{
		dim:         n,
		fromNormal:  func(z []value) point { return from(func(i int) value { return z[i] }) },
		fromUniform: func(u []value) point { return from(func(i int) value { return vmath.InvPhiUniform(u[i]) }) },
		draw:        func(src *random.Source) point { return from(func(int) value { return src.Normal() }) },
		logDensity: func(x []value) value {
			return density.MultiNormalCholesky(linalg.Build(n, 1, func(i, _ int) value { return x[i].Sub(mu[i]) }), l)
		},
	}}
}

// A CompiledJoint is a joint distribution from package model.
type CompiledJoint interface {
	Variables() []string
	Discrete() []int
	Dependent() bool
	FromUniform() *graph.Function
	FromNormal() *graph.Function
	LogDensity() *graph.Function
	Draw(source *random.Source) []graph.Value
	Explain(x ...float64) error
}

// Joint returns the variables that statements from package model describe.
func Joint(j CompiledJoint) Variables {
	// An invalid parameter makes a variable NaN, which a comparison would hide; the weight keeps it.
	checked := func(x []value) point {
		at := sure(x)
		if j.Dependent() {
			var invalid graph.Cond
			for _, each := range x {
				invalid = invalid.Or(each.IsNaN())
			}
			nan := graph.Const(math.NaN())
			at.weight, at.logWeight = invalid.Select(nan, one), invalid.Select(nan, zero)
		}
		return at
	}
	return Variables{space: space{
		dim: len(j.Variables()), names: j.Variables(), discrete: j.Discrete(), explain: j.Explain,
		fromUniform: func(u []value) point { return checked(j.FromUniform().Apply(u...)) },
		fromNormal:  func(z []value) point { return checked(j.FromNormal().Apply(z...)) },
		draw:        func(src *random.Source) point { return checked(j.Draw(src)) },
		logDensity:  func(x []value) value { return j.LogDensity().Apply(x...)[0] },
	}}
}

// Unnormalised returns variables whose log density is known only up to a constant. They need a
// [Settings.Proposal], which must reach wherever the density is positive.
func Unnormalised(logDensity Function) Variables { return Variables{unnormalised: &logDensity} }

// describe shows a point, as "x = 1, y = 2".
func (s *space) describe(x []float64) (text string) {
	const most = 8
	for i, v := range x[:min(len(x), most)] {
		name := fmt.Sprintf("x[%d]", i)
		if s.names != nil {
			name = s.names[i]
		}
		text += fmt.Sprintf("%s%s = %.6g", ", "[:2*min(i, 1)], name, v)
	}
	if len(x) > most {
		text += ", …"
	}
	return text
}
