package dist

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/invert"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// measure sets the mass of the target within the proposal's support and the share outside it. It
// may return points, far and wide, at which to look for a high ratio.
func (r *Rejection) measure(p *pilot) ([]float64, error) {
	r.logMass = floats.LogSumExp(p.ratios) - scalar.Log(float64(p.proposed))
	if r.Dim() == 1 {
		if err := r.integrate(); err == nil || errors.Is(err, ErrInvalid) {
			return nil, err
		}
	} else if err := r.checkTails(p.points[:r.Dim()]); err != nil {
		return nil, err
	}
	return r.scatter(p), nil
}

// checkTails looks along the first axes through a point for a tail that the target loses within itself.
func (r *Rejection) checkTails(point []float64) error {
	const mostAxes = 16
	for _, part := range r.proposal.parts {
		for j := part.first; j < min(part.first+part.dim, mostAxes); j++ {
			line := r.target.along(j, point)
			if err := invert.CheckTails(line.problem(line.log, part.low, part.high), part.Discrete()); err != nil {
				return fmt.Errorf("along variable %d, %w", j+1, err)
			}
		}
	}
	return nil
}

// integrate measures a target of one variable by quadrature.
func (r *Rejection) integrate() error {
	part, method := r.proposal.parts[0], invert.Density
	if part.Discrete() {
		method = invert.Mass
	}
	problem := r.target.problem(r.target.log, max(r.low, part.low), min(r.high, part.high))
	within, err := method(problem)
	if err != nil {
		return err
	}
	r.logMass = within.LogMass
	if problem.Low == r.low && problem.High == r.high {
		return nil
	}
	// Out of the proposal's reach, a formula that is negative or undefined is meant to be 0.
	logs := problem.Eval
	problem.Hints, problem.Low, problem.High = []float64{problem.Low, problem.High}, r.low, r.high
	problem.Eval = func(xs, ys []float64) {
		logs(xs, ys)
		for i := range ys {
			if math.IsNaN(ys[i]) {
				ys[i] = math.Inf(-1)
			}
		}
	}
	r.unreached = math.NaN()
	if whole, err := method(problem); err == nil {
		if r.unreached = -scalar.Expm1(within.LogMass - whole.LogMass); r.unreached < 10*whole.Accuracy {
			r.unreached = 0
		}
	}
	return nil
}

// scatter estimates the mass out of reach by importance sampling, and returns its points. Each
// coordinate that has a proposal of its own is drawn instead from a Cauchy distribution around the
// pilot's points.
func (r *Rejection) scatter(p *pilot) []float64 {
	const n = 1 << 15
	dim, wide := r.Dim(), make([]Distribution, len(r.proposal.parts))
	centres, scales := make([]float64, dim), slices.Repeat([]float64{math.Inf(1)}, dim)
	for k, part := range r.proposal.parts {
		j := part.first
		column := tabulate(min(len(p.ratios), 1024), func(i int) float64 { return p.points[i*dim+j] })
		slices.Sort(column)
		centre, scale := column[len(column)/2], column[len(column)*9/10]-column[len(column)/10]
		if part.Discrete() {
			scale += 2
		}
		wide[k] = part.Distribution
		if cauchy, err := NewCauchy(centre, scale/2); err == nil && part.dim == 1 {
			wide[k], centres[j], scales[j] = cauchy, centre, scale
		}
	}
	q, _ := newProposal(wide) // its parts have been checked
	points, weights := make([]float64, n*dim), make([]float64, n)
	q.proposer(p.stream).fill(points)
	for i, x := range points {
		if r.proposal.discrete[i%dim] {
			points[i] = math.Round(x)
		}
	}
	newEvaluator(dim, func(x []graph.Value) graph.Value {
		outside := r.proposal.logDensity(x).Equal(negativeInfinity())
		return outside.Select(r.target.log(x).Sub(q.logDensity(x)).Max(negativeInfinity()), negativeInfinity())
	}).eval(points, weights)
	r.unreached = scalar.InvLogit(floats.LogSumExp(weights) - scalar.Log(n) - r.logMass)
	// If the weights grow without end, the greatest is at one of the farthest points.
	for j, x := range points[floats.MaxIdx(weights)*dim:][:dim] {
		if !(r.unreached < 0.5) && math.Abs(x-centres[j]) > 30*scales[j] {
			r.unreached = math.NaN()
		}
	}
	return points
}
