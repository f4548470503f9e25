package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A chainStyle is how a figure shows its chains: a few in colours of their own, over the rest in grey.
type chainStyle struct {
	chains   int
	coloured []int
}

// newChainStyle gives the colours to the chains that differ most from the rest in any of the columns,
// in their place or in their spread, so that none at fault is lost among the grey.
func newChainStyle(t *draws.Table, columns []draws.Column) chainStyle {
	const colours, sampled = 4, 128
	order, worst := make([]int, t.Chains), make([]float64, t.Chains)
	for c := range order {
		order[c] = c
	}
	if t.Chains <= colours {
		return chainStyle{t.Chains, order}
	}
	some := spread(t.Draws, sampled)
	for _, v := range columns {
		var values []float64
		for c := range t.Chains {
			for _, i := range some {
				values = append(values, t.Chain(v.Values, c)[i])
			}
		}
		for c, shares := range rankShares(values, t.Chains) {
			worst[c] = max(worst[c], unevenness(shares))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worst[b], worst[a]) })
	return chainStyle{t.Chains, slices.Sorted(slices.Values(order[:colours]))}
}

func lightGrey() chart.Colour { return chart.Mix(chart.Grey, chart.White, 0.68) }

func (s chainStyle) hasGrey() bool { return s.chains > len(s.coloured) }

func (s chainStyle) keys() (keys []chart.Key) {
	if s.chains == 1 {
		return nil
	}
	for k, c := range s.coloured {
		keys = append(keys, lineKey(fmt.Sprint(c+1), solid(chart.Hue(k), 1)))
	}
	if keys[0].Label = "chain " + keys[0].Label; s.hasGrey() {
		keys = append(keys, areaKey("others", lightGrey()))
	}
	return keys
}

// caption is a sentence to add to that of a figure, or nothing.
func (s chainStyle) caption() string {
	if !s.hasGrey() {
		return ""
	}
	return fmt.Sprintf(" Of the %d chains, those least like the rest are in colour.", s.chains)
}

// marks draws the series of each chain in a panel.
func (s chainStyle) marks(panel chart.Panel, width float64, series func(chain int) []chart.Point) (marks []chart.Mark) {
	if s.hasGrey() {
		grey := &footprint{x: span{panel.X.Min, panel.X.Max}, y: span{panel.Y.Min, panel.Y.Max}}
		for c := range s.chains {
			if !slices.Contains(s.coloured, c) {
				grey.add(series(c))
			}
		}
		marks = append(marks, grey.lines(lightGrey()))
	}
	for k, c := range slices.Backward(s.coloured) {
		marks = append(marks, chart.Line(solid(chart.Faded(chart.Hue(k), 0.8), width), series(c)...))
	}
	return marks
}

const footprintRows = 200

// A footprint is the cells of a panel through which lines pass. It is as small for a thousand
// lines as for one and, unlike a band around them, it shows the gaps between them.
type footprint struct {
	x, y    span
	covered [traceColumns][footprintRows]bool
}

func (f *footprint) add(line []chart.Point) {
	for i := 1; i < len(line); i++ {
		x0, x1 := f.x.share(line[i-1].X)*traceColumns, f.x.share(line[i].X)*traceColumns
		y0, y1 := f.y.share(line[i-1].Y)*footprintRows, f.y.share(line[i].Y)*footprintRows
		if !finite(x0 + x1 + y0 + y1) {
			continue
		}
		for column := max(int(x0), 0); column <= min(int(x1), traceColumns-1); column++ {
			from, to := y0, y1
			if x1 > x0 {
				slope := (y1 - y0) / (x1 - x0)
				from, to = y0+slope*max(float64(column)-x0, 0), y1-slope*max(x1-float64(column+1), 0)
			}
			low, high := math.Max(min(from, to), 0), math.Min(max(from, to), footprintRows-1)
			for row := int(low); low <= high && row <= int(high); row++ {
				f.covered[column][row] = true
			}
		}
	}
}

// lines covers each run of cells in a column with an upright line, about as wide as the column.
func (f *footprint) lines(colour chart.Colour) chart.Lines {
	lines := chart.Lines{Pen: solid(colour, 0.8)}
	for column := range f.covered {
		x, rows := f.x.at((float64(column)+0.5)/traceColumns), &f.covered[column]
		for row := 0; row < footprintRows; row++ {
			from := row
			// A gap of a cell or two would only make the file larger.
			for next := row; rows[from] && next < min(row+4, footprintRows); next++ {
				if rows[next] {
					row = next
				}
			}
			if rows[from] {
				lines.Runs = append(lines.Runs, []chart.Point{pt(x, f.y.at(float64(from)/footprintRows)), pt(x, f.y.at(float64(row+1)/footprintRows))})
			}
		}
	}
	return lines
}
