package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"io"
	"math"
	"strconv"
)

type svgDevice struct{ bytes.Buffer }

func newSVG(width, height float64, title string) *svgDevice {
	d := new(svgDevice)
	fmt.Fprintf(d, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%[1]gpt" height="%[2]gpt" viewBox="0 0 %[1]g %[2]g"`+
		` font-family="Liberation Sans, Arial, Helvetica, sans-serif" stroke-linecap="round" stroke-linejoin="round" role="img">`+"\n<title>%[3]s</title>\n",
		width, height, html.EscapeString(visible(title)))
	return d
}

func (d *svgDevice) point(command byte, p Point) {
	text := append(d.AvailableBuffer(), command)
	text = append(strconv.AppendFloat(text, math.Round(p.X*20)/20, 'f', -1, 64), ' ')
	d.Write(strconv.AppendFloat(text, math.Round(p.Y*20)/20, 'f', -1, 64))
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
		command := byte('M')
		for _, p := range run {
			d.point(command, p)
			command = ' '
		}
		d.WriteString(ending)
	}
	d.WriteByte('"')
	d.paint("fill", fill)
	if pen.Width > 0 {
		d.paint("stroke", pen.Colour)
		fmt.Fprintf(d, ` stroke-width="%.3g"`, pen.Width)
	}
	if pen.Dashed {
		fmt.Fprintf(d, ` stroke-dasharray="%g %g"`, dash, dashGap)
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
	d.path(runs, "h.01", Colour{}, Pen{Colour: colour, Width: 2 * radius})
}

func (d *svgDevice) text(at Point, text string, l Lettering) {
	fmt.Fprintf(d, `<text x="%.1f" y="%.1f" font-size="%g" text-anchor="%s"`, at.X, at.Y, l.Size, [...]string{"start", "middle", "end"}[int(2*l.Anchor)])
	if l.Angle != 0 {
		fmt.Fprintf(d, ` transform="rotate(%g %.1f %.1f)"`, -l.Angle, at.X, at.Y)
	}
	d.paint("fill", l.Colour)
	fmt.Fprintf(d, ">%s</text>\n", html.EscapeString(text))
}

func (d *svgDevice) picture(b box, img image.Image) {
	fmt.Fprintf(d, `<image x="%.2f" y="%.2f" width="%.2f" height="%.2f" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,%s"/>`+"\n",
		b.left, b.top, b.width, b.height, base64.StdEncoding.EncodeToString(encodePNG(img)))
}

func (d *svgDevice) writeTo(w io.Writer) error {
	d.WriteString("</svg>\n")
	_, err := d.WriteTo(w)
	return err
}

func encodePNG(img image.Image) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, img) // fails only for an empty image, which no mark has
	return data.Bytes()
}
