package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/draw"
)

// A pngDevice paints everything as filled polygons.
type pngDevice struct{ *raster }

func newPNG(width, height float64) *pngDevice {
	return &pngDevice{newRaster(pixel(width), pixel(height))}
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

func (d *pngDevice) picture(b box, img *image.RGBA) {
	place := image.Rect(pixel(b.left), pixel(b.top), pixel(b.right()), pixel(b.bottom()))
	draw.NearestNeighbor.Scale(d.RGBA, place, img, img.Bounds(), draw.Src, nil)
}

func (d *pngDevice) writeTo(w io.Writer) error {
	_, err := w.Write(encodePNG(d.RGBA))
	return err
}

// encodePNG returns the file of an opaque image. Package png would take most of the time of a figure,
// since it tries five filters on each row, and would not state the size of a pixel, by which
// documents scale the figure.
func encodePNG(img *image.RGBA) []byte {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	var data bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&data, 3) // the level is valid, and a buffer takes every write
	row := make([]byte, 1+3*width+1)           // filter 0, the pixels, and room for the last one's opacity
	for y := range height {
		pixels := img.Pix[y*img.Stride:]
		for x := range width {
			binary.LittleEndian.PutUint32(row[1+3*x:], binary.LittleEndian.Uint32(pixels[4*x:]))
		}
		_, _ = packer.Write(row[:1+3*width])
	}
	_ = packer.Close()

	file, big := []byte("\x89PNG\r\n\x1a\n"), binary.BigEndian
	chunk := func(kind string, content ...byte) {
		file = append(append(big.AppendUint32(file, uint32(len(content))), kind...), content...)
		file = big.AppendUint32(file, crc32.ChecksumIEEE(file[len(file)-len(content)-len(kind):]))
	}
	pair := func(a, b int) []byte { return big.AppendUint32(big.AppendUint32(nil, uint32(a)), uint32(b)) }
	const bitDepth, trueColour, perMetre, inMetres = 8, 2, dotsPerInch * 10_000 / 254, 1
	chunk("IHDR", append(pair(width, height), bitDepth, trueColour, 0, 0, 0)...)
	chunk("pHYs", append(pair(perMetre, perMetre), inMetres)...)
	chunk("IDAT", data.Bytes()...)
	chunk("IEND")
	return file
}
