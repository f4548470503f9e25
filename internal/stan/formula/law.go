package formula

import (
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// ResolveDistribution checks the family of d, and resolves its arguments and bounds.
func (s *Scope) ResolveDistribution(d syntax.Distribution) (resolved syntax.Distribution, err error) {
	defer syntax.Catch(&err)
	written := d
	d.Family = strings.ToLower(d.Family)
	switch f := density.Lookup(d.Family); {
	case f != nil && len(d.Args) != len(f.Params):
		return d, d.FamilyPos.Errorf("%s cannot take %d parameters", d.Family, len(d.Args)).WithHint("write " + f.Signature())
	case f == nil && library.Density(d.Family) == nil:
		var others []string
		for _, f := range density.Families() {
			others = append(others, f.Name+"_lpdf")
		}
		return d, check.UnknownFamily(written, others)
	}
	r := resolver{Scope: s, euler: true}
	d.Args, d.Low, d.High = r.exprs(d.Args), r.expr(d.Low), r.expr(d.High)
	return d, nil
}

// A Law is a distribution of one number, with values for its parameters. If it is truncated, the
// bounds are its last two parameters.
type Law struct {
	*density.Family
	Values []graph.Value
}

// Law evaluates the parameters of a resolved distribution. If all are numbers, it checks them.
func (v Values) Law(d syntax.Distribution) (law Law, err error) {
	defer syntax.Catch(&err)
	if law.Family = density.Lookup(d.Family); law.Family == nil {
		return law, d.FamilyPos.Errorf("%s takes or gives more than single numbers, so it needs a Stan program", d.Family)
	}
	for i, arg := range d.Args {
		x := v.scalar(arg)
		if number, known := x.Number(); known {
			if err := law.CheckParam(i, number); err != nil {
				return law, syntax.At(arg.Position(), err)
			}
		}
		law.Values = append(law.Values, x)
	}
	if d.Low != nil || d.High != nil {
		low, high, err := v.Bounds(d.Low, d.High)
		if err != nil {
			return law, err
		}
		law = Law{law.Truncated(), append(law.Values, low, high)}
	}
	numbers := make([]float64, len(law.Values))
	for i, x := range law.Values {
		if numbers[i] = x.Float(); x.Graph() != nil {
			return law, nil
		}
	}
	if err := law.Check(numbers...); err != nil {
		return law, syntax.At(d.FamilyPos, err)
	}
	return law, nil
}
