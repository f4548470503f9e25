package library

import (
	"fmt"
	"strings"

	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A Context is what functions need from the evaluator.
type Context struct {
	// Reject rejects the point where the condition holds, which is never known to be false.
	// It may panic, to stop the evaluation.
	//
	// On nodes a log density does not call it, but is NaN at an invalid argument. On numbers it does.
	Reject func(when graph.Cond, why Reason)
	// Apply calls a user's function.
	Apply func(f value.Value, args []value.Value) value.Value
	// Isolate is Apply for arguments that are numbers or nodes of a graph of their own, such as the
	// state of an ODE. It returns the condition under which the function rejects, and leaves the
	// evaluator's state, the condition of the branch that it is in included, untouched.
	Isolate func(f value.Value, args []value.Value) (result value.Value, rejected graph.Cond)
	// Source gives random functions their draws.
	Source *random.Source
	// Jacobian takes the term that a _jacobian function adds.
	Jacobian func(term graph.Value)
	// DropConstants makes _lupdf and _lupmf functions leave out the terms that have only data in
	// them, and pass their sum to Dropped. Varying has a bit for each argument that is not data.
	DropConstants bool
	Varying       uint64
	Dropped       func(terms graph.Value)
}

// A Reason says why a point is rejected.
type Reason struct {
	Function    string
	Argument    string      // "the scale"
	Requirement string      // "positive and finite"
	Value       graph.Value // the argument, or a node if there is none to show
	Cause       error       // if set, it stands for the three fields above
}

func (r Reason) Error() string {
	if r.Cause != nil {
		return fmt.Sprintf("%s: %v", r.Function, r.Cause)
	}
	if x, known := r.Value.Number(); known && r.Value != unshown {
		return fmt.Sprintf("%s: %s is %v, but must be %s", r.Function, r.Argument, x, r.Requirement)
	}
	return fmt.Sprintf("%s: %s must be %s", r.Function, r.Argument, r.Requirement)
}

// unshown is a NaN that no computation gives. It stands for an argument that is not a scalar.
var unshown = graph.Bits(0x7ff8_0000_dead_0001)

// A call is a context with the name of the function that is running.
type call struct {
	*Context
	name     string
	sampling bool // the function is a density that counts only as a factor of the target
}

// require rejects the point unless ok holds.
func (c call) require(ok graph.Cond, argument string, x graph.Value, requirement string) {
	if holds, _ := ok.Known(); !holds {
		c.Reject(ok.Not(), Reason{Function: c.name, Argument: argument, Requirement: requirement, Value: x})
	}
}

// within rejects the point unless x is in a constrained set.
func (c call) within(set constraint.Constraint, argument string, x []graph.Value, requirement string) {
	all := graph.Bool(true)
	set.Check(x, func(ok graph.Cond, complaint string, numbers ...graph.Value) {
		if all = all.And(ok); ok == graph.Bool(false) {
			for _, n := range numbers {
				complaint = strings.Replace(complaint, "%v", fmt.Sprint(n.Float()), 1)
			}
			c.require(ok, argument, unshown, requirement+", but "+complaint)
		}
	})
	c.require(all, argument, unshown, requirement)
}

func (c call) fail(format string, args ...any) {
	value.Fail("%s: %s", c.name, fmt.Sprintf(format, args...))
}
