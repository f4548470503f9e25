package dist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/rng"
)

// A Distribution is any of the named distributions.
type Distribution interface {
	// Shape returns nil if a draw is a number, and else the sizes of a vector or a matrix.
	Shape() []int
	// Discrete reports whether draws are whole numbers.
	Discrete() bool
	// Sampler returns a sampler whose draws are fixed by the state of r, which it advances.
	Sampler(r *rng.Stream) *Sampler
}

// An Argument is a number, a vector, or a matrix stored row by row.
type Argument struct {
	Shape  []int // nil for a number
	Values []float64
}

// An Entry describes a named distribution.
type Entry struct {
	Name     string
	Discrete bool
	Params   []Param
}

// A Param describes a parameter.
type Param struct {
	Name        string
	Rank        int    // 0 for a number, 1 for a vector, 2 for a matrix
	Requirement string // completes "It must be"
}

// String returns the entry as it is written, such as "normal(mu, sigma)".
func (e Entry) String() string {
	names := make([]string, len(e.Params))
	for i, p := range e.Params {
		names[i] = p.Name
	}
	return e.Name + "(" + strings.Join(names, ", ") + ")"
}

// A maker builds a distribution from arguments of the right ranks.
type maker struct {
	Entry
	build func(a []Argument) (Distribution, error)
}

// Catalogue lists the named distributions in order of name.
func Catalogue() []Entry {
	var entries []Entry
	for _, m := range makers() {
		entries = append(entries, m.Entry)
	}
	return entries
}

// Named returns any distribution of the [Catalogue]: a [*Univariate], a [*Multivariate], or a
// [*Categorical] that counts from 1, as in Stan.
func Named(name string, arguments ...Argument) (Distribution, error) {
	all := makers()
	i := slices.IndexFunc(all, func(m maker) bool { return m.Name == name })
	if i < 0 {
		return nil, unknownName(name)
	}
	m := all[i]
	if len(arguments) != len(m.Params) {
		return nil, density.CountError(m.String(), len(m.Params), len(arguments))
	}
	kinds := []string{"a number", "a vector", "a matrix", "an array"}
	for i, a := range arguments {
		if p := m.Params[i]; len(a.Shape) != p.Rank {
			return nil, fmt.Errorf("%s: %s is %s, but must be %s", name, p.Name, kinds[min(len(a.Shape), 3)], kinds[p.Rank])
		} else if len(a.Values) != size(a.Shape) || slices.ContainsFunc(a.Shape, func(n int) bool { return n < 0 }) {
			return nil, fmt.Errorf("%s: %s has shape %v, but %d values", name, p.Name, a.Shape, len(a.Values))
		}
	}
	d, err := m.build(arguments)
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (a Argument) number() float64 { return a.Values[0] }

func (a Argument) rows() [][]float64 {
	return tabulate(a.Shape[0], func(i int) []float64 { return a.Values[i*a.Shape[1]:][:a.Shape[1]] })
}

func makers() []maker {
	weights := Param{"theta", 1, "weights that are not negative"}
	mu, nu := Param{"mu", 1, "finite"}, Param{"nu", 0, "above the rows of Sigma, less 1"}
	semidefinite, definite := Param{"Sigma", 2, "symmetric and positive semidefinite"}, Param{"Sigma", 2, "symmetric and positive definite"}
	positive := density.Positive.String()
	all := []maker{
		{Entry{"categorical", true, []Param{weights}}, func(a []Argument) (Distribution, error) {
			c, err := NewCategorical(a[0].Values)
			if err == nil {
				c.first = 1
			}
			return c, err
		}},
		{Entry{"dirichlet", false, []Param{{"alpha", 1, positive}}},
			func(a []Argument) (Distribution, error) { return NewDirichlet(a[0].Values) }},
		{Entry{"inv_wishart", false, []Param{nu, definite}},
			func(a []Argument) (Distribution, error) { return NewInvWishart(a[0].number(), a[1].rows()) }},
		{Entry{"lkj_corr", false, []Param{{"K", 0, "the number of rows"}, {"eta", 0, positive}}}, func(a []Argument) (Distribution, error) {
			if err := checkNumber("lkj_corr", "K", a[0].number(), density.Count); err != nil {
				return nil, err
			}
			return NewLKJCorr(int(a[0].number()), a[1].number())
		}},
		{Entry{"multi_normal", false, []Param{mu, semidefinite}},
			func(a []Argument) (Distribution, error) { return NewMultiNormal(a[0].Values, a[1].rows()) }},
		{Entry{"multi_student_t", false, []Param{{"nu", 0, positive}, mu, semidefinite}},
			func(a []Argument) (Distribution, error) {
				return NewMultiStudentT(a[0].number(), a[1].Values, a[2].rows())
			}},
		{Entry{"multinomial", true, []Param{weights, {"N", 0, density.Count.String()}}},
			func(a []Argument) (Distribution, error) { return NewMultinomial(a[0].Values, a[1].number()) }},
		{Entry{"wishart", false, []Param{nu, definite}},
			func(a []Argument) (Distribution, error) { return NewWishart(a[0].number(), a[1].rows()) }},
	}
	for _, f := range density.Families() {
		entry := Entry{Name: f.Name, Discrete: f.Discrete}
		for _, p := range f.Params {
			entry.Params = append(entry.Params, Param{Name: p.Name, Requirement: p.Domain.String()})
		}
		all = append(all, maker{entry, func(a []Argument) (Distribution, error) {
			return newUnivariate(f, tabulate(len(a), func(i int) float64 { return a[i].number() }))
		}})
	}
	slices.SortFunc(all, func(a, b maker) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// unknownName suggests the distribution that other systems call so, or one spelt much like it.
func unknownName(name string) error {
	elsewhere := map[string]string{
		"gaussian": "normal", "norm": "normal", "t": "student_t", "laplace": "double_exponential", "exp": "exponential",
		"chisq": "chi_square", "chi2": "chi_square", "binom": "binomial", "pois": "poisson", "unif": "uniform",
		"negative_binomial": "neg_binomial", "nbinom": "neg_binomial", "inverse_gaussian": "inv_gaussian", "wald": "inv_gaussian",
		"inverse_gamma": "inv_gamma", "lomax": "pareto_type_2", "multivariate_normal": "multi_normal", "mvnormal": "multi_normal",
		"multi_normal_cholesky": "multi_normal", "multi_normal_prec": "multi_normal", "lkj": "lkj_corr", "lkj_corr_cholesky": "lkj_corr",
		"randint": "discrete_range",
	}
	meant := cmp.Or(elsewhere[strings.ToLower(name)], strings.ToLower(name))
	var nearest Entry
	distance := 3
	for _, e := range Catalogue() {
		if d := levenshtein.ComputeDistance(meant, e.Name); d < distance {
			nearest, distance = e, d
		}
	}
	switch nearest.Name {
	case "":
		return fmt.Errorf("there is no distribution named %q", name)
	case name:
		return fmt.Errorf("%s is not a distribution of one variable with numbers for parameters", nearest)
	}
	return fmt.Errorf("there is no distribution named %q; did you mean %s?", name, nearest)
}
