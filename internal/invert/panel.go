package invert

import (
	"fmt"
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/scalar"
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

// A builder cuts intervals into pieces, in order.
type builder struct {
	measure   func(p *panel) error
	enumerate func(pieces []piece, start, end float64) ([]piece, error) // of a mass function
	patchy    bool                                                      // the mass function has gaps, so it must be summed term by term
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
		return fmt.Errorf("%w near %.6g: it swings too often, or rounding makes it noisy", ErrRough, start)
	}
	if b.enumerate != nil && end-start < wide {
		b.panels += int(end-start) / 64
		b.pieces, err = b.enumerate(b.pieces, start, end)
		return err
	}
	p := &b.panel
	for j, share := range chebyshev().shares {
		p.x[j] = start + share*(end-start)
	}
	p.x[last] = end
	if err := b.measure(p); err != nil {
		return err
	}
	fitted, excess := b.fit(p)
	if excess <= 1 && !b.patchy {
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
	worst := p.doubt
	for j := 1; j < last; j += 2 {
		density := (p.u[j+1] - p.u[j-1]) / (p.x[j+1] - p.x[j-1])
		worst = max(worst, math.Abs(fitted.c.at(t[j])-p.x[j])*density)
	}
	// Far out in a tail, an error that is small beside the whole mass is not small enough.
	allowed := max(min(b.tolerance/margin, mass/1000), b.floor)
	return fitted, worst / (allowed + leastDensity*max(-start, end)*0x1p-51)
}

// throughEvenNodes returns the coefficients of the polynomial from t to x, by Newton's differences.
func throughEvenNodes(t, x *nodes) (c polynomial) {
	for i := range c {
		c[i] = x[2*i]
	}
	for order := 1; order <= degree; order++ {
		for i := degree; i >= order; i-- {
			c[i] = (c[i] - c[i-1]) / (t[2*i] - t[2*(i-order)])
		}
	}
	for node := degree - 1; node > 0; node-- {
		for i := node; i < degree; i++ {
			c[i] -= t[2*node] * c[i+1]
		}
	}
	return c
}

// integrate sets the masses from the density times the width.
func (p *panel) integrate(f *nodes) {
	rule, width := chebyshev(), p.x[last]-p.x[0]
	// In a panel far from 0, rounding has moved the nodes, and the density is moved back.
	var moved nodes
	if measured := *f; math.Abs(p.x[0]) > 1000*width && math.Abs(p.x[0]) < 0x1p46*width {
		for j := 1; j < last; j++ {
			moved[j] = (p.x[j]-p.x[0])/width - rule.shares[j]
			f[j] -= moved[j] * (measured[j+1] - measured[j-1]) / (rule.shares[j+1] - rule.shares[j-1])
		}
	}
	for i := range p.u {
		sum := moved[i] * f[i]
		for j, w := range &rule.cumulative[i] {
			sum += w * f[j]
		}
		p.u[i] = sum
	}
	rough := 0.0
	for j, w := range rule.even[:degree+1] {
		rough += w * f[2*j]
	}
	p.doubt = math.Abs(rough - p.u[last])
}

// A rule is Clenshaw and Curtis's quadrature on [0, 1].
type rule struct {
	shares     nodes
	cumulative [last + 1]nodes // the weights for the integral up to each node
	even       nodes           // the weights for the whole integral, from the even nodes alone
}

var chebyshev = sync.OnceValue(func() *rule {
	r := &rule{even: weights(degree, degree)}
	for i := range r.shares {
		r.shares[i], r.cumulative[i] = (1-scalar.CosPi(float64(i)/last))/2, weights(last, i)
	}
	return r
})

// weights returns those of nodes 0 to n for the integral up to node i.
func weights(n, i int) (w nodes) {
	cos := func(m int) float64 { return scalar.CosPi(float64(m) / float64(n)) }
	halved := func(k int) float64 { return 1 - float64(1-min(k%n, 1))/2 } // at 0 and n
	for k := range n + 1 {
		// With x = (1 − cos θ)/2, this is the integral of cos kθ.
		integral := (1 - cos((k+1)*i)) / float64(4*(k+1))
		if k != 1 {
			integral -= (1 - cos((k-1)*i)) / float64(4*(k-1))
		}
		for j := range n + 1 {
			w[j] += 2 / float64(n) * halved(j) * halved(k) * cos(k*j) * integral
		}
	}
	return w
}
