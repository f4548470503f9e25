package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

const (
	rankBins = 20
	rankRows = 16 // the most chains that are shown
	// Bars stop at so many times an even share, or a stuck chain would flatten all the others.
	rankCeiling = 4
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
		if panel.Y.Label = name; !slices.ContainsFunc(v.Values, func(x float64) bool { return x != v.Values[0] }) {
			panel.Note, panel.Marks = "never moves", nil
		}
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
	var totals [rankBins]float64
	find, length := rankBinFinder(sample), len(values)/chains
	for c := range counts {
		for i, x := range values[c*length:][:length] {
			if finite(x) {
				counts[c][find(x, c*length+i)]++
			}
		}
		floats.Add(totals[:], counts[c][:])
	}
	for c := range counts {
		for k, total := range totals {
			counts[c][k] *= float64(chains) / max(total, 1)
		}
	}
	return counts
}

// rankBinFinder returns what finds the bin of ranks of value i, given a sorted sample of the values.
func rankBinFinder(sample []float64) func(x float64, i int) int {
	var edges [32]float64 // between the bins, and then infinite
	var tied [32]span     // the ranks, as shares, of the values that equal each edge
	for k := range edges {
		if edges[k] = math.Inf(1); k < rankBins-1 {
			edge := sample[(k+1)*len(sample)/rankBins]
			from, to := sort.SearchFloat64s(sample, edge), sort.Search(len(sample), func(j int) bool { return sample[j] > edge })
			edges[k], tied[k] = edge, span{float64(from) / float64(len(sample)), float64(to) / float64(len(sample))}
		}
	}
	below := func(edge int, x float64) (one int) { // as a number, so that the search has no branch to mispredict
		if edges[edge&31] < x {
			one = 1
		}
		return one
	}
	return func(x float64, i int) int {
		bin := 16 * below(15, x)
		bin += 8 * below(bin+7, x)
		bin += 4 * below(bin+3, x)
		bin += 2 * below(bin+1, x)
		if bin += below(bin, x); edges[bin&31] == x {
			return min(int(rankBins*tied[bin].at(scramble(i))), rankBins-1)
		}
		return bin
	}
}

// unevenness is least for a chain whose ranks are spread evenly.
func unevenness(shares [rankBins]float64) float64 { return floats.Norm(shares[:], 2) }

func rankPanel(shares [][rankBins]float64) chart.Panel {
	shown := make([]int, len(shares))
	for c := range shown {
		shown[c] = c
	}
	var panel chart.Panel
	if len(shown) > rankRows {
		slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(unevenness(shares[b]), unevenness(shares[a])) })
		shown, panel.Note = slices.Sorted(slices.Values(shown[:rankRows])), fmt.Sprintf("the least even of %d", len(shares))
	}
	tallest := 1.4
	for _, c := range shown {
		tallest = min(max(tallest, slices.Max(shares[c][:])), rankCeiling)
	}
	// Rows run downwards, so that the first chain is at the top.
	panel.X = chart.Axis{Label: "rank, as a share of the draws", Max: 1}
	panel.Y = chart.Axis{Min: float64(len(shown)) - 0.4, Max: -0.5}
	histograms, even := chart.Shapes{Colour: tint(chart.Blue)}, chart.Lines{Pen: solid(chart.Ink, 0.35)}
	for row, c := range shown {
		y := func(share float64) float64 { return float64(row) + 0.45 - 0.92*min(share/tallest, 1) }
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
