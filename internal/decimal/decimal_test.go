package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestSpelling(t *testing.T) {
	for _, want := range strings.Fields(`0 -0 7 -12 1000000 9007199254740991 0.1 -0.5 0.3 1.5 123.456 0.00001 0.000012
		1e-06 -1.25e-07 1e-30 12345678.9 123456789.25 4503599627370495.5 1e+22 5e-324 0.30000000000000004 inf -inf nan`) {
		x, _ := strconv.ParseFloat(want, 64)
		if got := string(Append([]byte("x,"), x)); got != "x,"+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRoundTripsWithFewestDigits(t *testing.T) {
	digits := func(text string) int {
		mantissa, _, _ := strings.Cut(text, "e")
		return len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0"))
	}
	var text []byte
	check := func(x float64) {
		text = Append(text[:0], x)
		if back, err := strconv.ParseFloat(string(text), 64); err != nil || back != x && !math.IsNaN(x) {
			t.Fatalf("%v is written as %s", x, text)
		}
		if x-x == 0 && digits(string(text)) > digits(strconv.FormatFloat(x, 'e', -1, 64)) { //nolint:staticcheck // finite
			t.Fatalf("%v is written at length as %s", x, text)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		check(math.Float64frombits(r.Uint64()))
		check(math.Ldexp(r.NormFloat64(), r.IntN(200)-140))
		check(math.Ldexp(float64(r.IntN(1000)), r.IntN(200)-140))
		check(float64(r.IntN(100_000)) / math.Pow10(r.IntN(23)))
	}
	for power := -200; power < 70; power++ {
		for _, x := range []float64{math.Ldexp(1, power), math.Pow10(power)} {
			check(x)
			check(math.Nextafter(x, 0))
			check(math.Nextafter(x, math.Inf(1)))
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	xs := make([]float64, 1<<16)
	for i := range xs {
		xs[i] = r.NormFloat64()
	}
	text := make([]byte, 0, MaxLen)
	b.Run("decimal", func(b *testing.B) {
		for i := range b.N {
			Append(text, xs[i&(1<<16-1)])
		}
	})
	b.Run("strconv", func(b *testing.B) {
		for i := range b.N {
			strconv.AppendFloat(text, xs[i&(1<<16-1)], 'g', -1, 64)
		}
	})
}
