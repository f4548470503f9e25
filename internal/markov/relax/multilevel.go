package relax

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/rng"
)

// Multilevel solves an irreducible chain by repeated aggregation, from two starts. It suits chains
// that mix slowly and are too entangled to eliminate.
func Multilevel(ctx context.Context, m *sparse.Matrix, tolerance float64) (Solution, error) {
	first := slices.Repeat([]float64{1}, m.Len())
	change, err := converge(ctx, m, first, tolerance)
	if err != nil || change > 1e3*tolerance {
		return Solution{first, math.Inf(1)}, err
	}
	// So heavy a tail gives every large set of states quite another mass.
	second, random := slices.Clone(first), rng.New(1)
	for i := range second {
		second[i] /= random.Float64()
	}
	if _, err = converge(ctx, m, second, tolerance); err != nil {
		return Solution{}, err
	}
	gaps := emptyInterval()
	for i, x := range first {
		if max(x, second[i]) > negligible {
			gaps.include(second[i] / x)
		}
	}
	return Solution{first, max(gaps.spread(), change)}, nil
}

// converge cycles until the largest relative change in x is within the tolerance, and returns it.
func converge(ctx context.Context, m *sparse.Matrix, x []float64, tolerance float64) (change float64, err error) {
	const most = 200
	var top *level
	var history anderson
	settled := false
	before, step := make([]float64, len(x)), make([]float64, len(x))
	vector.Normalise(x)
	for count := range most {
		// Aggregates are shaped by x, and extrapolation is linear, so both wait until x is roughly right.
		if count == 0 || !settled && (change < 0.3 || count == most/4) {
			top, settled = newLevel(m, x), count > 0
		}
		copy(before, x)
		if err := top.cycle(ctx, x); err != nil {
			return 0, err
		}
		scale := 1 / vector.Sum(x)
		change = 0
		for i := range x {
			if x[i], step[i] = x[i]*scale, 0; max(x[i], before[i]) > negligible {
				step[i] = 2 * (x[i] - before[i]) / (x[i] + before[i])
				change = max(change, math.Abs(step[i]))
			}
		}
		if !(change > tolerance) {
			break
		}
		if settled {
			history.extrapolate(x, step)
		}
	}
	if math.IsNaN(change) {
		change = math.Inf(1)
	}
	return change, ctx.Err()
}

// anderson speeds up a fixed-point iteration with the combination of its recent results whose steps
// most nearly cancel (Anderson, 1965).
type anderson struct {
	results, steps [][]float64
	products       [memory][memory]float64 // of the steps with each other
	count          int
}

const memory = 8

// extrapolate takes the latest result and the relative step that led to it, and improves the result.
func (a *anderson) extrapolate(x, step []float64) {
	slot := a.count % memory
	if a.count++; slot == len(a.steps) {
		a.results, a.steps = append(a.results, make([]float64, len(x))), append(a.steps, make([]float64, len(x)))
	}
	copy(a.results[slot], x)
	copy(a.steps[slot], step)
	n := len(a.steps)
	for k, other := range a.steps {
		a.products[slot][k] = floats.Dot(step, other)
		a.products[k][slot] = a.products[slot][k]
	}
	gram := mat.NewSymDense(n, nil)
	for j := range n {
		for k := range j {
			gram.SetSym(j, k, a.products[j][k])
		}
		gram.SetSym(j, j, a.products[j][j]*(1+1e-10))
	}
	var factor mat.Cholesky
	var solution mat.VecDense
	if !factor.Factorize(gram) || factor.SolveVecTo(&solution, mat.NewVecDense(n, slices.Repeat([]float64{1}, n))) != nil {
		return
	}
	weights := solution.RawVector().Data
	vector.Normalise(weights)
	for i, latest := range x {
		move := 0.0
		for k, weight := range weights {
			move += weight * (a.results[k][i] - latest)
		}
		x[i] = min(max(latest+move, latest/4), latest*4)
	}
}
