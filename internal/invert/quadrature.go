package invert

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// integrate sets the masses from the density times the width.
func (p *panel) integrate(f *nodes) {
	rule, width := chebyshev(), p.x[last]-p.x[0]
	var moved nodes
	if math.Abs(p.x[0]) > 1000*width && math.Abs(p.x[0]) < 0x1p46*width {
		moved = p.undoRounding(f)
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

// undoRounding serves a panel so far from 0 that rounding has moved its nodes. It interpolates the
// density at the places where they were meant to be, and returns how far each moved.
func (p *panel) undoRounding(f *nodes) (moved nodes) {
	var at nodes
	for j, x := range p.x {
		at[j] = (x - p.x[0]) / (p.x[last] - p.x[0])
	}
	c := *f
	divideDifferences(at[:], c[:])
	for j := 1; j < last; j++ {
		share, sum := chebyshev().shares[j], 0.0
		for i := last; i >= 0; i-- {
			sum = sum*(share-at[i]) + c[i]
		}
		f[j], moved[j] = max(sum, 0), at[j]-share
	}
	return moved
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
