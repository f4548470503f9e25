package chart

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Sheet is a grid of panels over a legend.
type Sheet struct {
	Title         string  // for the file's properties; it is not drawn
	Panels        []Panel // row by row
	Columns       int
	Width, Height float64 // of each panel, with its margins
	Gap           float64 // between panels, out of that room
	Legend        []Key
}

// A Key is an entry of a legend. Its sample is Lines, Shapes or Dots with no points, or a Text.
type Key struct {
	Label  string
	Sample Mark
}

// Write draws the sheet as svg, png or pdf. It returns the labels that the format has had to spell
// with escapes.
func (s Sheet) Write(w io.Writer, format string) (undrawn []string, err error) {
	p := &page{ownFont: format != "svg"}
	columns := min(s.Columns, len(s.Panels))
	rows := (len(s.Panels) + columns - 1) / columns
	width, height := math.Ceil(float64(columns)*s.Width), math.Ceil(float64(rows)*s.Height)
	legend := p.legendRows(s.Legend, width)
	total := height + lineHeight*float64(len(legend)) + 2
	switch format {
	case "svg":
		p.canvas = newSVG(width, total, s.Title)
	case "png":
		p.canvas = newPNG(width, total)
	case "pdf":
		p.canvas = newPDF(width, total, s.Title)
	default:
		return nil, fmt.Errorf("unknown format %q; expected svg, png or pdf", format)
	}
	s.drawPanels(p, columns, rows)
	for i, row := range legend {
		p.drawKeys(row, width, height+lineHeight*(float64(i)+0.5))
	}
	_, err = p.canvas.WriteTo(w)
	slices.Sort(p.undrawn)
	return slices.Compact(p.undrawn), err
}

// drawPanels lines up the frames, and gives them one size unless they are stretched.
func (s Sheet) drawPanels(p *page, columns, rows int) {
	fittings, stretch := make([]fitting, len(s.Panels)), make([]float64, rows)
	for row := range stretch {
		stretch[row] = cmp.Or(s.Panels[row*columns].Stretch, 1)
	}
	floats.Scale(float64(rows)/floats.Sum(stretch), stretch)
	ofColumn, ofRow := make([]margins, columns), make([]margins, rows)
	for i, panel := range s.Panels {
		f, c, r := p.fit(panel, s.Width-s.Gap, s.Height*stretch[i/columns]), &ofColumn[i%columns], &ofRow[i/columns]
		c.left, c.right, r.top, r.bottom = max(c.left, f.left), max(c.right, f.right), max(r.top, f.top), max(r.bottom, f.bottom)
		fittings[i] = f
	}
	width, height := s.Width-s.Gap+s.Gap/float64(columns), s.Height-s.Gap/2+s.Gap/2/float64(rows)
	for _, c := range ofColumn {
		width -= (c.left + c.right) / float64(columns)
	}
	for _, r := range ofRow {
		height -= (r.top + r.bottom) / float64(rows)
	}
	x, y := 0.0, 0.0
	for i, f := range fittings {
		c, r, height := ofColumn[i%columns], ofRow[i/columns], height*stretch[i/columns]
		if columns > 1 {
			f.left = c.left
		}
		f.draw(p, box{x + c.left, y + r.top, width, height})
		if x += c.left + width + c.right + s.Gap; i%columns == columns-1 {
			x, y = 0, y+r.top+height+r.bottom+s.Gap/2
		}
	}
}

const sampleWidth, keyGap = 16.0, 10.0

func (p *page) keyWidth(k Key, room float64) float64 {
	return min(sampleWidth+p.width(k.Label, Small)+keyGap, room)
}

func (p *page) legendRows(keys []Key, room float64) (rows [][]Key) {
	used := room
	for _, k := range keys {
		width := p.keyWidth(k, room)
		if used += width; used > room {
			rows, used = append(rows, nil), width
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], k)
	}
	return rows
}

func (p *page) drawKeys(keys []Key, room, y float64) {
	x := (room + keyGap) / 2
	for _, k := range keys {
		x -= p.keyWidth(k, room) / 2
	}
	for _, k := range keys {
		switch sample := k.Sample.(type) {
		case Lines:
			sample.Pen.Width = max(sample.Pen.Width, 1.2)
			p.stroke([][]Point{{{x, y}, {x + 11, y}}}, sample.Pen)
		case Shapes:
			p.fill([][]Point{Rectangle(x+1, y-3.5, x+12, y+3.5)}, sample.Colour, sample.Edge)
		case Dots:
			sample.Radius, sample.Colour.A = max(sample.Radius, 2), 255
			sample.paint(p, Point{x + 9, y})
		case Text:
			p.write(Point{x + 12, y}, sample.Text, sampleWidth, Lettering{Size: Small, Colour: Grey, Anchor: End})
		}
		p.write(Point{x + sampleWidth, y}, k.Label, room-sampleWidth-keyGap+0.01, Lettering{Size: Small, Colour: Ink})
		x += p.keyWidth(k, room)
	}
}
