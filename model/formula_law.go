package model

import (
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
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
	categorical = "categorical"
	multiNormal = "multi_normal"
)

// writtenLength returns the length of a multivariate normal's mean if that is written out, or 0.
func writtenLength(d syntax.Distribution) int {
	if strings.EqualFold(d.Family, multiNormal) && len(d.Args) > 0 {
		mean := d.Args[0]
		if transposed, ok := mean.(*syntax.Unary); ok {
			mean = transposed.X
		}
		if row, ok := mean.(*syntax.RowLit); ok {
			return len(row.Elems)
		}
	}
	return 0
}

// laws returns the law of each variable of a group, to be asked for once v holds those before it.
func (j *Joint) laws(g *group, v formula.Values) (func(name string) law, error) {
	switch {
	case g.Family == multiNormal:
		return j.multiNormalLaws(g, v)
	case len(g.names) > 1:
		return nil, g.FamilyPos.Errorf("%s is not the distribution of %d variables", g.Family, len(g.names)).WithHint("give each its own, or use multi_normal")
	case g.Family == categorical:
		l, err := categoricalLaw(g, v)
		return func(string) law { return l }, err
	}
	l, err := v.Law(g.Distribution)
	return func(string) law { return j.familyLaw(l) }, err
}

func (j *Joint) familyLaw(l formula.Law) law {
	return law{
		quantile:   func(c density.Chance) graph.Value { return j.quantiles.Invert(l.Family, c, l.Values...) },
		logDensity: func(x graph.Value) graph.Value { return l.LogDensity(x, l.Values...) },
		draw:       func(source *random.Source) graph.Value { return l.Draw(source, l.Values...) },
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

// multiNormalLaws gives each variable its normal distribution given the earlier ones.
func (j *Joint) multiNormalLaws(g *group, v formula.Values) (func(name string) law, error) {
	arguments, err := g.elements(v, "mean", "covariance")
	if err != nil {
		return nil, err
	}
	n, mean := len(g.names), arguments[0]
	if len(mean) != n || len(arguments[1]) != n*n {
		return nil, g.FamilyPos.Errorf("%d variables need a mean of %d numbers and a covariance of %d × %d", n, n, n, n)
	}
	covariance := linalg.Matrix{Rows: n, Cols: n, Elems: arguments[1]}
	l, mirrored := linalg.Cholesky(covariance), covariance.T()
	valid := linalg.IsFactor(l)
	for i, x := range covariance.Elems {
		valid = valid.And(x.Sub(mirrored.Elems[i]).Abs().LessEq(x.Abs().Scale(linalg.Tolerance)))
	}
	if valid == graph.Bool(false) {
		return nil, g.Args[1].Position().Errorf("the covariance must be symmetric and positive definite")
	}
	var standard []graph.Value
	centre := func(i int) graph.Value { return linalg.Dot(l.Row(i)[:i], standard[:i]).Add(mean[i]) }
	return func(name string) law {
		i := slices.IndexFunc(g.names, func(id *syntax.Ident) bool { return id.Name == name })
		for k := len(standard); k < i; k++ {
			standard = append(standard, v[g.names[k].Name].Sub(centre(k)).Div(l.At(k, k)))
		}
		sd := valid.Select(l.At(i, i), graph.Const(math.NaN()))
		return j.familyLaw(formula.Law{Family: density.Lookup("normal"), Values: []graph.Value{centre(i), sd}})
	}, nil
}
