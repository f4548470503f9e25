package constraint

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/rng"
)

// An example is a constraint with its size and the scalars that determine the rest.
type example struct {
	Constraint
	size        int
	independent []int
}

var examples = []example{
	{Ordered{N: 3}, 3, []int{0, 1, 2}},
	{Ordered{N: 3, Positive: true}, 3, []int{0, 1, 2}},
	{Simplex{4}, 4, []int{0, 1, 2}},
	{Simplex{1}, 1, nil},
	{SumToZero{4}, 4, nil},
	{SumToZeroMatrix{3, 4}, 12, nil},
	{UnitVector{3}, 3, nil},
	{Stochastic{Rows: 3, Cols: 2}, 6, []int{0, 1, 2, 3}},
	{Stochastic{Rows: 2, Cols: 3, ByRow: true}, 6, []int{0, 1, 3, 4}},
	{CholeskyCov{3, 2}, 6, []int{0, 2, 3, 4, 5}},
	{Cov{3}, 9, []int{0, 3, 4, 6, 7, 8}},
	{CholeskyCorr{4}, 16, []int{4, 8, 9, 12, 13, 14}},
	{Corr{4}, 16, []int{4, 8, 9, 12, 13, 14}},
}

func randomPoint(n int) []graph.Value {
	stream, u := rng.New(1), make([]graph.Value, n)
	for i := range u {
		u[i] = graph.Const(3*stream.Float64() - 1.5)
	}
	return u
}

func valid(c Constraint, x []graph.Value) bool {
	all := graph.Bool(true)
	c.Check(x, func(ok graph.Cond, _ string, _ ...graph.Value) { all = all.And(ok) })
	return all == graph.Bool(true)
}

func TestConstrainedValuesAreValidAndInvertible(t *testing.T) {
	for _, c := range examples {
		x, back, again := make([]graph.Value, c.size), make([]graph.Value, c.Free()), make([]graph.Value, c.size)
		c.Constrain(randomPoint(c.Free()), x)
		c.Unconstrain(x, back)
		c.Constrain(back, again)
		for i := range x {
			if !(math.Abs(x[i].Float()-again[i].Float()) < 1e-12) {
				t.Errorf("%#v: scalar %d is %v, and then %v", c.Constraint, i, x[i].Float(), again[i].Float())
			}
		}
		if !valid(c, x) {
			t.Errorf("%#v refuses its own value", c.Constraint)
		}
		if x[c.size-1] = graph.Const(-7); valid(c, x) && c.Constraint != (CholeskyCov{3, 2}) {
			t.Errorf("%#v accepts a spoilt value", c.Constraint)
		}
	}
}

// checkJacobian compares the last output of f with the determinant of the derivatives of the others.
func checkJacobian(t *testing.T, name string, n int, f func(u []graph.Value) []graph.Value) {
	at := graph.Trace(n, func(u []graph.Value) (results []graph.Value) {
		outputs := f(u)
		for _, y := range outputs[:n] {
			results = append(results, graph.Gradient(y, u)...)
		}
		return append(results, outputs[n])
	}).Apply(randomPoint(n)...)
	jacobian := mat.NewDense(n, n, nil)
	jacobian.Apply(func(i, j int, _ float64) float64 { return at[i*n+j].Float() }, jacobian)
	if want, _ := mat.LogDet(jacobian); !(math.Abs(at[n*n].Float()-want) < 1e-10) {
		t.Errorf("%s: the log Jacobian is %v, want %v", name, at[n*n].Float(), want)
	}
}

func TestJacobiansMatchDeterminants(t *testing.T) {
	for _, c := range examples {
		if c.independent == nil {
			continue
		}
		checkJacobian(t, fmt.Sprintf("%#v", c.Constraint), c.Free(), func(u []graph.Value) (outputs []graph.Value) {
			x := make([]graph.Value, c.size)
			logJacobian := c.Constrain(u, x)
			for _, i := range c.independent {
				outputs = append(outputs, x[i])
			}
			return append(outputs, logJacobian)
		})
	}
}

func TestBoundsMayDependOnOtherCoordinates(t *testing.T) {
	inf := graph.Const(math.Inf(1))
	checkJacobian(t, "bounds", 5, func(u []graph.Value) []graph.Value {
		a, logA := Bound(u[0], one, inf)
		b, logB := Bound(u[1], inf.Neg(), a)
		c, logC := Bound(u[2], b, a)
		d, logD := Rescale(u[3], c, a)
		e, logE := Bound(u[4], a.Greater(zero).Select(inf.Neg(), zero), d)
		return []graph.Value{a, b, c, d, e, graph.Sum([]graph.Value{logA, logB, logC, logD, logE})}
	})
}
