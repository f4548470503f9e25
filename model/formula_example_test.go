package model_test

import (
	"fmt"
	"log"

	"github.com/carlo-mc/carlo/model"
)

func ExampleFormula() {
	f, err := model.NewFormula("x*y*(0 < x < y)")
	if err != nil {
		log.Fatal(err)
	}
	values := make([]float64, 3)
	if err := f.Eval(values, []float64{1, 2, 3}, []float64{4, 4, 1}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Variables(), values)
	// Output: [x y] [4 8 0]
}

func ExampleFormula_Log() {
	f, err := model.NewFormula("exp(-x^2/2)")
	if err != nil {
		log.Fatal(err)
	}
	plain, _ := f.At(100)
	logarithm, _ := f.Log().At(100)
	fmt.Println(plain, logarithm)
	// Output: 0 -5000
}
