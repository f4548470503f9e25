package chart

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A Point is a place in a panel's data or on a page.
type Point struct{ X, Y float64 }

// A box is a rectangle on a page.
type box struct{ left, top, width, height float64 }

func (b box) right() float64  { return b.left + b.width }
func (b box) bottom() float64 { return b.top + b.height }

// Rectangle returns the corners of the rectangle between two points.
func Rectangle(x0, y0, x1, y1 float64) []Point {
	return []Point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}
}

func (b box) corners() []Point { return Rectangle(b.left, b.top, b.right(), b.bottom()) }

// A Pen draws lines.
type Pen struct {
	Colour Colour
	Width  float64
	Dashed bool
}

// An Anchor is the share of a text's width that lies before its place.
type Anchor float64

// The anchors.
const (
	Start  Anchor = 0
	Middle Anchor = 0.5
	End    Anchor = 1
)

// Lettering is how a text is set.
type Lettering struct {
	Size   float64
	Colour Colour
	Anchor Anchor
	Angle  float64 // in degrees, anticlockwise
}

// A page draws on a canvas whose lines have round ends and corners.
type page struct {
	canvas  vg.CanvasWriterTo
	ownFont bool     // it draws with the typeface alone
	undrawn []string // the labels that the typeface cannot draw
}

// onCanvas turns y upwards, and rounds to what the eye resolves, which keeps files short.
func (p *page) onCanvas(at Point) vg.Point {
	_, height := p.canvas.Size()
	round := func(x float64) vg.Length { return vg.Length(math.Round(x/resolution) * resolution) }
	return vg.Point{X: round(at.X), Y: round(height.Points() - at.Y)}
}

const resolution = 0.05

func (p *page) path(runs [][]Point, closed bool) (path vg.Path) {
	for _, run := range runs {
		path = slices.Grow(path, len(run)+1)
		path.Move(p.onCanvas(run[0]))
		for _, at := range run[1:] {
			path.Line(p.onCanvas(at))
		}
		if closed {
			path.Close()
		}
	}
	return path
}

func (p *page) outline(path vg.Path, pen Pen) {
	var dashes []vg.Length
	if pen.Dashed {
		dashes = []vg.Length{3.5, 3}
	}
	p.canvas.SetColor(pen.Colour)
	p.canvas.SetLineWidth(vg.Length(pen.Width))
	p.canvas.SetLineDash(dashes, 0)
	p.canvas.Stroke(path)
}

func (p *page) stroke(lines [][]Point, pen Pen) { p.outline(p.path(lines, false), pen) }

// fill paints polygons, and outlines them if the pen has a width.
func (p *page) fill(polygons [][]Point, colour Colour, edge Pen) {
	path := p.path(polygons, true)
	if colour.A > 0 {
		p.canvas.SetColor(colour)
		p.canvas.Fill(path)
	}
	if edge.Width > 0 {
		p.outline(path, edge)
	}
}

// dots draws each disc as a very short line, which takes fewer bytes than a circle.
func (p *page) dots(centres []Point, radius float64, colour Colour) {
	path := make(vg.Path, 0, 2*len(centres))
	for _, centre := range centres {
		at := p.onCanvas(centre)
		path.Move(at)
		path.Line(at.Add(vg.Point{X: 2 * resolution}))
	}
	p.outline(path, Pen{Colour: colour, Width: 2 * radius})
}

// text sets a line of text, with its baseline through the point.
func (p *page) text(at Point, text string, l Lettering) {
	start := Polar(at, -float64(l.Anchor)*TextWidth(text, l.Size), -l.Angle)
	origin := p.onCanvas(start)
	p.canvas.SetColor(l.Colour)
	if l.Angle != 0 {
		p.canvas.Push()
		defer p.canvas.Pop()
		p.canvas.Translate(origin)
		p.canvas.Rotate(l.Angle * math.Pi / 180)
		origin = vg.Point{}
	}
	p.canvas.FillString(face(l.Size), origin, text)
}

// picture stretches an image over a box.
func (p *page) picture(b box, img image.Image) {
	p.canvas.DrawImage(vg.Rectangle{Min: p.onCanvas(Point{b.left, b.bottom()}), Max: p.onCanvas(Point{b.right(), b.top})}, img)
}
