package decimal

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestSpelling(t *testing.T) {
	for want := range strings.FieldsSeq(`0 -0 7 -12 1000000 9007199254740991 0.1 -0.5 0.3 1.5 123.456 0.00001 0.000012
		1e-06 -1.25e-07 1e-30 12345678.9 123456789.25 4503599627370495.5 1e+22 5e-324 0.30000000000000004 inf -inf nan`) {
		x, _ := strconv.ParseFloat(want, 64)
		if got := string(Append([]byte("x,"), x)); got != "x,"+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func checkKernel(t *testing.T, numbers []float64) {
	t.Helper()
	f := Formatter{machine: spellingKernel().NewMachine()} // on any back end
	i := 0
	for line := range strings.Lines(string(f.AppendRows(nil, numbers, 1, ','))) {
		if want := string(Append(nil, numbers[i])) + "\n"; line != want {
			t.Fatalf("%x is written as %q, want %q", numbers[i], line, want)
		}
		i++
	}
	if i != len(numbers) {
		t.Errorf("%d numbers of %d are written", i, len(numbers))
	}
}

func TestKernelSpellsAsAppendDoes(t *testing.T) {
	numbers := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), -math.MaxFloat64, 5e-324}
	for power := -400; power < 70; power++ {
		for _, x := range []float64{math.Ldexp(1, power), math.Pow10(power), 5 * math.Pow10(power), (1e8 - 1) * math.Pow10(power)} {
			numbers = append(numbers, x, -x, math.Nextafter(x, 0), math.Nextafter(x, math.Inf(1)))
		}
	}
	checkKernel(t, numbers)
	rounds, r := 1, rand.New(rand.NewPCG(1, 2))
	if os.Getenv("CARLO_LONG") != "" {
		rounds = 100
	}
	for range rounds {
		numbers = numbers[:0]
		for range 50_000 {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(math.Ldexp(r.NormFloat64(), r.IntN(400)-340), 'e', r.IntN(17), 64), 64)
			numbers = append(numbers, rounded, math.Float64frombits(r.Uint64()), math.Ldexp(r.NormFloat64(), r.IntN(400)-340),
				math.Ldexp(float64(r.IntN(1000)), r.IntN(200)-140), float64(r.Uint64()>>r.IntN(64))/math.Pow10(r.IntN(23)),
				float64(float32(r.NormFloat64())), math.Nextafter(float64(r.IntN(1e8)), 0))
		}
		checkKernel(t, numbers)
	}
}

func TestRowsEndInNewlines(t *testing.T) {
	for _, width := range []int{1, 3, batchSize, batchSize + 1, 1000} {
		for _, rows := range []int{0, 2, 700} {
			want := strings.Repeat(strings.Repeat("0\t", width-1)+"0\n", rows)
			if got := new(Formatter).AppendRows([]byte("x"), make([]float64, width*rows), width, '\t'); string(got) != "x"+want {
				t.Errorf("%d rows of %d are wrong", rows, width)
			}
		}
	}
}

func BenchmarkAppendRows(b *testing.B) {
	r, numbers := rand.New(rand.NewPCG(1, 2)), make([]float64, 1<<12)
	for i := range numbers {
		numbers[i] = r.NormFloat64()
	}
	var f Formatter
	var text []byte
	for b.Loop() {
		text = f.AppendRows(text[:0], numbers, 16, ',')
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(numbers)), "ns/number")
}
