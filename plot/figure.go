// Package plot draws the figures of Monte Carlo results, as SVG, PNG or PDF.
//
// Each function makes one kind of [Figure]:
//
//   - of a distribution: [Histogram], [Pairs], [HeatMap], [Surface] and [Intervals];
//   - of a sampler at work: [Trace], [Rank], [Autocorrelation], [Acceptance], [Path] and [Rejection];
//   - of an estimate: [Running], [RunningMean] and [Hits];
//   - of a Markov chain: [Diagram], [Matrix], [Stationary], [Frequencies], [Visits] and [Approach].
//
// A function reduces its data to what the eye can resolve, so a figure is as small for a billion
// draws as for ten thousand, and keeps nothing that it is given. Values that are not finite are
// left out. A table of draws gets a panel for each of up to 24 variables: use
// [draws.Table.Select] to choose.
package plot

import (
	"errors"
	"io"
	"slices"

	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A Format is a kind of file.
type Format string

// The formats. A PNG has 300 pixels to the inch.
const (
	SVG Format = "svg"
	PNG Format = "png"
	PDF Format = "pdf"
)

// A Figure is one or more panels with a legend.
type Figure struct {
	Kind    string // one word, such as "trace"
	Title   string
	Caption string // how to read it; like the title, it is for the text around the figure

	sheet       chart.Sheet
	whole       bool // its panels make no sense apart
	lastUnkeyed bool // the legend does not apply to the last panel
}

// Write draws the figure. PNG and PDF have Latin, Greek and Cyrillic letters, and show any other
// character as an escape such as \u6674; undrawn lists the labels that this befell.
func (f *Figure) Write(w io.Writer, format Format) (undrawn []string, err error) {
	if len(f.sheet.Panels) == 0 {
		return nil, errors.New("the figure is empty")
	}
	sheet := f.sheet
	sheet.Title = f.Title
	return sheet.Write(w, string(format))
}

// Split returns a figure for each panel that can stand alone, as a page that reflows needs.
func (f *Figure) Split() []*Figure {
	if f.whole || len(f.sheet.Panels) == 1 {
		return []*Figure{f}
	}
	parts := make([]*Figure, len(f.sheet.Panels))
	for i, panel := range f.sheet.Panels {
		part := *f
		part.sheet.Panels = f.sheet.Panels[i : i+1]
		part.sheet.Width, part.sheet.Height = max(f.sheet.Width, panelWidth), max(f.sheet.Height, panelHeight)
		if f.lastUnkeyed && i == len(parts)-1 {
			part.sheet.Legend = nil
		}
		if panel.Title != "" {
			part.Title += ": " + panel.Title
		}
		parts[i] = &part
	}
	return parts
}

// Size returns the width and height of the figure's panels together, in points.
func (f *Figure) Size() (width, height float64) {
	columns := max(1, min(f.sheet.Columns, len(f.sheet.Panels)))
	return float64(columns) * f.sheet.Width, float64((len(f.sheet.Panels)+columns-1)/columns) * f.sheet.Height
}

// The size of a panel, in points. One fills a journal's column, and two its page.
const panelWidth, panelHeight = 250.0, 175.0

func newFigure(kind, title, caption string, panels []chart.Panel, legend ...chart.Key) *Figure {
	sheet := chart.Sheet{Panels: panels, Legend: legend, Columns: 2, Width: panelWidth, Height: panelHeight, Gap: 10}
	if n := len(panels); n == 3 || n > 4 {
		sheet.Columns, sheet.Width, sheet.Height = 3, 190, 145
	}
	return &Figure{Kind: kind, Title: title, Caption: caption, sheet: sheet}
}

// sized sets the size of each panel.
func (f *Figure) sized(width, height float64) *Figure {
	f.sheet.Width, f.sheet.Height = width, height
	return f
}

func pt(x, y float64) chart.Point { return chart.Point{X: x, Y: y} }

func solid(c chart.Colour, width float64) chart.Pen { return chart.Pen{Colour: c, Width: width} }

// reference is the pen of a line to compare with.
func reference() chart.Pen { return chart.Pen{Colour: chart.Ink, Width: 0.7, Dashed: true} }

// tint returns the light form of a colour, for areas.
func tint(c chart.Colour) chart.Colour { return chart.Mix(c, chart.White, 0.5) }

func lineKey(label string, pen chart.Pen) chart.Key {
	return chart.Key{Label: label, Sample: chart.Lines{Pen: pen}}
}

func areaKey(label string, c chart.Colour) chart.Key {
	return chart.Key{Label: label, Sample: chart.Shapes{Colour: c}}
}

func dotKey(label string, dots chart.Dots) chart.Key {
	dots.Points = nil
	return chart.Key{Label: label, Sample: dots}
}

// level returns a line across a panel.
func level(pen chart.Pen, x chart.Axis, y float64) chart.Mark {
	return chart.Line(pen, pt(x.Min, y), pt(x.Max, y))
}

// band returns the area between two curves.
func band(c chart.Colour, low, high []chart.Point) chart.Shapes {
	outline := slices.Clone(high)
	slices.Reverse(outline)
	return chart.Shape(c, append(outline, low...))
}
