package chart

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const dotsPerInch = 300

// pixelSize is the chunk that states 300 dots an inch as 11,811 a metre, with its checksum.
// Documents scale a figure by it, and package png does not write it.
const pixelSize = "\x00\x00\x00\x09pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01\x78\xa5\x3f\x76"

// A pngCanvas is gonum's, mended where that is slow or blurred.
type pngCanvas struct {
	*vgimg.Canvas
	dashed bool
}

func pixels(l vg.Length) int { return int(math.Round(l.Dots(dotsPerInch))) }

func newPNG(width, height float64) *pngCanvas {
	context := gg.NewContext(pixels(vg.Length(width)), pixels(vg.Length(height))) // unlike vgimg's own, it has round ends
	context.InvertY()
	return &pngCanvas{Canvas: vgimg.NewWith(vgimg.UseImageWithContext(context.Image().(draw.Image), context), vgimg.UseDPI(dotsPerInch))}
}

func (c *pngCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.Canvas.SetLineDash(pattern, offset)
	c.dashed = len(pattern) > 0
}

// Stroke draws a solid, open path in pieces. The rasteriser's time grows as the square of how often
// a path crosses a row of pixels, which makes a whole trace slow.
func (c *pngCanvas) Stroke(path vg.Path) {
	const piece = 16
	if path = slices.Clone(path); !c.dashed && path[len(path)-1].Type != vg.CloseComp {
		for ; len(path) > piece+1; path = path[piece:] {
			c.Canvas.Stroke(path[:piece+1])
			path[piece].Type = vg.MoveComp
		}
	}
	c.Canvas.Stroke(path)
}

// DrawImage keeps cells sharp, which vgimg would blur.
func (c *pngCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	_, height := c.Size()
	place := image.Rect(pixels(r.Min.X), pixels(height-r.Max.Y), pixels(r.Max.X), pixels(height-r.Min.Y))
	draw.NearestNeighbor.Scale(c.Image(), place, img, img.Bounds(), draw.Src, nil)
}

func (c *pngCanvas) WriteTo(w io.Writer) (int64, error) {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, c.Image()); err != nil {
		return 0, err
	}
	const header = 33 // bytes of the signature and the first chunk
	n, err := w.Write(slices.Insert(file.Bytes(), header, []byte(pixelSize)...))
	return int64(n), err
}
