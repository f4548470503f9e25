package dist

import (
	"fmt"
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
)

// maxRows bounds a matrix parameter or draw, whose work grows as its cube.
const maxRows = 2048

func checkNumber(family, name string, v float64, domain density.Domain) error {
	return density.Param{Name: name, Domain: domain}.Check(family, v)
}

// checkVector counts elements from 1 in its errors.
func checkVector(family, name string, x []float64, domain density.Domain) error {
	if len(x) == 0 {
		return fmt.Errorf("%s: %s is empty", family, name)
	}
	for i, v := range x {
		if !domain.Holds(v) {
			return checkNumber(family, fmt.Sprintf("element %d of %s", i+1, name), v, domain)
		}
	}
	return nil
}

// symmetric checks that a matrix is finite and symmetric, and returns it.
func symmetric(family, name string, rows [][]float64) (linalg.Matrix, error) {
	k := len(rows)
	if k == 0 || k > maxRows {
		return linalg.Matrix{}, fmt.Errorf("%s: %s has %d rows, but must have from 1 to %d", family, name, k, maxRows)
	}
	for i, row := range rows {
		if len(row) != k {
			return linalg.Matrix{}, fmt.Errorf("%s: %s must be square, but has %d rows and %d elements in row %d", family, name, k, len(row), i+1)
		}
		if err := checkVector(family, fmt.Sprintf("row %d of %s", i+1, name), row, density.Real); err != nil {
			return linalg.Matrix{}, err
		}
	}
	if i, j, found := asymmetry(k, func(i, j int) float64 { return rows[i][j] }); found {
		return linalg.Matrix{}, fmt.Errorf("%s: %s must be symmetric, but has %v in row %d, column %d and %v in row %[5]d, column %[4]d",
			family, name, rows[i][j], i+1, j+1, rows[j][i])
	}
	return linalg.Symmetric(k, func(i, j int) graph.Value { return graph.Const(rows[i][j]) }), nil
}

// asymmetry finds an element that differs from its mirror image, on the scale of the diagonal.
func asymmetry(k int, at func(i, j int) float64) (i, j int, found bool) {
	for i := range k {
		for j := range i {
			if math.Abs(at(i, j)-at(j, i)) > linalg.Tolerance*math.Sqrt(math.Abs(at(i, i)))*math.Sqrt(math.Abs(at(j, j))) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// cholesky returns the factor of a symmetric matrix, and whether that is positive definite by more
// than rounding can explain.
func cholesky(a linalg.Matrix) (linalg.Matrix, bool) {
	l := linalg.Cholesky(a)
	for i := range l.Rows {
		if !(l.At(i, i).Float() > math.Sqrt(roundingOf(a.Rows))*math.Sqrt(a.At(i, i).Float())) {
			return l, false
		}
	}
	return l, true
}

// roundingOf bounds the relative error that factorising a matrix of k rows leaves in a variance.
func roundingOf(k int) float64 { return 4e-15 * float64(k) }

// positiveDefinite checks a matrix and returns its Cholesky factor.
func positiveDefinite(family, name string, rows [][]float64) (linalg.Matrix, error) {
	a, err := symmetric(family, name, rows)
	if err != nil {
		return a, err
	}
	l, ok := cholesky(a)
	if !ok {
		return l, fmt.Errorf("%s: %s must be positive definite, but has an eigenvalue of %.3g", family, name, leastEigenvalue(a))
	}
	return l, nil
}

func leastEigenvalue(a linalg.Matrix) float64 {
	values, _ := linalg.EigenSym(a)
	return values[0].Float()
}

// choleskyOfDraw returns the factor of a flat matrix, and whether that is symmetric and positive definite.
func choleskyOfDraw(x []float64, k int) (linalg.Matrix, bool) {
	l := linalg.Cholesky(linalg.Matrix{Rows: k, Cols: k, Elems: density.Numbers(x)})
	_, _, lopsided := asymmetry(k, func(i, j int) float64 { return x[i*k+j] })
	return l, !lopsided && linalg.IsFactor(l) == graph.Bool(true)
}
