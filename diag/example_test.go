package diag_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
)

func ExampleSummarise() {
	t, r := draws.New(4, 1000, []string{"x"}, nil), rand.New(rand.NewPCG(1, 2))
	for c := range t.Chains {
		chain := t.Chain(t.Values("x"), c)
		for i := range chain {
			chain[i] = r.NormFloat64()
			if c == 2 {
				chain[i]++ // one chain is off by a standard deviation
			}
		}
	}
	s, err := diag.Summarise(context.Background(), t, diag.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("trustworthy: %v, R-hat %.1f\n%s\n", s.Verdict.OK(), s.Variables[0].RHat, s.Verdict.Next)
	// Output:
	// trustworthy: false, R-hat 1.1
	// Run longer, with a longer warm-up.
}
