package special

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// OwensT returns Owen's T function: the integral from 0 to a of exp(−h²(1 + x²)/2)/(1 + x²), over 2π.
func OwensT(h, a float64) float64 {
	h = math.Abs(h)
	switch {
	case a < 0:
		return -OwensT(h, -a)
	case h == 0:
		return math.Atan(a) / (2 * math.Pi)
	case a > 1:
		p, q := scalar.Phi(-h), scalar.Phi(-a*h)
		return (p+q)/2 - p*q - OwensT(a*h, 1/a)
	case h > 40:
		return 0 * a
	}
	const reach = 8.7 // standard deviations, past which the integrand is negligible
	integral := integrate(min(a, reach/h), func(x float64) float64 { return scalar.Exp(-h*x*h*x/2) / (1 + x*x) })
	return scalar.Exp(-h*h/2) * integral / (2 * math.Pi)
}
