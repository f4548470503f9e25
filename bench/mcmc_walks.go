package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/samplemv"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/mcmc"
)

// A walkTarget is a density both as a formula and in plain Go.
type walkTarget struct {
	name       string
	formula    []string // as flags
	function   mcmc.Func
	covariance func(i, j int) float64
	methods    []mcmc.Method // for the function
}

func gradientFree() []mcmc.Method {
	return []mcmc.Method{mcmc.Metropolis, mcmc.Componentwise, mcmc.Gibbs}
}

func wedgeTarget() walkTarget {
	return walkTarget{
		name: "wedge", formula: []string{"--density", "x*exp(-y)*(0 < x < y)"}, methods: gradientFree(),
		function: mcmc.Func{Space: mcmc.Space{Dim: 2}, LogDensity: func(p []float64) float64 {
			if 0 < p[0] && p[0] < p[1] {
				return math.Log(p[0]) - p[1]
			}
			return math.Inf(-1)
		}},
		covariance: func(i, j int) float64 { return float64(2 + i*j) },
	}
}

// normalTarget has unit variances, and correlation 0.9 between neighbours.
func normalTarget(name string, dim int, methods ...mcmc.Method) walkTarget {
	const rho, variance = 0.9, 1 - 0.9*0.9
	formula := "-x1^2/2"
	for i := 2; i <= dim; i++ {
		formula += fmt.Sprintf(" - (x%d - %v*x%d)^2/%v", i, rho, i-1, 2*variance)
	}
	logDensity := func(x []float64) float64 {
		squares := 0.0
		for i := 1; i < len(x); i++ {
			residual := x[i] - rho*x[i-1]
			squares += residual * residual
		}
		return -(x[0]*x[0] + squares/variance) / 2
	}
	gradient := func(x, gradient []float64) float64 {
		gradient[0] = -x[0]
		for i := 1; i < len(x); i++ {
			gradient[i] = (rho*x[i-1] - x[i]) * (1 / variance)
			gradient[i-1] -= rho * gradient[i]
		}
		return logDensity(x)
	}
	return walkTarget{
		name, []string{"--log-density", formula}, mcmc.Func{Space: mcmc.Space{Dim: dim}, LogDensity: logDensity, Gradient: gradient},
		func(i, j int) float64 { return math.Pow(rho, math.Abs(float64(i-j))) }, methods,
	}
}

// walkSuite compares the least bulk ESS for each CPU second on typed densities, as whole processes,
// and on plain Go functions, as calls of mcmc.Sample.
func walkSuite(b *bench, _ []string) error {
	targets := []walkTarget{wedgeTarget(), normalTarget("normal", 10, append(gradientFree(), mcmc.NUTS)...)}
	emcee := map[string]float64{}
	b.rates("Gradient-free MCMC on a formula, ESS a CPU second", "emcee")
	for _, t := range targets {
		if !b.wants(t.name) {
			continue
		}
		var err error
		if emcee[t.name], err = b.scriptRate("mcmc_emcee.py", t.name); err != nil {
			return err
		}
		for _, method := range gradientFree() {
			carlo, _, err := b.carloRate(append(t.formula, "--method", string(method))...)
			if err != nil {
				return err
			}
			b.row(fmt.Sprint(t.name, ", ", method), carlo, emcee[t.name])
		}
	}
	const large = "normal of 100"
	emcee[large] = math.NaN()
	b.rates("MCMC on a Go function, ESS a CPU second", "gonum, given the best proposal", "emcee")
	for _, t := range append(targets, normalTarget(large, 100, mcmc.NUTS)) {
		if !b.wants(t.name) {
			continue
		}
		gonum := t.gonumRate()
		for _, method := range t.methods {
			carlo, err := t.functionRate(method)
			if err != nil {
				return err
			}
			b.row(fmt.Sprint(t.name, ", ", method), carlo, gonum, emcee[t.name])
		}
	}
	return nil
}

// functionRate pools seeds as carloRate does. Its time includes warm-up, the summary and the verdict.
func (t walkTarget) functionRate(method mcmc.Method) (float64, error) {
	total, began := 0.0, time.Now()
	for seed := uint64(1); seed <= 9 && time.Since(began) < time.Second; seed++ {
		r, err := mcmc.Sample(context.Background(), t.function, mcmc.Settings{Seed: seed, Method: method})
		if err != nil {
			return 0, err
		}
		least := math.Inf(1)
		for _, v := range r.Variables {
			least = min(least, v.ESSBulk)
		}
		if r.Verdict.OK() {
			total += least
		}
	}
	return total / time.Since(began).Seconds(), nil
}

// LogProb makes the target one of gonum's.
func (t walkTarget) LogProb(x []float64) float64 { return t.function.LogDensity(x) }

// gonumRate times one chain of samplemv. It tunes nothing, so it is given the true covariance.
func (t walkTarget) gonumRate() float64 {
	const iterations = 100_000
	dim, source := t.function.Dim, rand.NewPCG(1, 1)
	covariance, start := mat.NewSymDense(dim, nil), make([]float64, dim)
	for i := range dim {
		start[i] = 1 + float64(i)/float64(dim)
		for j := range i + 1 {
			covariance.SetSym(i, j, 2.38*2.38/float64(dim)*t.covariance(i, j))
		}
	}
	proposal, _ := samplemv.NewProposalNormal(covariance, source)
	chain, began := mat.NewDense(iterations, dim, nil), time.Now()
	samplemv.MetropolisHastingser{Initial: start, Target: t, Proposal: proposal, Src: source}.Sample(chain)
	seconds, least := time.Since(began).Seconds(), math.Inf(1)
	for i := range dim {
		least = min(least, diag.Describe(mat.Col(nil, i, chain), 1).ESSBulk)
	}
	return least / seconds
}
