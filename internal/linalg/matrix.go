// Package linalg does linear algebra on graph values.
//
// Small problems become straight-line nodes. Large ones become routines with pullbacks, which work
// across lanes on tiles. Plain numbers go to gonum. Callers check sizes, and failure gives NaN.
package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/graph"
)

var zero, one = graph.Const(0), graph.Const(1)

// A Matrix is stored row after row.
type Matrix struct {
	Rows, Cols int
	Elems      []graph.Value
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return Matrix{rows, cols, make([]graph.Value, rows*cols)} }

// Build returns the matrix whose elements f gives.
func Build(rows, cols int, f func(i, j int) graph.Value) Matrix {
	m := New(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, f(i, j))
		}
	}
	return m
}

// Symmetric returns the symmetric matrix whose elements f gives for j ≤ i.
func Symmetric(n int, f func(i, j int) graph.Value) Matrix {
	m := New(n, n)
	for i := range n {
		for j := range i + 1 {
			m.Set(i, j, f(i, j))
			m.Set(j, i, m.At(i, j))
		}
	}
	return m
}

// Diagonal returns the square matrix that has d on its diagonal.
func Diagonal(d []graph.Value) Matrix {
	m := New(len(d), len(d))
	for i, x := range d {
		m.Set(i, i, x)
	}
	return m
}

// Identity returns the identity matrix.
func Identity(n int) Matrix { return Diagonal(slices.Repeat([]graph.Value{one}, n)) }

// Column returns x as a matrix of one column. It keeps the slice.
func Column(x []graph.Value) Matrix { return Matrix{len(x), 1, x} }

// At returns the element in row i and column j, counting from 0.
func (m Matrix) At(i, j int) graph.Value { return m.Elems[i*m.Cols+j] }

// Set sets an element.
func (m Matrix) Set(i, j int, x graph.Value) { m.Elems[i*m.Cols+j] = x }

// Row returns row i, in the matrix's own memory.
func (m Matrix) Row(i int) []graph.Value { return m.Elems[i*m.Cols : (i+1)*m.Cols] }

// Diagonal returns the elements of the diagonal.
func (m Matrix) Diagonal() []graph.Value {
	d := make([]graph.Value, min(m.Rows, m.Cols))
	for i := range d {
		d[i] = m.At(i, i)
	}
	return d
}

// T returns the transpose. That of a single row or column shares its memory.
func (m Matrix) T() Matrix {
	if m.Rows == 1 || m.Cols == 1 {
		return Matrix{m.Cols, m.Rows, m.Elems}
	}
	return Build(m.Cols, m.Rows, func(i, j int) graph.Value { return m.At(j, i) })
}

// Block returns a copy of the part of the given size whose first element is (row, col).
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	return Build(rows, cols, func(i, j int) graph.Value { return m.At(row+i, col+j) })
}

// Lower returns a copy with zeros above the diagonal.
func (m Matrix) Lower() Matrix {
	lower := New(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(lower.Row(i), m.Row(i)[:min(i+1, m.Cols)])
	}
	return lower
}

// Map returns f of each element.
func (m Matrix) Map(f func(x graph.Value) graph.Value) Matrix {
	return Build(m.Rows, m.Cols, func(i, j int) graph.Value { return f(m.At(i, j)) })
}

// Add returns m + b.
func (m Matrix) Add(b Matrix) Matrix {
	return Build(m.Rows, m.Cols, func(i, j int) graph.Value { return m.At(i, j).Add(b.At(i, j)) })
}

// Scaled returns x·factor, keeping the zeros of a triangular matrix as numbers.
func Scaled(x, factor graph.Value) graph.Value {
	if x == zero {
		return zero
	}
	return x.Mul(factor)
}

// Tolerance is how far Stan lets a value stray from a constraint such as symmetry.
const Tolerance = 1e-8

// IsSymmetric reports whether a square matrix is within [Tolerance] of its transpose.
func IsSymmetric(a Matrix) graph.Cond {
	ok := graph.Bool(true)
	for i := range a.Rows {
		for j := range i {
			if x, y := a.At(i, j), a.At(j, i); x != y {
				ok = ok.And(x.Sub(y).Abs().LessEq(graph.Const(Tolerance)))
			}
		}
	}
	return ok
}

// reversed returns the matrix turned by half a turn.
func (m Matrix) reversed() Matrix {
	m.Elems = slices.Clone(m.Elems)
	slices.Reverse(m.Elems)
	return m
}

// packed returns the lower triangle of a square matrix, row after row.
func (m Matrix) packed() []graph.Value {
	elems := make([]graph.Value, 0, triangle(m.Rows))
	for i := range m.Rows {
		elems = append(elems, m.Row(i)[:i+1]...)
	}
	return elems
}

// unpack is the inverse of packed.
func unpack(n int, elems []graph.Value) Matrix {
	m := New(n, n)
	for i := range n {
		copy(m.Row(i), elems[triangle(i):triangle(i+1)])
	}
	return m
}

func triangle(n int) int { return n * (n + 1) / 2 }

func known(x []graph.Value) bool {
	return !slices.ContainsFunc(x, func(v graph.Value) bool { return v.Graph() != nil })
}

func appendFloats(numbers []float64, x []graph.Value) []float64 {
	numbers = slices.Grow(numbers, len(x))
	for _, v := range x {
		numbers = append(numbers, v.Float())
	}
	return numbers
}

func (m Matrix) dense() *mat.Dense { return mat.NewDense(m.Rows, m.Cols, appendFloats(nil, m.Elems)) }

func fromDense(d *mat.Dense) Matrix {
	rows, cols := d.Dims()
	return Build(rows, cols, func(i, j int) graph.Value { return graph.Const(d.At(i, j)) })
}

func notANumber(graph.Value) graph.Value { return graph.Const(math.NaN()) }
