package linalg

import (
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// dataTimes returns data·xᵀ.
func dataTimes(data, x Matrix) Matrix {
	if isDenseAndSquarish(data) && !known(x.Elems) {
		r := dataRoutine(data.Rows, data.Cols, appendFloats(nil, data.Elems))
		product := New(x.Rows, data.Rows)
		for j := range x.Rows {
			copy(product.Row(j), r.Call(x.Row(j)...))
		}
		return product.T()
	}
	product := New(data.Rows, x.Rows)
	var weights []float64
	for i := range data.Rows {
		weights = appendFloats(weights[:0], data.Row(i))
		for j := range x.Rows {
			product.Set(i, j, graph.Affine(0, weights, x.Row(j)))
		}
	}
	return product
}

// isDenseAndSquarish picks out a large covariance matrix or its factor. A design matrix is tall or
// sparse, and does better as nodes, which fuse can reduce.
func isDenseAndSquarish(data Matrix) bool {
	if min(data.Rows, data.Cols) < 64 || data.Rows > 2*data.Cols {
		return false
	}
	zeros := 0
	for _, x := range data.Elems {
		if x == zero {
			zeros++
		}
	}
	return zeros < len(data.Elems)*3/4
}

// strip is the number of rows whose sums stay in registers together.
const strip = 8

// A band is a strip of rows, column after column, without the zeros at its two ends.
type band struct {
	first, length int
	weights       []float64
}

// dataRoutine multiplies a matrix of numbers, given row after row, by a vector.
func dataRoutine(rows, cols int, data []float64) *graph.Routine {
	forward := bandedRoutine(rows, cols, func(i, j int) float64 { return data[i*cols+j] })
	backward := bandedRoutine(cols, rows, func(i, j int) float64 { return data[j*cols+i] })
	forward.Pullback = func(_, _, adjoints []graph.Value) []graph.Value { return backward.Call(adjoints...) }
	backward.Pullback = func(_, _, adjoints []graph.Value) []graph.Value { return forward.Call(adjoints...) }
	return forward
}

func bandedRoutine(rows, cols int, at func(i, j int) float64) *graph.Routine {
	bands := sync.OnceValue(func() []band {
		bands := make([]band, (rows+strip-1)/strip)
		for b := range bands {
			weights := make([]float64, cols*strip)
			for i := b * strip; i < min(rows, (b+1)*strip); i++ {
				for j := range cols {
					weights[j*strip+i%strip] = at(i, j)
				}
			}
			first, end := max(0, slices.IndexFunc(weights, func(w float64) bool { return w != 0 }))/strip, len(weights)
			for end > first*strip && weights[end-1] == 0 {
				end--
			}
			bands[b] = band{first, (end+strip-1)/strip - first, weights[first*strip:]}
		}
		return bands
	})
	return &graph.Routine{Name: "data product", Inputs: cols, Outputs: rows, Cost: rows * cols, New: func(lanes int) func(in, out []float64) {
		p := kernel.NewProgram()
		sums, weights, x, l := p.Argument(), p.Argument(), p.Argument(), p.Loop(kernel.Given)
		for i := range strip {
			l.Accumulate(sums.At(i), l.Broadcast(weights.Each(i, strip)), l.Load(x.Each(0, 1)))
		}
		multiply, product := p.Compile(lanes).NewMachine(), kernel.Aligned(len(bands())*strip*lanes)
		return func(in, out []float64) {
			clear(product)
			for i, b := range bands() {
				multiply.Run(b.length, product[i*strip*lanes:], b.weights, in[b.first*lanes:])
			}
			copy(out, product)
		}
	}}
}
