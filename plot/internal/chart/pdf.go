package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strconv"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/draw"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A pdfCanvas stands in for vgpdf, on the same library. That one garbles all but Western European
// letters, darkens translucent colours, and panics without a temporary folder. This one draws no
// curves. Its y runs upwards, and fpdf's downwards.
type pdfCanvas struct {
	doc           *fpdf.Fpdf
	width, height float64
	images        int
}

func newPDF(width, height float64, title string) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}})
	// With fixed dates and order, a figure is the same file each time.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCatalogSort(true)
	doc.SetTitle(spelt(title), true)
	doc.AddUTF8FontFromBytes("sans", "", bytes.Clone(liberationsansregular.TTF))
	doc.AddPage()
	doc.SetFont("sans", "", Normal)
	doc.SetLineCapStyle("round")
	doc.SetLineJoinStyle("round")
	return &pdfCanvas{doc: doc, width: width, height: height}
}

func (c *pdfCanvas) Size() (w, h vg.Length)   { return vg.Length(c.width), vg.Length(c.height) }
func (c *pdfCanvas) Push()                    { c.doc.TransformBegin() }
func (c *pdfCanvas) Pop()                     { c.doc.TransformEnd() }
func (c *pdfCanvas) Rotate(radians float64)   { c.doc.TransformRotate(radians*180/math.Pi, 0, c.height) }
func (c *pdfCanvas) Translate(by vg.Point)    { c.doc.TransformTranslate(by.X.Points(), -by.Y.Points()) }
func (c *pdfCanvas) Scale(x, y float64)       { c.doc.TransformScale(100*x, 100*y, 0, c.height) }
func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(w.Points()) }
func (c *pdfCanvas) Stroke(path vg.Path)      { c.draw(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)        { c.draw(path, "F") }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var lengths []float64
	for _, length := range pattern {
		lengths = append(lengths, length.Points())
	}
	c.doc.SetDashPattern(lengths, offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	plain, _ := color.NRGBAModel.Convert(colour).(Colour)
	r, g, b := int(plain.R), int(plain.G), int(plain.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(plain.A)/255, "Normal")
}

func (c *pdfCanvas) draw(path vg.Path, style string) {
	for _, step := range path {
		switch x, y := step.Pos.X.Points(), c.height-step.Pos.Y.Points(); step.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.LineTo(x, y)
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(f font.Face, at vg.Point, text string) {
	c.doc.SetFontSize(f.Font.Size.Points())
	c.doc.Text(at.X.Points(), c.height-at.Y.Points(), text)
}

func (c *pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	// Some viewers blur an image, so give them one whose cells are many pixels wide.
	size := img.Bounds().Size()
	large := image.NewRGBA(image.Rectangle{Max: size.Mul(max(1, 600/max(size.X, size.Y)))})
	draw.NearestNeighbor.Scale(large, large.Rect, img, img.Bounds(), draw.Src, nil)
	var file bytes.Buffer
	c.doc.SetError(png.Encode(&file, large))
	c.images++
	name, options := strconv.Itoa(c.images), fpdf.ImageOptions{ImageType: "png"}
	c.SetColor(White) // its opacity applies to images too
	c.doc.RegisterImageOptionsReader(name, options, &file)
	c.doc.ImageOptions(name, r.Min.X.Points(), c.height-r.Max.Y.Points(), r.Size().X.Points(), r.Size().Y.Points(), false, options, 0, "")
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}
