package chart

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

// typeface has the widths of Arial and Helvetica, which viewers of SVG may put in its place.
var typeface = sync.OnceValue(func() *opentype.Font {
	f, _ := opentype.Parse(liberationsansregular.TTF) // it is built in
	return f
})

func face(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Points(size)}, Face: typeface()}
}

// inTypeface leaves out Hebrew, which the typeface has but PNG and PDF would set backwards.
func inTypeface(r rune) bool {
	glyph, err := typeface().GlyphIndex(nil, r)
	return err == nil && glyph != 0 && !unicode.Is(unicode.Hebrew, r)
}

// TextWidth measures a text. A character that the typeface lacks counts as a square.
func TextWidth(text string, size float64) float64 {
	f := face(size)
	return f.Width(strings.Map(func(r rune) rune {
		if inTypeface(r) {
			return r
		}
		return '—'
	}, text)).Points()
}

func escape(text string, keep func(rune) bool) string {
	var b strings.Builder
	for _, r := range text {
		if keep(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// visible shows as escapes the characters that are not drawn, among them all that XML forbids.
func visible(text string) string {
	return escape(text, func(r rune) bool { return unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) })
}

// spelt shows as escapes the characters that the typeface lacks.
func spelt(text string) string { return escape(text, inTypeface) }

// shortened cuts out the middle of a text that is too wide. Names often differ only at their ends.
func shortened(text string, size, room float64) string {
	const longest = 200
	runes := []rune(text)
	if len(runes) <= longest && TextWidth(text, size) <= room {
		return text
	}
	for kept := min(len(runes)-1, longest, int(3*room/size)); kept > 1; kept-- {
		short := string(runes[:kept-kept/2]) + "…" + string(runes[len(runes)-kept/2:])
		if TextWidth(short, size) <= room {
			return short
		}
	}
	return "…"
}

// drawable returns the form of a label that the page can draw.
func (p *page) drawable(label string) string {
	label = visible(label)
	if !p.ownFont {
		return label
	}
	text := spelt(label)
	if text != label {
		p.undrawn = append(p.undrawn, label)
	}
	return text
}

// write sets a label within the room, with the middle of its capitals at the point.
func (p *page) write(at Point, label string, room float64, l Lettering) {
	if label == "" || math.IsNaN(at.X+at.Y) {
		return
	}
	drop := Polar(Point{}, 0.36*l.Size, 90-l.Angle)
	p.text(Point{at.X + drop.X, at.Y + drop.Y}, shortened(p.drawable(label), l.Size, room), l)
}

func (p *page) width(label string, size float64) float64 { return TextWidth(p.drawable(label), size) }
