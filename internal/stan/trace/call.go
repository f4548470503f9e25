package trace

import (
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A callee is what one name means at one place: functions of the user's, of the library, or both.
type callee struct {
	at       syntax.Pos
	site     int
	name     string
	user     []*function
	builtin  *library.Function
	weight   int  // what a call adds to the depth
	density  bool // called by a name that promises the constants
	formula  bool
	hasSteps bool
	origins  []syntax.Origin // of the arguments
}

// find returns what a name means, or nil.
func (c *compiler) find(at syntax.Pos, name string) *callee {
	const nestingPerCall = 32 // deeply nested code takes as much stack as a call
	f := &callee{
		at: at, site: c.site(), name: name, builtin: library.Lookup(name), weight: 1 + c.nesting/nestingPerCall,
		density: isDensity(name), formula: c.formula, hasSteps: HasSteps(name),
	}
	if id, ok := c.named[check.Normalised(name)]; ok {
		f.user = c.program.overloads[id]
	} else if f.builtin == nil {
		return nil
	}
	return f
}

// HasSteps reports whether a function of the library may jump as its arguments move.
func HasSteps(name string) bool {
	switch name {
	case "step", "int_step", "floor", "ceil", "round", "trunc", "to_int", "fmod", "if_else", "atan2":
		return true
	}
	return false
}

func isDensity(name string) bool {
	return strings.HasSuffix(name, "_lpdf") || strings.HasSuffix(name, "_lpmf")
}

func (c *compiler) callee(at syntax.Pos, name string) *callee {
	f := c.find(at, name)
	if f == nil {
		panic(at.Errorf("there is no function called %s", name).WithHint(syntax.Suggest(name, library.Names())))
	}
	return f
}

func (c *compiler) call(e *syntax.Call) expr {
	if e.Name == "target" {
		return func(m *machine) value.Value { return value.RealOf(m.sum.total()) }
	}
	args := make([]expr, len(e.Args))
	for i, arg := range e.Args {
		if id, ok := c.functionName(arg); ok {
			args[i] = constant(value.FunctionOf(id))
		} else {
			args[i] = c.expr(arg)
		}
	}
	// The left side of += is compiled twice, and a draw in its index must be the same both times.
	f := c.callee(e.Pos, e.Name)
	if site, seen := c.calls[e]; seen {
		f.site = site
	}
	c.calls[e], f.origins = f.site, e.Origins
	if f.builtin != nil && f.builtin.TakesFunction() && f.user == nil { // as in reduce_sum(f_lpdf, …)
		f.density = isDensity(syntax.Root(e.Args[0]).Name)
	}
	return c.applied(f, e.Args, args)
}

// functionName reports whether e names a user's function, as the argument of a solver does.
func (c *compiler) functionName(e syntax.Expr) (id int, ok bool) {
	name, ok := e.(*syntax.Ident)
	if !ok {
		return 0, false
	}
	if _, isVariable := c.names[name.Name]; isVariable {
		return 0, false
	}
	id, ok = c.named[check.Normalised(name.Name)]
	return id, ok
}

func (f *callee) applied(args []expr) expr {
	return func(m *machine) value.Value {
		arguments := m.arguments
		result := f.call(m, m.evaluate(args))
		m.arguments = arguments
		return result
	}
}

// with is call for arguments that may be on Go's stack.
func (f *callee) with(m *machine, args ...value.Value) value.Value {
	arguments := m.arguments
	copied := m.arguments.take(len(args))
	copy(copied, args)
	result := f.call(m, copied)
	m.arguments = arguments
	return result
}

func (f *callee) call(m *machine, args []value.Value) value.Value {
	m.at = f.at
	if user := bestOverload(f.user, args); user != nil && (f.builtin == nil || user.promotions(args) == 0 || !f.builtinTakes(args)) {
		return m.invoke(f, user, args)
	} else if f.builtin == nil {
		m.fail("%s cannot take (%s)", f.name, value.List(typesOf(args)))
	}
	if f.formula {
		f.supplyInts(m, args)
	}
	for i := 0; m.laddered && i < len(args); i++ {
		if args[i].Shape == value.IntShape {
			args[i].Scalar = m.wanted(args[i].Scalar, uint64(i+1)<<32|uint64(f.site))
		}
	}
	if f.builtin.Random {
		m.reseed(f.site)
	}
	m.library.DropConstants, m.library.Varying = !m.normalised && !f.density, uint64(f.varying(m))
	result := f.builtin.Call(&m.library, args...)
	m.branches = m.branches || f.hasSteps && !result.Known()
	if m.steps += stepsOfBuiltin; !result.IsScalar() {
		m.spend(result.Size / scalarsPerStep)
	}
	if m.point != nil && result.Kind == value.Int {
		return m.point.numbers(result)
	}
	return result
}

// varying returns a bit for each argument that Stan does not take for data.
func (f *callee) varying(m *machine) (bits syntax.Origin) {
	for i, origin := range f.origins {
		if origin&m.varying != 0 {
			bits |= syntax.ArgumentOrigin(i)
		}
	}
	return bits
}

func (f *callee) builtinTakes(args []value.Value) bool {
	_, ok := f.builtin.Result(typesOf(args))
	return ok
}

func typesOf(args []value.Value) []value.Type {
	return each(args, func(v value.Value) value.Type { return v.Type })
}
