package dist_test

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/rng"
)

func ExampleNewGamma() {
	d, err := dist.NewGamma(2.5, 1)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("median %.4f, log P(X > 1000) = %.4f\n", d.Quantile(0.5), d.LogSurvival(1000))

	draws := make([]float64, 1_000_000)
	d.Sampler(rng.New(1)).Fill(draws)
	fmt.Printf("mean of the draws %.2f\n", stat.Mean(draws, nil))
	// Output:
	// median 2.1757, log P(X > 1000) = -989.9216
	// mean of the draws 2.50
}

func ExampleNew() {
	_, err := dist.New("neg_binomial_2", 10, -3)
	fmt.Println(err)
	// Output: neg_binomial_2: phi is -3, but must be positive and finite
}

func ExampleUnivariate_Truncate() {
	normal, _ := dist.NewNormal(0, 1)
	tail, _ := normal.Truncate(45, math.Inf(1))
	fmt.Printf("%v has mean %.6f and sd %.6f\n", tail, tail.Mean(), tail.StdDev())
	// Output: normal(0, 1) T[45, ] has mean 45.022200 and sd 0.022189
}

func ExampleNewMultiNormal() {
	d, _ := dist.NewMultiNormal([]float64{1, 2}, [][]float64{{9, 3}, {3, 4}})
	const n = 1_000_000
	draws := make([]float64, n*d.Dim())
	d.Sampler(rng.New(1)).Fill(draws)

	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, mat.NewDense(n, d.Dim(), draws), nil)
	fmt.Printf("%.1f\n", mat.Formatted(&covariance))
	// Output:
	// ⎡9.0  3.0⎤
	// ⎣3.0  4.0⎦
}

func ExampleCategorical_DrawDistinct() {
	c, _ := dist.NewCategorical([]float64{1, 1e30, 0, 1e15})
	fmt.Println(c.DrawDistinct(rng.New(1), 3))
	// Output: [1 3 0] <nil>
}
