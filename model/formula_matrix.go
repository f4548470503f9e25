package model

import (
	"fmt"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// A random symmetric matrix is the variables of its upper triangle, column by column, with the
// diagonal unless it is all ones. Each has its law given those before it, which is simple in terms
// of the matrix's Cholesky factor.

// An entry is a place in a symmetric matrix, with row ≤ column.
type entry struct{ row, column int }

func triangle(order int, diagonal bool) (entries []entry) {
	for column := range order {
		for row := 0; row < column || diagonal && row == column; row++ {
			entries = append(entries, entry{row, column})
		}
	}
	return entries
}

// writtenEntries returns the subscripts of a random matrix, if its order is written out.
func writtenEntries(family string, args []syntax.Expr) (subscripts []string) {
	const largest = 100
	order := writtenLength(args)
	if family == lkj && len(args) > 0 {
		if literal, ok := args[0].(*syntax.IntLit); ok {
			order = literal.Value
		}
	}
	for _, e := range triangle(min(order, largest), family != lkj) {
		if order < 10 {
			subscripts = append(subscripts, fmt.Sprintf("%d%d", e.row+1, e.column+1))
		} else {
			subscripts = append(subscripts, fmt.Sprintf("%d_%d", e.row+1, e.column+1))
		}
	}
	return subscripts
}

// A partialMatrix is the entries of a group that have their values, with as much of the Cholesky
// factor as follows from those.
type partialMatrix struct {
	whole, factor linalg.Matrix
	entries       []entry
	known         int
}

func newPartialMatrix(order int, diagonal bool) *partialMatrix {
	return &partialMatrix{whole: linalg.Identity(order), factor: linalg.Identity(order), entries: triangle(order, diagonal)}
}

// upTo takes in the variables before a place, and returns the entry there.
func (m *partialMatrix) upTo(place int, g *group, v formula.Values) entry {
	for ; m.known < place; m.known++ {
		e, x := m.entries[m.known], v[g.names[m.known].Name]
		m.whole.Set(e.row, e.column, x)
		m.whole.Set(e.column, e.row, x)
		if e.row < e.column {
			m.factor.Set(e.column, e.row, x.Sub(m.explained(e)).Div(m.factor.At(e.row, e.row)))
		}
		if last := (entry{e.column, e.column}); e.row+1 >= e.column {
			m.factor.Set(e.column, e.column, m.whole.At(e.column, e.column).Sub(m.explained(last)).Sqrt())
		}
	}
	return m.entries[place]
}

// explained returns the part of an entry that comes from earlier columns of the factor.
func (m *partialMatrix) explained(e entry) graph.Value {
	return linalg.Dot(m.factor.Row(e.row)[:e.row], m.factor.Row(e.column)[:e.row])
}

// lkjLaws gives each partial correlation its beta distribution (Lewandowski, Kurowicka and Joe, 2009).
func (j *Joint) lkjLaws(g *group, v formula.Values) (func(place int) law, error) {
	arguments, err := g.elements(v, "K", "eta")
	if err != nil {
		return nil, err
	}
	if len(arguments[0]) != 1 || len(arguments[1]) != 1 || arguments[1][0].Float() <= 0 {
		return nil, g.FamilyPos.Errorf("write lkj_corr(K, eta), where eta is one positive number")
	}
	order, eta := arguments[0][0].Float(), arguments[1][0]
	if order*(order-1)/2 != float64(len(g.names)) || order < 2 || order != float64(int(order)) {
		return nil, g.Args[0].Position().Errorf("K must be a whole number from 2 to 100, with K·(K − 1)/2 correlations to name")
	}
	m := newPartialMatrix(int(order), false)
	return func(place int) law {
		e := m.upTo(place, g, v)
		reach := graph.Const(1).Sub(linalg.SumSquares(m.factor.Row(e.column)[:e.row])).Sqrt().Mul(m.factor.At(e.row, e.row))
		shape := eta.Shift((order - 2 - float64(e.row)) / 2)
		return j.familyLaw(density.Lookup("beta"), shape, shape).placed(m.explained(e).Sub(reach), reach.Scale(2))
	}, nil
}

// wishartLaws serves the Wishart distribution and its inverse.
func (j *Joint) wishartLaws(g *group, v formula.Values) (func(place int) law, error) {
	arguments, err := g.elements(v, "nu", "Sigma")
	if err != nil {
		return nil, err
	}
	order := 1
	for order*(order+1)/2 < len(g.names) {
		order++
	}
	if order*(order+1)/2 != len(g.names) || len(arguments[1]) != order*order {
		return nil, g.FamilyPos.Errorf("a Sigma of K × K needs one name, or K·(K + 1)/2 for the upper triangle")
	}
	if len(arguments[0]) != 1 || arguments[0][0].Float() <= float64(order-1) {
		return nil, g.Args[0].Position().Errorf("nu must be one number above %d", order-1)
	}
	scale, err := g.covarianceFactor(order, arguments[1])
	if err != nil {
		return nil, err
	}
	m, nu := newPartialMatrix(order, true), arguments[0][0]
	if g.Family == wishart {
		return func(place int) law { return j.wishartLaw(m, m.upTo(place, g, v), nu, scale) }, nil
	}
	above, column := elliptical{}, -1
	return func(place int) law {
		e := m.upTo(place, g, v)
		if e.column != column {
			above, column = inverseWishartColumn(m, e.column, nu, scale), e.column
		}
		if above.condition(m.whole.Row(e.column)[:e.row]); e.row < e.column {
			return j.ellipticalLaw(&above)
		}
		// The variance that the entries above leave unexplained is an inverse chi-square.
		size := linalg.SumSquares(above.standard).Div(above.freedom).Shift(1).Mul(scale.At(e.row, e.row).Square())
		return j.familyLaw(density.Lookup("inv_chi_square"), above.freedom.Shift(float64(e.row))).placed(m.explained(e), size)
	}, nil
}

// leading returns the first n rows and columns.
func leading(a linalg.Matrix, n int) linalg.Matrix { return a.Block(0, 0, n, n) }

// wishartLaw follows Bartlett: the factor is s times a triangle of normal and chi variates.
func (j *Joint) wishartLaw(m *partialMatrix, e entry, nu graph.Value, s linalg.Matrix) law {
	i, spread := e.column, s.At(e.column, e.column)
	if e.row == i {
		return j.familyLaw(density.Lookup("chi_square"), nu.Shift(-float64(i))).placed(m.explained(e), spread.Square())
	}
	normals := linalg.SolveLower(leading(s, i), m.factor.Block(0, e.row, i, 1))
	pivot := m.factor.At(e.row, e.row)
	return j.familyLaw(density.Lookup("normal"), linalg.Dot(s.Row(i)[:i], normals.Elems).FMA(pivot, m.explained(e)), spread.Mul(pivot))
}

// inverseWishartColumn returns the multivariate t of the entries above the diagonal in column i.
func inverseWishartColumn(m *partialMatrix, i int, nu graph.Value, s linalg.Matrix) elliptical {
	freedom := nu.Shift(float64(i + 1 - s.Rows))
	root := linalg.SolveLower(leading(s, i), leading(m.whole, i)).T()
	return elliptical{
		student: true, freedom: freedom, mean: linalg.Mul(root, linalg.Column(s.Row(i)[:i])).Elems,
		factor: linalg.Cholesky(linalg.Gram(root)).Map(s.At(i, i).Div(freedom.Sqrt()).Mul),
	}
}
