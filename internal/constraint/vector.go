package constraint

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Ordered is the set of rising vectors of size N, which may have to start above zero.
type Ordered struct {
	N        int
	Positive bool
}

// Free implements [Constraint].
func (c Ordered) Free() int { return c.N }

// Constrain implements [Constraint]. The coordinates are the logs of the gaps.
func (c Ordered) Constrain(free, x []graph.Value) graph.Value {
	last, gaps := zero, free
	if !c.Positive && c.N > 0 {
		last, gaps = free[0], free[1:]
		x[0], x = last, x[1:]
	}
	for i, u := range gaps {
		last = last.Add(vmath.Exp(u))
		x[i] = last
	}
	return graph.Sum(gaps)
}

// Unconstrain implements [Constraint].
func (c Ordered) Unconstrain(x, free []graph.Value) {
	last := zero
	for i, v := range x {
		if free[i] = v; i > 0 || c.Positive {
			free[i] = vmath.Log(v.Sub(last))
		}
		last = v
	}
}

// Check implements [Constraint].
func (c Ordered) Check(x []graph.Value, require Require) {
	for i, v := range x {
		if i > 0 {
			require(v.Greater(x[i-1]), "element %v is %v, which is not above the %v before it", ordinal(i), v, x[i-1])
		} else if c.Positive {
			require(v.GreaterEq(zero), "its first element is %v", v)
		}
	}
}

// UnitVector is the set of vectors of size N and length 1.
type UnitVector struct{ N int }

// Free implements [Constraint].
func (c UnitVector) Free() int { return c.N }

// Constrain implements [Constraint]. A standard normal density keeps the length of free proper.
func (UnitVector) Constrain(free, x []graph.Value) graph.Value {
	squares := linalg.SumSquares(free)
	for i, u := range free {
		x[i] = u.Div(squares.Sqrt())
	}
	return squares.Scale(-0.5)
}

// Unconstrain implements [Constraint].
func (UnitVector) Unconstrain(x, free []graph.Value) { copy(free, x) }

// Check implements [Constraint].
func (UnitVector) Check(x []graph.Value, require Require) {
	squares := linalg.SumSquares(x)
	require(near(squares, one), "its squares sum to %v, not 1", squares)
}

// SumToZero is the set of vectors of size N ≥ 1 that sum to 0.
type SumToZero struct{ N int }

// Free implements [Constraint].
func (c SumToZero) Free() int { return c.N - 1 }

// helmert returns the entries above the last of vector n, from 1, of Helmert's orthonormal basis.
// Its last entry is −n times as large.
func helmert(n int) float64 { return 1 / math.Sqrt(float64(n)*float64(n+1)) }

// Constrain implements [Constraint]. The map is an isometry.
func (c SumToZero) Constrain(free, x []graph.Value) graph.Value {
	tail := zero
	for n := c.N - 1; n > 0; n-- {
		x[n] = free[n-1].FMA(graph.Const(-float64(n)*helmert(n)), tail)
		tail = free[n-1].FMA(graph.Const(helmert(n)), tail)
	}
	x[0] = tail
	return zero
}

// Unconstrain implements [Constraint]. It ignores a shift of all elements.
func (c SumToZero) Unconstrain(x, free []graph.Value) {
	head := zero
	for n := 1; n < c.N; n++ {
		head = head.Add(x[n-1])
		free[n-1] = head.Sub(x[n].Scale(float64(n))).Scale(helmert(n))
	}
}

// Check implements [Constraint].
func (SumToZero) Check(x []graph.Value, require Require) {
	sum := graph.Sum(x)
	require(near(sum, zero), "it sums to %v, not 0", sum)
}

// Simplex is the set of vectors of N ≥ 1 probabilities that sum to 1.
type Simplex struct{ N int }

// Free implements [Constraint].
func (c Simplex) Free() int { return c.N - 1 }

// Constrain implements [Constraint]. It is the softmax of a vector that sums to zero.
func (c Simplex) Constrain(free, x []graph.Value) graph.Value {
	SumToZero(c).Constrain(free, x)
	largest := x[0]
	for _, z := range x[1:] {
		largest = largest.Max(z)
	}
	// The result does not depend on the shift, so an operation on its bits hides it from the gradient.
	largest = largest.And(graph.Bits(^uint64(1)))
	for i, z := range x {
		x[i] = vmath.Exp(z.Sub(largest))
	}
	sum := graph.Sum(x)
	for i, e := range x {
		x[i] = e.Mul(sum.Inverse())
	}
	n := float64(c.N)
	return vmath.Log(sum).Add(largest).FMA(graph.Const(-n), vmath.Log(graph.Const(n)).Scale(0.5))
}

// Unconstrain implements [Constraint].
func (c Simplex) Unconstrain(x, free []graph.Value) {
	logs := make([]graph.Value, c.N)
	for i, p := range x {
		logs[i] = vmath.Log(p)
	}
	SumToZero(c).Unconstrain(logs, free)
}

// Check implements [Constraint].
func (Simplex) Check(x []graph.Value, require Require) {
	sum := graph.Sum(x)
	require(near(sum, one), "it sums to %v, not 1", sum)
	for i, p := range x {
		require(p.GreaterEq(zero), "element %v is %v", ordinal(i), p)
	}
}
