package library

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// univariate defines the vectorised functions of a family of package density.
func univariate(t table, f *density.Family) {
	var params []string
	for _, p := range f.Params {
		params = append(params, plural(p.Integer()))
	}
	all := strings.Join(append([]string{plural(f.Discrete)}, params...), ", ")
	t.density(f.Name, f.Discrete, all, func(c call, a []value.Value) scalar { return c.logDensity(f, a) })

	var tails distribution = f
	if f.Name == "von_mises" {
		tails = circle{f}
	}
	tail := func(combine func([]scalar) scalar, term formula) body {
		return func(c call, a []value.Value) value.Value { return value.RealOf(c.overRows(f, a, combine, term)) }
	}
	signature, logCDF, logSurvival := all+" -> real", tail(total, tails.LogCDF), tail(total, tails.LogSurvival)
	t.def(f.Name+"_cdf", signature, tail(productOf, tails.CDF))
	t.def(f.Name+"_lcdf", signature, logCDF)
	t.def(f.Name+"_cdf_log", signature, logCDF)
	t.def(f.Name+"_lccdf", signature, logSurvival)
	t.def(f.Name+"_ccdf_log", signature, logSurvival)

	result := " -> real each"
	if f.Discrete {
		result = " -> int each"
	}
	t.random(f.Name, strings.Join(params, ", ")+result, func(c call, a []value.Value) value.Value { return c.draws(f, a) })
}

// A distribution has the tails that Stan's functions give.
type distribution interface {
	CDF(x scalar, p ...scalar) scalar
	LogCDF(x scalar, p ...scalar) scalar
	LogSurvival(x scalar, p ...scalar) scalar
}

// A circle is a law of angles whose tails run from −π and to π, wherever its first parameter is.
type circle struct{ centred *density.Family }

func (c circle) CDF(x scalar, p ...scalar) scalar { return c.arc(graph.Const(-math.Pi), x, p) }

func (c circle) LogCDF(x scalar, p ...scalar) scalar { return vmath.Log(c.CDF(x, p...)) }

func (c circle) LogSurvival(x scalar, p ...scalar) scalar {
	return vmath.Log(c.arc(x, graph.Const(math.Pi), p))
}

func (c circle) arc(from, to scalar, p []scalar) scalar {
	wind := func(x scalar) (turns, rest scalar) {
		turns = x.Sub(p[0]).Scale(0.5 / math.Pi).Round()
		return turns, c.centred.CDF(x.Sub(turns.Scale(2*math.Pi)), p...)
	}
	turnsBefore, before := wind(from)
	turnsAfter, after := wind(to)
	return turnsAfter.Sub(turnsBefore).Sub(before).Add(after).Max(zero).Min(one).Add(nanUnless(after.IsFinite()))
}

func plural(integer bool) string {
	if integer {
		return "ints"
	}
	return "reals"
}

// density defines a log density under each of its names.
func (t table) density(family string, discrete bool, params string, f func(c call, a []value.Value) scalar) {
	full, partial := "_lpdf", "_lupdf"
	if discrete {
		full, partial = "_lpmf", "_lupmf"
	}
	signature := params + " -> real"
	plain := func(c call, a []value.Value) value.Value { return value.RealOf(f(c, a)) }
	t.def(family+full, signature, plain)
	t.def(family+"_log", signature, plain)
	t.def(family+partial, signature, unnormalised(family, f))
}

// random defines family_rng.
func (t table) random(family, signature string, b body) {
	t.def(family+"_rng", signature, b)
	t[family+"_rng"].Random = true
}

// A formula is a family's function of a variate and the parameters.
type formula func(x scalar, p ...scalar) scalar

func (c call) logDensity(f *density.Family, a []value.Value) scalar {
	return c.overRows(f, a, total, f.LogDensity)
}

// rows returns the length that the containers among vectorised arguments share, or 1 if there is none.
func (c call) rows(a []value.Value) (n int, vectorised bool) {
	var first value.Value
	for _, v := range a {
		if v.IsScalar() {
			continue
		}
		if !vectorised {
			first, vectorised = v, true
		}
		c.match(v.Len == first.Len, first, v)
	}
	if !vectorised {
		return 1, false
	}
	return first.Len, true
}

func (c call) overRows(f *density.Family, a []value.Value, combine func([]scalar) scalar, term formula) scalar {
	n, vectorised := c.rows(a)
	p := make([]scalar, len(a)-1)
	row := func(i int) scalar {
		for j := range p {
			p[j] = a[j+1].At(i)
		}
		x := a[0].At(i)
		y := term(x, p...)
		if number, known := y.Number(); known && number-number != 0 {
			place := ""
			if vectorised {
				place = fmt.Sprintf(" (element %d)", i+1)
			}
			c.explain(f, x, p, number != number, place)
		}
		return y
	}
	if n == 1 {
		return row(0)
	}
	return combine(tabulate(n, row))
}

// explain rejects the point if an argument that is a number is why a formula is NaN or infinite.
// Outside its support a density is just 0, unless it is a factor of the target.
func (c call) explain(f *density.Family, x scalar, p []scalar, isNaN bool, place string) {
	numbers, err := checkParams(f, p)
	if variate, known := x.Number(); known && err == nil && (isNaN || c.sampling) && len(numbers) == len(p) {
		err = f.CheckVariate(variate, numbers...)
	}
	if err != nil {
		c.Reject(graph.Bool(true), Reason{Function: c.name, Cause: errors.New(strings.TrimPrefix(err.Error(), f.Name+": ") + place)})
	}
}

// checkParams returns the parameters that are numbers, and says why they are invalid.
func checkParams(f *density.Family, p []scalar) (numbers []float64, err error) {
	for i, v := range p {
		if x, known := v.Number(); known {
			if err := f.CheckParam(i, x); err != nil {
				return nil, err
			}
			numbers = append(numbers, x)
		}
	}
	if len(numbers) < len(p) {
		return numbers, nil
	}
	return numbers, f.Check(numbers...)
}

func (c call) draws(f *density.Family, a []value.Value) value.Value {
	shape := value.RealShape
	if f.Discrete {
		shape = value.IntShape
	}
	if n, vectorised := c.rows(a); vectorised {
		shape = value.ArrayShape(shape, n)
	}
	p := make([]scalar, len(a))
	return generate(shape, func(i int) scalar {
		for j := range p {
			p[j] = a[j].At(i)
		}
		x := f.Draw(c.Source, p...)
		if x.IsNaN() == graph.Bool(true) {
			c.explain(f, zero, p, false, "")
		}
		c.require(x.IsNaN().Not(), "each parameter", unshown, "valid")
		return x
	})
}
