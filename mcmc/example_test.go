package mcmc_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math"

	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/rng"
)

// A density with walls, x·exp(−y) on 0 < x < y, gets a tuned random walk.
func ExampleSample() {
	target := mcmc.Func{
		Space: mcmc.Space{
			Names:  []string{"x", "y"},
			Expect: []mcmc.Statistic{{Name: "x + y", Of: func(p []float64) float64 { return p[0] + p[1] }}},
		},
		LogDensity: func(p []float64) float64 {
			if x, y := p[0], p[1]; 0 < x && x < y {
				return math.Log(x) - y
			}
			return math.Inf(-1)
		},
	}
	r, err := mcmc.Sample(context.Background(), target, mcmc.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	sum, _ := r.Variable("x + y")
	fmt.Printf("%s: mean %.0f, sd %.0f, trusted: %v\n", r.Method, sum.Mean, sum.SD, r.Verdict.OK())
	// Output: mh: mean 5, sd 3, trusted: true
}

// With a gradient, the default is NUTS.
func ExampleFunc() {
	target := mcmc.Func{Space: mcmc.Space{Dim: 50}, Gradient: func(x, gradient []float64) (logDensity float64) {
		for i := range x {
			gradient[i] = 3 - x[i]
			logDensity -= gradient[i] * gradient[i] / 2
		}
		return logDensity
	}}
	r, err := mcmc.Sample(context.Background(), target, mcmc.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %d chains of %d draws, mean %.0f\n", r.Method, r.Chains, r.Draws, r.Variables[0].Mean)
	// Output: nuts: 16 chains of 250 draws, mean 3
}

// A proposal that scales x is not symmetric, so it returns its Hastings ratio.
func ExampleProposal() {
	gamma := mcmc.Func{
		Space:      mcmc.Space{Dim: 1, Starts: [][]float64{{1}}},
		LogDensity: func(x []float64) float64 { return 2*math.Log(x[0]) - x[0] },
	}
	scale := func(r *rng.Stream, x []float64) (logRatio float64) {
		logRatio = r.Normal() / 2
		x[0] *= math.Exp(logRatio)
		return logRatio
	}
	r, err := mcmc.Sample(context.Background(), gamma, mcmc.Settings{Seed: 1, Proposal: scale})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean %.0f\n", r.Variables[0].Mean)
	// Output: mean 3
}

func ExampleNormalConditionals() {
	normal, err := mcmc.NormalConditionals([]float64{1, 2}, [][]float64{{9, 3}, {3, 4}})
	if err != nil {
		log.Fatal(err)
	}
	r, err := mcmc.Sample(context.Background(), normal, mcmc.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range r.Variables {
		fmt.Printf("%s: mean %.0f, sd %.0f\n", v.Name, v.Mean, v.SD)
	}
	// Output:
	// x[1]: mean 1, sd 3
	// x[2]: mean 2, sd 2
}

// Each shard could run on a machine of its own.
func ExampleMerge() {
	ctx := context.Background()
	target := mcmc.Func{Space: mcmc.Space{Dim: 1}, LogDensity: func(x []float64) float64 { return -x[0] * x[0] / 2 }}
	var shards []io.Reader
	for index := 1; index <= 2; index++ {
		run, err := mcmc.NewRun(target, mcmc.Settings{Seed: 1, Chains: 32, Draws: 500, Shard: mcmc.Shard{Index: index, Count: 2}})
		for done := false; err == nil && !done; {
			done, err = run.Advance(ctx)
		}
		var file bytes.Buffer
		if err == nil {
			err = run.State().Encode(&file)
		}
		if err != nil {
			log.Fatal(err)
		}
		shards = append(shards, &file)
	}
	whole, err := mcmc.Merge(shards...)
	if err != nil {
		log.Fatal(err)
	}
	r, err := whole.Result(ctx, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d chains of %d draws\n", r.Chains, r.Draws)
	// Output: 32 chains of 500 draws
}
