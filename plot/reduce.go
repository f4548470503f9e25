package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

func finite(x float64) bool { return x-x == 0 }

// scramble maps an index to a number in [0, 1) that has no pattern. Figures are the same each time.
func scramble(i int) float64 {
	z := uint64(i+1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	return float64((z^z>>27)*0x94d049bb133111eb>>11) / (1 << 53)
}

// spread returns up to most indices below n, one from each equal part, so that no cycle can alias.
func spread(n, most int) []int {
	indices := make([]int, min(n, most))
	for k := range indices {
		from, to := k*n/len(indices), (k+1)*n/len(indices)
		indices[k] = from + int(scramble(k)*float64(to-from))
	}
	return indices
}

// sortedSample returns enough of the finite values, in order, to place quantiles by eye.
func sortedSample(values []float64) (sample []float64) {
	for _, i := range spread(len(values), 8192) {
		if finite(values[i]) {
			sample = append(sample, values[i])
		}
	}
	slices.Sort(sample)
	return sample
}

// A span is a range of values. One that holds none has low above high.
type span struct{ low, high float64 }

func spanOf(values ...float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, x := range values {
		if (x < s.low || x > s.high) && finite(x) {
			s = span{min(s.low, x), max(s.high, x)}
		}
	}
	return s
}

func (s span) join(t span) span { return span{min(s.low, t.low), max(s.high, t.high)} }

// half returns half the length, which cannot overflow.
func (s span) half() float64 { return s.high/2 - s.low/2 }

// at returns the value a share of the way along.
func (s span) at(share float64) float64 { return s.low + share*s.half() + share*s.half() }

// share is the inverse of at.
func (s span) share(x float64) float64 { return (x/2 - s.low/2) / s.half() }

func (s span) holds(x float64) bool { return s.low <= x && x <= s.high }

// padded adds a share of the length at each end, and gives a single value some room.
func (s span) padded(share float64) span {
	if s.low > s.high {
		return span{0, 1}
	}
	room := 2 * share * s.half()
	if s.half() == 0 {
		room = max(0.5, math.Abs(s.low)/100)
	}
	return span{max(s.low-room, -math.MaxFloat64), min(s.high+room, math.MaxFloat64)}
}

func (s span) axis(label string) chart.Axis { return chart.Axis{Label: label, Min: s.low, Max: s.high} }

// bulk returns the range of the values, less any tail that is so long that it would flatten the rest.
func bulk(values []float64) span {
	all, sample := spanOf(values...), sortedSample(values)
	if len(sample) == 0 {
		return all
	}
	at := func(p float64) float64 { return sample[int(p*float64(len(sample)))] }
	fence := 6 * (at(0.75) - at(0.25))
	if fence == 0 {
		return all
	}
	return span{max(all.low, min(at(0.02), at(0.25)-fence)), min(all.high, max(at(0.98), at(0.75)+fence))}
}

// leftOut words the share of the draws that a panel does not show.
func leftOut(hidden, all int) string {
	percent := 100 * float64(hidden) / float64(all)
	switch {
	case hidden == 0:
		return ""
	case percent < 0.01:
		return fmt.Sprintf("%d not shown", hidden)
	case percent < 10:
		return fmt.Sprintf("%.2g%% not shown", percent)
	}
	return fmt.Sprintf("%.0f%% not shown", percent)
}

// eachVariable returns a panel for each variable of a table.
func eachVariable(t *draws.Table, panel func(i int, v draws.Column) chart.Panel) ([]chart.Panel, error) {
	if err := checkVariables(t, 1, MaxPanels); err != nil {
		return nil, err
	}
	panels := make([]chart.Panel, len(t.Variables))
	for i, v := range t.Variables {
		panels[i] = panel(i, v)
		panels[i].Title = v.Name
	}
	return panels, nil
}

func checkVariables(t *draws.Table, least, most int) error {
	if err := t.Check(); err != nil {
		return err
	}
	if len(t.Variables) < least {
		return fmt.Errorf("this figure needs at least %d variables, but has %d", least, len(t.Variables))
	}
	return checkPanels(len(t.Variables), most)
}

// logSpaced returns whole numbers from 1 to n that lie about evenly on a logarithmic axis.
func logSpaced(n int) []int {
	const points = 300
	counts := make([]int, points)
	for k := range counts {
		counts[k] = int(math.Round(math.Pow(float64(n), float64(k)/(points-1))))
	}
	return slices.Compact(counts)
}
