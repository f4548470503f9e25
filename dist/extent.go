package dist

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/rng"
)

// Extent returns the least and greatest values of variable i within a model.Region, such as a
// uniform proposal must span. A bound that depends on other variables is searched for and widened
// by 0.1%, and is infinite if one of those has no finite range.
func Extent(region Compiled, i int) (low, high float64) {
	bounds := region.Graph()
	low, lowFixed := bounds.Outputs()[2*i].Number()
	high, highFixed := bounds.Outputs()[2*i+1].Number()
	if !lowFixed {
		low = -greatestBound(bounds, 2*i, -1)
	}
	if !highFixed {
		high = greatestBound(bounds, 2*i+1, 1)
	}
	margin := (high - low) / 1000
	if !lowFixed {
		low -= margin
	}
	if !highFixed {
		high += margin
	}
	return low, high
}

// greatestBound returns the greatest value over the region of one of its bounds times a sign.
func greatestBound(bounds *graph.Function, output int, sign float64) float64 {
	const starts = 1024
	dim := output / 2 // the variables that it may depend on
	f := newEvaluator(dim, func(shares []graph.Value) graph.Value {
		x := make([]graph.Value, len(bounds.Graph().Inputs()))
		for j, share := range shares {
			ends := bounds.Apply(x...)[2*j:]
			x[j] = graph.Const(1).Min(graph.Const(0).Max(share)).FMA(ends[1].Sub(ends[0]), ends[0])
		}
		return bounds.Apply(x...)[output].Scale(sign).Max(negativeInfinity())
	})
	stream := rng.New(0)
	_, greatest := evolve(f, tabulate(starts*dim, func(int) float64 { return stream.Float64() }), make([]bool, dim), stream)
	if math.IsInf(greatest, -1) { // it was nowhere a number
		return math.Inf(1)
	}
	return greatest
}
