package invert

import (
	"math"
	"math/bits"
	"sort"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A piece gives x as a polynomial in t = (u − start)·scale, from 0 to 1. It fills a cache line.
type piece struct {
	start, scale float64
	c            [degree + 1]float64
}

func (p *piece) at(t float64) float64 {
	c, square := &p.c, t*t
	return c[0] + t*(c[1]+t*c[2]+square*(c[3]+t*c[4]+square*c[5]))
}

// piece returns a piece that is not a polynomial, which its NaN gives away.
func (p pole) piece(mass float64) piece {
	return piece{scale: mass, c: [degree + 1]float64{min(p.at, p.at+p.reach), p.at, p.reach, 1 / p.power, degree: math.NaN()}}
}

// exactly is at for any piece.
func (p *piece) exactly(t float64) float64 {
	if !math.IsNaN(p.c[degree]) {
		return p.at(t)
	}
	if p.c[2] < 0 {
		t = 1 - t
	}
	return p.c[1] + p.c[2]*scalar.Pow(min(max(t, 0), 1), p.c[3])
}

// A Table is a quantile function. It is safe for concurrent use.
type Table struct {
	// LogMass is the logarithm of the integral or sum of the function, or of the rise of a CDF.
	LogMass float64
	// Accuracy is the error in u. It exceeds [Tolerance] only for a function that could not be resolved.
	Accuracy float64
	// Low and High bound the points that hold mass.
	Low, High float64

	pieces []piece // the last one only marks the end
	guide  []int32 // the piece at the start of each equal stretch of u
	whole  bool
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
		Low: kept[0].c[0], High: kept[len(kept)-1].exactly(1),
		pieces: append(kept, piece{start: 2}),
		guide:  make([]int32, min(1<<bits.Len(uint(8*len(kept))), mostPieces)+1),
	}
	i, step := int32(0), 1/float64(len(t.guide)-1)
	for cell := range t.guide {
		for t.pieces[i+1].start <= float64(cell)*step {
			i++
		}
		t.guide[cell] = i
	}
	return t, nil
}

// Transform replaces each u, from 0 to 1, with its quantile.
func (t *Table) Transform(us []float64) {
	pieces, guide, cells, low, high := t.pieces, t.guide, float64(len(t.guide)-1), t.Low, t.High
	for k, u := range us {
		i := int(guide[int(u*cells)])
		for pieces[i+1].start < u {
			i++
		}
		p := &pieces[i]
		x := p.at((u - p.start) * p.scale)
		if !(x >= low && x <= high) {
			x = min(max(p.exactly((u-p.start)*p.scale), low), high)
		}
		us[k] = x
	}
	if t.whole {
		for k, x := range us {
			us[k] = math.Floor(x)
		}
	}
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
