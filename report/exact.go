package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/plot"
)

// Exact is the distribution that draws should have, as far as it is known.
type Exact struct {
	Density plot.Density    // of the first variable, or nil
	Joint   plot.LogDensity // of the first two, or nil
}

// ExactOf returns the distribution of a typed density, which need not be normalised. Its variables
// must be the first one or two of the table.
func ExactOf(spec model.DensitySpec, t *draws.Table) (Exact, error) {
	region, err := model.NewRegion(spec.Over...)
	if err != nil {
		return Exact{}, err
	}
	formula, err := model.NewFormula(spec.Formula)
	if err != nil {
		return Exact{}, err
	}
	typed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(region.Variables(), formula.Variables()))))
	var names []string
	for _, v := range t.Variables[:min(len(t.Variables), max(len(typed), 1), 2)] {
		names = append(names, v.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(names)), typed) {
		return Exact{}, fmt.Errorf("the density is a formula in %s, but must be in the first one or two variables of the figure, here %s",
			cmp.Or(strings.Join(typed, " and "), "no variable"), strings.Join(names, " and "))
	}
	if formula, err = model.NewFormula(spec.Formula, names...); err != nil {
		return Exact{}, err
	}
	if len(names) == 2 {
		if !spec.Log {
			formula = formula.Log()
		}
		return Exact{Joint: confined(formula, region)}, nil
	}
	density, low, high := dist.Formula(formula), math.Inf(-1), math.Inf(1)
	if spec.Log {
		density = density.Exp()
	}
	if len(region.Variables()) == 1 {
		low, high, _ = region.Bounds(0)
	}
	normalised, err := dist.InvertDensity(density, low, high, t.Variables[0].Values[0])
	if err != nil {
		return Exact{}, err
	}
	return Exact{Density: normalised.Prob}, nil
}

// confined returns a formula of two variables as a log density that is −∞ outside a region.
func confined(f *model.Formula, region *model.Region) plot.LogDensity {
	return func(out, x, y []float64) {
		columns := [][]float64{x, y}
		_ = f.Eval(out, columns...) // there is a column for each variable
		point := make([]float64, len(region.Variables()))
		for i := range out {
			for k, name := range region.Variables() {
				point[k] = columns[slices.Index(f.Variables(), name)][i]
			}
			if !region.Contains(point...) {
				out[i] = math.Inf(-1)
			}
		}
	}
}
