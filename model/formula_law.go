package model

import (
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A law is the distribution of one variable of a [Joint], given those before it.
type law struct {
	quantile   func(c density.Chance) graph.Value
	logDensity func(x graph.Value) graph.Value
	draw       func(source *random.Source) graph.Value
}

// The families of a joint distribution whose parameters are not single numbers.
const (
	categorical   = "categorical"
	dirichlet     = "dirichlet"
	multinomial   = "multinomial"
	multiNormal   = "multi_normal"
	multiStudentT = "multi_student_t"
	wishart       = "wishart"
	invWishart    = "inv_wishart"
	lkj           = "lkj_corr"
)

// laws returns the law of each variable of a group by its place, to be asked for in order, once v
// holds those before it.
func (j *Joint) laws(g *group, v formula.Values) (func(place int) law, error) {
	switch {
	case g.Family == multiNormal || g.Family == multiStudentT:
		return j.ellipticalLaws(g, v)
	case g.Family == dirichlet || g.Family == multinomial:
		return j.shareLaws(g, v)
	case g.Family == wishart || g.Family == invWishart:
		return j.wishartLaws(g, v)
	case g.Family == lkj:
		return j.lkjLaws(g, v)
	case len(g.names) > 1:
		return nil, g.FamilyPos.Errorf("%s is not the distribution of %d variables", g.Family, len(g.names)).WithHint("give each its own, or use multi_normal")
	case g.Family == categorical:
		l, err := categoricalLaw(g, v)
		return func(int) law { return l }, err
	}
	l, err := v.Law(g.Distribution)
	return func(int) law { return j.familyLaw(l.Family, l.Values...) }, err
}

func (j *Joint) familyLaw(f *density.Family, p ...graph.Value) law {
	return law{
		quantile:   func(c density.Chance) graph.Value { return j.quantiles.Invert(f, c, p...) },
		logDensity: func(x graph.Value) graph.Value { return f.LogDensity(x, p...) },
		draw:       func(source *random.Source) graph.Value { return f.Draw(source, p...) },
	}
}

// elements returns the numbers in each argument of a family that takes the given ones.
func (g *group) elements(v formula.Values, parameters ...string) (arguments [][]graph.Value, err error) {
	if len(g.Args) != len(parameters) || g.Low != nil || g.High != nil {
		return nil, g.FamilyPos.Errorf("write %s(%s), with no truncation", g.Family, strings.Join(parameters, ", "))
	}
	for _, arg := range g.Args {
		x, err := v.Eval(arg)
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, x.Flat())
	}
	return arguments, nil
}

func categoricalLaw(g *group, v formula.Values) (law, error) {
	arguments, err := g.elements(v, "[chance1, chance2, …]")
	if err != nil {
		return law{}, err
	}
	weights := arguments[0]
	quantile := func(c density.Chance) graph.Value { return density.CategoricalQuantile(c, weights) }
	if x, known := quantile(density.Drawn(graph.Const(0.25))).Number(); known && math.IsNaN(x) {
		return law{}, g.Args[0].Position().Errorf("the chances must be finite, none negative and one positive")
	}
	return law{
		quantile: quantile,
		draw:     func(source *random.Source) graph.Value { return quantile(density.Drawn(source.Uniform())) },
		logDensity: func(x graph.Value) (weight graph.Value) {
			for i, w := range weights {
				weight = x.Equal(graph.Const(float64(i+1))).Select(w, weight)
			}
			return vmath.Log(weight.Div(graph.Sum(weights)))
		},
	}, nil
}
