package chart

import (
	"html"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An svgCanvas adds to gonum's canvas the settings that it has no way to take.
type svgCanvas struct {
	*vgsvg.Canvas
	title string
}

func newSVG(width, height float64, title string) svgCanvas {
	c := svgCanvas{vgsvg.New(vg.Length(width), vg.Length(height)), title}
	c.SetColor(White)
	c.Fill(vg.Rectangle{Max: vg.Point{X: vg.Length(width), Y: vg.Length(height)}}.Path())
	return c
}

// WriteTo edits only markup: each pattern has a < or a ", which labels have in escaped form.
func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var svg strings.Builder
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	n, err := io.WriteString(w, strings.NewReplacer(
		`<svg `, `<svg role="img" stroke-linecap="round" stroke-linejoin="round" font-family="Liberation Sans, Arial, Helvetica, sans-serif" `,
		`xlink">`, `xlink"><title>`+html.EscapeString(visible(c.title))+`</title>`,
		// A viewer without this one font would fall back on one with serifs and other widths.
		`"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, `"`,
		// An image is a PNG that fills its box with sharp cells.
		`xlink:href="data:image/jpg`, `preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png`,
	).Replace(svg.String()))
	return int64(n), err
}
