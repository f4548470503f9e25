package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot"
)

// Figures is a list of figures.
type Figures []*plot.Figure

// Add takes the results of a function of package plot, and leaves out a figure that does not suit
// its data.
func (list *Figures) Add(f *plot.Figure, err error) {
	if err == nil {
		*list = append(*list, f)
	}
}

// DrawsSettings say what is known of draws. The zero value suits any chains.
type DrawsSettings struct {
	Independent bool // they have no order worth showing
	Walk        bool // they come from Metropolis–Hastings, whose acceptance rate matters
	OneAtATime  bool // each step moved one variable after another
	Timeline    plot.Timeline
	Exact       []plot.Density  // of the first variables
	Joint       plot.LogDensity // of the first two
}

// Draws returns the figures of a table, given the summary of each of its variables. Of many
// variables it shows a few: those at fault, then scalars, then those of least effective sample size.
func Draws(t *draws.Table, variables []diag.Variable, s DrawsSettings) (list Figures) {
	const mostPairs, longRun = 5, 250_000
	most := 12
	if t.Chains*t.Draws > longRun {
		most = 6
	}
	order := byInterest(variables)
	shown, exact := subset(t, order, most), s.Exact
	if len(shown.Variables) < len(t.Variables) {
		exact = nil
	}
	list.Add(plot.Histogram(shown, exact...))
	if !s.Independent {
		list.Add(plot.Trace(shown, s.Timeline))
		list.Add(plot.Rank(shown))
		list.Add(plot.Autocorrelation(shown, 1))
	}
	for _, f := range list {
		if len(shown.Variables) < len(t.Variables) {
			f.Caption += fmt.Sprintf(" These are %d of the %d variables.", len(shown.Variables), len(t.Variables))
		}
	}
	if s.Walk {
		list.Add(plot.Acceptance(t, s.Timeline))
	}
	list.Add(plot.Pairs(subset(t, order, mostPairs)))
	if plane := plane(t); plane != nil {
		if s.Walk || s.OneAtATime {
			list.Add(plot.Path(plane, s.path()))
		}
		list.Add(plot.HeatMap(plane, s.Joint))
		list.Add(plot.Surface(plane, s.Joint))
	}
	if len(variables) > 3 {
		list.Add(plot.Intervals(variables))
	}
	return list
}

func byInterest(variables []diag.Variable) []int {
	tier := func(v diag.Variable) int {
		switch {
		case v.Suspect:
			return 0
		case v.SD == 0:
			return 3
		case strings.HasSuffix(v.Name, "]"):
			return 2
		}
		return 1
	}
	order := make([]int, len(variables))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := variables[i], variables[j]
		return cmp.Or(cmp.Compare(tier(a), tier(b)), cmp.Compare(a.ESSBulk, b.ESSBulk))
	})
	return order
}

// subset keeps the first few of the ordered variables, in the table's order.
func subset(t *draws.Table, order []int, few int) *draws.Table {
	s := *t
	s.Variables = nil
	for _, i := range slices.Sorted(slices.Values(order[:min(few, len(order))])) {
		if i < len(t.Variables) {
			s.Variables = append(s.Variables, t.Variables[i])
		}
	}
	return &s
}

// plane returns the first two variables if they are continuous and any others are derived from
// them. Otherwise it returns nil.
func plane(t *draws.Table) *draws.Table {
	v := t.Variables
	if len(v) < 2 || v[0].Role != v[1].Role || len(v) > 2 && v[0].Role == draws.Derived ||
		slices.ContainsFunc(v[2:], func(v draws.Column) bool { return v.Role != draws.Derived }) ||
		plot.AllWhole(v[0].Values) || plot.AllWhole(v[1].Values) {
		return nil
	}
	return subset(t, []int{0, 1}, 2)
}

// path starts in the burn-in, if enough of its first iterations were all kept.
func (s DrawsSettings) path() plot.PathSettings {
	p := plot.PathSettings{Steps: 25, OneAtATime: s.OneAtATime}
	if s.Walk {
		p.Steps = 100 // most stay where they are
	}
	unbroken := 0
	for unbroken < len(s.Timeline.Iterations) && s.Timeline.Iterations[unbroken] == unbroken+1 {
		unbroken++
	}
	if unbroken > 10 {
		p.Steps, p.Warmup = min(p.Steps, unbroken-1), s.Timeline.Warmup
	}
	return p
}

// Chain returns the figures of a Markov chain's moves: its diagram, if it is small, and its matrix.
func Chain(c *markov.Chain) (list Figures) {
	list.Add(plot.Diagram(c))
	list.Add(plot.Matrix(c))
	return list
}
