package density

import (
	"sync"

	"gonum.org/v1/gonum/integrate/quad"
)

const legendrePoints = 16

// A legendrePoint is a point of the Gauss–Legendre rule on [0, 1].
type legendrePoint struct {
	at, weight float64
	last       float64 // its weight in the highest coefficient of the interpolating polynomial
}

var legendre = sync.OnceValue(func() []legendrePoint {
	var at, weights [legendrePoints]float64
	quad.Legendre{}.FixedLocations(at[:], weights[:], 0, 1)
	points := make([]legendrePoint, legendrePoints)
	for i, x := range at {
		previous, polynomial := 0.0, 1.0
		for n := 1.0; n < legendrePoints; n++ {
			previous, polynomial = polynomial, ((2*n-1)*(2*x-1)*polynomial-(n-1)*previous)/n
		}
		points[i] = legendrePoint{x, weights[i], weights[i] * polynomial}
	}
	return points
})

// integrate returns the integral of f from 0 to length, over equal panels.
func integrate(f func(t float64) float64, length float64, panels int) float64 {
	sum, width := 0.0, length/float64(panels)
	for panel := range panels {
		for _, point := range legendre() {
			sum += point.weight * f((float64(panel)+point.at)*width)
		}
	}
	return sum * width
}

// negligible is the fall in a log integrand past which it no longer counts.
const negligible = 42
