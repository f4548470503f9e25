package model

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// writtenSubscripts returns those of a random vector or matrix, if its parameters are written out.
func writtenSubscripts(d syntax.Distribution) (subscripts []string) {
	switch family := strings.ToLower(d.Family); family {
	case dirichlet, multinomial, multiNormal, multiStudentT:
		for i := range writtenLength(d.Args) {
			subscripts = append(subscripts, strconv.Itoa(i+1))
		}
	case wishart, invWishart, lkj:
		return writtenEntries(family, d.Args)
	}
	return subscripts
}

// writtenLength returns the length of the first argument in square brackets, or 0.
func writtenLength(args []syntax.Expr) int {
	for _, arg := range args {
		if transposed, ok := arg.(*syntax.Unary); ok {
			arg = transposed.X
		}
		if row, ok := arg.(*syntax.RowLit); ok {
			return len(row.Elems)
		}
	}
	return 0
}

// canReplace reports whether the ratio of the two densities means anything. A Dirichlet
// distribution has a density only on its simplex.
func (g *group) canReplace(old *group) bool {
	if !strings.EqualFold(g.Family, dirichlet) {
		return old.Family != dirichlet
	}
	return old.Family == dirichlet && slices.EqualFunc(g.names, old.names, func(a, b *syntax.Ident) bool { return a.Name == b.Name })
}

// ellipticalLaws gives each variable its normal or t distribution given the earlier ones.
func (j *Joint) ellipticalLaws(g *group, v formula.Values) (func(place int) law, error) {
	parameters := []string{"nu", "mu", "Sigma"}
	if g.Family == multiNormal {
		parameters = parameters[1:]
	}
	arguments, err := g.elements(v, parameters...)
	if err != nil {
		return nil, err
	}
	n, last := len(g.names), len(arguments)-1
	if len(arguments[last-1]) != n || len(arguments[last]) != n*n {
		return nil, g.FamilyPos.Errorf("%d variables need a mu of %d numbers and a Sigma of %d × %d", n, n, n, n)
	}
	if g.Family == multiStudentT && (len(arguments[0]) != 1 || arguments[0][0].Float() <= 0) {
		return nil, g.Args[0].Position().Errorf("nu must be one positive number")
	}
	e := elliptical{student: g.Family == multiStudentT, freedom: arguments[0][0], mean: arguments[last-1]}
	e.factor, err = g.covarianceFactor(n, arguments[last])
	var earlier []graph.Value
	return func(place int) law {
		for _, id := range g.names[len(earlier):place] {
			earlier = append(earlier, v[id.Name])
		}
		e.condition(earlier)
		return j.ellipticalLaw(&e)
	}, err
}

// covarianceFactor returns the Cholesky factor of the last argument. Its diagonal is NaN where
// that is not valid.
func (g *group) covarianceFactor(n int, elems []graph.Value) (linalg.Matrix, error) {
	sigma := linalg.Matrix{Rows: n, Cols: n, Elems: elems}
	l, mirrored := linalg.Cholesky(sigma), sigma.T()
	valid := linalg.IsFactor(l)
	for i, x := range sigma.Elems {
		valid = valid.And(x.Sub(mirrored.Elems[i]).Abs().LessEq(x.Abs().Scale(linalg.Tolerance)))
	}
	if valid == graph.Bool(false) {
		return l, g.Args[len(g.Args)-1].Position().Errorf("Sigma must be symmetric and positive definite")
	}
	for i := range n {
		l.Set(i, i, valid.Select(l.At(i, i), graph.Const(math.NaN())))
	}
	return l, nil
}

// An elliptical is a multivariate normal or t, whose first variables may have their values.
type elliptical struct {
	student  bool
	freedom  graph.Value // ν of a t
	mean     []graph.Value
	factor   linalg.Matrix
	standard []graph.Value // the values so far, made uncorrelated
}

// centre returns that of the next variable.
func (e *elliptical) centre() graph.Value {
	i := len(e.standard)
	return linalg.Dot(e.factor.Row(i)[:i], e.standard).Add(e.mean[i])
}

// condition takes in the values of the first variables.
func (e *elliptical) condition(x []graph.Value) {
	for i := len(e.standard); i < len(x); i++ {
		e.standard = append(e.standard, x[i].Sub(e.centre()).Div(e.factor.At(i, i)))
	}
}

// ellipticalLaw returns the law of the next variable.
func (j *Joint) ellipticalLaw(e *elliptical) law {
	i := len(e.standard)
	scale := e.factor.At(i, i)
	if !e.student {
		return j.familyLaw(density.Lookup("normal"), e.centre(), scale)
	}
	nu := e.freedom.Shift(float64(i))
	scale = scale.Mul(e.freedom.Add(linalg.SumSquares(e.standard)).Div(nu).Sqrt())
	return j.familyLaw(density.Lookup("student_t"), nu, graph.Value{}, graph.Const(1)).placed(e.centre(), scale)
}

// placed returns the law of origin + scale·x, which keeps any table of x's quantiles.
func (l law) placed(origin, scale graph.Value) law {
	return law{
		quantile:   func(c density.Chance) graph.Value { return l.quantile(c).FMA(scale, origin) },
		draw:       func(source *random.Source) graph.Value { return l.draw(source).FMA(scale, origin) },
		logDensity: func(x graph.Value) graph.Value { return l.logDensity(x.Sub(origin).Div(scale)).Sub(vmath.Log(scale)) },
	}
}

// shareLaws gives each variable a beta or binomial share of what the earlier ones have left.
func (j *Joint) shareLaws(g *group, v formula.Values) (func(place int) law, error) {
	parameters, requirement := []string{"theta", "N"}, density.NonNegative
	if g.Family == dirichlet {
		parameters, requirement = []string{"alpha"}, density.Positive
	}
	arguments, err := g.elements(v, parameters...)
	if err != nil {
		return nil, err
	}
	weights, whole := arguments[0], graph.Const(1)
	if len(weights) != len(g.names) || slices.ContainsFunc(weights, func(w graph.Value) bool { return w.Graph() == nil && !requirement.Holds(w.Float()) }) {
		return nil, g.Args[0].Position().Errorf("%s must be %d numbers, each %v", parameters[0], len(g.names), requirement)
	}
	if g.Family == multinomial {
		if len(arguments[1]) == 1 {
			whole = arguments[1][0]
		}
		if n, known := whole.Number(); len(arguments[1]) != 1 || known && (n < 0 || n != math.Floor(n)) {
			return nil, g.Args[1].Position().Errorf("N must be one whole number, and not negative")
		}
	}
	return func(i int) law {
		left, later := whole, graph.Sum(weights[i+1:])
		for _, id := range g.names[:i] {
			left = graph.Value{}.Max(left.Sub(v[id.Name]))
		}
		switch {
		case g.Family == multinomial:
			chance := later.Equal(graph.Value{}).Select(graph.Const(1), weights[i].Div(weights[i].Add(later)))
			return j.familyLaw(density.Lookup("binomial"), left, chance)
		case i+1 < len(weights):
			return j.familyLaw(density.Lookup("beta"), weights[i], later).placed(graph.Value{}, left)
		}
		return law{
			quantile:   func(density.Chance) graph.Value { return left },
			draw:       func(*random.Source) graph.Value { return left },
			logDensity: func(graph.Value) graph.Value { return graph.Value{} },
		}
	}, nil
}
