package plot

import (
	"math"
	"slices"
	"sort"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A Timeline places draws among the iterations of a run. In the zero Timeline they are all of them.
type Timeline struct {
	Warmup     *draws.Table // the warm-up of some or all chains, or nil
	Iterations []int        // of each draw of Warmup; nil means 1, 2 and so on
	Thin       int          // the iterations for each draw that was kept; 0 means 1
}

// TimelineOf returns the timeline of the draws that t.Thin(warmup, thin) keeps.
func TimelineOf(t *draws.Table, warmup, thin int) Timeline {
	early := &draws.Table{Chains: t.Chains, Draws: min(max(warmup, 0), t.Draws), Variables: slices.Clone(t.Variables)}
	for i, v := range t.Variables {
		early.Variables[i].Values = nil
		for c := range t.Chains {
			early.Variables[i].Values = append(early.Variables[i].Values, t.Chain(v.Values, c)[:early.Draws]...)
		}
	}
	return Timeline{Warmup: early, Thin: thin}
}

// dropped returns how many draws of warm-up there are.
func (l Timeline) dropped() int {
	if l.Warmup == nil {
		return 0
	}
	return l.Warmup.Draws
}

// iteration returns that of draw i, counted from 0 at the start of the warm-up.
func (l Timeline) iteration(i int) float64 {
	switch n := l.dropped(); {
	case i < 0:
		return 0
	case i >= n:
		return l.iteration(n-1) + float64(i-n+1)*float64(max(l.Thin, 1))
	case i < len(l.Iterations):
		return float64(l.Iterations[i])
	}
	return float64(i + 1)
}

// early returns a chain's values before those that were kept, or nil if they are not known.
func (l Timeline) early(name string, chain int) []float64 {
	if l.Warmup == nil || chain >= l.Warmup.Chains || l.Warmup.Check() != nil || l.Warmup.Values(name) == nil {
		return nil
	}
	return l.Warmup.Chain(l.Warmup.Values(name), chain)
}

// traceColumns is how many places across a trace are told apart.
const traceColumns = 300

// extremes reduces draws, of which the first has the given index, to the least and greatest of each column.
func (l Timeline) extremes(values []float64, first int, end float64) (points []chart.Point) {
	for from := 0; from < len(values); {
		x := l.iteration(first + from)
		// A column holds no more draws than iterations.
		to := from + 1 + sort.Search(min(len(values)-from-1, int(end/traceColumns)+1), func(k int) bool { return l.iteration(first+from+1+k) >= x+end/traceColumns })
		switch s := spanOf(values[from:to]...); {
		case s.low > s.high:
			points = append(points, pt(x, math.NaN()))
		case values[from] > values[to-1]:
			points = append(points, pt(x, s.high), pt(l.iteration(first+to-1), s.low))
		default:
			points = append(points, pt(x, s.low), pt(l.iteration(first+to-1), s.high))
		}
		from = to
	}
	return slices.Compact(points)
}
