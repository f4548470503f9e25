package ode

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

// explicitStep tries one Runge–Kutta step in the lanes that are not stiff.
func (f *frame) explicitStep() {
	method := dormandPrince5()
	if f.RelativeTolerance < 1e-7 {
		method = dormandPrince8()
	}
	h, end, stepsLeft := f.plan()
	slopes := [][]graph.Value{f.slope}
	var next, previous []graph.Value
	for stage, weights := range method.weights {
		previous, next = next, combine(weights, slopes)
		for i, z := range f.z {
			next[i] = next[i].FMA(h, z)
		}
		t := end
		if c := method.times[stage]; c != 1 {
			t = h.FMA(graph.Const(c), f.t)
		}
		slopes = append(slopes, f.slopes(t, next, f.theta))
	}
	last := len(slopes) - 1

	squared := f.errorNorm(combine(method.errors, slopes), next)
	if method.roughErrors != nil {
		rough := f.errorNorm(combine(method.roughErrors, slopes), next)
		squared = squared.Square().Div(rough.FMA(graph.Const(0.01), squared).Shift(1e-300))
	}
	// The last two stages are at one time, so their difference shows the largest eigenvalue.
	difference := func(x, y []graph.Value) graph.Value {
		return sumSquares(combine([]float64{1, -1}, [][]graph.Value{x[:f.states], y}))
	}
	rise, run := difference(slopes[last], slopes[last-1]).Mul(h.Square()), difference(next, previous)
	squared = squared.Mul(h.Square()).Add(rise.Sub(rise)) // a slope that is not finite at the end rejects the step

	accepted := f.finish(f.stiffness.IsFinite(), h, end, next, squared, method.order)
	f.storeWhere(accepted, stateRow+f.size, slopes[last], f.slope)

	// Steps at the edge of stability are strong evidence. At tight tolerances a stiff problem holds
	// them somewhat below it, which is weak evidence. A change pays only if many steps are left.
	const enough, weak, manySteps = 15, 0.02, 8
	beyond := func(limit float64) graph.Cond { return rise.Greater(run.Scale(limit * limit)) }
	stiffness := f.stiffness.Add(beyond(0.7*method.stable).Select(one, beyond(0.15*method.stable).Select(graph.Const(weak), zero)))
	change := stiffness.Greater(graph.Const(enough)).And(stepsLeft.Greater(graph.Const(manySteps)))
	f.store(stiffnessRow, accepted.Select(change.Select(graph.Const(math.Inf(1)), stiffness), f.stiffness))
}

// combine returns Σ weights[k]·vectors[k].
func combine(weights []float64, vectors [][]graph.Value) []graph.Value {
	sum := make([]graph.Value, len(vectors[0]))
	for k, w := range weights {
		for i := 0; w != 0 && i < len(sum); i++ {
			sum[i] = vectors[k][i].FMA(graph.Const(w), sum[i])
		}
	}
	return sum
}
