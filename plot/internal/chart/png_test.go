package chart

import (
	"bytes"
	"image/png"
	"math"
	"testing"
)

// inked returns the area, in square points, that black ink covers on a white page.
func inked(draw func(d *pngDevice, black Colour)) (area float64) {
	d := newPNG(100, 100)
	d.fill([][]Point{Rectangle(0, 0, 100.1, 100.1)}, White, Pen{})
	draw(d, rgb(0))
	for i := 0; i < len(d.canvas.Pix); i += 4 {
		area += 1 - float64(d.canvas.Pix[i])/255
	}
	return area / (dotsPerPoint * dotsPerPoint)
}

func TestLinesCoverTheirArea(t *testing.T) {
	const width, disc = 2, 2 * math.Sqrt2 // round ends are octagons
	for name, c := range map[string]struct {
		line   []Point
		dashed bool
		want   float64
	}{
		"straight":      {[]Point{{10, 10}, {40, 50}}, false, 50*width + disc},
		"turning left":  {[]Point{{10, 50}, {50, 50}, {50, 10}}, false, 80*width - 1 + 1.25*disc},
		"turning right": {[]Point{{10, 50}, {50, 50}, {50, 90}}, false, 80*width - 1 + 1.25*disc},
		"a point":       {[]Point{{10, 10}, {10, 10}}, false, disc},
		"dashed":        {[]Point{{10, 10}, {12, 10}, {74, 10}}, true, 10 * (dash*width + disc)},
	} {
		got := inked(func(d *pngDevice, black Colour) { d.stroke([][]Point{c.line}, Pen{black, width, c.dashed}) })
		if math.Abs(got-c.want) > 0.3 { // a few pixels
			t.Errorf("%s: covers %.2f, want %.2f", name, got, c.want)
		}
	}
}

func TestPNGStatesItsResolution(t *testing.T) {
	var file bytes.Buffer
	if err := newPNG(10, 10).writeTo(&file); err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(file.Bytes(), []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) {
		t.Error("there is no chunk for 11,811 pixels a metre")
	}
	if _, err := png.Decode(&file); err != nil {
		t.Error(err)
	}
}
