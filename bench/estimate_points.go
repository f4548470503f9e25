package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/estimate"
)

// pointCounts are a tiny run, which is mostly set-up, and a large one.
var pointCounts = []int64{1e4, 1e7}

// estimatePoints times formulas at a fixed number of points.
func (b *bench) estimatePoints(timePeers func() (map[string]float64, error)) error {
	normal := []string{"z ~ normal(0, 1)"}
	for _, n := range pointCounts {
		b.costs(fmt.Sprintf("ns a point for a formula, in a run of %.0e", float64(n)), "NumPy", "Numba")
		for _, work := range []struct {
			estimateCase
			method   estimate.Method
			proposal []string
		}{
			{estimateCase{"plain_disc", "x^2 + y^2 < 1", []string{"x=-1:1", "y=-1:1"}, nil}, estimate.Plain, nil},
			{estimateCase{"plain_payoff", "fmax(100*exp(0.2*z) - 110, 0)", nil, normal}, estimate.Plain, nil},
			{estimateCase{"importance_tail", "z > 5", nil, normal}, estimate.Importance, []string{"z ~ normal(5, 1)"}},
		} {
			if !b.wants(work.Name) {
				continue
			}
			peers, err := timePeers()
			if err != nil {
				return err
			}
			own := seconds(func() { err = work.solve(estimate.Settings{Method: work.method, N: n}, work.proposal...) })
			if err != nil {
				return err
			}
			b.row(work.Name, own/float64(n)*1e9, peers[work.Name+": NumPy"]*1e9, peers[work.Name+": Numba"]*1e9)
		}
	}
	return nil
}

// A goWork is an estimate from a Go function, with the loop that one would write by hand.
type goWork struct {
	name     string
	estimate func(s estimate.Settings) (*estimate.Result, error)
	loop     func(r *rand.Rand, n int64) (sum, squares float64)
}

func goWorks() ([]goWork, error) {
	standard, err := dist.NewNormal(0, 1)
	shifted, shiftedErr := dist.NewNormal(5, 1)
	ctx, side := context.Background(), estimate.Range{Low: -1, High: 1}
	return []goWork{{
		"plain_disc",
		func(s estimate.Settings) (*estimate.Result, error) {
			s.Method = estimate.Plain
			return estimate.Integrate(ctx, estimate.Event(func(x []float64) float64 { return 1 - x[0]*x[0] - x[1]*x[1] }), estimate.Box(side, side), s)
		},
		func(r *rand.Rand, n int64) (sum, squares float64) {
			hits := 0
			for range n {
				if x, y := 2*r.Float64()-1, 2*r.Float64()-1; x*x+y*y < 1 {
					hits++
				}
			}
			return float64(hits), float64(hits)
		},
	}, {
		"plain_payoff",
		func(s estimate.Settings) (*estimate.Result, error) {
			s.Method = estimate.Plain
			return estimate.Expect(ctx, estimate.Func(func(z []float64) float64 { return max(100*math.Exp(0.2*z[0])-110, 0) }), estimate.Independent(standard), s)
		},
		func(r *rand.Rand, n int64) (sum, squares float64) {
			for range n {
				y := max(100*math.Exp(0.2*r.NormFloat64())-110, 0)
				sum, squares = sum+y, squares+y*y
			}
			return sum, squares
		},
	}, {
		"importance_tail",
		func(s estimate.Settings) (*estimate.Result, error) {
			s.Proposal = estimate.Independent(shifted)
			return estimate.Expect(ctx, estimate.Event(func(z []float64) float64 { return z[0] - 5 }), estimate.Independent(standard), s)
		},
		func(r *rand.Rand, n int64) (sum, squares float64) {
			for range n {
				if z := r.NormFloat64() + 5; z > 5 {
					y := math.Exp(12.5 - 5*z)
					sum, squares = sum+y, squares+y*y
				}
			}
			return sum, squares
		},
	}}, errors.Join(err, shiftedErr)
}

// estimateGoPoints times plain Go functions beside a loop over math/rand/v2's PCG.
func (b *bench) estimateGoPoints(timePeers func() (map[string]float64, error)) error {
	const n = 1e7
	works, err := goWorks()
	if err != nil {
		return err
	}
	b.costs("ns a point for a Go function", "a Go loop", "NumPy", "Numba")
	for _, work := range works {
		if !b.wants("go_" + work.name) {
			continue
		}
		peers, err := timePeers()
		if err != nil {
			return err
		}
		own := seconds(func() { _, err = work.estimate(estimate.Settings{N: n}) })
		if err != nil {
			return err
		}
		loop := seconds(func() { work.loop(rand.New(rand.NewPCG(1, 2)), n) })
		b.row(work.name, own/n*1e9, loop/n*1e9, peers[work.name+": NumPy"]*1e9, peers[work.name+": Numba"]*1e9)
	}
	return nil
}
