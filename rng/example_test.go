package rng_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/carlo-mc/carlo/rng"
)

// Each chain has a key of its own, so its draws do not depend on the order in which chains run.
func ExampleNew() {
	const seed = 42
	for chain := range uint64(2) {
		r := rng.New(seed, chain)
		fmt.Printf("%.6f %.6f\n", r.Float64(), r.Normal())
	}
	// Output:
	// 0.163992 -1.291025
	// 0.259276 -0.988373
}

func ExampleStream_Uint64() {
	fmt.Println(rand.New(rng.New(42)).Perm(5))
	// Output: [2 1 4 3 0]
}
