package drawfile_test

import (
	"log"
	"os"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
)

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
