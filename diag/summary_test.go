package diag

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/carlo-mc/carlo/draws"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func summarise(t *draws.Table) *Summary { return must(Summarise(context.Background(), t, Settings{})) }

// readCase reads a file of 4 chains whose first columns are chain and draw.
func readCase(name string) *draws.Table {
	file := must(os.Open("testdata/" + name))
	defer file.Close()
	rows := must(csv.NewReader(file).ReadAll())
	t := draws.New(4, (len(rows)-1)/4, rows[0][2:], nil)
	for i, row := range rows[1:] {
		for j, cell := range row[2:] {
			t.Variables[j].Values[i] = must(strconv.ParseFloat(cell, 64))
		}
	}
	return t
}

// autoregressive returns chains of standard normals with the given lag-1 autocorrelation.
func autoregressive(r *rand.Rand, chains, n, variables int, rho float64) *draws.Table {
	names := make([]string, variables)
	for i := range names {
		names[i] = fmt.Sprintf("x[%d]", i+1)
	}
	t := draws.New(chains, n, names, nil)
	innovation := math.Sqrt(1 - rho*rho)
	for _, v := range t.Variables {
		for chain := range slices.Chunk(v.Values, n) {
			x := r.NormFloat64()
			for i := range chain {
				x = rho*x + innovation*r.NormFloat64()
				chain[i] = x
			}
		}
	}
	return t
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }

func TestMatchesArviZ(t *testing.T) {
	var expected struct {
		Files map[string]map[string]map[string]*float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	for file, variables := range expected.Files {
		table := readCase(file)
		for i, v := range summarise(table).Variables {
			want := variables[v.Name]
			if v.Name == "constant" {
				want["ess_bulk"], want["ess_tail"] = nil, nil
			} else if ess := ESS(table.Variables[i].Values, 4); !near(v.SD/math.Sqrt(ess), v.MCSEMean, 1e-9) {
				t.Errorf("%s: ESS %v does not give the MCSE %v", v.Name, ess, v.MCSEMean)
			}
			for key, got := range map[string]float64{
				"rhat": v.RHat, "ess_bulk": v.ESSBulk, "ess_tail": v.ESSTail, "mcse_mean": v.MCSEMean, "mcse_sd": v.MCSESD,
			} {
				if want[key] == nil && !math.IsNaN(got) {
					t.Errorf("%s: %s is %v, want NaN", v.Name, key, got)
				} else if want[key] != nil && !near(got, *want[key], 1e-6) {
					t.Errorf("%s: %s is %v, want %v", v.Name, key, got, *want[key])
				}
			}
		}
	}
}

func TestMomentsUseEveryDraw(t *testing.T) {
	v := Describe([]float64{1, 2, 100, 4, 5}, 1)
	got, want := []float64{v.Mean, v.SD, v.Q5, v.Median, v.Q95}, []float64{22.4, math.Sqrt(1884.3), 1.2, 4, 81}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-14) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyScale(t *testing.T) {
	values := autoregressive(seeded(1), 3, 201, 1, 0.5).Variables[0].Values
	want := Describe(values, 3)
	for _, c := range []struct{ scale, shift float64 }{{1e-310, 0}, {1e-200, 0}, {1e200, 0}, {4e307, 0}, {1, 1e9}} {
		moved := make([]float64, len(values))
		for i, x := range values {
			moved[i] = x*c.scale + c.shift
		}
		v := Describe(moved, 3)
		if !near(v.SD/c.scale, want.SD, 1e-6) || !near(v.MCSEMean/c.scale, want.MCSEMean, 1e-6) ||
			!near(v.MCSESD/c.scale, want.MCSESD, 1e-6) || !near(v.ESSBulk, want.ESSBulk, 1e-6) || !near(v.RHat, want.RHat, 1e-4) {
			t.Errorf("%v: got %+v, want it to follow %+v", c, v, want)
		}
	}
}

func TestSortsAnySpread(t *testing.T) {
	r := seeded(2)
	for name, draw := range map[string]func() float64{
		"normal":   r.NormFloat64,
		"wide":     func() float64 { return math.Copysign(math.Exp(100*r.NormFloat64()), r.NormFloat64()) },
		"clusters": func() float64 { return float64(r.IntN(3)) + 1e-13*r.Float64() },
		"ties":     func() float64 { return math.Round(r.NormFloat64()) },
		"extreme":  func() float64 { return (2*r.Float64() - 1) * math.MaxFloat64 },
	} {
		for _, n := range []int{5, 100, 4001, 70_000} {
			values := make([]float64, n)
			for i := range values {
				values[i] = draw()
			}
			var ranks ranking
			ranks.sort(values, slices.Min(values), slices.Max(values))
			if !slices.Equal(ranks.sorted, slices.Sorted(slices.Values(values))) {
				t.Fatalf("%d %s values are not sorted", n, name)
			}
			for i, it := range ranks.order {
				if values[it.place()] != ranks.sorted[i] {
					t.Fatalf("%d %s values: rank %d has the wrong place", n, name, i)
				}
			}
		}
	}
}

func TestCovariancesAtEveryLag(t *testing.T) {
	const chains, half = 3, directLags + 77
	values := autoregressive(seeded(3), chains, 2*half, 1, 0.999).Variables[0].Values
	w := acquire(chains, 2*half)
	w.interleave(values)
	w.standardise(0, 1)
	for lag := range half {
		want := 0.0
		for x := range slices.Chunk(values, half) {
			mean := sum(x) / half
			for i := range half - lag {
				want += (x[i] - mean) * (x[i+lag] - mean) / float64(len(values))
			}
		}
		if got := w.series.covariance(lag); math.Abs(got-want) > 1e-12 {
			t.Fatalf("lag %d: got %v, want %v", lag, got, want)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	table := autoregressive(seeded(4), 4, 500, 100, 0.7)
	threaded := must(Summarise(context.Background(), table, Settings{Threads: 4}))
	if !reflect.DeepEqual(summarise(table).Variables, threaded.Variables) {
		t.Error("the summaries differ")
	}
}

func BenchmarkSummarise(b *testing.B) {
	table := autoregressive(seeded(5), 16, 250, 100, 0.3)
	for b.Loop() {
		summarise(table)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(100*b.N), "µs/variable")
}
