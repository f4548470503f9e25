package invert

import (
	"fmt"
	"math"
)

const (
	degree = 5
	// A panel has Chebyshev nodes 0 to last. The polynomial goes through the even ones, and is tested at the odd.
	last = 2 * degree
	// margin allows for errors between the nodes that are tested.
	margin = 4
	// A panel of a mass function is summed term by term unless it is this wide.
	wide = 4096
	// The limits on work, at each tolerance.
	mostPanels, mostPieces = 1 << 17, 1 << 20
)

type nodes = [last + 1]float64

// A panel is an interval that is being tried.
type panel struct {
	x, u    nodes   // u is the mass from x[0]
	doubt   float64 // about the whole mass
	scratch [3]nodes
}

func (p *panel) place(start, end float64) {
	for j, share := range &chebyshev().shares {
		p.x[j] = start + share*(end-start)
	}
	p.x[last] = end
}

// A builder cuts intervals into pieces, in order.
type builder struct {
	measure   func(p *panel) error                                      // may narrow the panel to where its mass is
	enumerate func(pieces []piece, start, end float64) ([]piece, error) // of a mass function
	spiky     bool                                                      // the mass function has spikes or gaps, so it must be summed term by term
	tolerance float64
	floor     float64 // a mass too small to be worth splitting

	pieces []piece // until the table is made, scale holds each one's mass
	doubt  float64 // the error of the masses that were not resolved
	panels int
	panel  panel
}

// cover adds the pieces of an interval.
func (b *builder) cover(start, end float64) (err error) {
	if b.panels++; b.panels > mostPanels || len(b.pieces) > mostPieces {
		if b.spiky {
			return fmt.Errorf("%w: it has spikes or gaps, and more than a million values hold its mass", ErrRough)
		}
		return fmt.Errorf("%w near %.6g: it swings or jumps too often, or rounding makes it noisy", ErrRough, start)
	}
	if b.enumerate != nil && end-start < wide {
		b.panels += int(end-start) / 64
		b.pieces, err = b.enumerate(b.pieces, start, end)
		return err
	}
	p := &b.panel
	p.place(start, end)
	if err := b.measure(p); err != nil {
		return err
	}
	start, end = p.x[0], p.x[last]
	fitted, excess := b.fit(p)
	if excess <= 1 && !b.spiky {
		if fitted.scale > 0 {
			b.pieces = append(b.pieces, fitted)
		}
		if fitted.scale <= b.floor && p.doubt > 0 { // it may be unresolved
			b.doubt += fitted.scale
		}
		return nil
	}
	// The error falls with the sixth power of the width, where the function is smooth.
	parts := 2.0
	for parts < 8 && excess > parts*parts*parts*parts*parts*parts && excess < math.Inf(1) {
		parts++
	}
	for i, from := 1.0, start; from < end && err == nil; i++ {
		to := end
		if i < parts {
			to = start + i/parts*(end-start)
		}
		if b.enumerate != nil {
			to = math.Round(to)
		}
		if to > from {
			err, from = b.cover(from, to), to
		}
	}
	return err
}

// fit returns the piece for a panel, and its error over what is allowed.
func (b *builder) fit(p *panel) (fitted piece, excess float64) {
	start, end, mass := p.x[0], p.x[last], p.u[last]
	fitted = piece{scale: mass, c: polynomial{start, end - start}}
	if middle := start + (end-start)/2; middle == start || middle == end {
		fitted.c[0], fitted.c[1] = end, 0 // a CDF jumps here
		return fitted, 0
	}
	if mass <= b.floor {
		return fitted, 0
	}
	var t nodes
	leastDensity := math.Inf(1)
	for j := 1; j <= last; j++ {
		t[j] = p.u[j] / mass
		density := (p.u[j] - p.u[j-1]) / (p.x[j] - p.x[j-1])
		// The tests tell little unless they are spread over t.
		if !(density > 0 && density < math.Inf(1)) || t[j]-t[j-1] > 0.3 {
			return fitted, math.Inf(1)
		}
		if density < leastDensity {
			leastDensity = density
		}
	}
	fitted.c = throughEvenNodes(&t, &p.x)
	worst := 0.0
	for j := 1; j < last; j += 2 {
		density := (p.u[j+1] - p.u[j-1]) / (p.x[j+1] - p.x[j-1])
		worst = max(worst, math.Abs(fitted.c.at(t[j])-p.x[j])*density)
	}
	// Far out in a tail, an error that is small beside the whole mass is not small enough.
	allowed := max(min(b.tolerance/margin, mass/1000), b.floor)
	// Rounding x excuses an error of the quantiles, but only a slight one of the mass, which moves all others.
	rounding := leastDensity * max(-start, end) * 0x1p-51
	return fitted, max(worst/(allowed+rounding), p.doubt/(allowed+min(rounding, 1e-5*mass)))
}

// throughEvenNodes returns the coefficients of the polynomial from t to x, by Newton's differences.
func throughEvenNodes(t, x *nodes) (c polynomial) {
	var at polynomial
	for i := range c {
		at[i], c[i] = t[2*i], x[2*i]
	}
	divideDifferences(at[:], c[:])
	for node := degree - 1; node > 0; node-- {
		for i := node; i < degree; i++ {
			c[i] -= at[node] * c[i+1]
		}
	}
	return c
}

// divideDifferences turns the values at some points into the coefficients of Newton's form.
func divideDifferences(at, values []float64) {
	for order := 1; order < len(at); order++ {
		for i := len(at) - 1; i >= order; i-- {
			values[i] = (values[i] - values[i-1]) / (at[i] - at[i-order])
		}
	}
}
