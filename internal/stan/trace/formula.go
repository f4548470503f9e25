package trace

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// Formula evaluates an expression on real variables, which are numbers or nodes of one graph.
// Arithmetic is real, so 1/2 is 0.5, and a whole real serves as an int.
//
// The result is NaN where an argument is invalid. If that is so everywhere, as it may be on
// numbers, the error is a [*Rejection] that says why.
func Formula(e syntax.Expr, variables map[string]graph.Value) (result value.Value, err error) {
	defer syntax.Catch(&err)
	c := newCompiler()
	c.formula = true
	var frame []variable
	for name, x := range variables {
		c.define(e.Position(), name)
		frame = append(frame, variable{value.RealOf(x), always})
	}
	compiled := c.expr(e)
	m := c.program.bareMachine(context.Background())
	m.frame, m.at, m.normalised = frame, e.Position(), true
	if err = m.run(func() { result = compiled(m) }); errors.Is(err, errUntraceable) || m.partial {
		err = m.at.Errorf("a size in a formula cannot depend on its variables")
	}
	if err != nil {
		return value.OfFloat(math.NaN()), err
	}
	elems := slices.Clone(result.Flat())
	for i, x := range elems {
		elems[i] = x.Add(m.poisoned(sum{}))
	}
	return value.Of(result.Shape, elems), nil
}

// supplyInts turns into ints the reals that a function of the library takes only as ints.
func (f *callee) supplyInts(m *machine, args []value.Value) {
	if f.builtinTakes(args) {
		return
	}
	var reals []int
	for i := range args {
		if args[i].Kind == value.Real && args[i].IsScalar() {
			args[i].Shape, reals = value.IntShape, append(reals, i)
		}
	}
	possible := f.builtinTakes(args)
	for _, i := range reals {
		if args[i].Shape = value.RealShape; possible && !f.builtinTakes(args) {
			x := args[i].Scalar
			m.reject(x.Equal(x.Floor()).Not(), "argument %d of %s is %v, but must be a whole number", i+1, f.name, args[i])
			args[i].Shape = value.IntShape
		}
	}
}
