package chart

import (
	"bytes"
	"image/png"
	"math"
	"reflect"
	"testing"
)

// inked returns the area, in square points, that black ink covers on a white page.
func inked(draw func(d *pngDevice, black Colour)) (area float64) {
	d := newPNG(100, 100)
	draw(d, rgb(0))
	for i := 0; i < len(d.Pix); i += 4 {
		area += 1 - float64(d.Pix[i])/255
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

func TestPNGReadsBack(t *testing.T) {
	d := newPNG(10, 7)
	d.dots([]Point{{3, 3}, {10, 7}}, 2, Orange)
	file := encodePNG(d.RGBA)
	if !bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) {
		t.Error("there is no chunk for 11,811 pixels a metre")
	}
	if got, err := png.Decode(bytes.NewReader(file)); err != nil || !reflect.DeepEqual(got, d.RGBA) {
		t.Errorf("the image differs (%v)", err)
	}
}
