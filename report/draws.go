package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/plot"
)

// Sample returns the figures of a run of MCMC. Its traces include the warm-up if
// [mcmc.Settings.KeepWarmup] kept that. Of many variables it shows a few, as [Chains] does.
func Sample(r *mcmc.Result, exact Exact) Figures {
	return origin{
		exact:      exact,
		walk:       r.Method == mcmc.Metropolis || r.Method == mcmc.Componentwise,
		oneAtATime: r.Method == mcmc.Gibbs || r.Method == mcmc.Componentwise,
		timeline:   plot.Timeline{Warmup: r.WarmupDraws, Iterations: r.WarmupIterations, Thin: r.Thin},
	}.figures(r.Table, r.Variables)
}

// Chains returns the figures of draws from any sampler, given the summary of each variable. Of many
// variables it shows a few: those at fault, then scalars, then those of least effective sample size.
func Chains(t *draws.Table, variables []diag.Variable) Figures {
	return origin{}.figures(t, variables)
}

// Independent returns the figures of draws whose order means nothing, given the summary of each
// variable.
func Independent(t *draws.Table, variables []diag.Variable, exact Exact) Figures {
	return origin{exact: exact, independent: true}.figures(t, variables)
}

// An origin is what is known of how draws were made.
type origin struct {
	exact       Exact
	independent bool
	walk        bool // by Metropolis–Hastings, whose acceptance rate matters
	oneAtATime  bool // each step moved one variable after another
	timeline    plot.Timeline
}

func (o origin) figures(t *draws.Table, variables []diag.Variable) (list Figures) {
	const mostPairs, longRun = 5, 250_000
	most := 12
	if t.Chains*t.Draws > longRun {
		most = 6
	}
	order := byInterest(variables)
	shown, exact := subset(t, order, most), o.exact.Density
	if len(shown.Variables) < len(t.Variables) {
		exact = nil
	}
	list.Add(plot.Histogram(shown, plot.HistogramSettings{Exact: []plot.Density{exact}}))
	if !o.independent {
		list.Add(plot.Trace(shown, o.timeline))
		list.Add(plot.Rank(shown))
		list.Add(plot.Autocorrelation(shown, 1))
	}
	if len(list) > 0 && len(shown.Variables) < len(t.Variables) {
		list[0].Caption += fmt.Sprintf(" The figures show %d of the %d variables: any at fault, then scalars, then those of least effective sample size.",
			len(shown.Variables), len(t.Variables))
	}
	if o.walk {
		list.Add(plot.Acceptance(t, o.timeline))
	}
	varying := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return variables[i].SD == 0 })
	list.Add(plot.Pairs(subset(t, varying, mostPairs)))
	if plane := plane(t); plane != nil {
		if o.walk || o.oneAtATime {
			list.Add(plot.Path(plane, o.path()))
		}
		list.Add(plot.HeatMap(plane, o.exact.Joint))
		list.Add(plot.Surface(plane, o.exact.Joint))
	}
	return append(list, intervals(variables, most)...)
}

// intervals gives a figure to each of a few arrays, those at fault first, since only the entries of
// one array are likely to share a scale. Scalars get one too if they are too many for panels.
func intervals(variables []diag.Variable, panels int) (list Figures) {
	const mostFigures, fewestEntries = 6, 3
	var names []string
	arrays := map[string][]diag.Variable{}
	for _, v := range variables {
		name, _, indexed := strings.Cut(v.Name, "[")
		if !indexed || !strings.HasSuffix(v.Name, "]") {
			name = ""
		}
		if arrays[name] == nil {
			names = append(names, name)
		}
		arrays[name] = append(arrays[name], v)
	}
	for _, atFault := range []bool{true, false} {
		for _, name := range names {
			array := arrays[name]
			if len(list) == mostFigures || len(array) < fewestEntries || name == "" && len(array) <= panels ||
				slices.ContainsFunc(array, func(v diag.Variable) bool { return v.Suspect }) != atFault {
				continue
			}
			list.Add(plot.Intervals(array))
			if name != "" {
				list[len(list)-1].Title += " of " + name
			}
		}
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

// path starts in the warm-up, if enough of its first iterations were all kept.
func (o origin) path() plot.PathSettings {
	p := plot.PathSettings{Steps: 25, OneAtATime: o.oneAtATime}
	if o.walk {
		p.Steps = 100 // most stay where they are
	}
	unbroken := 0
	for unbroken < len(o.timeline.Iterations) && o.timeline.Iterations[unbroken] == unbroken+1 {
		unbroken++
	}
	if unbroken > 10 {
		p.Steps, p.Warmup = min(p.Steps, unbroken-1), o.timeline.Warmup
	}
	return p
}
