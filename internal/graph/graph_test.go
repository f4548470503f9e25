package graph_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
)

func at(f *graph.Function, x ...float64) []float64 {
	args := make([]graph.Value, len(x))
	for i, v := range x {
		args[i] = graph.Const(v)
	}
	var y []float64
	for _, v := range f.Apply(args...) {
		y = append(y, v.Float())
	}
	return y
}

func withGradient(inputs int, build func(x []graph.Value) graph.Value) *graph.Function {
	return graph.Trace(inputs, func(x []graph.Value) []graph.Value {
		y := build(x)
		return append([]graph.Value{y}, graph.Gradient(y, x)...)
	})
}

func TestEqualExpressionsShareANode(t *testing.T) {
	g := graph.New()
	x, y := g.Input(), g.Input()
	build := func() []graph.Value {
		values := []graph.Value{graph.Affine(1, []float64{2, 3}, []graph.Value{x, y}), x.ShiftLeft(1), x.ShiftLeft(2)}
		for i := range 1000 {
			values = append(values, x.Scale(float64(i+2)), values[i].Sub(y))
		}
		return values
	}
	first, size := build(), g.Len()
	seen := map[graph.Value]bool{}
	for i, v := range build() {
		if v != first[i] || seen[v] {
			t.Fatalf("value %d is not a node of its own, or was built twice", i)
		}
		seen[v] = true
	}
	if g.Len() != size {
		t.Errorf("the graph grew from %d to %d nodes", size, g.Len())
	}
}

var cube = &graph.Func{
	Name: "cube", Arity: 1,
	Expand:   func(x graph.Args) graph.Value { return x[0].Square().Mul(x[0]) },
	Partials: func(x graph.Args, _ graph.Value) graph.Args { return graph.Args{x[0].Square().Scale(3)} },
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	steps := []func(a, b, c graph.Value) graph.Value{
		func(a, b, _ graph.Value) graph.Value { return a.Add(b) },
		func(a, b, _ graph.Value) graph.Value { return a.Sub(b.Neg()) },
		func(a, b, _ graph.Value) graph.Value { return a.Mul(b) },
		func(a, b, _ graph.Value) graph.Value { return a.Div(b.Square().Shift(1)) },
		func(a, _, _ graph.Value) graph.Value { return a.Abs().Shift(1).Sqrt() },
		func(a, b, c graph.Value) graph.Value { return a.Min(b).Max(c.Scale(0.5)) },
		func(a, b, c graph.Value) graph.Value { return a.Less(graph.Const(0.3)).Select(b, c) },
		func(a, _, _ graph.Value) graph.Value { return cube.Apply(a.Div(a.Square().Shift(1))) },
		func(a, b, c graph.Value) graph.Value {
			return graph.Affine(1, []float64{0.5, -0.3, 0}, []graph.Value{a, b, c})
		},
		graph.Value.FMA,
	}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		f := withGradient(3, func(values []graph.Value) graph.Value {
			pick := func() graph.Value { return values[r.IntN(len(values))] }
			for range 12 {
				values = append(values, steps[r.IntN(len(steps))](values[len(values)-1], pick(), pick()))
			}
			return values[len(values)-1]
		}).Expand()
		x := []float64{r.Float64(), -r.Float64(), r.NormFloat64()}
		y := at(f, x...)
		for i := range x {
			const step = 1e-6
			x[i] += step
			above := at(f, x...)[0]
			x[i] -= 2 * step
			slope := (above - at(f, x...)[0]) / (2 * step)
			x[i] += step
			if math.Abs(slope-y[1+i]) > 1e-7*(1+math.Abs(slope)+math.Abs(y[0])) {
				t.Errorf("seed %d: derivative %d is %v, but the slope is %v", seed, i, y[1+i], slope)
			}
		}
	}
}

func TestSideNotTakenLeaksNoNaN(t *testing.T) {
	f := withGradient(1, func(x []graph.Value) graph.Value {
		return x[0].Greater(graph.Const(0)).Select(x[0].Sqrt(), x[0].Square().Neg())
	})
	for _, c := range [][3]float64{{-1, -1, 2}, {4, 2, 0.25}, {0, 0, 0}} {
		if y := at(f, c[0]); y[0] != c[1] || y[1] != c[2] {
			t.Errorf("at %v: got %v, want %v", c[0], y, c[1:])
		}
	}
}
