package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/vector"
)

const (
	dotsPerInch  = 300
	dotsPerPoint = dotsPerInch / 72.0
)

// A pngDevice paints everything as filled polygons.
type pngDevice struct {
	canvas *image.RGBA
	raster vector.Rasterizer
	cover  []uint8 // how much of each pixel in their bounds the last polygons cover
}

func newPNG(width, height float64) *pngDevice {
	return &pngDevice{canvas: image.NewRGBA(image.Rect(0, 0, pixel(width), pixel(height)))}
}

func pixel(x float64) int { return int(math.Round(x * dotsPerPoint)) }

// paint lays a colour over the union of polygons that all turn the same way.
func (d *pngDevice) paint(polygons [][]Point, c Colour) {
	var bounds image.Rectangle
	for _, polygon := range polygons {
		for _, p := range polygon {
			bounds = bounds.Union(image.Rect(pixel(p.X)-1, pixel(p.Y)-1, pixel(p.X)+1, pixel(p.Y)+1))
		}
	}
	if bounds = bounds.Intersect(d.canvas.Rect); bounds.Empty() || c.A == 0 {
		return
	}
	width, height := bounds.Dx(), bounds.Dy()
	place := func(p Point) (x, y float32) {
		return float32(p.X*dotsPerPoint - float64(bounds.Min.X)), float32(p.Y*dotsPerPoint - float64(bounds.Min.Y))
	}
	d.raster.Reset(width, height)
	for _, polygon := range polygons {
		d.raster.MoveTo(place(polygon[0]))
		for _, p := range polygon[1:] {
			d.raster.LineTo(place(p))
		}
		d.raster.ClosePath()
	}
	d.cover = slices.Grow(d.cover[:0], width*height)[:width*height]
	mask := &image.Alpha{Pix: d.cover, Stride: width, Rect: d.raster.Bounds()}
	d.raster.DrawOp = draw.Src
	d.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for y := range height {
		blend(d.canvas.Pix[d.canvas.PixOffset(bounds.Min.X, bounds.Min.Y+y):], d.cover[y*width:][:width], c)
	}
}

// blend paints a row of opaque pixels. Unlike draw.DrawMask it is quick where nothing is covered,
// which for lines is nearly everywhere.
func blend(row, cover []uint8, c Colour) {
	for x := 0; x < len(cover); x++ {
		if cover[x] == 0 {
			for x+9 <= len(cover) && binary.LittleEndian.Uint64(cover[x+1:]) == 0 {
				x += 8
			}
			continue
		}
		p, share := row[4*x:][:4], uint32(cover[x])*uint32(c.A)
		mix := func(under, over uint8) uint8 {
			return uint8((uint32(under)*(255*255-share) + uint32(over)*share + 255*255/2) / (255 * 255))
		}
		if share == 255*255 {
			p[0], p[1], p[2], p[3] = c.R, c.G, c.B, 255
		} else {
			p[0], p[1], p[2], p[3] = mix(p[0], c.R), mix(p[1], c.G), mix(p[2], c.B), 255
		}
	}
}

func (d *pngDevice) fill(polygons [][]Point, colour Colour, edge Pen) {
	if d.paint(polygons, colour); edge.Width > 0 {
		loops := make([][]Point, len(polygons))
		for i, polygon := range polygons {
			loops[i] = append(slices.Clip(polygon), polygon[0])
		}
		d.stroke(loops, edge)
	}
}

func (d *pngDevice) stroke(lines [][]Point, pen Pen) {
	var outlines [][]Point
	for _, line := range lines {
		if !pen.Dashed {
			outlines = append(outlines, widened(line, pen.Width/2))
			continue
		}
		for _, piece := range dashes(line) {
			outlines = append(outlines, widened(piece, pen.Width/2))
		}
	}
	d.paint(outlines, pen.Colour)
}

func (d *pngDevice) dots(centres []Point, radius float64, colour Colour) {
	circle := Circle(Point{}, radius, 16)
	disc := slices.Clone(circle)
	for _, centre := range centres {
		for i, p := range circle {
			disc[i] = Point{centre.X + p.X, centre.Y + p.Y}
		}
		d.paint([][]Point{disc}, colour)
	}
}

func (d *pngDevice) text(at Point, text string, l Lettering) {
	contours, start := lettersOf(text, l.Size), float64(l.Anchor)*TextWidth(text, l.Size)
	sin, cos := math.Sincos(l.Angle * math.Pi / 180)
	for _, contour := range contours {
		for i, p := range contour {
			contour[i] = Point{at.X + (p.X-start)*cos + p.Y*sin, at.Y - (p.X-start)*sin + p.Y*cos}
		}
	}
	d.paint(contours, l.Colour)
}

func (d *pngDevice) picture(b box, img image.Image) {
	place := image.Rect(pixel(b.left), pixel(b.top), pixel(b.right()), pixel(b.bottom()))
	draw.NearestNeighbor.Scale(d.canvas, place, img, img.Bounds(), draw.Src, nil)
}

// writeTo adds the size of a pixel, by which documents scale the figure. The encoder leaves it out.
func (d *pngDevice) writeTo(w io.Writer) error {
	const header, perMetre = 33, dotsPerInch * 10_000 / 254 // the header is the signature and the first chunk
	chunk := binary.BigEndian.AppendUint32([]byte("\x00\x00\x00\x09pHYs"), perMetre)
	chunk = append(binary.BigEndian.AppendUint32(chunk, perMetre), 1)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	_, err := w.Write(slices.Insert(encodePNG(d.canvas), header, chunk...))
	return err
}

func encodePNG(img image.Image) []byte {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img) // fails only for an empty image
	return file.Bytes()
}
