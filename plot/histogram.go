package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A Density returns a normalised density, or the mass of a whole number. The Prob methods of
// package dist are such functions.
type Density = func(x float64) float64

// mostBars is the widest range of whole numbers that get a bar each.
const mostBars = 60

// MaxBins is the most bins of a histogram.
const MaxBins = 1000

// HistogramSettings adjust [Histogram]. The zero value is ready for use.
type HistogramSettings struct {
	Exact []Density // of the first variables, to draw over their histograms; any may be nil
	Bins  int       // 0 chooses by the number of draws; whole numbers may get fewer
}

// Histogram shows the distribution of each variable, with all chains pooled. Whole numbers get a
// bar each.
func Histogram(t *draws.Table, s HistogramSettings) (*Figure, error) {
	if s.Bins < 0 || s.Bins > MaxBins {
		return nil, fmt.Errorf("a histogram cannot have %d bins; the most is %d", s.Bins, MaxBins)
	}
	var legend []chart.Key
	panels, err := eachVariable(t, func(i int, v draws.Column) (panel chart.Panel) {
		if i >= len(s.Exact) || s.Exact[i] == nil {
			panel, _ = newBins(v.Values, s.Bins).panel(nil)
			return panel
		}
		panel, key := newBins(v.Values, s.Bins).panel(s.Exact[i])
		legend = []chart.Key{areaKey("draws", tint(chart.Blue)), key}
		return panel
	})
	if err != nil {
		return nil, err
	}
	if len(panels) == 1 {
		panels[0].X.Label, panels[0].Title = panels[0].Title, ""
	}
	return newFigure("histogram", "Distribution", "A histogram of the draws of each variable.", panels, legend...), nil
}

// bins are equal parts of a span, with the share of the draws in each for a unit of its width.
type bins struct {
	span
	heights       []float64
	whole         bool // the values are whole numbers
	draws, hidden int
}

// newBins makes so many bins or, for 0, as many as suit the values.
func newBins(values []float64, asked int) bins {
	b := bins{span: bulk(values), draws: len(values)}
	b.whole = b.ofCounts(values)
	count := cmp.Or(asked, min(max(int(2.2*math.Cbrt(float64(len(values)))), 8), 80))
	if b.whole {
		b.span, count = b.wholeBins(cmp.Or(asked, mostBars), count)
	} else {
		if b.half() == 0 {
			count |= 1 // so that the one value is in the middle of its bin
		}
		b.span = b.padded(0)
	}
	b.heights = make([]float64, count)
	for _, x := range values {
		if b.holds(x) {
			b.heights[b.bin(x, count)]++
		} else {
			b.hidden++
		}
	}
	for i, n := range b.heights {
		b.heights[i] = n / float64(len(values)) * float64(count) / 2 / b.half()
	}
	return b
}

// ofCounts reports whether the span is of whole numbers that are small enough to tell apart.
func (s span) ofCounts(values []float64) bool {
	return math.Abs(s.low) < 1e15 && math.Abs(s.high) < 1e15 && AllWhole(values)
}

// wholeBins gives a bin to each whole number if there are at most few, and otherwise makes up to
// most bins. Each holds equally many whole numbers, or the counts would form a comb.
func (s span) wholeBins(few, most int) (_ span, count int) {
	first := math.Ceil(s.low)
	numbers, width := math.Floor(s.high)-first+1, 1.0
	if numbers > float64(few) {
		width = math.Ceil(numbers / float64(most))
	}
	count = int(math.Ceil(numbers / width))
	return span{first - 0.5, first - 0.5 + float64(count)*width}, count
}

// AllWhole reports whether figures take the values to be counts: whether each finite one is whole.
func AllWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return finite(x) && x != math.Trunc(x) })
}

// bin returns which of so many equal parts holds a value of the span.
func (s span) bin(x float64, parts int) int {
	return min(max(int(s.share(x)*float64(parts)), 0), parts-1)
}

func (b bins) edge(i int) float64 { return b.at(float64(i) / float64(len(b.heights))) }

// outline returns the histogram as one shape.
func (b bins) outline() chart.Mark {
	corners := []chart.Point{pt(b.low, 0)}
	for i, height := range b.heights {
		corners = append(corners, pt(b.edge(i), height), pt(b.edge(i+1), height))
	}
	return chart.Shapes{Polygons: [][]chart.Point{append(corners, pt(b.high, 0))}, Colour: tint(chart.Blue), Edge: solid(chart.Blue, 0.5)}
}

// panel draws the bins, and returns the key of the exact distribution too.
func (b bins) panel(exact Density) (chart.Panel, chart.Key) {
	panel := chart.Panel{Note: leftOut(b.hidden, b.draws), X: b.padded(0.03).axis(""), Y: chart.Axis{Label: "density"}}
	top, key := slices.Max(b.heights), lineKey("exact", solid(chart.Ink, 1.1))
	if b.whole {
		panel.X.Whole, panel.Y.Label = true, "probability"
	}
	switch {
	case b.whole && math.Round(2*b.half()) == float64(len(b.heights)):
		series := []bars{{b.heights, tint(chart.Blue)}}
		if exact != nil {
			masses := make([]float64, len(b.heights))
			for i := range masses {
				masses[i] = exact(b.low + 0.5 + float64(i))
			}
			series, top, key = append(series, bars{masses, chart.Orange}), max(top, spanOf(masses...).high), areaKey("exact", chart.Orange)
		}
		panel.Marks = sideBySide(b.low+0.5, series...)
	case exact != nil:
		curve := traced(b.padded(0.03), exact, b.whole)
		for _, p := range curve {
			if p.Y > top && p.Y < 1.5*slices.Max(b.heights) { // a pole runs off the panel
				top = p.Y
			}
		}
		panel.Marks = []chart.Mark{b.outline(), chart.Line(solid(chart.Ink, 1.1), curve...)}
	default:
		panel.Marks = []chart.Mark{b.outline()}
	}
	panel.Y.Max = 1.06 * top
	if top == 0 {
		panel.Y.Max = 1
	}
	return panel, key
}

// traced returns points of a curve over a span, or over the whole numbers in it.
func traced(s span, f Density, whole bool) []chart.Point {
	const points = 400
	curve := make([]chart.Point, points+1)
	for i := range curve {
		x := s.at(float64(i) / points)
		if whole {
			x = math.Round(x)
		}
		curve[i] = pt(x, f(x))
	}
	return slices.Compact(curve)
}

// bars are heights at consecutive whole numbers.
type bars struct {
	heights []float64
	colour  chart.Colour
}

// groupWidth is the share of a unit that its bars fill.
const groupWidth = 0.76

// barCentre returns how far bar k of so many lies from its whole number.
func barCentre(k, of int) float64 { return groupWidth * ((float64(k)+0.5)/float64(of) - 0.5) }

// sideBySide returns the bars of each series, from the first whole number on.
func sideBySide(first float64, series ...bars) (marks []chart.Mark) {
	half := groupWidth / 2 / float64(len(series))
	for k, s := range series {
		shapes := chart.Shapes{Colour: s.colour}
		for i, height := range s.heights {
			if x := first + float64(i) + barCentre(k, len(series)); height > 0 {
				shapes.Polygons = append(shapes.Polygons, chart.Rectangle(x-half, 0, x+half, height))
			}
		}
		marks = append(marks, shapes)
	}
	return marks
}
