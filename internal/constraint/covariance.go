package constraint

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// CholeskyCov is the set of lower triangular matrices with a positive diagonal, for Rows ≥ Cols.
type CholeskyCov struct{ Rows, Cols int }

// Free implements [Constraint].
func (c CholeskyCov) Free() int { return c.Rows*c.Cols - c.Cols*(c.Cols-1)/2 }

// Constrain implements [Constraint].
func (c CholeskyCov) Constrain(free, x []graph.Value) graph.Value {
	clear(x)
	var logs []graph.Value
	for i := range c.Rows {
		row := x[i*c.Cols:][:min(i+1, c.Cols)]
		free = free[copy(row, free):]
		if i < c.Cols {
			logs, row[i] = append(logs, row[i]), vmath.Exp(row[i])
		}
	}
	return graph.Sum(logs)
}

// Unconstrain implements [Constraint].
func (c CholeskyCov) Unconstrain(x, free []graph.Value) {
	for i := range c.Rows {
		n := copy(free, x[i*c.Cols:][:min(i+1, c.Cols)])
		if i < c.Cols {
			free[i] = vmath.Log(free[i])
		}
		free = free[n:]
	}
}

// Check implements [Constraint].
func (c CholeskyCov) Check(x []graph.Value, require Require) {
	for i := range c.Cols {
		row := x[i*c.Cols:][:c.Cols]
		require(row[i].Greater(zero), "element %v of its diagonal is %v", ordinal(i), row[i])
		for j := i + 1; j < c.Cols; j++ {
			require(row[j].Equal(zero), "element [%v,%v], above the diagonal, is %v", ordinal(i), ordinal(j), row[j])
		}
	}
}

// Cov is the set of symmetric, positive definite matrices of size N.
type Cov struct{ N int }

// Free implements [Constraint].
func (c Cov) Free() int { return c.N * (c.N + 1) / 2 }

// Constrain implements [Constraint]. The coordinates are those of the Cholesky factor.
func (c Cov) Constrain(free, x []graph.Value) graph.Value {
	factor := make([]graph.Value, len(x))
	CholeskyCov{c.N, c.N}.Constrain(free, factor)
	multiplyOut(factor, x, c.N)
	logJacobian := graph.Const(float64(c.N) * math.Ln2)
	for i := range c.N {
		logJacobian = free[i*(i+3)/2].FMA(graph.Const(float64(c.N-i+1)), logJacobian)
	}
	return logJacobian
}

// Unconstrain implements [Constraint].
func (c Cov) Unconstrain(x, free []graph.Value) {
	CholeskyCov{c.N, c.N}.Unconstrain(cholesky(x, c.N), free)
}

// Check implements [Constraint].
func (c Cov) Check(x []graph.Value, require Require) {
	for i := range c.N {
		for j := range i {
			if above, below := x[j*c.N+i], x[i*c.N+j]; above != below {
				require(near(above, below), "element [%v,%v] is %v but its mirror image is %v", ordinal(i), ordinal(j), below, above)
			}
		}
	}
	require(linalg.IsFactor(linalg.Cholesky(square(x, c.N))), "it is not positive definite")
}

// CholeskyCorr is the set of Cholesky factors of correlation matrices of size N.
type CholeskyCorr struct{ N int }

// Free implements [Constraint].
func (c CholeskyCorr) Free() int { return c.N * (c.N - 1) / 2 }

// logSech returns log √(1 − tanh² u).
func logSech(u graph.Value) graph.Value { return u.Sub(vmath.Log1pExp(u.Scale(2))).Shift(math.Ln2) }

// Constrain implements [Constraint]. Along a row, tanh of each coordinate is the share that its
// element takes of the length that is left.
func (c CholeskyCorr) Constrain(free, x []graph.Value) graph.Value {
	clear(x)
	var logs []graph.Value
	for i := range c.N {
		logLeft := zero
		for j, u := range free[i*(i-1)/2:][:i] {
			x[i*c.N+j] = vmath.Tanh(u).Mul(vmath.Exp(logLeft))
			logs = append(logs, logSech(u).Scale(float64(i-j+1)))
			logLeft = logLeft.Add(logSech(u))
		}
		x[i*c.N+i] = vmath.Exp(logLeft)
	}
	return graph.Sum(logs)
}

// Unconstrain implements [Constraint].
func (c CholeskyCorr) Unconstrain(x, free []graph.Value) {
	for i := range c.N {
		left := x[i*c.N+i].Square()
		for j := i - 1; j >= 0; j-- {
			left = left.Add(x[i*c.N+j].Square())
			free[i*(i-1)/2+j] = vmath.Atanh(x[i*c.N+j].Div(left.Sqrt()))
		}
	}
}

// Check implements [Constraint].
func (c CholeskyCorr) Check(x []graph.Value, require Require) {
	CholeskyCov{c.N, c.N}.Check(x, require)
	rowsOf(c.N, c.N).check(UnitVector(c), x, require)
}

// Corr is the set of correlation matrices of size N.
type Corr struct{ N int }

// Free implements [Constraint].
func (c Corr) Free() int { return CholeskyCorr(c).Free() }

// eachCoordinate visits the lower triangle by columns, which is the order of the coordinates.
func (c Corr) eachCoordinate(visit func(place, placeByRows, column int)) {
	place := 0
	for j := range c.N {
		for i := j + 1; i < c.N; i++ {
			visit(place, i*(i-1)/2+j, j)
			place++
		}
	}
}

// Constrain implements [Constraint]. The Jacobian is that of Lewandowski, Kurowicka and Joe (2009).
func (c Corr) Constrain(free, x []graph.Value) graph.Value {
	byRows, logs := make([]graph.Value, len(free)), make([]graph.Value, len(free))
	c.eachCoordinate(func(place, placeByRows, column int) {
		byRows[placeByRows], logs[place] = free[place], logSech(free[place]).Scale(float64(c.N-column))
	})
	factor := make([]graph.Value, len(x))
	CholeskyCorr(c).Constrain(byRows, factor)
	multiplyOut(factor, x, c.N)
	for i := range c.N {
		x[i*c.N+i] = one
	}
	return graph.Sum(logs)
}

// Unconstrain implements [Constraint].
func (c Corr) Unconstrain(x, free []graph.Value) {
	byRows := make([]graph.Value, len(free))
	CholeskyCorr(c).Unconstrain(cholesky(x, c.N), byRows)
	c.eachCoordinate(func(place, placeByRows, _ int) { free[place] = byRows[placeByRows] })
}

// Check implements [Constraint].
func (c Corr) Check(x []graph.Value, require Require) {
	for i := range c.N {
		require(near(x[i*c.N+i], one), "element %v of its diagonal is %v, not 1", ordinal(i), x[i*c.N+i])
	}
	Cov(c).Check(x, require)
}

// multiplyOut sets x to the factor times its transpose.
func multiplyOut(factor, x []graph.Value, n int) { copy(x, linalg.Gram(square(factor, n)).Elems) }

func cholesky(x []graph.Value, n int) []graph.Value { return linalg.Cholesky(square(x, n)).Elems }

func square(x []graph.Value, n int) linalg.Matrix { return linalg.Matrix{Rows: n, Cols: n, Elems: x} }
