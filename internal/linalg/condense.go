package linalg

import (
	"encoding/binary"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/carlo-mc/carlo/internal/graph"
)

// Condense returns a matrix c with cᵀ·c = aᵀ·a, and far fewer rows than a if its elements are sums
// of data times a few nodes, as the residuals of a multivariate regression are. Otherwise it is a.
//
// Such an a is X·B, for a matrix X of numbers. Then c is R·B, where X = Q·R.
func Condense(a Matrix) Matrix {
	const leastRows = 16
	if a.Rows < leastRows || known(a.Elems) {
		return a
	}
	// More predictors than this would cost more than the rows do.
	d := design{places: map[string]int{}, most: min(a.Rows/3, a.Cols+int(3*math.Sqrt(float64(a.Rows))))}
	columns := make([]combination, a.Cols)
	for j := range columns {
		var ok bool
		if columns[j], ok = d.explain(a, j); !ok {
			return a
		}
	}
	r := d.triangle(a.Rows)
	return Build(len(d.predictors), a.Cols, func(i, j int) graph.Value {
		var weights []float64
		var nodes []graph.Value
		for k, place := range columns[j].places {
			if place >= i {
				weights, nodes = append(weights, r.Data[i*r.Stride+place]), append(nodes, columns[j].coefficients[k])
			}
		}
		return graph.Affine(0, weights, nodes)
	})
}

// A design holds the distinct columns of X.
type design struct {
	predictors [][]float64
	places     map[string]int // by the bytes of a predictor
	most       int
}

// A combination is a column of B.
type combination struct {
	places       []int
	coefficients []graph.Value
}

// explain writes column j of a as a combination of predictors, unless that takes too many.
func (d *design) explain(a Matrix, j int) (c combination, ok bool) {
	predictors := map[graph.Value][]float64{}
	for i := range a.Rows {
		expand(a.At(i, j), 1, maxExpansion, func(weight float64, coefficient graph.Value) {
			if predictors[coefficient] == nil && len(predictors) <= d.most {
				predictors[coefficient], c.coefficients = make([]float64, a.Rows), append(c.coefficients, coefficient)
			}
			if x := predictors[coefficient]; x != nil {
				x[i] += weight
			}
		})
		if len(predictors) > d.most {
			return c, false
		}
	}
	for _, coefficient := range c.coefficients {
		var key []byte
		for _, x := range predictors[coefficient] {
			if !(math.Abs(x) < 1e150) {
				return c, false
			}
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(x))
		}
		if _, seen := d.places[string(key)]; !seen {
			d.places[string(key)], d.predictors = len(d.predictors), append(d.predictors, predictors[coefficient])
		}
		c.places = append(c.places, d.places[string(key)])
	}
	return c, len(d.predictors) <= d.most
}

// maxExpansion is how many levels of sums are opened. It bounds the work on a recurrence.
const maxExpansion = 4

// expand visits the terms of weight·x. A number is a multiple of 1.
func expand(x graph.Value, weight float64, depth int, visit func(weight float64, node graph.Value)) {
	switch op := x.Op(); {
	case op == graph.OpConst:
		visit(weight*x.Float(), one)
	case depth == 0:
		visit(weight, x)
	case op == graph.OpAdd:
		expand(x.Operand(0), weight, depth-1, visit)
		expand(x.Operand(1), weight, depth-1, visit)
	case op == graph.OpSub:
		expand(x.Operand(0), weight, depth-1, visit)
		expand(x.Operand(1), -weight, depth-1, visit)
	case op == graph.OpNeg:
		expand(x.Operand(0), -weight, depth, visit)
	case op == graph.OpMul && x.Operand(1).Graph() == nil:
		visit(weight*x.Operand(1).Float(), x.Operand(0))
	case op == graph.OpAffine:
		weights, constant := x.Graph().Weights(x.Graph().Node(x))
		visit(weight*constant, one)
		for i, w := range weights {
			visit(weight*w, x.Operand(i))
		}
	default:
		visit(weight, x)
	}
}

// triangle returns a matrix whose upper triangle is R.
func (d *design) triangle(rows int) blas64.General {
	n := len(d.predictors)
	x := blas64.General{Rows: rows, Cols: n, Stride: n, Data: make([]float64, rows*n)}
	for j, predictor := range d.predictors {
		for i, v := range predictor {
			x.Data[i*n+j] = v
		}
	}
	lapack64.Geqrf(x, make([]float64, n), make([]float64, n), n)
	return x
}
