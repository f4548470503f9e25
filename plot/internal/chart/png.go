package chart

import (
	"image"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const dotsPerInch = 300

type pngDevice struct {
	*vgimg.Canvas
	height float64
}

func newPNG(width, height float64) pngDevice {
	return pngDevice{vgimg.NewWith(vgimg.UseWH(vg.Points(width), vg.Points(height)), vgimg.UseDPI(dotsPerInch)), height}
}

func (d pngDevice) point(p Point) vg.Point {
	return vg.Point{X: vg.Points(p.X), Y: vg.Points(d.height - p.Y)}
}

func (d pngDevice) path(runs [][]Point, closed bool) (path vg.Path) {
	for _, run := range runs {
		path.Move(d.point(run[0]))
		for _, p := range run[1:] {
			path.Line(d.point(p))
		}
		if closed {
			path.Close()
		}
	}
	return path
}

func (d pngDevice) outline(path vg.Path, pen Pen) {
	var pattern []vg.Length
	if pen.Dashed {
		pattern = []vg.Length{dash, dashGap}
	}
	d.SetColor(pen.Colour)
	d.SetLineWidth(vg.Points(pen.Width))
	d.SetLineDash(pattern, 0)
	d.Stroke(path)
}

func (d pngDevice) fill(polygons [][]Point, colour Colour, edge Pen) {
	path := d.path(polygons, true)
	d.SetColor(colour)
	d.Fill(path)
	d.outline(path, edge)
}

func (d pngDevice) stroke(lines [][]Point, pen Pen) { d.outline(d.path(lines, false), pen) }

func (d pngDevice) dots(centres []Point, radius float64, colour Colour) {
	discs := make([][]Point, len(centres))
	for i, centre := range centres {
		discs[i] = Circle(centre, radius, 16)
	}
	d.fill(discs, colour, Pen{})
}

func (d pngDevice) text(at Point, text string, l Lettering) {
	d.Push()
	defer d.Pop()
	d.Translate(d.point(at))
	d.Rotate(l.Angle * math.Pi / 180)
	d.SetColor(l.Colour)
	d.FillString(face(l.Size), vg.Point{X: vg.Points(-float64(l.Anchor) * TextWidth(text, l.Size))}, text)
}

func (d pngDevice) picture(b box, img image.Image) {
	pixel := func(x float64) int { return int(math.Round(x * dotsPerInch / 72)) }
	place := image.Rect(pixel(b.left), pixel(b.top), pixel(b.right()), pixel(b.bottom()))
	draw.NearestNeighbor.Scale(d.Image(), place, img, img.Bounds(), draw.Src, nil)
}

func (d pngDevice) writeTo(w io.Writer) error { return png.Encode(w, d.Image()) }
