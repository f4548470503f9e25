package markov_test

import (
	"context"
	"fmt"
	"log"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/rng"
)

func ExampleAnalyse() {
	weather, err := markov.New([][]float64{{0.9, 0.1}, {0.5, 0.5}}, []string{"sun", "rain"})
	if err != nil {
		log.Fatal(err)
	}
	a, err := markov.Analyse(context.Background(), weather, markov.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ergodic: %v; stationary: %.4f\n", a.Ergodic(), a.Stationary[0].P)
	fmt.Printf("days from sun to rain: %.0f\n", a.Passage.Times[0][1])
	// Output:
	// ergodic: true; stationary: [0.8333 0.1667]
	// days from sun to rain: 10
}

func ExampleChain_Absorption() {
	// A gambler with 1 or 2 coins plays fair rounds until they have 0 or 3.
	ruin, err := markov.NewSparse([]int{0, 1, 3, 5, 6}, []int32{0, 0, 2, 1, 3, 3}, []float64{1, 0.5, 0.5, 0.5, 0.5, 1}, nil)
	if err != nil {
		log.Fatal(err)
	}
	a, err := ruin.Absorption(context.Background(), true)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f after %.0f rounds\n", a.Probabilities, a.Steps)
	// Output: [[0.667 0.333] [0.333 0.667]] after [2 2] rounds
}

func ExampleFitSequences() {
	truth, err := markov.New([][]float64{{0.9, 0.1}, {0.5, 0.5}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	path := make([]int32, 100_000)
	truth.Walker().Walk(path, 0, rng.New(1))
	fit, err := markov.FitSequences([][]int32{path}, truth.Len(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", fit.Chain.Matrix())
	// Output: [[0.9 0.1] [0.5 0.5]]
}
