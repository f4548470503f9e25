// Package chart lays out panels of axes and marks, and draws them as SVG, PNG or PDF. It knows no
// statistics.
//
// It draws on gonum/plot's canvases. It leaves out that library's root package, which parses twelve
// fonts whenever a process starts.
//
// Lengths are in points. On a page, y runs downwards.
package chart

import (
	"image/color"
	"math"
)

// A Colour has red, green, blue and opacity. The zero Colour draws nothing.
type Colour = color.NRGBA

// The hues are those of Okabe and Ito, which colour-blind readers can tell apart.
var (
	Blue   = rgb(0x0072b2)
	Orange = rgb(0xe69f00)
	Green  = rgb(0x009e73)
	Pink   = rgb(0xcc79a7)
	Sky    = rgb(0x56b4e9)
	Red    = rgb(0xd55e00)
	Ink    = rgb(0x22262b)
	Grey   = rgb(0x6b727a)
	Pale   = rgb(0xe9ebee)
	White  = rgb(0xffffff)
)

func rgb(hex uint32) Colour {
	return Colour{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// Hues is how many series have a colour of their own.
const Hues = 6

// Hue returns the colour of series i.
func Hue(i int) Colour { return [Hues]Colour{Blue, Orange, Green, Pink, Sky, Red}[i%Hues] }

// Faded returns c with an opacity from 0 to 1.
func Faded(c Colour, opacity float64) Colour {
	c.A = uint8(255 * opacity)
	return c
}

// Mix returns the opaque colour that lies a share of the way from a to b.
func Mix(a, b Colour, share float64) Colour {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return Colour{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: 255}
}

// Ramp colours a level from 0 to 1. It darkens steadily, so it also reads in grey.
func Ramp(level float64) Colour {
	stops := [...]Colour{White, rgb(0xd9f0c8), rgb(0x7fcdbb), rgb(0x2fa3c2), rgb(0x1f62a9), rgb(0x102462)}
	if !(level > 0) {
		return White
	}
	at := min(level, 1) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return Mix(stops[i], stops[i+1], at-float64(i))
}

// The sizes of text.
const (
	Small  = 8.0
	Normal = 9.0
	large  = 10.0
)
