package chart

import (
	"image"
	"io"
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

// The lengths of a dash and of the gap after it.
const dash, dashGap = 3.5, 3.0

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

// A device is a white page in one format.
type device interface {
	// fill paints polygons, and outlines them if the pen has a width.
	fill(polygons [][]Point, colour Colour, edge Pen)
	stroke(lines [][]Point, pen Pen)
	dots(centres []Point, radius float64, colour Colour)
	// text sets a line of text, with its baseline through the point.
	text(at Point, text string, l Lettering)
	// picture stretches an image over a box, with sharp cells.
	picture(b box, img *image.RGBA)
	writeTo(w io.Writer) error
}
