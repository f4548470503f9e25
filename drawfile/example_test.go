package drawfile_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
)

// This table is long, as pandas melts one. Read takes it as it takes a wide one.
func ExampleRead() {
	t, err := drawfile.Read(context.Background(), []string{"testdata/long.csv"}, drawfile.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Chains, "chains of", t.Draws)
	fmt.Println("sigma in the second:", t.Chain(t.Values("sigma"), 1))
	// Output:
	// 2 chains of 2
	// sigma in the second: [1.1 0.8]
}

func ExampleWrite() {
	t := &draws.Table{Chains: 2, Draws: 2, Variables: []draws.Column{
		{Name: "beta[1,2]", Values: []float64{0.1, 0.25, -3, 1e-9}},
	}}
	if err := drawfile.Write(os.Stdout, t, drawfile.WriteOptions{Format: drawfile.CSV}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// "beta[1,2]",.chain,.iteration,.draw
	// 0.1,1,1,1
	// 0.25,1,2,2
	// -3,2,1,3
	// 1e-09,2,2,4
}
