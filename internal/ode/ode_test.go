package ode

import (
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/lanetest"
	"github.com/carlo-mc/carlo/internal/vmath"
)

const lanes = 16

func settings(tolerance float64) Settings { return Settings{tolerance, tolerance, 10_000} }

// compile returns a function from each lane's inputs to its value and gradient.
func compile(inputs int, build func(x []graph.Value) graph.Value) func(points ...[]float64) [][]float64 {
	f := graph.Trace(inputs, func(x []graph.Value) []graph.Value { return []graph.Value{build(x)} })
	machine := fuse.Gradient(f).Compile(lanes).NewMachine()
	return func(points ...[]float64) [][]float64 {
		x, out := make([]float64, inputs*lanes), make([]float64, (1+inputs)*lanes)
		for i := range x {
			x[i] = points[i%lanes%len(points)][i/lanes]
		}
		machine.Run(0, x, out[:lanes], out[lanes:])
		results := make([][]float64, len(points))
		for i := range results {
			for row := range 1 + inputs {
				results[i] = append(results[i], out[row*lanes+i])
			}
		}
		return results
	}
}

func mustSolve(p Problem, s Settings) []graph.Value {
	states, err := Solve(p, s)
	if err != nil {
		panic(err)
	}
	return states
}

func TestTooManySensitivitiesAreRefused(t *testing.T) {
	const n = 150
	rates := graph.Trace(1+n, func(v []graph.Value) []graph.Value { return slices.Repeat([]graph.Value{graph.Sum(v[1:])}, n) })
	graph.Trace(n, func(initial []graph.Value) []graph.Value {
		if _, err := Solve(Problem{Rates: rates, Initial: initial, Times: []graph.Value{one}}, settings(1e-6)); err == nil {
			t.Error("a dense system of 150 states, each of which varies, was taken")
		}
		return nil
	})
}

// relaxation solves y′ = cos t − rate·(y − sin t), from the inputs: rate, y₀, start and end.
func relaxation(s Settings) func(x []graph.Value) graph.Value {
	return func(x []graph.Value) graph.Value {
		rates := graph.Trace(3, func(v []graph.Value) []graph.Value {
			return []graph.Value{vmath.Cos(v[0]).Sub(v[2].Mul(v[1].Sub(vmath.Sin(v[0]))))}
		})
		return mustSolve(Problem{rates, x[:1], x[2], x[1:2], []graph.Value{x[2].Shift(0.5), x[3]}}, s)[1]
	}
}

func exactRelaxation(x []graph.Value) graph.Value {
	return vmath.Sin(x[3]).Add(x[1].Sub(vmath.Sin(x[2])).Mul(vmath.Exp(x[0].Mul(x[2].Sub(x[3])))))
}

func TestSolutionsAndSensitivitiesMeetTheTolerance(t *testing.T) {
	points := [][]float64{{0.3, 2, 0, 10}, {-0.1, 1, -3, 4}, {50, 1, 1, 30}, {1e4, 2, 0, 10}, {1e8, -1, 0.5, 20}}
	want := compile(4, exactRelaxation)(points...)
	for _, tolerance := range []float64{1e-6, 1e-10} {
		for i, got := range compile(4, relaxation(settings(tolerance)))(points...) {
			for j := range got {
				// The slope at the end is the rate times an error in y.
				if bound := 20 * tolerance; !(math.Abs(got[j]-want[i][j]) < bound*max(1, float64(j/4)*points[i][0])) {
					t.Errorf("tolerance %v, inputs %v: number %d is %v, want %v", tolerance, points[i], j, got[j], want[i][j])
				}
			}
		}
	}
}

func TestLanesDoNotInteract(t *testing.T) {
	solve := compile(4, relaxation(settings(1e-6)))
	points := [][]float64{{0.3, 2, 0, 10}, {1e6, 2, 0, 7}, {math.NaN(), 1, 0, 1}, {-1e9, 1, 0, 1}, {1, 1, 0, math.Inf(1)}, {1, 1, 0, -1}}
	for i, together := range solve(points...) {
		if failed := math.IsNaN(together[0]); failed != (i >= 2) {
			t.Errorf("inputs %v give %v", points[i], together[0])
		} else if alone := solve(points[i])[0]; !failed && !slices.Equal(alone, together) {
			t.Errorf("inputs %v give %v alone, but %v among others", points[i], alone, together)
		}
	}
}

// The inputs are the start, y₀, the rate, the time at which a dose begins, and the end.
func TestLanesKeepApartAtASwitch(t *testing.T) {
	rates := graph.Trace(4, func(v []graph.Value) []graph.Value {
		return []graph.Value{v[0].Greater(v[3]).Indicator().Sub(v[2].Mul(v[1]))}
	})
	lanetest.Called(t, func(x []graph.Value) graph.Value {
		return mustSolve(Problem{rates, x[2:4], x[0], x[1:2], x[4:]}, settings(1e-6))[0]
	}, []float64{0, 2, 0.3, 5, 10}, []float64{0, 2, 1e4, 5, 10})
}

func TestTheLimitOnStepsGivesNaN(t *testing.T) {
	inputs := []graph.Value{one, one, zero, graph.Const(1000)}
	if y := relaxation(Settings{1e-6, 1e-6, 100})(inputs).Float(); !math.IsNaN(y) {
		t.Errorf("100 steps give %v", y)
	}
	if y := relaxation(settings(1e-6))(inputs).Float(); !(math.Abs(y-math.Sin(1000)) < 1e-5) {
		t.Errorf("10,000 steps give %v, want %v", y, math.Sin(1000))
	}
}

func robertson(s Settings) func(x []graph.Value) graph.Value {
	return func(x []graph.Value) graph.Value {
		rates := graph.Trace(7, func(v []graph.Value) []graph.Value {
			made, used := v[4].Mul(v[1]).Sub(v[6].Mul(v[2]).Mul(v[3])), v[5].Mul(v[2].Square())
			return []graph.Value{made.Neg(), made.Sub(used), used}
		})
		return mustSolve(Problem{rates, x, zero, []graph.Value{one, zero, zero}, []graph.Value{graph.Const(40), graph.Const(4e10)}}, s)[0]
	}
}

func TestRobertsonTakesFewSteps(t *testing.T) {
	const want = 0.7158270687 // at t = 40
	if got := compile(3, robertson(Settings{1e-10, 1e-10, 1000}))([]float64{0.04, 3e7, 1e4})[0]; !(math.Abs(got[0]-want) < 1e-9) {
		t.Errorf("got %v, want %v", got[0], want)
	}
}

func BenchmarkRobertson(b *testing.B) {
	solve := compile(3, robertson(settings(1e-10)))
	for b.Loop() {
		solve([]float64{0.04, 3e7, 1e4})
	}
}
