package chart

import (
	"bytes"
	"image"
	"math"
	"slices"
)

const (
	dotsPerInch  = 300
	dotsPerPoint = dotsPerInch / 72.0
)

func pixel(x float64) int { return int(math.Round(x * dotsPerPoint)) }

// A raster is an opaque image on which polygons are painted, each pixel by the area that they cover.
// It stands in for x/image/vector, whose pass over every pixel in the bounds of a thin line would take
// half the time of a figure.
type raster struct {
	*image.RGBA
	// steps holds, for each pixel in the bounds of the polygons at hand, how much more of it they
	// cover than of the pixel before it. Between paintings it is all 0.
	steps  []float32
	bounds image.Rectangle
}

func newRaster(width, height int) *raster {
	white := bytes.Repeat([]byte{255}, 4*width*height)
	return &raster{RGBA: &image.RGBA{Pix: white, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}}
}

// paint lays a colour over polygons, in points. Where they overlap they must turn the same way,
// unless one is a hole in the other.
func (r *raster) paint(polygons [][]Point, c Colour) {
	if len(polygons) == 0 { // a text of spaces
		return
	}
	low, high := polygons[0][0], polygons[0][0]
	for _, polygon := range polygons {
		for _, p := range polygon {
			low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
		}
	}
	r.bounds = image.Rect(pixel(low.X)-1, pixel(low.Y)-1, pixel(high.X)+1, pixel(high.Y)+1).Intersect(r.Rect)
	size := r.stride() * r.bounds.Dy()
	r.steps = slices.Grow(r.steps[:0], size)[:size]
	place := func(p Point) Point {
		return Point{p.X*dotsPerPoint - float64(r.bounds.Min.X), p.Y*dotsPerPoint - float64(r.bounds.Min.Y)}
	}
	for _, polygon := range polygons {
		from := place(polygon[len(polygon)-1])
		for _, p := range polygon {
			to := place(p)
			r.addEdge(from, to)
			from = to
		}
	}
	for y := range r.bounds.Dy() {
		blend(r.Pix[r.PixOffset(r.bounds.Min.X, r.bounds.Min.Y+y):], r.steps[y*r.stride():][:r.bounds.Dx()], c)
	}
	clear(r.steps)
}

// stride leaves room for the steps of an edge on the right of the bounds.
func (r *raster) stride() int { return r.bounds.Dx() + 2 }

// addEdge adds the cover of all that lies to the right of an edge, or takes it off if the edge runs up.
func (r *raster) addEdge(a, b Point) {
	sign, width := 1.0, float64(r.bounds.Dx())
	if a.Y > b.Y {
		sign, a, b = -1, b, a
	}
	slope, end := (b.X-a.X)/(b.Y-a.Y), min(b.Y, float64(r.bounds.Dy()))
	for top := max(a.Y, 0); top < end; {
		row := int(top)
		bottom, steps := min(float64(row+1), end), r.steps[row*r.stride():]
		left, right := a.X+slope*(top-a.Y), a.X+slope*(bottom-a.Y)
		if left > right {
			left, right = right, left
		}
		left, right = min(max(left, 0), width), min(max(right, 0), width)
		// Each pixel that the edge crosses in this row gets its share of the height.
		for x, height := left, sign*(bottom-top); ; {
			column, part := int(x), height
			next := min(float64(column+1), right)
			if next < right {
				part *= (next - x) / (right - x)
			}
			beyond := part * ((x+next)/2 - float64(column))
			steps[column] += float32(part - beyond)
			steps[column+1] += float32(beyond)
			if x, height = next, height-part; x >= right {
				break
			}
		}
		top = bottom
	}
}

// blend paints a row of pixels.
func blend(row []uint8, steps []float32, c Colour) {
	var cover float32
	var share uint32 // of 256
	for x, step := range steps {
		if step != 0 {
			cover += step
			share = uint32(min(max(cover, -cover), 1)*float32(c.A)*(256.0/255) + 0.5)
		}
		if share != 0 {
			p := row[4*x:][:3]
			mix := func(under, over uint8) uint8 {
				return uint8((uint32(under)*(256-share) + uint32(over)*share + 128) >> 8)
			}
			p[0], p[1], p[2] = mix(p[0], c.R), mix(p[1], c.G), mix(p[2], c.B)
		}
	}
}
