package chart

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Mark is something drawn in a panel, at places in its data. What lies outside is cut off.
type Mark interface{ draw(f frame) }

// A frame is a panel's axes on a page.
type frame struct {
	*page
	box
	x, y Axis
}

// place maps a point to the page, at most reach panels outside the frame.
func (f frame) place(p Point, reach float64) Point {
	within := func(share float64) float64 { return min(max(share, -reach), 1+reach) }
	return Point{f.left + within(f.x.Share(p.X))*f.box.width, f.bottom() - within(f.y.Share(p.Y))*f.height}
}

func (f frame) holds(p Point) bool {
	x, y := f.x.Share(p.X), f.y.Share(p.Y)
	return min(x, y) >= -1e-9 && max(x, y) <= 1+1e-9
}

// Lines are runs of points, which break at NaN.
type Lines struct {
	Runs [][]Point
	Pen  Pen
}

// Line returns one run of points.
func Line(pen Pen, points ...Point) Lines { return Lines{[][]Point{points}, pen} }

func (l Lines) draw(f frame) {
	var runs [][]vg.Point
	for _, run := range l.Runs {
		runs = append(runs, nil)
		for _, p := range run {
			if p = f.place(p, 1e3); math.IsNaN(p.X + p.Y) {
				runs = append(runs, nil)
			} else {
				runs[len(runs)-1] = append(runs[len(runs)-1], vg.Point{X: vg.Length(p.X), Y: vg.Length(p.Y)})
			}
		}
	}
	const slack = 0.01
	window := draw.Canvas{Rectangle: vg.Rectangle{
		Min: vg.Point{X: vg.Length(f.left - slack), Y: vg.Length(f.top - slack)},
		Max: vg.Point{X: vg.Length(f.right() + slack), Y: vg.Length(f.bottom() + slack)},
	}}
	var inside [][]Point
	for _, run := range window.ClipLinesXY(runs...) {
		points := make([]Point, len(run))
		for i, p := range run {
			points[i] = Point{float64(p.X), float64(p.Y)}
		}
		if len(points) > 1 {
			inside = append(inside, points)
		}
	}
	if len(inside) > 0 {
		f.stroke(inside, l.Pen)
	}
}

// Shapes are filled polygons. Corners outside the panel move to its edge, and NaN is skipped.
type Shapes struct {
	Polygons [][]Point
	Colour   Colour
	Edge     Pen
}

// Shape returns one polygon with no edge.
func Shape(colour Colour, corners []Point) Shapes {
	return Shapes{Polygons: [][]Point{corners}, Colour: colour}
}

func (s Shapes) draw(f frame) {
	var polygons [][]Point
	for _, polygon := range s.Polygons {
		corners := make([]Point, 0, len(polygon))
		for _, p := range polygon {
			if p = f.place(p, 0); !math.IsNaN(p.X + p.Y) {
				corners = append(corners, p)
			}
		}
		if len(corners) > 2 {
			polygons = append(polygons, corners)
		}
	}
	if len(polygons) > 0 {
		f.fill(polygons, s.Colour, s.Edge)
	}
}

// Dots are discs or crosses.
type Dots struct {
	Points  []Point
	Colour  Colour
	Radius  float64
	Crosses bool // of those that would hide each other, one is drawn
}

func (d Dots) draw(f frame) {
	var centres []Point
	taken := map[[2]int]bool{}
	for _, p := range d.Points {
		if !f.holds(p) {
			continue
		}
		p = f.place(p, 0)
		if d.Crosses {
			cell := [2]int{int(p.X / d.Radius), int(p.Y / d.Radius)}
			if taken[cell] {
				continue
			}
			taken[cell] = true
		}
		centres = append(centres, p)
	}
	// Dots of one stroke do not darken each other where they overlap, so use many strokes.
	for some := range slices.Chunk(centres, 40) {
		d.paint(f.page, some...)
	}
}

func (d Dots) paint(p *page, centres ...Point) {
	if !d.Crosses {
		p.dots(centres, d.Radius, d.Colour)
		return
	}
	var arms [][]Point
	for _, c := range centres {
		r := Rectangle(c.X-d.Radius, c.Y-d.Radius, c.X+d.Radius, c.Y+d.Radius)
		arms = append(arms, []Point{r[0], r[2]}, []Point{r[1], r[3]})
	}
	p.stroke(arms, Pen{Colour: d.Colour, Width: d.Radius / 2})
}

// A Text is a label, with the middle of its height at a point.
type Text struct {
	At   Point
	Text string
	Lettering
}

func (t Text) draw(f frame) { f.write(f.place(t.At, 1), t.Text, f.box.width/2, t.Lettering) }

// A Field fills a panel with cells, in the colours of [Ramp].
type Field struct {
	Columns int
	Levels  []float64 // row by row, from the top
}

func (m Field) draw(f frame) { f.picture(f.box, m.image()) }

func (m Field) image() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, m.Columns, len(m.Levels)/m.Columns))
	for i, level := range m.Levels {
		img.SetRGBA(i%m.Columns, i/m.Columns, color.RGBA(Ramp(level))) // it is opaque
	}
	return img
}

// Polar returns the point at a distance from the centre, at an angle in degrees from the x axis.
func Polar(centre Point, distance, degrees float64) Point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return Point{centre.X + distance*cos, centre.Y + distance*sin}
}

// Circle returns so many points around a circle.
func Circle(centre Point, radius float64, corners int) []Point {
	points := make([]Point, corners)
	for i := range points {
		points[i] = Polar(centre, radius, 360*float64(i)/float64(corners))
	}
	return points
}
