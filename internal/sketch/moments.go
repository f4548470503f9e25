package sketch

import "math"

// Moments holds the count, mean and spread of some values. Its last bits depend on the order of
// merging, so merge blocks in a fixed order. The zero value is empty.
type Moments struct {
	Count   int64
	Mean    float64
	Squares float64 // of the distances from the mean
}

// MomentsOf returns the moments of a block of values.
func MomentsOf(values []float64) Moments {
	if len(values) == 0 {
		return Moments{}
	}
	n := float64(len(values))
	first, _ := sums(values, 0)
	rest, squares := sums(values, first/n)
	if math.IsInf(first, 0) {
		rest = 0
	}
	return Moments{int64(len(values)), first/n + rest/n, squares - float64(rest*rest)/n}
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
	m.Squares += other.Squares + float64(gap*gap*share*float64(m.Count))
	m.Mean += float64(gap * share)
	m.Count += other.Count
}

// SD returns the sample standard deviation, which is NaN for fewer than two values.
func (m Moments) SD() float64 {
	if m.Count < 2 {
		return math.NaN()
	}
	return math.Sqrt(max(m.Squares, 0) / float64(m.Count-1))
}
