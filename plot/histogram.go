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

// HistogramSettings adjust [Histogram]. The zero value is ready for use.
type HistogramSettings struct {
	Exact []Density // of the first variables, to draw over their histograms; any may be nil
	Bins  int       // up to 1,000; 0 chooses by the number of draws. Discrete values may get fewer.
}

// mostBars is the most values, or states, that get a bar each.
const mostBars = 60

// Histogram shows the distribution of each variable, with all chains pooled. Discrete values get a
// bar each, and positive ones that span many decades get a logarithmic axis.
func Histogram(t *draws.Table, s HistogramSettings) (*Figure, error) {
	const mostBins = 1000
	if s.Bins < 0 || s.Bins > mostBins {
		return nil, fmt.Errorf("a histogram cannot have %d bins; the most is %d", s.Bins, mostBins)
	}
	var legend []chart.Key
	caption := "A histogram of the draws of each variable."
	panels, err := eachVariable(t, func(i int, v draws.Column) chart.Panel {
		r := rulerOf(v.Values)
		if i >= len(s.Exact) || s.Exact[i] == nil {
			return newBins(v.Values, r, s.Bins).panel()
		}
		if r.whole {
			r.unit = 1 // the exact masses may fill gaps that the draws leave
		}
		panel, key := newBins(v.Values, r, s.Bins).besideExact(s.Exact[i])
		legend, caption = []chart.Key{areaKey("draws", tint(chart.Blue)), key}, "A histogram of the draws, which should follow the exact distribution."
		return panel
	})
	if err != nil {
		return nil, err
	}
	if len(panels) == 1 {
		panels[0].X.Label, panels[0].Title = panels[0].Title, ""
	}
	return newFigure("histogram", "Distribution", caption, panels, legend...), nil
}

// bins are cells, with the share of the draws in each.
type bins struct {
	cells
	ruler  ruler
	shares []float64
	note   string
}

// newBins makes so many bins or, for 0, as many as suit the values.
func newBins(values []float64, r ruler, asked int) bins {
	suited := min(max(int(2.2*math.Cbrt(float64(len(values)))), 8), 80)
	b, hidden := bins{cells: r.cut(r.span, cmp.Or(asked, mostBars), cmp.Or(asked, suited)), ruler: r}, 0
	b.shares = make([]float64, b.count)
	for _, x := range values {
		if i, inside := b.find(r.place(x)); inside {
			b.shares[i]++
		} else {
			hidden++
		}
	}
	for i := range b.shares {
		b.shares[i] /= float64(len(values))
	}
	if b.note = leftOut(hidden, len(values)); hidden == 0 && r.half() == 0 {
		b.note = fmt.Sprintf("always %.6g", r.low)
	}
	return b
}

// densities returns the share of the draws for a unit of each bin's width.
func (b bins) densities() []float64 {
	heights := make([]float64, b.count)
	for i, share := range b.shares {
		heights[i] = share * float64(b.count) / 2 / b.half()
	}
	return heights
}

func (b bins) frame(label string, top float64, marks ...chart.Mark) chart.Panel {
	return chart.Panel{Note: b.note, X: b.ruler.axisOver(b.padded(0.03), ""), Y: chart.Axis{Label: label, Max: cmp.Or(1.06*top, 1)}, Marks: marks}
}

// panel shows the draws alone.
func (b bins) panel() chart.Panel {
	if !b.each {
		return b.outline()
	}
	return b.frame("probability", slices.Max(b.shares), sideBySide(b.edge(0.5), b.ruler.unit, bars{b.shares, tint(chart.Blue)})...)
}

// outline shows the densities as one shape.
func (b bins) outline() chart.Panel {
	heights, corners, label := b.densities(), []chart.Point{pt(b.low, 0)}, "density"
	for i, height := range heights {
		corners = append(corners, pt(b.edge(float64(i)), height), pt(b.edge(float64(i+1)), height))
	}
	if b.ruler.log {
		label = "density of log10"
	} else if b.ruler.whole && b.ruler.unit == 1 {
		label = "probability"
	}
	shape := chart.Shapes{Polygons: [][]chart.Point{append(corners, pt(b.high, 0))}, Colour: tint(chart.Blue), Edge: solid(chart.Blue, 0.5)}
	return b.frame(label, slices.Max(heights), shape)
}

// besideExact shows the draws with their exact distribution, and returns the key of that.
func (b bins) besideExact(exact Density) (chart.Panel, chart.Key) {
	if b.each && b.ruler.whole {
		return b.besideMasses(exact)
	}
	panel, pen := b.outline(), solid(chart.Ink, 1.1)
	curve, highest := curveOf(b.padded(0.03), b.ruler.whole, func(place float64) float64 {
		x, slope := b.ruler.value(place)
		return exact(x) * slope
	}), 1.5*panel.Y.Max
	for _, p := range curve {
		if top := 1.06 * p.Y; top > panel.Y.Max && top < highest { // a pole runs off the panel
			panel.Y.Max = top
		}
	}
	panel.Marks = append(panel.Marks, chart.Line(pen, curve...))
	return panel, lineKey("exact", pen)
}

func (b bins) besideMasses(exact Density) (chart.Panel, chart.Key) {
	const mostPairs = 24 // more would be too thin to tell apart
	first, masses, dots := math.Round(b.edge(0.5)), make([]float64, b.count), chart.Dots{Colour: chart.Ink, Radius: 1.3}
	for i := range masses {
		masses[i] = exact(first + float64(i))
		dots.Points = append(dots.Points, pt(first+float64(i), masses[i]))
	}
	top, drawn := max(slices.Max(b.shares), spanOf(masses...).high), bars{b.shares, tint(chart.Blue)}
	if b.count > mostPairs {
		return b.frame("probability", top, append(sideBySide(first, 1, drawn), dots)...), dotKey("exact", dots)
	}
	return b.frame("probability", top, sideBySide(first, 1, drawn, bars{masses, chart.Orange})...), areaKey("exact", chart.Orange)
}

// curveOf returns points of a curve over a span, or over the whole numbers in it.
func curveOf(s span, whole bool, f func(x float64) float64) []chart.Point {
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

// bars are heights at evenly spaced places.
type bars struct {
	heights []float64
	colour  chart.Colour
}

// groupWidth is the share of their spacing that the bars of a place fill.
const groupWidth = 0.76

// barCentre returns how far bar k of so many lies from its place, as a share of the spacing.
func barCentre(k, of int) float64 { return groupWidth * ((float64(k)+0.5)/float64(of) - 0.5) }

// sideBySide returns the bars of each series, from the first place on.
func sideBySide(first, spacing float64, series ...bars) (marks []chart.Mark) {
	half := spacing * groupWidth / 2 / float64(len(series))
	for k, s := range series {
		shapes := chart.Shapes{Colour: s.colour}
		for i, height := range s.heights {
			if x := first + spacing*(float64(i)+barCentre(k, len(series))); height > 0 {
				shapes.Polygons = append(shapes.Polygons, chart.Rectangle(x-half, 0, x+half, height))
			}
		}
		marks = append(marks, shapes)
	}
	return marks
}
