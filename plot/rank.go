package plot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

const (
	rankBins = 20
	rankRows = 16 // the most chains that are shown
)

// Rank shows, for each chain, a histogram of its draws' ranks among those of all chains. One chain
// is cut into quarters; of more than 16, the least even are shown.
func Rank(t *draws.Table) (*Figure, error) {
	rows, length, name := t.Chains, t.Draws, "chain"
	if rows == 1 {
		if rows, length, name = 4, t.Draws/4, "quarter of the chain"; length == 0 {
			return nil, errors.New("a rank plot needs two chains, or four draws")
		}
	}
	panels, err := eachVariable(t, func(_ int, v draws.Column) chart.Panel {
		panel := rankPanel(rankShares(v.Values[:rows*length], rows))
		panel.Y.Label = name
		return panel
	})
	if err != nil {
		return nil, err
	}
	f := newFigure("rank", "Ranks", "Where each chain's draws rank among all the draws. If the chains agree, every histogram is flat but for noise.", panels)
	f.sheet.Height = max(f.sheet.Height, 56+9*float64(min(rows, rankRows)))
	return f, nil
}

// rankShares returns each chain's count in each bin of ranks, over the mean count of that bin.
// Ties are broken at random.
func rankShares(values []float64, chains int) [][rankBins]float64 {
	sample, counts := sortedSample(values), make([][rankBins]float64, chains)
	if len(sample) == 0 {
		return counts
	}
	var edges [rankBins - 1]float64
	for k := range edges {
		edges[k] = sample[(k+1)*len(sample)/rankBins]
	}
	var totals [rankBins]float64
	for i, x := range values {
		if !finite(x) {
			continue
		}
		bin := 0
		for _, edge := range edges {
			if edge < x {
				bin++
			}
		}
		if bin < len(edges) && edges[bin] == x {
			from, to := sort.SearchFloat64s(sample, x), sort.Search(len(sample), func(k int) bool { return sample[k] > x })
			bin = (from + int(scramble(i)*float64(to-from))) * rankBins / len(sample)
		}
		counts[i/(len(values)/chains)][bin]++
		totals[bin]++
	}
	for c := range counts {
		for k, total := range totals {
			counts[c][k] *= float64(chains) / max(total, 1)
		}
	}
	return counts
}

func rankPanel(shares [][rankBins]float64) chart.Panel {
	shown := make([]int, len(shares))
	for c := range shown {
		shown[c] = c
	}
	var panel chart.Panel
	if len(shown) > rankRows {
		slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(floats.Norm(shares[b][:], 2), floats.Norm(shares[a][:], 2)) })
		shown, panel.Note = slices.Sorted(slices.Values(shown[:rankRows])), fmt.Sprintf("the least even of %d", len(shares))
	}
	tallest := 1.4
	for _, c := range shown {
		tallest = max(tallest, slices.Max(shares[c][:]))
	}
	// Rows run downwards, so that the first chain is at the top.
	panel.X = chart.Axis{Label: "rank, as a share of the draws", Max: 1}
	panel.Y = chart.Axis{Min: float64(len(shown)) - 0.4, Max: -0.5}
	histograms, even := chart.Shapes{Colour: tint(chart.Blue)}, chart.Lines{Pen: solid(chart.Ink, 0.35)}
	for row, c := range shown {
		y := func(share float64) float64 { return float64(row) + 0.45 - 0.92*share/tallest }
		corners := []chart.Point{pt(1, y(0)), pt(0, y(0))}
		for k, share := range shares[c] {
			corners = append(corners, pt(float64(k)/rankBins, y(share)), pt(float64(k+1)/rankBins, y(share)))
		}
		histograms.Polygons, even.Runs = append(histograms.Polygons, corners), append(even.Runs, []chart.Point{pt(0, y(1)), pt(1, y(1))})
		panel.Y.Names = append(panel.Y.Names, fmt.Sprint(c+1))
	}
	panel.Marks = []chart.Mark{histograms, even}
	return panel
}
