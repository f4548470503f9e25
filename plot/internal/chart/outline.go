package chart

import (
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// This file turns lines and letters into polygons, for a device that can only fill.

// between returns the point a share of the way from a to b.
func between(a, b Point, share float64) Point {
	return Point{a.X + share*(b.X-a.X), a.Y + share*(b.Y-a.Y)}
}

// widened returns the outline of a line of the given half width, with round ends and corners. It
// goes out along one side and back along the other, so it turns the same way for every line.
func widened(line []Point, half float64) (outline []Point) {
	if line = slices.Compact(slices.Clone(line)); len(line) == 1 {
		line = append(line, Point{line[0].X + 0.01, line[0].Y})
	}
	back := slices.Clone(line[:len(line)-1])
	slices.Reverse(back)
	loop := slices.Concat(line, back)
	heading := func(i int) float64 {
		a, b := loop[i%(len(loop)-1)], loop[i%(len(loop)-1)+1]
		return math.Atan2(b.Y-a.Y, b.X-a.X) * 180 / math.Pi
	}
	for i, corner := range loop[1:] {
		from := heading(i)
		turn := math.Remainder(heading(i+1)-from, 360)
		if turn < -179.999 { // an end, which either side could round
			turn = 180
		}
		if turn < 0 { // the inside of a corner
			outline = append(outline, Polar(corner, half, from-90), corner, Polar(corner, half, from+turn-90))
			continue
		}
		steps := math.Ceil(turn / 45)
		for k := 0.0; k <= steps; k++ {
			outline = append(outline, Polar(corner, half, from-90+turn*k/max(steps, 1)))
		}
	}
	return outline
}

// dashes cuts a line into dashes.
func dashes(line []Point) (pieces [][]Point) {
	piece, drawing, left := []Point{line[0]}, true, dash
	for i, to := range line[1:] {
		from := line[i]
		for length := math.Hypot(to.X-from.X, to.Y-from.Y); ; {
			if length <= left {
				left -= length
				break
			}
			from, length = between(from, to, left/length), length-left
			if left = dash; drawing {
				pieces, left = append(pieces, append(piece, from)), dashGap
			}
			piece, drawing = []Point{from}, !drawing
		}
		piece = append(piece, to)
	}
	if drawing {
		pieces = append(pieces, piece)
	}
	return pieces
}

// lettersOf returns the contours of a text that starts at the origin, on its baseline. The
// typeface must have its characters.
func lettersOf(text string, size float64) (contours [][]Point) {
	const pieces = 4 // of each curve
	f, units := typeface(), fixed.Int26_6(typeface().UnitsPerEm())
	var buffer sfnt.Buffer
	var pen fixed.Int26_6
	var previous sfnt.GlyphIndex
	place := func(p fixed.Point26_6) Point {
		return Point{float64(pen+p.X) * size / float64(units), float64(p.Y) * size / float64(units)}
	}
	// The typeface is built in, so these calls do not fail.
	for _, r := range text {
		glyph, _ := f.GlyphIndex(&buffer, r)
		kern, _ := f.Kern(&buffer, previous, glyph, units, font.HintingNone)
		advance, _ := f.GlyphAdvance(&buffer, glyph, units, font.HintingNone)
		segments, _ := f.LoadGlyph(&buffer, glyph, units, nil)
		pen += kern
		for _, s := range segments {
			if s.Op == sfnt.SegmentOpMoveTo {
				contours = append(contours, nil)
			}
			contour := &contours[len(contours)-1]
			if s.Op != sfnt.SegmentOpQuadTo { // TrueType has no cubic curves
				*contour = append(*contour, place(s.Args[0]))
				continue
			}
			from, control, to := (*contour)[len(*contour)-1], place(s.Args[0]), place(s.Args[1])
			for k := 1.0; k <= pieces; k++ {
				*contour = append(*contour, between(between(from, control, k/pieces), between(control, to, k/pieces), k/pieces))
			}
		}
		pen, previous = pen+advance, glyph
	}
	return contours
}
