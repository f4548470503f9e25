package sketch

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func sample(n int, draw func(r *rand.Rand) float64) []float64 {
	r, values := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range values {
		values[i] = draw(r)
	}
	return values
}

var streams = map[string]func(r *rand.Rand) float64{
	"normal":      (*rand.Rand).NormFloat64,
	"far Cauchy":  func(r *rand.Rand) float64 { return 1e9 + r.NormFloat64()/r.NormFloat64() },
	"far modes":   func(r *rand.Rand) float64 { return 1e6*float64(r.IntN(3)) + r.NormFloat64() },
	"many scales": func(r *rand.Rand) float64 { return -math.Pow(r.Float64(), 50) },
	"counts":      func(r *rand.Rand) float64 { return math.Floor(20 * r.ExpFloat64()) },
	"atoms":       func(r *rand.Rand) float64 { return 0.1 * float64(r.IntN(7)) },
}

func TestQuantilesAreWithinSamplingError(t *testing.T) {
	const n = 200_001
	for name, draw := range streams {
		values := sample(n, draw)
		q := NewQuantiles(values)
		q.Add(values)
		slices.Sort(values)
		for _, p := range []float64{0, 0.001, 0.05, 0.5, 0.95, 1} {
			rank, slack := int(math.Round(p*(n-1))), int(math.Sqrt(n*p*(1-p))/2)
			if got := q.At(p); !(values[rank-slack] <= got && got <= values[rank+slack]) {
				t.Errorf("%s: quantile %v is %v, want %v", name, p, got, values[rank])
			}
		}
	}
}

func TestMergingInAnyOrderGivesOneAnswer(t *testing.T) {
	for _, n := range []int{1000, exactLimit + 1, 5 * exactLimit} {
		values := sample(n, streams["far Cauchy"])
		whole, merged := NewQuantiles(values), NewQuantiles(values)
		whole.Add(values)
		var moments Moments
		for _, part := range [][]float64{values[n/2:], values[:7], nil, values[7 : n/2]} {
			q := whole.Empty(n)
			q.Add(part)
			merged.Merge(q)
			moments.Merge(MomentsOf(part))
		}
		for _, p := range []float64{0.05, 0.5, 0.95} {
			if merged.At(p) != whole.At(p) {
				t.Errorf("n = %d: quantile %v is %v merged and %v whole", n, p, merged.At(p), whole.At(p))
			}
		}
		if mean, sd := stat.MeanStdDev(values, nil); math.Abs(moments.Mean/mean-1) > 1e-13 || math.Abs(moments.SD()/sd-1) > 1e-9 {
			t.Errorf("n = %d: mean %v and sd %v, want %v and %v", n, moments.Mean, moments.SD(), mean, sd)
		}
	}
}

// The first block of a very long vector has few draws.
func TestFewFirstValuesGiveACentre(t *testing.T) {
	values := sample(2*exactLimit, func(r *rand.Rand) float64 { return 1e6 + r.NormFloat64() })
	q := NewQuantiles(values[:13])
	if q.Add(values); math.Abs(q.At(0.95)-1e6-1.645) > 0.05 {
		t.Errorf("the quantile at 0.95 is %v", q.At(0.95))
	}
}

func TestFewValuesAndNaN(t *testing.T) {
	q := NewQuantiles(nil)
	if q.Add([]float64{4, 1, 2, math.Inf(1), 3}); q.At(0.375) != 2.5 || q.At(0.75) != 4 {
		t.Errorf("quantiles are %v and %v, want 2.5 and 4", q.At(0.375), q.At(0.75))
	}
	for _, more := range [][]float64{{math.NaN()}, make([]float64, exactLimit)} {
		if q.Add(more); !math.IsNaN(q.At(0.5)) {
			t.Errorf("a NaN gave the median %v", q.At(0.5))
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	values, q := sample(1<<14, streams["normal"]), NewQuantiles(nil)
	for b.Loop() {
		q.Add(values)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(values)), "ns/value")
}

func TestMomentsAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-200, 1, 1e300} {
		m := MomentsOf([]float64{scale, 2 * scale})
		m.Merge(MomentsOf([]float64{3 * scale, 4 * scale, 5 * scale}))
		if !(math.Abs(m.Mean/scale-3) < 1e-14 && math.Abs(m.SD()/scale-math.Sqrt(2.5)) < 1e-14) {
			t.Errorf("at the scale %v the mean is %v and the sd %v", scale, m.Mean, m.SD())
		}
	}
}
