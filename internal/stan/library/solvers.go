package library

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/quadrature"
	"github.com/carlo-mc/carlo/internal/roots"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// solvers defines the functions that take a user's function.
func solvers(t table) {
	differentialEquations(t)
	constrainedEquations(t)
	algebraicEquations(t)
	integrals(t)
	parallelSums(t)
}

// solver defines a function whose first argument is a user's function, which has the signature
// called. There "..." stands for the solver's own further arguments, and $n for its argument n.
func (t table) solver(name, signature, called string, b body) {
	t.def(name, "function, "+signature, b).called = called
}

// olderData is what the older solvers pass on to the user's function after its parameters.
const olderData = "real[], int[]"

// setting returns a control of a solver, which is a positive number.
func (c call) setting(what string, x scalar) float64 {
	number, known := x.Number()
	if !known {
		value.FailUntraceable(zero, "%s: %s must not depend on parameters or random draws", c.name, what)
	}
	if !(number > 0) {
		c.fail("%s is %v, but must be positive", what, number)
	}
	return number
}

// isolate traces a user's function on a graph of its own. The inputs are the scalars of the leading
// arguments, then the nodes among the further ones, which it also returns. Where the function
// rejects, its outputs are NaN.
func (c call) isolate(f value.Value, leading []*value.Shape, further []value.Value, outputs int) (*graph.Function, []scalar) {
	g := graph.New()
	var args []value.Value
	for _, s := range leading {
		args = append(args, generate(s, func(int) scalar { return g.Input() }))
	}
	var nodes []scalar
	inputs := map[scalar]scalar{}
	for _, v := range further {
		if !v.Known() {
			v = generate(v.Shape, func(i int) scalar {
				x := v.At(i)
				if _, seen := inputs[x]; !seen {
					if inputs[x] = x; x.Graph() != nil {
						inputs[x], nodes = g.Input(), append(nodes, x)
					}
				}
				return inputs[x]
			})
		}
		args = append(args, v)
	}
	result, rejected := c.Isolate(f, args)
	switch {
	case rejected == graph.Bool(true):
		return g.Function(slices.Repeat([]scalar{nan}, outputs)...), nodes
	case result.Size != outputs:
		c.fail("the function returns %d values, but must return %d", result.Size, outputs)
	}
	return g.Function(mapped(result.Flat(), nanUnless(rejected.Not()).Add)...), nodes
}

func algebraicEquations(t table) {
	solve := func(c call, a, further []value.Value, tolerance, steps scalar) value.Value {
		f, params := c.isolate(a[0], []*value.Shape{a[1].Shape}, further, len(c.nonEmpty(a[1])))
		x := roots.Solve(f, a[1].Elems, params, c.setting("the function tolerance", tolerance), c.setting("the limit on steps", steps))
		c.require(x[0].IsNaN().Not(), "a root", unshown, "within reach of the guess")
		return value.VectorOf(x)
	}
	plain := func(c call, a []value.Value) value.Value { return solve(c, a, a[2:], graph.Const(1e-6), number(1000)) }
	for _, name := range []string{"solve_newton", "solve_powell"} {
		t.solver(name, "vector, ... -> vector", "vector, ... -> vector", plain)
		t.solver(name+"_tol", "vector, real, real, int, ... -> vector", "vector, ... -> vector", func(c call, a []value.Value) value.Value {
			return solve(c, a, a[5:], a[3].Scalar, a[4].Scalar)
		})
	}
	const older = "vector, vector, " + olderData
	for _, name := range []string{"algebra_solver", "algebra_solver_newton"} {
		t.solver(name, older+" -> vector", older+" -> vector", plain)
		t.solver(name, older+", real, real, real -> vector", older+" -> vector", func(c call, a []value.Value) value.Value {
			return solve(c, a, a[2:5], a[6].Scalar, a[7].Scalar)
		})
	}
}

func integrals(t table) {
	usual := value.OfFloat(0x1p-26)
	integrate := func(c call, a, further []value.Value, tolerance value.Value) value.Value {
		low, high := c.limits(a)
		f, nodes := c.isolate(a[0], []*value.Shape{value.RealShape, value.RealShape}, further, 1)
		integral := quadrature.New(f, c.setting("the relative tolerance", tolerance.Scalar)).CutAtZero(low, high, nodes)
		c.require(integral.IsNaN().Not(), "the integral", unshown, "finite, and found to the tolerance (try splitting its range at each jump or pole)")
		return value.RealOf(integral)
	}
	plain := func(c call, a []value.Value) value.Value { return integrate(c, a, a[3:], usual) }
	const older, newer = "real, real, real[], " + olderData, "real, real, ... -> real"
	t.solver("integrate_1d", older+" -> real", older+" -> real", plain)
	t.solver("integrate_1d", older+", real -> real", older+" -> real", func(c call, a []value.Value) value.Value {
		return integrate(c, a, a[3:6], a[6])
	})
	for _, name := range []string{"integrate_1d_double_exponential", "integrate_1d_gauss_kronrod"} {
		t.solver(name, newer, newer, plain)
		t.solver(name+"_tol", "real, real, real, real, int, ... -> real", newer, func(c call, a []value.Value) value.Value {
			return integrate(c, a, a[6:], a[3])
		})
	}
}

// parallelSums defines as plain sums what Stan spreads over threads. Here the chains fill those.
func parallelSums(t table) {
	for _, name := range []string{"reduce_sum", "reduce_sum_static"} {
		t.solver(name, "array, int, ... -> real", "$2, int, int, ... -> real", func(c call, a []value.Value) value.Value {
			c.positive("the grain size", a[2].Scalar)
			if a[1].Len == 0 {
				return value.OfFloat(0)
			}
			return c.Apply(a[0], append([]value.Value{a[1], value.OfInt(1), value.OfInt(a[1].Len)}, a[3:]...))
		})
	}
	t.solver("map_rect", "vector, vector[], real[][], int[][] -> vector", "vector, vector, "+olderData+" -> vector",
		func(c call, a []value.Value) value.Value {
			jobs, _ := c.rows(a[2:])
			var joined []scalar
			for i := range jobs {
				joined = c.Apply(a[0], []value.Value{a[1], a[2].Index(i), a[3].Index(i), a[4].Index(i)}).AppendTo(joined)
			}
			return value.VectorOf(joined)
		})
}
