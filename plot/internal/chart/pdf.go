package chart

import (
	"bytes"
	"image"
	"io"
	"strconv"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/draw"
)

type pdfDevice struct {
	*fpdf.Fpdf
	pictures int
}

func newPDF(width, height float64, title string) *pdfDevice {
	d := &pdfDevice{Fpdf: fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}})}
	// With fixed dates and order, a figure is the same file each time.
	d.SetCreationDate(time.Unix(0, 0).UTC())
	d.SetModificationDate(time.Unix(0, 0).UTC())
	d.SetCatalogSort(true)
	d.SetTitle(spelt(title), true)
	d.AddUTF8FontFromBytes("sans", "", bytes.Clone(liberationsansregular.TTF))
	d.AddPage()
	d.SetFont("sans", "", Normal)
	d.SetLineCapStyle("round")
	d.SetLineJoinStyle("round")
	return d
}

func (d *pdfDevice) use(c Colour) {
	d.SetFillColor(int(c.R), int(c.G), int(c.B))
	d.SetDrawColor(int(c.R), int(c.G), int(c.B))
	d.SetTextColor(int(c.R), int(c.G), int(c.B))
	d.SetAlpha(float64(c.A)/255, "Normal")
}

func (d *pdfDevice) path(runs [][]Point, closed bool) {
	for _, run := range runs {
		d.MoveTo(run[0].X, run[0].Y)
		for _, p := range run[1:] {
			d.LineTo(p.X, p.Y)
		}
		if closed {
			d.ClosePath()
		}
	}
}

func (d *pdfDevice) outline(runs [][]Point, closed bool, pen Pen) {
	var pattern []float64
	if pen.Dashed {
		pattern = []float64{dash, dashGap}
	}
	d.use(pen.Colour)
	d.SetLineWidth(pen.Width)
	d.SetDashPattern(pattern, 0)
	d.path(runs, closed)
	d.DrawPath("D")
}

func (d *pdfDevice) fill(polygons [][]Point, colour Colour, edge Pen) {
	d.use(colour)
	d.path(polygons, true)
	d.DrawPath("F")
	if edge.Width > 0 {
		d.outline(polygons, true, edge)
	}
}

func (d *pdfDevice) stroke(lines [][]Point, pen Pen) { d.outline(lines, false, pen) }

func (d *pdfDevice) dots(centres []Point, radius float64, colour Colour) {
	specks := make([][]Point, len(centres))
	for i, p := range centres {
		specks[i] = []Point{p, {p.X + 0.02, p.Y}}
	}
	d.stroke(specks, Pen{Colour: colour, Width: 2 * radius})
}

func (d *pdfDevice) text(at Point, text string, l Lettering) {
	d.use(l.Colour)
	d.SetFontSize(l.Size)
	d.TransformBegin()
	d.TransformRotate(l.Angle, at.X, at.Y)
	d.Text(at.X-float64(l.Anchor)*d.GetStringWidth(text), at.Y, text)
	d.TransformEnd()
}

func (d *pdfDevice) picture(b box, img *image.RGBA) {
	// Some viewers blur an image, so give them one whose cells are many pixels wide.
	size := img.Bounds().Size()
	large := image.NewRGBA(image.Rectangle{Max: size.Mul(max(1, 600/max(size.X, size.Y)))})
	draw.NearestNeighbor.Scale(large, large.Rect, img, img.Bounds(), draw.Src, nil)
	d.pictures++
	name, options := strconv.Itoa(d.pictures), fpdf.ImageOptions{ImageType: "png"}
	d.use(White)
	d.RegisterImageOptionsReader(name, options, bytes.NewReader(encodePNG(large)))
	d.ImageOptions(name, b.left, b.top, b.width, b.height, false, options, 0, "")
}

func (d *pdfDevice) writeTo(w io.Writer) error { return d.Output(w) }
