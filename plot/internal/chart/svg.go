package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"io"
	"math"
	"strconv"
)

// unitsPerPoint makes every coordinate a whole number, which is short and quick to write.
const unitsPerPoint = 20

func units(points float64) int64 { return int64(math.Round(points * unitsPerPoint)) }

type svgDevice struct{ bytes.Buffer }

func newSVG(width, height float64, title string) *svgDevice {
	d := new(svgDevice)
	fmt.Fprintf(d, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%gpt" height="%gpt" viewBox="0 0 %d %d"`+
		` font-family="Liberation Sans, Arial, Helvetica, sans-serif" stroke-linecap="round" stroke-linejoin="round" role="img">`+"\n<title>%s</title>\n",
		width, height, units(width), units(height), html.EscapeString(visible(title)))
	d.fill([][]Point{Rectangle(0, 0, width, height)}, White, Pen{})
	return d
}

// run writes a move to the first point, and then each step to the next.
func (d *svgDevice) run(points []Point) {
	var x, y int64
	for i, p := range points {
		text := append(d.AvailableBuffer(), "Ml "[min(i, 2)])
		text = append(strconv.AppendInt(text, units(p.X)-x, 10), ' ')
		d.Write(strconv.AppendInt(text, units(p.Y)-y, 10))
		x, y = units(p.X), units(p.Y)
	}
}

func (d *svgDevice) paint(property string, c Colour) {
	if c.A == 0 {
		fmt.Fprintf(d, ` %s="none"`, property)
		return
	}
	fmt.Fprintf(d, ` %s="#%02x%02x%02x"`, property, c.R, c.G, c.B)
	if c.A < 255 {
		fmt.Fprintf(d, ` %s-opacity="%.2f"`, property, float64(c.A)/255)
	}
}

// path writes one element, with the ending after each run of points.
func (d *svgDevice) path(runs [][]Point, ending string, fill Colour, pen Pen) {
	d.WriteString(`<path d="`)
	for _, run := range runs {
		d.run(run)
		d.WriteString(ending)
	}
	d.WriteByte('"')
	d.paint("fill", fill)
	if pen.Width > 0 {
		d.paint("stroke", pen.Colour)
		fmt.Fprintf(d, ` stroke-width="%d"`, units(pen.Width))
	}
	if pen.Dashed {
		fmt.Fprintf(d, ` stroke-dasharray="%d %d"`, units(dash), units(dashGap))
	}
	d.WriteString("/>\n")
}

func (d *svgDevice) fill(polygons [][]Point, colour Colour, edge Pen) {
	d.path(polygons, "z", colour, edge)
}

func (d *svgDevice) stroke(lines [][]Point, pen Pen) { d.path(lines, "", Colour{}, pen) }

func (d *svgDevice) dots(centres []Point, radius float64, colour Colour) {
	runs := make([][]Point, len(centres))
	for i := range runs {
		runs[i] = centres[i : i+1]
	}
	d.path(runs, "h1", Colour{}, Pen{Colour: colour, Width: 2 * radius})
}

func (d *svgDevice) text(at Point, text string, l Lettering) {
	fmt.Fprintf(d, `<text x="%d" y="%d" font-size="%d" text-anchor="%s"`, units(at.X), units(at.Y), units(l.Size), [...]string{"start", "middle", "end"}[int(2*l.Anchor)])
	if l.Angle != 0 {
		fmt.Fprintf(d, ` transform="rotate(%g %d %d)"`, -l.Angle, units(at.X), units(at.Y))
	}
	d.paint("fill", l.Colour)
	fmt.Fprintf(d, ">%s</text>\n", html.EscapeString(text))
}

func (d *svgDevice) picture(b box, img *image.RGBA) {
	fmt.Fprintf(d, `<image x="%d" y="%d" width="%d" height="%d" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,%s"/>`+"\n",
		units(b.left), units(b.top), units(b.width), units(b.height), base64.StdEncoding.EncodeToString(encodePNG(img)))
}

func (d *svgDevice) writeTo(w io.Writer) error {
	d.WriteString("</svg>\n")
	_, err := d.WriteTo(w)
	return err
}
