package estimate_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/model"
)

func ExampleIntegrate() {
	planck := estimate.Func(func(x []float64) float64 { return x[0] * x[0] * x[0] / math.Expm1(x[0]) })
	r, err := estimate.Integrate(context.Background(), planck, estimate.Box(estimate.Range{High: math.Inf(1)}), estimate.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %v\n", r.Estimate, r.Verdict.OK())
	// Output: 6.49 true
}

// The probability that a load passes a strength.
func ExampleExpect() {
	strength, _ := dist.NewWeibull(10, 100)
	load, _ := dist.NewGumbel(30, 3)
	failure := estimate.Event(func(x []float64) float64 { return x[1] - x[0] })
	r, err := estimate.Expect(context.Background(), failure, estimate.Independent(strength, load), estimate.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0e by the method %s\n", r.Estimate, r.Method)
	// Output: 2e-05 by the method rare
}

// Formulas run in vector code, and guide the search.
func ExampleFormula() {
	variables, err := model.NewJoint("s ~ exponential(1)", "y ~ normal(0, sqrt(2*s))")
	if err != nil {
		log.Fatal(err)
	}
	event, err := model.NewFormula("y > 30", variables.Variables()...)
	if err != nil {
		log.Fatal(err)
	}
	r, err := estimate.Expect(context.Background(), estimate.Formula(event), estimate.Joint(variables), estimate.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1e\n", r.Estimate)
	// Output: 4.7e-14
}
