package draws_test

import (
	"fmt"
	"log"

	"github.com/carlo-mc/carlo/draws"
)

func ExampleTable_Thin() {
	t := draws.New(2, 5, []string{"x"}, nil)
	copy(t.Values("x"), []float64{1, 2, 3, 4, 5, 11, 12, 13, 14, 15})
	kept, err := t.Thin(2, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kept.Draws, kept.Values("x"))
	// Output: 2 [3 5 13 15]
}

func ExampleTable_Select() {
	t := draws.New(1, 1, []string{"mu", "m[1,1]", "m[1,2]", "m[2,1]", "log_a[1]", "x / y"}, nil)
	for _, patterns := range [][]string{{"m"}, {"m[1, *]"}, {"log_*", "mu", "x/y"}, {"sigma"}} {
		chosen, err := t.Select(patterns...)
		if err != nil {
			fmt.Println(err)
			continue
		}
		var names []string
		for _, v := range chosen.Variables {
			names = append(names, v.Name)
		}
		fmt.Println(names)
	}
	// Output:
	// [m[1,1] m[1,2] m[2,1]]
	// [m[1,1] m[1,2]]
	// [mu log_a[1] x / y]
	// no variable matches "sigma"; there are mu, m, log_a, x / y
}
