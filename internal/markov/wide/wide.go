// Package wide is arithmetic on non-negative numbers with the precision of a float64 and no limit
// on their range. The probabilities within one chain can span far more than a float64 does.
package wide

import "math"

// A Number is m·2^(512·e), where m is 0 or lies in [2⁻²⁵⁶, 2²⁵⁶). The zero value is 0.
type Number struct {
	m float64
	e int
}

// Of returns x, which must be finite and not negative.
func Of(x float64) Number { return Number{m: x}.tidy() }

func (x Number) tidy() Number {
	if x.m < 0x1p-256 || x.m >= 0x1p256 {
		return x.rescale()
	}
	return x
}

func (x Number) rescale() Number {
	if x.m == 0 {
		return Number{}
	}
	for x.m < 0x1p-256 {
		x = Number{x.m * 0x1p512, x.e - 1}
	}
	for x.m >= 0x1p256 && !math.IsInf(x.m, 1) {
		x = Number{x.m * 0x1p-512, x.e + 1}
	}
	return x
}

// Mul returns x·y.
func (x Number) Mul(y Number) Number { return Number{x.m * y.m, x.e + y.e}.tidy() }

// Div returns x/y, for y > 0.
func (x Number) Div(y Number) Number { return Number{x.m / y.m, x.e - y.e}.tidy() }

// Add returns x + y.
func (x Number) Add(y Number) Number {
	if x.e != y.e && x.Less(y) {
		x, y = y, x
	}
	switch x.e - y.e {
	case 0:
		x.m += y.m
	case 1:
		x.m += y.m * 0x1p-512
	}
	return x.tidy()
}

// Less reports whether x < y.
func (x Number) Less(y Number) bool {
	if x.e == y.e || x.m == 0 || y.m == 0 {
		return x.m < y.m
	}
	return x.e < y.e
}

// Float returns the nearest float64, which may be 0 or +Inf.
func (x Number) Float() float64 {
	if x.e == 0 {
		return x.m
	}
	return math.Ldexp(x.m, 512*min(max(x.e, -4), 4))
}

// From converts a list.
func From(xs []float64) []Number {
	out := make([]Number, len(xs))
	for i, x := range xs {
		out[i] = Of(x)
	}
	return out
}

// Floats converts a list back.
func Floats(xs []Number) []float64 {
	out := make([]float64, len(xs))
	for i, x := range xs {
		out[i] = x.Float()
	}
	return out
}

// Normalise scales a list to sum to 1.
func Normalise(xs []Number) {
	total := sum(xs)
	for i, x := range xs {
		xs[i] = x.Div(total)
	}
}

// sum adds by halves, so that rounding grows only with the logarithm of the length.
func sum(xs []Number) (total Number) {
	if len(xs) > 64 {
		return sum(xs[:len(xs)/2]).Add(sum(xs[len(xs)/2:]))
	}
	for _, x := range xs {
		total = total.Add(x)
	}
	return total
}
