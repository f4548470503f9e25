package mcmc

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/kernel"
)

// Products are computed in tiles of this many rows and columns, which stay in registers.
const (
	tileRows    = 8
	tileColumns = 16
)

// A matrix is stored row by row, and padded with zeros to whole tiles.
type matrix struct {
	rows, columns, stride int
	values                []float64
}

func newMatrix(rows, columns int) (m matrix) {
	m.reset(rows, columns)
	return m
}

// reset makes m a matrix of zeros, in its own memory if that is large enough.
func (m *matrix) reset(rows, columns int) {
	m.rows, m.columns, m.stride = rows, columns, roundUp(columns, tileColumns)
	if size := roundUp(rows, tileRows) * m.stride; size <= cap(m.values) {
		m.values = m.values[:size]
		clear(m.values)
	} else {
		m.values = kernel.Aligned(size)
	}
}

func (m matrix) row(i int) []float64 { return m.values[i*m.stride:][:m.columns] }

// dense and symmetric share the values of m.
func (m matrix) dense() *mat.Dense {
	var d mat.Dense
	d.SetRawMatrix(blas64.General{Rows: m.rows, Cols: m.columns, Stride: m.stride, Data: m.values})
	return &d
}

func (m matrix) symmetric() *mat.SymDense {
	s := mat.NewSymDense(m.rows, nil)
	for i := range m.rows {
		copy(s.RawSymmetric().Data[i*m.rows:], m.row(i))
	}
	return s
}

// A multiplier multiplies the tall matrices of warm-up in vector code. It keeps a machine for each
// pattern of strides, and serves one goroutine.
type multiplier map[[3]int]*kernel.Machine

// times returns a·b.
func (m multiplier) times(a, b matrix) matrix { return m.product(a.values, a.rows, a.stride, 1, b) }

// cross returns aᵀ·b.
func (m multiplier) cross(a, b matrix) matrix { return m.product(a.values, a.columns, 1, a.stride, b) }

func (m multiplier) product(a []float64, rows, down, across int, b matrix) matrix {
	key := [3]int{down, across, b.stride / tileColumns}
	if m[key] == nil {
		p := kernel.NewProgram()
		left, right, out := p.Argument(), p.Argument(), p.Argument()
		l := p.Loop(kernel.Given)
		for i := range tileRows {
			l.Accumulate(out.At(i*key[2]), l.Load(right.Each(0, key[2])), l.Broadcast(left.Each(i*down, across)))
		}
		m[key] = p.Compile(tileColumns).NewMachine()
	}
	const chunk = 128 // rows of b at a time, which then stay in the cache
	out, machine := newMatrix(rows, b.columns), m[key]
	for k := 0; k < b.rows; k += chunk {
		for j := 0; j < b.stride; j += tileColumns {
			for i := 0; i < rows; i += tileRows {
				machine.Run(min(chunk, b.rows-k), a[i*down+k*across:], b.values[k*b.stride+j:], out.values[i*out.stride+j:])
			}
		}
	}
	return out
}

// orthonormal returns an orthonormal basis that spans about the same as the columns of a.
func (m multiplier) orthonormal(a matrix) (matrix, bool) {
	gram := m.cross(a, a).symmetric()
	for i := range a.columns {
		gram.SetSym(i, i, gram.At(i, i)*(1+1e-13)) // lets columns be dependent
	}
	inverse, ok := inverseFactor(gram)
	if !ok {
		return a, false
	}
	right := newMatrix(a.columns, a.columns)
	right.dense().Copy(inverse)
	return m.times(a, right), true
}

// factor returns the upper triangular R for which RᵀR = s.
func factor(s *mat.SymDense) (*mat.TriDense, bool) {
	n := s.SymmetricDim()
	r := mat.NewTriDense(n, mat.Upper, nil)
	for i := range n {
		copy(r.RawTriangular().Data[i*n+i:(i+1)*n], s.RawSymmetric().Data[i*n+i:])
	}
	_, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: r.RawTriangular().Data})
	return r, ok && allFinite(r.RawTriangular().Data)
}

func inverseFactor(s *mat.SymDense) (*mat.TriDense, bool) {
	r, ok := factor(s)
	return r, ok && lapack64.Trtri(r.RawTriangular())
}

func inverse(s *mat.SymDense) (*mat.SymDense, bool) {
	root, ok := inverseFactor(s)
	if !ok {
		return nil, false
	}
	var product mat.SymDense
	product.SymOuterK(1, root)
	return &product, true
}

// eigen returns the eigenvalues of s, least first, and its eigenvectors as columns.
func eigen(s *mat.SymDense) ([]float64, *mat.Dense, bool) {
	var e mat.EigenSym
	if !allFinite(s.RawSymmetric().Data) || !e.Factorize(s, true) {
		return nil, nil, false
	}
	var vectors mat.Dense
	e.VectorsTo(&vectors)
	return e.RawValues(), &vectors, true
}

// outer returns F·diag(weights)·Fᵀ, for weights that are not negative.
func outer(f mat.Matrix, weights []float64) *mat.SymDense {
	scaled := mat.DenseCopyOf(f)
	for i := range scaled.RawMatrix().Rows {
		for j, w := range weights {
			scaled.RawRowView(i)[j] *= math.Sqrt(w)
		}
	}
	var s mat.SymDense
	s.SymOuterK(1, scaled)
	return &s
}
