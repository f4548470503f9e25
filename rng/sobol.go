package rng

import (
	_ "embed"
	"fmt"
	"math/bits"
)

// The limits of a [Sobol] sequence: its dimensions, and the base-2 logarithm of its length.
const (
	SobolDims = 1111
	SobolBits = 52
)

// directions holds the numbers of Joe and Kuo (2008), under the licence in the file beside it. For
// each dimension after the first it has a primitive polynomial, and then as many initial numbers as
// its degree, all as 16-bit little-endian words.
//
//go:embed sobol_directions.bin
var directions string

// A Sobol is a sequence of points that fill the unit cube evenly, above all when their number is a
// power of two. It never changes, and is safe for concurrent use.
type Sobol struct {
	bits    int
	columns []uint64 // for each dimension, a binary fraction for each bit of the index
	shifts  []uint64
}

// NewSobol returns the first 2^log2Points points in dim dimensions, not scrambled.
func NewSobol(dim, log2Points int) (*Sobol, error) {
	if dim < 0 || dim > SobolDims || log2Points < 0 || log2Points > SobolBits {
		return nil, fmt.Errorf("rng: a Sobol sequence has up to %d dimensions and 2^%d points, not %d and 2^%d", SobolDims, SobolBits, dim, log2Points)
	}
	s := &Sobol{log2Points, make([]uint64, dim*log2Points), make([]uint64, dim)}
	table := directions
	next := func() uint64 {
		word := uint64(table[0]) | uint64(table[1])<<8
		table = table[2:]
		return word
	}
	for d := range dim {
		v := s.Columns(d)
		if d == 0 {
			for j := range v {
				v[j] = 1 << (63 - j)
			}
			continue
		}
		polynomial := next()
		degree := bits.Len64(polynomial) - 1
		for j := range degree {
			if m := next(); j < len(v) {
				v[j] = m << (63 - j)
			}
		}
		for j := degree; j < len(v); j++ {
			v[j] = v[j-degree] >> degree
			for k := 1; k <= degree; k++ {
				v[j] ^= v[j-k] * (polynomial >> (degree - k) & 1)
			}
		}
	}
	return s, nil
}

// Scramble returns the sequence under a random triangular matrix and digital shift (Matoušek, 1998).
// Each point is then uniform, and together they are as even as before, so independent scrambles
// give an estimate its error. It advances r; the first points do not depend on the length.
func (s *Sobol) Scramble(r *Stream) *Sobol {
	words := make([]uint64, len(s.columns)+len(s.shifts))
	scrambled := &Sobol{s.bits, words[:len(s.columns)], words[len(s.columns):]}
	var matrix [64]uint64
	for d := range s.shifts {
		own := r.split()
		scrambled.shifts[d] = own.Uint64()
		for j, column := range s.Columns(d) {
			matrix[j] = (own.Uint64() | 1<<63) >> j
			var image uint64
			for ; column != 0; column &= column - 1 {
				image ^= matrix[63-bits.TrailingZeros64(column)]
			}
			scrambled.columns[d*s.bits+j] = image
		}
	}
	return scrambled
}

// Columns returns the direction numbers of a dimension, as 64-bit binary fractions. The caller must
// not change them.
func (s *Sobol) Columns(dim int) []uint64 { return s.columns[dim*s.bits:][:s.bits] }

// Word returns one coordinate of point i as a 64-bit binary fraction.
func (s *Sobol) Word(i uint64, dim int) uint64 {
	word, columns := s.shifts[dim], s.Columns(dim)
	for ; i != 0; i &= i - 1 {
		word ^= columns[bits.TrailingZeros64(i)]
	}
	return word
}

// Point sets x to the first coordinates of point i, each strictly between 0 and 1.
func (s *Sobol) Point(i uint64, x []float64) {
	for d := range x {
		x[d] = fraction(s.Word(i, d))
	}
}
