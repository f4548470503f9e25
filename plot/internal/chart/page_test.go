package chart

import (
	"bytes"
	"image/png"
	"math"
	"strings"
	"testing"
)

// inked returns the area, in square points, that black ink covers on a white page.
func inked(draw func(p *page, black Colour)) (area float64) {
	canvas := newPNG(144, 144)
	draw(&page{canvas: canvas}, rgb(0))
	img, side := canvas.Image(), pixels(144)
	for i := range side * side {
		red, _, _, _ := img.At(i%side, i/side).RGBA()
		area += 1 - float64(red)/0xffff
	}
	return area * 144 * 144 / float64(side*side)
}

func TestLinesCoverTheirArea(t *testing.T) {
	const width, disc = 2, math.Pi
	var long []Point // it is stroked in pieces
	for x := 10.0; x <= 74; x++ {
		long = append(long, Point{x, 10})
	}
	for name, c := range map[string]struct {
		draw func(p *page, black Colour)
		want float64
	}{
		"long":   {func(p *page, c Colour) { p.stroke([][]Point{long}, Pen{c, width, false}) }, 64*width + disc},
		"dashed": {func(p *page, c Colour) { p.stroke([][]Point{long}, Pen{c, width, true}) }, 10 * (3.5*width + disc)},
		"closed": {func(p *page, c Colour) {
			p.fill([][]Point{Circle(Point{70, 70}, 50, 90)}, Colour{}, Pen{c, width, false})
		}, 100 * math.Pi * width},
		"dots": {func(p *page, c Colour) { p.dots(Circle(Point{70, 70}, 50, 20), 4, c) }, 20 * 16 * disc},
	} {
		if got := inked(c.draw); math.Abs(got/c.want-1) > 0.03 {
			t.Errorf("%s: covers %.2f, want %.2f", name, got, c.want)
		}
	}
}

func sample(t *testing.T, title, format string) string {
	t.Helper()
	var file strings.Builder
	sheet := Sheet{Title: title, Panels: []Panel{{Title: title, Marks: []Mark{Field{2, []float64{0, 1}}}}}, Columns: 1, Width: 400, Height: 100}
	if _, err := sheet.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestPNGStatesItsResolution(t *testing.T) {
	file := sample(t, "", "png")
	if _, err := png.Decode(bytes.NewBufferString(file)); err != nil || !strings.Contains(file, "pHYs") { // Decode checks each chunk's sum
		t.Errorf("the file is unsound, or has no size of a pixel (%v)", err)
	}
}

// The edits depend on how vgsvg words its markup.
func TestSVGIsEdited(t *testing.T) {
	svg := sample(t, `<svg xlink">`, "svg")
	for _, want := range []string{`stroke-linejoin="round"`, "Arial", "<title>&lt;svg xlink&#34;&gt;</title>", ">&lt;svg xlink&#34;&gt;</text>", `preserveAspectRatio="none"`, "data:image/png"} {
		if strings.Count(svg, want) != 1 {
			t.Errorf("%s is not there once:\n%s", want, svg)
		}
	}
	if strings.Contains(svg, "font-family:") {
		t.Error("a text overrides the list of fonts")
	}
}
