package special

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A Rule is a quadrature rule on [0, 1]. It has enough points for half a Gaussian, or an
// exponential, that falls by e⁻⁴⁰.
type Rule struct{ Nodes, Weights [28]float64 }

// Legendre returns the Gauss–Legendre rule, which the caller must not change.
func Legendre() *Rule { return legendre() }

var legendre = sync.OnceValue(func() *Rule {
	var r Rule
	quad.Legendre{}.FixedLocations(r.Nodes[:], r.Weights[:], 0, 1)
	return &r
})

// integrate returns the integral of f from 0 to width.
func (r *Rule) integrate(width float64, f func(float64) float64) float64 {
	sum := 0.0
	for i, node := range r.Nodes {
		sum += r.Weights[i] * f(node*width)
	}
	return sum * width
}

// largeShape is where series and fractions near the mean grow longer than a quadrature.
const largeShape = 200

// tailIntegral returns the integral over w > 0 of (1 + r·w)ᵖ·(1 + s·w)^q times the exponential that
// gives its logarithm the slope −decay at 0. It is a gamma or beta density of large shapes, seen
// from a point on the way down.
func tailIntegral(decay, p, r, q, s float64) float64 {
	const fall = 38
	logF := func(w float64) float64 { return p*scalar.Log1pmx(r*w) + q*scalar.Log1pmx(s*w) - decay*w }
	width := 2 * fall / (decay + math.Hypot(decay, math.Sqrt(2*fall*(p*r*r+q*s*s))))
	for range 2 {
		width += (logF(width) + fall) / (decay + width*(p*r*r/(1+r*width)+q*s*s/(1+s*width)))
	}
	return Legendre().integrate(width, func(w float64) float64 { return scalar.Exp(logF(w)) })
}
