package fuse

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/vmath"
)

const lanes = 16

type model func(r *rand.Rand, x []graph.Value, n int) graph.Value

func normal(y, mu, sigma graph.Value) graph.Value {
	return y.Sub(mu).Div(sigma).Square().Scale(-0.5).Sub(vmath.Log(sigma))
}

// overRows adds a term for each of n rows, one at a time as a scalar loop does.
func overRows(n int, term func(i int) graph.Value) graph.Value {
	var total graph.Value
	for i := range n {
		total = total.Add(term(i))
	}
	return total
}

// datum is often 0, 1 or a repeat, as real data is.
func datum(r *rand.Rand) float64 {
	if r.IntN(2) == 0 {
		return float64(r.IntN(4) - 1)
	}
	return r.NormFloat64()
}

func predictor(r *rand.Rand, x []graph.Value) graph.Value {
	return overRows(len(x), func(k int) graph.Value { return x[k].Scale(datum(r)) })
}

var sumAndProduct = func() *graph.Routine {
	r := graph.Pointwise("sum and product", 2, 2, func(in, out []float64) { out[0], out[1] = in[0]+in[1], in[0]*in[1] })
	r.Pullback = func(in, _, adjoints []graph.Value) []graph.Value {
		return []graph.Value{adjoints[1].FMA(in[1], adjoints[0]), adjoints[1].FMA(in[0], adjoints[0])}
	}
	return r
}()

var cube = func() *graph.Routine {
	r := graph.Pointwise("cube", 1, 1, func(in, out []float64) { out[0] = in[0] * in[0] * in[0] })
	r.Pullback = func(in, _, adjoints []graph.Value) []graph.Value {
		return []graph.Value{in[0].Square().Scale(3).Mul(adjoints[0])}
	}
	return r
}()

const inputs = 48

var models = map[string]model{
	"constant": func(*rand.Rand, []graph.Value, int) graph.Value { return graph.Const(3) },
	"input":    func(_ *rand.Rand, x []graph.Value, _ int) graph.Value { return x[3] },
	"regression": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value { return normal(graph.Const(datum(r)), predictor(r, x[:5]), vmath.Exp(x[5])) })
	},
	"weighted collinear regression": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			mu := x[0].Add(x[1]).Scale(datum(r)).Add(x[2].Scale(0))
			return normal(graph.Const(datum(r)), mu, graph.Const(1+r.Float64())).Add(mu.Square().Mul(x[3]))
		})
	},
	"hierarchy": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		effect := func(j int) graph.Value { return x[4+j].Mul(vmath.Exp(x[1])).Add(x[0]) }
		prior := overRows(40, func(j int) graph.Value { return normal(x[4+j], graph.Const(0), graph.Const(1)) })
		return prior.Add(overRows(n, func(int) graph.Value {
			return normal(graph.Const(datum(r)), effect(r.IntN(40)).Add(x[2].Scale(datum(r))), vmath.Exp(x[3]))
		}))
	},
	"crossed effects": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			return normal(graph.Const(datum(r)), x[r.IntN(12)].Sub(x[r.IntN(12)]), vmath.Exp(x[20+r.IntN(2)]))
		})
	},
	"logistic": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			eta := predictor(r, x[:3]).Add(x[3+r.IntN(9)].Mul(x[12+r.IntN(9)]))
			return vmath.Log1pExp(eta.Scale(float64(2*r.IntN(2) - 1))).Neg()
		})
	},
	"logarithms": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			z := x[0].Shift(r.NormFloat64()).Square()
			return vmath.Log1p(z).Scale(-2.5).Add(vmath.Log(z.Scale(1e-200))).Add(vmath.LogSumExp(z, x[1]))
		})
	},
	"wide poisson": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			eta := predictor(r, x).Scale(0.1)
			return eta.Scale(float64(r.IntN(5))).Sub(vmath.Exp(eta))
		})
	},
	"recurrence": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		sigma := graph.Const(1)
		return overRows(n, func(int) graph.Value {
			y := graph.Const(r.NormFloat64())
			sigma = vmath.Exp(x[0]).Add(y.Sub(x[1]).Square().Scale(0.1)).Add(vmath.InvLogit(x[2]).Mul(sigma.Square())).Sqrt()
			return normal(graph.Const(datum(r)), x[1], sigma)
		})
	},
	"random walk": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		var level, decay graph.Value
		return overRows(n, func(i int) graph.Value {
			level, decay = level.Add(x[i%inputs].Scale(0.1)), decay.Scale(0.9).Shift(datum(r))
			if i == 0 {
				decay = x[0]
			}
			return normal(graph.Const(datum(r)), level, graph.Const(9)).Add(normal(graph.Const(1), decay, graph.Const(2)))
		})
	},
	"hidden Markov": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		a, b := x[0], x[1]
		for range n {
			y := graph.Const(r.NormFloat64())
			a, b = vmath.LogSumExp(a.Add(x[2]), b.Add(x[3])).Add(normal(y, x[6], graph.Const(2))),
				vmath.LogSumExp(a.Add(x[4]), b.Add(x[5])).Add(normal(y, x[7], vmath.Exp(x[8])))
		}
		return vmath.LogSumExp(a, b)
	},
	"filter": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		mean, variance := x[0], graph.Const(1)
		return overRows(n, func(int) graph.Value {
			total := variance.Add(vmath.Exp(x[1]))
			surprise, gain := graph.Const(r.NormFloat64()).Sub(mean), variance.Div(total)
			mean = mean.Add(gain.Mul(surprise)).Add(x[1+r.IntN(3)].Mul(gain)).Mul(vmath.InvLogit(x[2]))
			variance = variance.Sub(variance.Mul(gain)).Add(x[3].Square())
			return vmath.Log(total).Add(surprise.Square().Div(total)).Neg()
		})
	},
	"long sum inside a function": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return vmath.Log(overRows(5*n, func(int) graph.Value { return vmath.Exp(x[r.IntN(inputs)].Scale(r.NormFloat64())) }))
	},
	"long chain": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		v := x[0]
		for range n {
			v = v.Mul(vmath.InvLogit(x[1])).Shift(r.Float64()).Abs().Sqrt()
		}
		return v
	},
	"branches on shared values": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			v := x[r.IntN(inputs)]
			root := vmath.Log(v).Add(v.Sqrt())
			return v.Greater(graph.Const(0)).Select(root.Mul(x[0].Shift(r.Float64())), v.Square().Neg())
		})
	},
	"routines": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			pair := sumAndProduct.Call(x[r.IntN(4)], vmath.Exp(x[4+r.IntN(4)]))
			return cube.Call(pair[r.IntN(2)].Shift(r.Float64()))[0]
		})
	},
	"random terms": randomTerms,
}

// randomTerms repeats a few random smooth shapes over random operands, some of them earlier results.
func randomTerms(r *rand.Rand, x []graph.Value, n int) graph.Value {
	steps := []func(a, b graph.Value) graph.Value{
		graph.Value.Add, graph.Value.Sub, graph.Value.Mul, vmath.LogSumExp,
		func(a, b graph.Value) graph.Value { return a.Div(b.Square().Shift(1)) },
		func(a, b graph.Value) graph.Value { return a.Sub(b).Square() },
		func(a, b graph.Value) graph.Value { return a.FMA(b, a) },
		func(a, b graph.Value) graph.Value { return a.Scale(datum(r)).Add(b) },
	}
	pool, seed := slices.Clone(x), r.Uint64()
	return overRows(n, func(int) graph.Value {
		shape := rand.New(rand.NewPCG(seed, r.Uint64N(3)))
		values := []graph.Value{x[shape.IntN(4)], pool[r.IntN(len(pool))], pool[len(pool)-1], graph.Const(datum(r))}
		for range 1 + shape.IntN(5) {
			values = append(values, steps[shape.IntN(len(steps))](values[len(values)-1], values[shape.IntN(len(values))]))
		}
		last := values[len(values)-1]
		if shape.IntN(2) == 0 {
			pool = append(pool, vmath.InvLogit(last))
		}
		return last
	})
}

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

// codeSize estimates the instructions that the program for a model has, and those that it runs.
func codeSize(name string, n int) (written, run int) {
	r := rand.New(rand.NewPCG(1, 1))
	p := newPartition(simplify(graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		return []graph.Value{models[name](r, x, n)}
	})))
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
	for _, name := range []string{"logistic", "wide poisson", "recurrence", "hidden Markov", "filter", "long chain", "branches on shared values"} {
		if written, _ := codeSize(name, 20_000); written > 2000 {
			t.Errorf("%s: about %d instructions", name, written)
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
