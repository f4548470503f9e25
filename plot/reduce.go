package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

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
	for _, i := range spread(len(values), 4096) {
		if finite(values[i]) {
			sample = append(sample, values[i])
		}
	}
	slices.Sort(sample)
	return sample
}

// leftOut words the share of the draws that a panel does not show.
func leftOut(hidden, all int) string {
	percent := 100 * float64(hidden) / float64(all)
	switch {
	case hidden == 0:
		return ""
	case percent < 0.01:
		return "under 0.01% not shown"
	case percent < 10:
		return fmt.Sprintf("%.2g%% not shown", percent)
	}
	return fmt.Sprintf("%.0f%% not shown", percent)
}

// mostPanels is the most variables that a figure gives a panel each.
const mostPanels = 24

// eachVariable returns a panel for each variable of a table, unless they are too many.
func eachVariable(t *draws.Table, panel func(i int, v draws.Column) chart.Panel) ([]chart.Panel, error) {
	if err := checkVariables(t, 1, mostPanels); err != nil {
		return nil, err
	}
	return panelsOf(t, panel), nil
}

func panelsOf(t *draws.Table, panel func(i int, v draws.Column) chart.Panel) []chart.Panel {
	panels := make([]chart.Panel, len(t.Variables))
	for i, v := range t.Variables {
		panels[i] = panel(i, v)
		panels[i].Title = v.Name
	}
	return panels
}

func checkVariables(t *draws.Table, least, most int) error {
	switch n, err := len(t.Variables), t.Check(); {
	case err != nil:
		return err
	case n < least:
		return fmt.Errorf("this figure needs at least %d variables, but has %d", least, n)
	case n > most:
		return fmt.Errorf("%d variables are too many for this figure; choose at most %d", n, most)
	}
	return nil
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
