package examples

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
)

// An outcome is what a step of an example found.
type outcome struct {
	printed
	result  *Result
	earlier *outcome // of the step before
	table   *draws.Table

	comparisons []Comparison
	figures     report.Figures
}

// printed holds those keys of the commands' JSON that the examples read.
type printed struct {
	Chains, Draws int
	Acceptance    float64
	Variables     []struct {
		ESSBulk float64 `json:"ess_bulk"`
	}

	Bound     float64
	Unreached float64 `json:"unreached_mass"`

	Estimate float64
	StdError float64 `json:"std_error"`
	Interval []float64

	Irreducible, Reversible bool
	Period                  int
	Stationary              [][]float64
	LongRun                 []float64 `json:"long_run"`
	Frequencies             []float64
	StdErrors               []float64 `json:"std_errors"`
}

// A Comparison sets a result beside the exact answer.
type Comparison struct {
	Quantity string `json:"quantity"`
	Computed string `json:"computed"`
	Exact    string `json:"exact"`
	Agrees   bool   `json:"agrees"`
}

func (o *outcome) compare(quantity, computed, exact string, agrees bool) {
	o.comparisons = append(o.comparisons, Comparison{quantity, computed, exact, agrees})
}

// near compares an estimate that has a standard error.
func (o *outcome) near(quantity string, x, se, exact float64) {
	const errors = 4.5 // a true estimate is further out once in 150,000
	o.compare(quantity, display.PlusMinus(x, se), display.Significant(exact, 8), math.Abs(x-exact) <= errors*se)
}

// within compares a number that should be right to a share of its size.
func (o *outcome) within(quantity string, x, exact, share float64) {
	digits := 3 - int(math.Log10(share))
	o.compare(quantity, display.Significant(x, digits), display.Significant(exact, digits), math.Abs(x-exact) <= share*math.Abs(exact))
}

// equal compares distributions that involve no sampling.
func (o *outcome) equal(quantity string, computed [][]float64, exact ...[]float64) {
	show := func(rows [][]float64) string {
		var texts []string
		for _, row := range rows {
			texts = append(texts, "("+strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.6g", row), "[]"), " ", ", ")+")")
		}
		return strings.Join(texts, " and ")
	}
	o.compare(quantity, show(computed), show(exact), slices.EqualFunc(computed, exact, func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-12 })
	}))
}

func (o *outcome) is(quantity string, computed, exact bool) {
	words := map[bool]string{true: "yes", false: "no"}
	o.compare(quantity, words[computed], words[exact], computed == exact)
}

// moments compares the mean and standard deviation of a variable.
func (o *outcome) moments(variable int, mean, sd float64) {
	v := diag.Describe(o.draws().Variables[variable].Values, o.draws().Chains)
	name := o.draws().Variables[variable].Name
	o.near("mean of "+name, v.Mean, v.MCSEMean, mean)
	o.near("sd of "+name, v.SD, v.MCSESD, sd)
}

func (o *outcome) draws() *draws.Table {
	if o.table == nil {
		o.table = o.result.Draws()
	}
	return o.table
}

// plane returns the draws of the first two variables.
func (o *outcome) plane() *draws.Table {
	t := *o.draws()
	t.Variables = t.Variables[:2]
	return &t
}

// describe summarises a function of the first variable and the second, or of the only one twice.
func (o *outcome) describe(f func(x, y float64) float64) diag.Variable {
	t := o.draws()
	xs, ys := t.Variables[0].Values, t.Variables[min(1, len(t.Variables)-1)].Values
	values := make([]float64, len(xs))
	for i := range values {
		values[i] = f(xs[i], ys[i])
	}
	return diag.Describe(values, t.Chains)
}

// expect compares the mean of such a function.
func (o *outcome) expect(quantity string, exact float64, f func(x, y float64) float64) {
	v := o.describe(f)
	o.near(quantity, v.Mean, v.MCSEMean, exact)
}

// masses compares the chances of 0, 1 and so on.
func (o *outcome) masses(exact ...float64) {
	for k, p := range exact {
		o.expect(fmt.Sprintf("P(%d)", k), p, func(x, _ float64) float64 {
			if x == float64(k) {
				return 1
			}
			return 0
		})
	}
}

// lagOne compares the lag-1 autocorrelation of a first variable that is standard normal.
func (o *outcome) lagOne(exact float64) {
	t := o.draws()
	var products []float64
	for c := range t.Chains {
		chain := t.Chain(t.Variables[0].Values, c)
		for i, x := range chain[1:] {
			products = append(products, x*chain[i])
		}
	}
	v := diag.Describe(products, t.Chains)
	o.near("lag-1 autocorrelation of x", v.Mean, v.MCSEMean, exact)
}

func (o *outcome) frequencies(exact ...float64) {
	for i, p := range exact {
		o.near(fmt.Sprint("frequency of state ", i+1), o.Frequencies[i], o.StdErrors[i], p)
	}
}

// show adds a figure, if figures are wanted.
func (o *outcome) show(draw func() (*plot.Figure, error)) {
	if o.result.Figures != nil {
		o.figures.Add(draw())
	}
}
