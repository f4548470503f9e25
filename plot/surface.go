package plot

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// Surface is [HeatMap] in three dimensions, lightly smoothed.
func Surface(t *draws.Table, exact LogDensity) (*Figure, error) {
	w, err := newWindow(t, exact, 40, 40, 4)
	if err != nil {
		return nil, err
	}
	left := -0.98
	if slices.ContainsFunc(w.x.Ticks(5), isLong) {
		left = -1.3
	}
	panels := w.panels(func(side int, levels []float64) chart.Panel {
		return chart.Panel{
			Bare: true, Equal: true, X: span{left, 0.88}.axis(""), Y: span{-0.5, 0.94}.axis(""),
			Marks: slices.Concat(w.walls(), facets(side, smoothed(side, levels)), w.edges()),
		}
	})
	return newFigure("surface", "Surface", w.caption()+" Surfaces are lightly smoothed.", panels).sized(panelWidth, 205), nil
}

// project shows a point of the unit cube from above its corner at x = 1, y = 0.
func project(x, y, z float64) chart.Point {
	const turn, tilt, height = 32 * math.Pi / 180, 0.5, 0.58
	sin, cos := math.Sincos(turn)
	x, y = x-0.5, y-0.5
	return pt(x*cos+y*sin, tilt*(y*cos-x*sin)+height*z)
}

// smoothed mixes each level with its neighbours, or the edge of a cliff would look like a saw.
func smoothed(side int, levels []float64) []float64 {
	mixed, weights := make([]float64, len(levels)), [3]float64{0.2, 0.6, 0.2}
	for cell := range mixed {
		for down, a := range weights {
			for across, b := range weights {
				row, column := min(max(cell/side+down-1, 0), side-1), min(max(cell%side+across-1, 0), side-1)
				mixed[cell] += a * b * levels[row*side+column]
			}
		}
	}
	return mixed
}

// facets joins the centres of the cells, from the back to the front.
func facets(side int, levels []float64) (marks []chart.Mark) {
	const shades = 60
	for row := range side - 1 {
		var run *chart.Shapes // neighbours of one shade, which make the file smaller
		for column := range side - 1 {
			corners, mean := make([]chart.Point, 4), 0.0
			for k, step := range [4][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 0}} {
				i, j := row+step[0], column+step[1]
				corners[k] = project((float64(j)+0.5)/float64(side), 1-(float64(i)+0.5)/float64(side), levels[i*side+j])
				mean += levels[i*side+j] / 4
			}
			if mean == 0 {
				continue
			}
			if colour := chart.Ramp(0.03 + 0.92*math.Round(shades*mean)/shades); run == nil || run.Colour != colour {
				run = &chart.Shapes{Colour: colour, Edge: solid(chart.Mix(colour, chart.Ink, 0.3), 0.2)}
				marks = append(marks, run)
			}
			run.Polygons = append(run.Polygons, corners)
		}
	}
	return marks
}

// walls lays the floor, and rules the two far sides at the ticks of the density.
func (w *window) walls() []chart.Mark {
	floor := []chart.Point{project(0, 0, 0), project(1, 0, 0), project(1, 1, 0), project(0, 1, 0)}
	marks := []chart.Mark{chart.Shape(chart.Mix(chart.Pale, chart.White, 0.5), floor)}
	heights := chart.Axis{Max: w.highest}
	for _, t := range heights.Ticks(4) {
		z := heights.Share(t.At)
		at := project(0, 0, z)
		marks = append(marks, chart.Line(solid(chart.Pale, 0.6), at, project(0, 1, z), project(1, 1, z)),
			chart.Line(solid(chart.Grey, 0.6), at, pt(at.X-0.02, at.Y)), label(pt(at.X-0.04, at.Y), t.Label, chart.Small, chart.End))
	}
	top := project(0, 0, 1)
	return append(marks, label(pt(top.X, top.Y+0.08), "density", chart.Normal, chart.Middle))
}

// edges draws the axes along the near sides.
func (w *window) edges() []chart.Mark {
	pen := solid(chart.Grey, 0.6)
	marks := []chart.Mark{
		chart.Line(pen, project(0, 0, 1), project(0, 0, 0), project(1, 0, 0), project(1, 1, 0)),
		name(project(0.5, -0.36, 0), w.x.Label, chart.End), name(project(1.26, 0.4, 0), w.y.Label, chart.Start),
	}
	for _, t := range roomyTicks(w.x) {
		x := w.x.Share(t.At)
		tick := label(project(x, -0.14, 0), t.Label, chart.Small, chart.Middle)
		if isLong(t) {
			tick = label(project(x, -0.08, 0), t.Label, chart.Small, chart.End)
		}
		marks = append(marks, chart.Line(pen, project(x, 0, 0), project(x, -0.04, 0)), tick)
	}
	for _, t := range roomyTicks(w.y) {
		y := w.y.Share(t.At)
		marks = append(marks, chart.Line(pen, project(1, y, 0), project(1.03, y, 0)), label(project(1.06, y-0.03, 0), t.Label, chart.Small, chart.Start))
	}
	return marks
}

// isLong reports whether a label is too wide to stand between the ticks of a slanting axis.
func isLong(t chart.Tick) bool { return chart.TextWidth(t.Label, chart.Small) > 30 }

// roomyTicks returns fewer ticks if their labels are long.
func roomyTicks(a chart.Axis) []chart.Tick {
	ticks := a.Ticks(5)
	if slices.ContainsFunc(ticks, isLong) && len(ticks) > 2 {
		return []chart.Tick{ticks[0], ticks[len(ticks)-1]}
	}
	return ticks
}

// name labels an axis, and moves a long name to the foot of the panel, where it has room.
func name(at chart.Point, text string, anchor chart.Anchor) chart.Text {
	const room = 42
	if chart.TextWidth(text, chart.Normal) > room {
		at = pt(0.3+float64(0.5-anchor)*0.24, -0.5)
	}
	return label(at, text, chart.Normal, anchor)
}

func label(at chart.Point, text string, size float64, anchor chart.Anchor) chart.Text {
	return chart.Text{At: at, Text: text, Lettering: chart.Lettering{Size: size, Colour: chart.Ink, Anchor: anchor}}
}
