package library

import (
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/ode"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// The default settings of Stan's solvers.
var (
	loose = ode.Settings{RelativeTolerance: 1e-6, AbsoluteTolerance: 1e-6, MaxSteps: ode.MaxSteps}
	tight = ode.Settings{RelativeTolerance: 1e-10, AbsoluteTolerance: 1e-10, MaxSteps: ode.MaxSteps}
)

func differentialEquations(t table) {
	const (
		start, called           = "vector, real, real[], ", "real, vector, ... -> vector"
		olderStart, olderCalled = "real[], real, real[], real[], " + olderData, "real, real[], real[], " + olderData + " -> real[]"
	)
	for method, settings := range map[string]ode.Settings{"_rk45": loose, "_ckrk": loose, "_bdf": tight, "_adams": tight, "": loose} {
		plain := func(c call, a []value.Value) value.Value { return c.solveODE(a, a[4:], settings) }
		if method != "" {
			t.solver("ode"+method, start+"... -> vector[]", called, plain)
			t.solver("ode"+method+"_tol", start+"real, real, int, ... -> vector[]", called, func(c call, a []value.Value) value.Value {
				return c.solveODE(a, a[7:], c.odeSettings(a[4].Scalar, a[5].Scalar, a[6].Scalar))
			})
		}
		if method != "_ckrk" {
			t.solver("integrate_ode"+method, olderStart+" -> real[][]", olderCalled, plain)
			t.solver("integrate_ode"+method, olderStart+", real, real, real -> real[][]", olderCalled, func(c call, a []value.Value) value.Value {
				return c.solveODE(a, a[4:7], c.odeSettings(a[7].Scalar, a[8].Scalar, a[9].Scalar))
			})
		}
	}
	// The sensitivities come from the forward pass, which so takes the tightest of the tolerances.
	const control = "real, vector, real, vector, real, real, int, int, int, int, int, "
	t.solver("ode_adjoint_tol_ctl", start+control+"... -> vector[]", called, func(c call, a []value.Value) value.Value {
		relative := a[4].Scalar.Min(a[6].Scalar).Min(a[8].Scalar)
		absolute := fold(slices.Concat(a[5].Elems, a[7].Elems, a[9].Flat()), zero, scalar.Min)
		return c.solveODE(a, a[15:], c.odeSettings(relative, absolute, a[10].Scalar))
	})
}

func (c call) odeSettings(relative, absolute, steps scalar) ode.Settings {
	return ode.Settings{
		RelativeTolerance: c.setting("the relative tolerance", relative),
		AbsoluteTolerance: c.setting("the absolute tolerance", absolute),
		MaxSteps:          int(min(c.setting("the limit on steps", steps), ode.MaxSteps)),
	}
}

// solveODE takes the function, the initial state, its time and the output times from a.
func (c call) solveODE(a, further []value.Value, settings ode.Settings) value.Value {
	state := a[1].Promoted()
	p := ode.Problem{Initial: c.nonEmpty(a[1]), Start: a[2].Scalar, Times: c.nonEmpty(a[3])}
	p.Rates, p.Params = c.isolate(a[0], []*value.Shape{value.RealShape, state}, further, state.Size)
	return c.trajectory(p, state, settings, "finite, and reached within the limit on steps")
}

func (c call) trajectory(p ode.Problem, state *value.Shape, settings ode.Settings, requirement string) value.Value {
	last := p.Start
	for _, t := range p.Times {
		c.require(t.GreaterEq(last), "an output time", t, "no earlier than the time before it")
		last = t
	}
	states, err := ode.Solve(p, settings)
	if err != nil {
		c.fail("%v", err)
	}
	c.require(states[len(states)-1].IsNaN().Not(), "the solution", unshown, requirement)
	return value.Of(value.ArrayShape(state, len(p.Times)), states)
}

// constrainedEquations defines the solvers of differential-algebraic equations.
func constrainedEquations(t table) {
	const start, called = "vector, vector, real, real[], ", "real, vector, vector, ... -> vector"
	t.solver("dae", start+"... -> vector[]", called, func(c call, a []value.Value) value.Value { return c.solveDAE(a, a[5:], tight) })
	t.solver("dae_tol", start+"real, real, int, ... -> vector[]", called, func(c call, a []value.Value) value.Value {
		return c.solveDAE(a, a[8:], c.odeSettings(a[5].Scalar, a[6].Scalar, a[7].Scalar))
	})
}

// solveDAE is solveODE with the initial slopes after the initial state.
func (c call) solveDAE(a, further []value.Value, settings ode.Settings) value.Value {
	const slack = 1e-6 // how far from 0 a residual may be
	state := a[1].Shape
	c.match(a[1].Len == a[2].Len, a[1], a[2])
	residual, nodes := c.isolate(a[0], []*value.Shape{value.RealShape, state, state}, further, len(c.nonEmpty(a[1])))
	p := ode.Problem{Initial: a[1].Elems, Start: a[3].Scalar, Times: c.nonEmpty(a[4]), Params: slices.Concat(a[2].Elems, nodes)}
	var constraints []int
	p.Rates, constraints = ode.Reduce(residual, slack)
	first := residual.Apply(slices.Concat([]scalar{p.Start}, p.Initial, p.Params)...)
	for _, i := range constraints {
		c.require(first[i].Abs().LessEq(graph.Const(slack)), fmt.Sprintf("residual %d at the start", i+1), first[i], "0")
	}
	return c.trajectory(p, state, settings, "finite, reached within the limit on steps, and of equations that determine each slope "+
		"once those with no slope in them are differentiated")
}
