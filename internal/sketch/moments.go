package sketch

import (
	"math"
	"slices"
)

// Moments holds the count, mean and spread of some values. Its last bits depend on the order of
// merging, so merge blocks in a fixed order. The zero value is empty.
type Moments struct {
	Count  int64
	Mean   float64
	Spread float64 // the root of the sum of squared distances from the mean, which itself may overflow or underflow
}

// MomentsOf returns the moments of a block of values.
func MomentsOf(values []float64) Moments {
	if len(values) == 0 {
		return Moments{}
	}
	m := momentsOf(values)
	if m.Spread > 0x1p-400 && m.Spread < 0x1p400 {
		return m
	}
	largest := max(slices.Max(values), -slices.Min(values))
	if _, exponent := math.Frexp(largest); exponent < -200 || exponent > 200 {
		scaled := make([]float64, len(values))
		for i, x := range values {
			scaled[i] = math.Ldexp(x, -exponent)
		}
		m = momentsOf(scaled)
		m.Mean, m.Spread = math.Ldexp(m.Mean, exponent), math.Ldexp(m.Spread, exponent)
	}
	return m
}

// momentsOf is MomentsOf for values whose squares are within the range of float64.
func momentsOf(values []float64) Moments {
	n := float64(len(values))
	first, _ := sums(values, 0)
	rest, squares := sums(values, first/n)
	if math.IsInf(first, 0) {
		rest = 0
	}
	return Moments{int64(len(values)), first/n + rest/n, math.Sqrt(max(squares-float64(rest*rest)/n, 0))}
}

// sums returns the sum of x − origin and that of its square, in chains that do not wait on each other.
func sums(values []float64, origin float64) (sum, squares float64) {
	var sum2, squares2 float64
	for ; len(values) > 3; values = values[4:] {
		a, b, c, d := values[0]-origin, values[1]-origin, values[2]-origin, values[3]-origin
		sum, squares = sum+(a+b), squares+(float64(a*a)+float64(b*b))
		sum2, squares2 = sum2+(c+d), squares2+(float64(c*c)+float64(d*d))
	}
	for _, x := range values {
		sum, squares = sum+(x-origin), squares+float64((x-origin)*(x-origin))
	}
	return sum + sum2, squares + squares2
}

// Merge adds the values that other describes.
func (m *Moments) Merge(other Moments) {
	if m.Count == 0 {
		*m = other
		return
	}
	share, gap := float64(other.Count)/float64(m.Count+other.Count), other.Mean-m.Mean
	m.Spread = math.Hypot(math.Hypot(m.Spread, other.Spread), gap*math.Sqrt(share*float64(m.Count)))
	m.Mean += float64(gap * share)
	m.Count += other.Count
}

// SD returns the sample standard deviation, which is NaN for fewer than two values.
func (m Moments) SD() float64 {
	if m.Count < 2 {
		return math.NaN()
	}
	return m.Spread / math.Sqrt(float64(m.Count-1))
}
