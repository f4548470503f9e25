// Package vector holds what the Markov chain packages do with lists of numbers.
package vector

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Sum adds in a fixed order. The order of gonum's floats.Sum depends on the address of the list.
func Sum(xs []float64) float64 {
	var a, b, c, d float64
	for ; len(xs) >= 4; xs = xs[4:] {
		a, b, c, d = a+xs[0], b+xs[1], c+xs[2], d+xs[3]
	}
	for _, x := range xs {
		a += x
	}
	return (a + b) + (c + d)
}

// AllPositive reports whether no number is zero or has its sign set. It has no branch for each.
func AllPositive(xs []float64) bool {
	var signs uint64
	sign := func(x float64) uint64 { return math.Float64bits(x) | (math.Float64bits(x) - 1) }
	for ; len(xs) >= 4; xs = xs[4:] {
		signs |= (sign(xs[0]) | sign(xs[1])) | (sign(xs[2]) | sign(xs[3]))
	}
	for _, x := range xs {
		signs |= sign(x)
	}
	return signs>>63 == 0
}

// Normalise scales a list to sum to 1, and returns it.
func Normalise(xs []float64) []float64 {
	floats.Scale(1/Sum(xs), xs)
	return xs
}

// Largest returns the indices of a few of the largest values, in ascending order of index.
func Largest(values []float64, few int) []int {
	var best []int // from the largest down
	for i, x := range values {
		at := len(best)
		for at > 0 && x > values[best[at-1]] {
			at--
		}
		if at < few {
			best = slices.Insert(best[:min(len(best), few-1)], at, i)
		}
	}
	slices.Sort(best)
	return best
}
