package fuse

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

const lanes = 16

func evaluate(f *graph.Function, x []float64, lane int) []float64 {
	args := make([]graph.Value, inputs)
	for i := range args {
		args[i] = graph.Const(x[i*lanes+lane])
	}
	var values []float64
	for _, v := range f.Apply(args...) {
		values = append(values, v.Float())
	}
	return values
}

func forEachModel(t *testing.T, test func(t *testing.T, f *graph.Function, x []float64)) {
	for name, build := range models {
		t.Run(name, func(t *testing.T) {
			for seed, n := range []int{1, 7, 40, 131, 1003} {
				if testing.Short() && n > 200 {
					break
				}
				r := rand.New(rand.NewPCG(uint64(seed), 5))
				f := graph.Trace(inputs, func(x []graph.Value) []graph.Value { return []graph.Value{build(r, x, n)} })
				x := make([]float64, inputs*lanes)
				for i := range x {
					x[i] = 2*r.Float64() - 1
				}
				test(t, f, x)
			}
		})
	}
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

func TestGradientMatchesTheFlatGraph(t *testing.T) {
	forEachModel(t, func(t *testing.T, f *graph.Function, x []float64) {
		flat := graph.Trace(inputs, func(x []graph.Value) []graph.Value {
			y := f.Apply(x...)[0]
			return append([]graph.Value{y}, graph.Gradient(y, x)...)
		})
		var first []float64
		program := Gradient(f)
		for _, backend := range kernel.Available() {
			got := slices.Repeat([]float64{math.NaN()}, (1+inputs)*lanes)
			m := program.CompileFor(backend, lanes).NewMachine()
			for range 2 { // nothing may be left over from an earlier run
				m.Run(0, x, got[:lanes], got[lanes:])
			}
			if first == nil {
				first = got
			} else if !slices.Equal(got, first) {
				t.Fatalf("%d nodes: %s differs from %s", f.Graph().Len(), backend, kernel.Available()[0])
			}
		}
		sum := make([]float64, lanes)
		Sum(f).Compile(lanes).NewMachine().Run(0, x, sum)
		for _, lane := range []int{0, lanes - 1} {
			for i, want := range evaluate(flat, x, lane) {
				if got := first[i*lanes+lane]; !near(got, want, 1e-10) || i == 0 && !near(sum[lane], want, 1e-10) {
					t.Fatalf("%d nodes: output %d is %v, want %v", f.Graph().Len(), i, got, want)
				}
			}
		}
	})
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	forEachModel(t, func(t *testing.T, f *graph.Function, x []float64) {
		m := Gradient(f).Compile(lanes).NewMachine()
		value, gradient, unused := make([]float64, lanes), make([]float64, inputs*lanes), make([]float64, inputs*lanes)
		m.Run(0, x, value, gradient)
		const step = 1e-6
		for i := range inputs {
			moved := func(by float64) float64 {
				y := slices.Clone(x)
				y[i*lanes] += by
				m.Run(0, y, value, unused)
				return value[0]
			}
			slope := (moved(step) - moved(-step)) / (2 * step)
			rounding := 1e-13 * math.Abs(value[0]) / step
			if math.Abs(slope-gradient[i*lanes]) > rounding+1e-6*(1+math.Abs(slope)) {
				t.Fatalf("%d nodes: derivative %d is %v, but the slope is %v", f.Graph().Len(), i, gradient[i*lanes], slope)
			}
		}
	})
}

func TestValuesKeepTheirBits(t *testing.T) {
	forEachModel(t, func(t *testing.T, f *graph.Function, x []float64) {
		g := f.Graph()
		outputs := []graph.Value{f.Outputs()[0], graph.Const(2), f.Outputs()[0]}
		for id := graph.ID(0); int(id) < g.Len(); id += 7 {
			if g.Op(id) != graph.OpCall {
				outputs = append(outputs, g.Value(id))
			}
		}
		f = g.Function(outputs...)
		got := make([]float64, len(outputs)*lanes)
		Values(f).Compile(lanes).NewMachine().Run(0, x, got)
		for i, want := range evaluate(f, x, 3) {
			if got := got[i*lanes+3]; got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("%d nodes: output %d is %v, want %v", g.Len(), i, got, want)
			}
		}
	})
}

func partitionOf(name string, n int) *partition {
	r := rand.New(rand.NewPCG(1, 1))
	return newPartition(simplify(graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		return []graph.Value{models[name](r, x, n)}
	})))
}

// codeSize estimates the instructions that the program for a model has, and those that it runs.
func codeSize(name string, n int) (written, run int) {
	p := partitionOf(name, n)
	for _, s := range p.schedule() {
		for i, c := range s.clusters {
			if run += p.clusters[c].shape.size; i < s.period() {
				written += p.clusters[c].shape.size
			}
		}
	}
	return written, run
}

func TestCodeDoesNotGrowWithData(t *testing.T) {
	for _, name := range []string{"logistic", "wide poisson", "recurrence", "hidden Markov", "filter", "long chain", "branches on shared values", "large calls"} {
		if written, _ := codeSize(name, 20_000); written > 2000 {
			t.Errorf("%s: about %d instructions", name, written)
		}
	}
}

func TestWideStepsAndUnlikeRowsRoll(t *testing.T) {
	for name, n := range map[string]int{"many states": 24_000, "classes on a grid": 2000} {
		if written, run := codeSize(name, n); written > run/100 {
			t.Errorf("%s: about %d instructions, to run %d", name, written, run)
		}
	}
}

func TestRowsPassNothingThroughMemory(t *testing.T) {
	for _, name := range []string{"correlated rows", "many classes"} {
		if p := partitionOf(name, 1000); len(p.clusters) > len(p.outputs) {
			t.Errorf("%s: %d values are stored", name, len(p.clusters)-len(p.outputs))
		}
	}
}

func TestGaussianWorkDoesNotGrowWithData(t *testing.T) {
	for _, name := range []string{"regression", "weighted collinear regression", "hierarchy", "crossed effects"} {
		if _, run := codeSize(name, 20_000); run > 1000 {
			t.Errorf("%s: about %d instructions a point", name, run)
		}
	}
}

func TestReducedSquaresKeepSmallResiduals(t *testing.T) {
	// The normal equations would lose all digits here: Σy² is 1e21, and the answer 1e-3.
	const n, offset, noise = 1000, 1e9, 1.0 / 1024
	f := graph.Trace(2, func(x []graph.Value) []graph.Value {
		return []graph.Value{overRows(n, func(i int) graph.Value {
			y := offset + 2*float64(i) + noise*float64(2*(i%2)-1)
			return graph.Const(y).Sub(x[1].Scale(float64(i)).Add(x[0])).Square()
		})}
	})
	sum := []float64{0}
	Sum(f).Compile(1).NewMachine().Run(0, []float64{offset, 2}, sum)
	if want := n * noise * noise; math.Abs(sum[0]/want-1) > 1e-2 {
		t.Errorf("got %v, want %v", sum[0], want)
	}
}

func TestGradientAllocatesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	f := graph.Trace(inputs, func(x []graph.Value) []graph.Value { return []graph.Value{models["recurrence"](r, x, 100)} })
	m := Gradient(f).Compile(lanes).NewMachine()
	x, value, gradient := make([]float64, inputs*lanes), make([]float64, lanes), make([]float64, inputs*lanes)
	if n := testing.AllocsPerRun(5, func() { m.Run(0, x, value, gradient) }); n != 0 {
		t.Errorf("%v allocations a gradient", n)
	}
}

func BenchmarkGradient(b *testing.B) {
	for name, build := range models {
		trace := func() *graph.Function {
			r := rand.New(rand.NewPCG(1, 1))
			return graph.Trace(inputs, func(x []graph.Value) []graph.Value { return []graph.Value{build(r, x, 1000)} })
		}
		b.Run(name+"/compile", func(b *testing.B) {
			for b.Loop() {
				Gradient(trace()).Compile(lanes)
			}
		})
		b.Run(name+"/run", func(b *testing.B) {
			m := Gradient(trace()).Compile(lanes).NewMachine()
			x, value, gradient := kernel.Aligned(inputs*lanes), kernel.Aligned(lanes), kernel.Aligned(inputs*lanes)
			for i := range x {
				x[i] = 0.3
			}
			for b.Loop() {
				m.Run(0, x, value, gradient)
			}
		})
	}
}
