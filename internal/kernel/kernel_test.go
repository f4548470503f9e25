package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func randomNumbers(r *rand.Rand, n int) []float64 {
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2.5, math.Inf(1), math.Inf(-1), math.NaN(), 5e-324, 1e308}
	x := make([]float64, n)
	for i := range x {
		if x[i] = 3 * r.NormFloat64(); r.IntN(16) == 0 {
			x[i] = edges[r.IntN(len(edges))]
		}
	}
	return x
}

var sumAndProduct = graph.Pointwise("sum and product", 2, 2, func(in, out []float64) {
	out[0], out[1] = in[0]+in[1], in[0]*in[1]
})

// randomFunction uses every primitive. Its bit operations never see a NaN, whose bits may differ.
func randomFunction(r *rand.Rand, inputs, outputs, size int, calls bool) *graph.Function {
	tables := []*graph.Table{graph.NewTable(randomNumbers(r, 16)), graph.NewTable(randomNumbers(r, 100))}
	return graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		values := slices.Clone(x)
		pick := func() graph.Value {
			switch r.IntN(8) {
			case 0:
				if c := randomNumbers(r, 1)[0]; c != 0 { // adding a literal 0 keeps the sign of a zero
					return graph.Const(c)
				}
			case 1, 2, 3:
				return values[r.IntN(len(values))]
			}
			return values[len(values)-1-r.IntN(min(len(values), 4))]
		}
		word := func() graph.Value { return pick().Min(graph.Const(1e300)) }
		number := func(v graph.Value) graph.Value {
			return v.Xor(v.ShiftRight(12)).And(graph.Bits(1<<52 - 1)).Or(graph.Const(1))
		}
		conditions := []graph.Cond{x[0].Less(graph.Const(0))}
		condition := func() graph.Cond { return conditions[r.IntN(len(conditions))] }
		builders := []func() graph.Value{
			func() graph.Value { return pick().Add(pick()) },
			func() graph.Value { return pick().Sub(pick()) },
			func() graph.Value { return pick().Mul(pick()) },
			func() graph.Value { return pick().Div(pick()) },
			func() graph.Value { return pick().Abs().Sqrt() },
			func() graph.Value { return pick().FMA(pick(), pick()) },
			func() graph.Value { return pick().Neg().FMA(pick(), pick()) },
			func() graph.Value { return pick().FMA(pick(), pick().Neg()) },
			func() graph.Value { return pick().FMA(pick().Neg(), pick().Neg()) },
			func() graph.Value { return pick().Min(pick()) },
			func() graph.Value { return pick().Max(pick()) },
			func() graph.Value { return pick().Floor().Add(pick().Round()) },
			func() graph.Value { return condition().Select(pick(), pick()) },
			func() graph.Value { return condition().And(condition().Not()).Or(condition()).Select(pick(), pick()) },
			func() graph.Value {
				conditions = append(conditions, pick().Less(pick()), pick().LessEq(pick()), pick().Equal(pick()))
				return conditions[len(conditions)-1-r.IntN(3)].Select(pick(), pick())
			},
			func() graph.Value { return number(word().IntAdd(word()).RotateLeft(r.IntN(64))) },
			func() graph.Value { return number(word().IntSub(word().ShiftLeft(r.IntN(64)))) },
			func() graph.Value { return number(word().Mul32(word())) },
			func() graph.Value { return tables[r.IntN(2)].Lookup(word()) },
		}
		if calls {
			builders = append(builders, func() graph.Value { return sumAndProduct.Call(pick(), pick())[r.IntN(2)] })
		}
		for range size {
			values = append(values, builders[r.IntN(len(builders))]())
		}
		results := make([]graph.Value, outputs)
		for i := range results {
			results[i] = pick()
		}
		return results
	})
}

// A randomLoop feeds a random function from every kind of address, and writes to every kind.
type randomLoop struct {
	turns, unroll, states, sums int
	f                           *graph.Function
	from, to                    []int32
}

const (
	sharedRows   = 5
	otherInputs  = 6
	otherOutputs = 4
)

func newRandomLoop(r *rand.Rand) randomLoop {
	l := randomLoop{turns: 1 + r.IntN(9), unroll: 1, sums: r.IntN(3) * r.IntN(20)}
	if r.IntN(2) == 0 {
		l.unroll += r.IntN(4)
	} else {
		l.states = r.IntN(4) * r.IntN(12)
	}
	l.f = randomFunction(r, otherInputs+l.states, otherOutputs+l.states+l.sums, 1+r.IntN(1<<r.IntN(10)), r.IntN(4) == 0)
	for range l.turns {
		l.from, l.to = append(l.from, r.Int32N(sharedRows)), append(l.to, r.Int32N(sharedRows))
	}
	return l
}

func (c randomLoop) program() *kernel.Program {
	p := kernel.NewProgram()
	stream, numbers, shared, scattered, state := p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(c.turns)
	l.Unroll(c.unroll)
	x := []graph.Value{
		l.Load(stream.Each(0, 2)), l.Broadcast(numbers.Each(c.turns-1, -1)), l.Broadcast(numbers.At(0)),
		l.Load(shared.At(1)), l.Load(shared.At(2)), l.Load(shared.Indexed(c.from)),
	}
	for i := range c.states {
		x = append(x, l.Load(state.At(i)))
	}
	y := c.f.Apply(x...)
	l.Store(stream.Each(0, 2), y[0])
	l.Store(stream.Each(1, 2), y[1])
	l.Accumulate(scattered.Indexed(c.to), y[2], y[3])
	for i, v := range y[otherOutputs:] {
		if i < c.states {
			l.Store(state.At(i), v)
		} else {
			l.Accumulate(state.At(i), v, y[0])
		}
	}
	return p
}

// reference does what the program should, one lane at a time, by folding numbers.
func (c randomLoop) reference(lanes int, memory [][]float64) {
	stream, numbers, shared, scattered, state := memory[0], memory[1], memory[2], memory[3], memory[4]
	for lane := range lanes {
		for turn := range c.turns {
			at := func(buffer []float64, row int) *float64 { return &buffer[row*lanes+lane] }
			var x []graph.Value
			for _, v := range []float64{
				*at(stream, 2*turn), numbers[c.turns-1-turn], numbers[0], *at(shared, 1), *at(shared, 2), *at(shared, int(c.from[turn])),
			} {
				x = append(x, graph.Const(v))
			}
			for i := range c.states {
				x = append(x, graph.Const(*at(state, i)))
			}
			y := c.f.Apply(x...)
			add := func(sum *float64, a, b graph.Value) { *sum = math.FMA(a.Float(), b.Float(), *sum) }
			*at(stream, 2*turn), *at(stream, 2*turn+1) = y[0].Float(), y[1].Float()
			add(at(scattered, int(c.to[turn])), y[2], y[3])
			for i, v := range y[otherOutputs:] {
				if i < c.states {
					*at(state, i) = v.Float()
				} else {
					add(at(state, i), v, y[0])
				}
			}
		}
	}
}

func TestBackendsMatchFoldedNumbers(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		c := newRandomLoop(r)
		lanes := 8 * (1 + r.IntN(4))
		var start [][]float64
		for _, size := range []int{2 * c.turns * lanes, c.turns, sharedRows * lanes, sharedRows * lanes, (c.states + c.sums) * lanes} {
			start = append(start, randomNumbers(r, size))
		}
		fresh := func() [][]float64 {
			memory := slices.Clone(start)
			for i := range memory {
				memory[i] = slices.Clone(memory[i])
			}
			return memory
		}
		want := fresh()
		c.reference(lanes, want)
		for _, backend := range kernel.Available() {
			k, got := c.program().CompileFor(backend, lanes), fresh()
			if k.Backend() != backend {
				t.Fatalf("seed %d: asked for %s, got %s", seed, backend, k.Backend())
			}
			k.NewMachine().Run(0, got...)
			for i := range want {
				for j, w := range want[i] {
					if !same(got[i][j], w) {
						t.Errorf("seed %d, %s: buffer %d has %v at %d, want %v", seed, backend, i, got[i][j], j, w)
						break
					}
				}
			}
		}
	}
}

// runningSum carries a sum of its input over a given number of turns.
func runningSum(unroll int) *kernel.Program {
	p := kernel.NewProgram()
	x, sum := p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	l.Unroll(unroll)
	l.Accumulate(sum.At(0), l.Load(x.Each(0, 1)), graph.Const(1))
	return p
}

func TestLongLoopsSurviveCollectionOnManyGoroutines(t *testing.T) {
	const lanes, turns = 8, 100_003
	x := slices.Repeat([]float64{1}, lanes*turns)
	for _, backend := range kernel.Available() {
		k := runningSum(4).CompileFor(backend, lanes)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				sum := make([]float64, lanes)
				runtime.GC()
				k.NewMachine().Run(turns, x, sum)
				if sum[0] != turns || sum[lanes-1] != turns {
					t.Errorf("%s: sums are %v, want %d", backend, sum, turns)
				}
			})
		}
		group.Wait()
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	x, sum := make([]float64, 80), make([]float64, 8)
	for _, backend := range kernel.Available() {
		m := runningSum(1).CompileFor(backend, 8).NewMachine()
		if n := testing.AllocsPerRun(10, func() { m.Run(10, x, sum) }); n != 0 {
			t.Errorf("%s: %v allocations a run", backend, n)
		}
	}
}

func TestRunRefusesShortBuffers(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); got != "kernel: a loop reaches outside its buffer" {
			t.Errorf("recovered %s", got)
		}
	}()
	runningSum(1).Compile(8).NewMachine().Run(11, make([]float64, 87), make([]float64, 8))
}

func TestCompactDropsNaNs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		x := randomNumbers(r, n)
		for range n / 3 {
			x[r.IntN(n)] = math.NaN()
		}
		want := slices.DeleteFunc(slices.Clone(x), math.IsNaN)
		if got := x[:kernel.Compact(x, x)]; !slices.EqualFunc(got, want, same) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
