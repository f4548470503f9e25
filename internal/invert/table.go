package invert

import (
	"math"
	"math/bits"
	"sort"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A piece gives x as a polynomial in t = (u − start)·scale, from 0 to 1.
type piece struct {
	start, scale float64
	c            polynomial
}

type polynomial [degree + 1]float64

func (c *polynomial) at(t float64) float64 {
	square := t * t
	return c[0] + t*(c[1]+t*c[2]+square*(c[3]+t*c[4]+square*c[5]))
}

// piece returns a piece that is not a polynomial, which its NaN gives away.
func (p pole) piece(mass float64) piece {
	return piece{scale: mass, c: polynomial{min(p.at, p.at+p.reach), p.at, p.reach, 1 / p.power, degree: math.NaN()}}
}

// exactly returns x at t, for a polynomial or a pole.
func (p *piece) exactly(t float64) float64 {
	if !math.IsNaN(p.c[degree]) {
		return p.c.at(t)
	}
	if p.c[2] < 0 {
		t = 1 - t
	}
	return p.c[1] + p.c[2]*scalar.Pow(min(max(t, 0), 1), p.c[3])
}

func (p *piece) quantile(u float64) float64 { return p.exactly((u - p.start) * p.scale) }

// A Table is a quantile function. It is safe for concurrent use.
type Table struct {
	// LogMass is the logarithm of the integral or sum of the function, or of the rise of a CDF.
	LogMass float64
	// Accuracy is the error in u. It exceeds [Tolerance] only for a function that could not be resolved.
	Accuracy float64

	low, high float64 // bound the points that hold mass
	pieces    []piece // the last one only marks the end
	guide     []int32 // the piece at the start of each equal stretch of u
	cells     float64 // the number of those stretches
	whole     bool
}

func (b *builder) table() (*Table, error) {
	total, lost := 0.0, 0.0
	for i := range b.pieces { // Kahan's summation
		b.pieces[i].start = total
		mass := b.pieces[i].scale - lost
		total, lost = total+mass, (total+mass-total)-mass
	}
	if !(total > 0) {
		return nil, ErrNoMass
	}
	kept, start := b.pieces[:0], 0.0
	for i, p := range b.pieces {
		end := 1.0
		if i+1 < len(b.pieces) {
			end = min(b.pieces[i+1].start/total, 1)
		}
		if end-start > negligible/1000 {
			kept, start = append(kept, piece{start, 1 / (end - start), p.c}), end
		}
	}
	t := &Table{
		LogMass: scalar.Log(total), Accuracy: max(b.tolerance, b.doubt/total),
		low: kept[0].c[0], high: kept[len(kept)-1].exactly(1),
		pieces: append(kept, piece{start: 2}),
		guide:  make([]int32, min(1<<bits.Len(uint(8*len(kept))), mostPieces)+1),
	}
	t.cells = float64(len(t.guide) - 1)
	i, step := int32(0), 1/t.cells
	for cell := range t.guide {
		for t.pieces[i+1].start <= float64(cell)*step {
			i++
		}
		t.guide[cell] = i
	}
	return t, nil
}

// Quantile returns the quantile at u, from 0 to 1.
func (t *Table) Quantile(u float64) float64 {
	x := t.pieces[t.find(u)].quantile(u)
	if x < t.low {
		x = t.low
	} else if x > t.high {
		x = t.high
	}
	if t.whole {
		return math.Floor(x)
	}
	return x
}

func (t *Table) find(u float64) int32 {
	i := t.guide[int(u*t.cells)]
	for t.pieces[i+1].start < u {
		i++
	}
	return i
}

// CDF returns the probability of a value up to x, and the density there, which is 0 at a jump.
func (t *Table) CDF(x float64) (cdf, density float64) {
	if t.whole {
		x = math.Nextafter(math.Floor(x)+1, math.Inf(-1))
	}
	i := sort.Search(len(t.pieces)-1, func(i int) bool { return t.pieces[i].c[0] > x }) - 1
	switch {
	case math.IsNaN(x):
		return x, x
	case i < 0:
		return 0, 0
	}
	p := &t.pieces[i]
	if p.exactly(1) <= x && (p.c[1] == 0 || p.exactly(1+0x1p-30) < x || math.IsNaN(p.c[degree])) {
		return min(t.pieces[i+1].start, 1), 0
	}
	low, high := 0.0, 1.0
	for high-low > 0x1p-50 {
		if middle := (low + high) / 2; p.exactly(middle) <= x {
			low = middle
		} else {
			high = middle
		}
	}
	slope := 0.0
	for j := degree; j > 0; j-- {
		slope = slope*low + float64(j)*p.c[j]
	}
	return p.start + low/p.scale, 1 / (p.scale * slope)
}
