package model

import (
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// A Distribution is a family with numbers for its parameters.
type Distribution struct {
	Family    string // as Stan names it
	Args      []dist.Argument
	Low, High float64 // the bounds of a truncation, or infinities
}

// ParseDistribution reads the likes of gamma(2.5, 1), normal(0, 1) T[45, ] and
// dirichlet([1, 2, 3]). It checks the parameters of a family whose parameters are all numbers.
func ParseDistribution(text string) (Distribution, error) {
	written, err := syntax.ParseDistribution(syntax.Source{Name: "distribution", Text: text})
	if err != nil {
		return Distribution{}, err
	}
	scope, v := formula.NewScope(), formula.Values{}
	scope.Unknown = "the parameters must be numbers"
	if written, err = scope.ResolveDistribution(written); err != nil {
		return Distribution{}, err
	}
	if density.Lookup(written.Family) != nil {
		if _, err := v.Law(written); err != nil {
			return Distribution{}, err
		}
	}
	low, high, err := v.Bounds(written.Low, written.High)
	if err != nil {
		return Distribution{}, err
	}
	d := Distribution{Family: written.Family, Low: low.Float(), High: high.Float()}
	for _, e := range written.Args {
		x, err := v.Eval(e)
		if err != nil {
			return Distribution{}, err
		}
		arg := dist.Argument{Shape: x.Dims()}
		for _, element := range x.Flat() {
			arg.Values = append(arg.Values, element.Float())
		}
		d.Args = append(d.Args, arg)
	}
	return d, nil
}
