package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func (c *checker) call(e *syntax.Call) value.Type {
	builtIn := library.Lookup(e.Name)
	switch {
	case e.Name == "target" && len(e.Args) == 0:
		c.mayCall(e.Pos, e.Name, nil)
		c.origin |= c.declaredOrigin()
		return realType
	case !c.defined(e.Name):
		err := UnknownFunction(e.Pos, e.Name, slices.Collect(maps.Keys(c.functions)))
		if _, ok := c.variables[e.Name]; ok {
			err.Hint = "it is a variable: index it with square brackets, or multiply with *"
		}
		panic(err)
	case e.Bar && !hasSuffix(e.Name, "_lpdf", "_lupdf", "_lpmf", "_lupmf", "_cdf", "_lcdf", "_lccdf"):
		panic(e.Errorf("%s takes commas between its arguments, not |", e.Name))
	case builtIn != nil && builtIn.TakesFunction() && c.functions[e.Name] == nil:
		return c.solver(e, builtIn)
	}
	args, origins := c.arguments(e.Args)
	e.Origins = origins
	t, f := c.resolve(e.Pos, e.Name, args)
	c.mayCall(e.Pos, e.Name, f)
	return t
}

func (c *checker) defined(name string) bool {
	return c.functions[Normalised(name)] != nil || library.Lookup(name) != nil
}

func takesNothing(name string) bool {
	f := library.Lookup(name)
	return f != nil && f.Takes(0)
}

// UnknownFunction returns the error for a name that is neither in the library nor among others.
func UnknownFunction(at syntax.Pos, name string, others []string) *syntax.Error {
	if why, omitted := library.Omitted(name); omitted {
		return at.Errorf("%s is not supported", name).WithHint(why)
	}
	err := at.Errorf("there is no function %s", name)
	stem := name[:max(strings.LastIndexByte(name, '_'), 0)]
	switch {
	case library.Density(name) != nil:
		return err.WithHint("it is a distribution: its log density is " + Normalised(library.Density(name).Name))
	case library.Density(stem) != nil && hasSuffix(name, "_pdf", "_pmf", "_lpdf", "_lpmf", "_lupdf", "_lupmf"):
		return err.WithHint("the log density is " + Normalised(library.Density(stem).Name))
	case inStan(name) != "":
		return err.WithHint("write " + inStan(name))
	case name[0] == 'd' && familyInR(name[1:]) != "":
		return err.WithHint("write exp(" + Normalised(library.Density(familyInR(name[1:])).Name) + "(x | …)), with Stan's parameters")
	case name[0] == 'p' && familyInR(name[1:]) != "":
		return err.WithHint("write " + familyInR(name[1:]) + "_cdf(x | …), with Stan's parameters")
	}
	return err.WithHint(syntax.Suggest(name, append(library.Names(), others...)))
}

// inStan returns how Stan says what a function of R or NumPy does, or "".
func inStan(name string) string {
	return map[string]string{
		"ifelse": "condition ? a : b", "where": "condition ? a : b", "c": "[a, b]' for a vector, or {a, b} for an array",
		"t": "x'", "length": "size", "len": "size", "nrow": "rows", "ncol": "cols", "rep": "rep_vector or rep_array",
		"ln": "log", "factorial": "tgamma(n + 1)", "var": "variance", "solve": `A \ b or inverse`, "chol": "cholesky_decompose",
	}[name]
}

// familyInR returns Stan's name for the family in a name such as R's dnorm or pgamma, or "".
func familyInR(stem string) string {
	if library.Density(stem) != nil {
		return stem
	}
	return otherName(stem)
}

// resolve returns the result of a function for the arguments, and the overload if it is the user's.
func (c *checker) resolve(at syntax.Pos, name string, args []value.Type) (value.Type, *function) {
	t, f, ok := c.match(at, name, args)
	if !ok {
		panic(c.mismatch(at, name, args))
	}
	return t, f
}

// match prefers the user's overload to the library's, unless it needs a promotion.
func (c *checker) match(at syntax.Pos, name string, args []value.Type) (value.Type, *function, bool) {
	f := c.overload(at, name, args)
	if builtIn := library.Lookup(name); builtIn != nil && (f == nil || promotions(f.params, args) > 0) {
		if t, ok := builtIn.Result(args); ok {
			return t, nil, true
		}
	}
	if f == nil {
		return value.Type{}, nil, false
	}
	return f.result, f, true
}

func (c *checker) mismatch(at syntax.Pos, name string, args []value.Type) *syntax.Error {
	const most = 6
	var signatures []string
	for _, f := range c.functions[Normalised(name)] {
		signatures = append(signatures, value.List(f.params))
	}
	if builtIn := library.Lookup(name); builtIn != nil {
		signatures = append(signatures, builtIn.Signatures()...)
	}
	if signatures = slices.Compact(signatures); len(signatures) > most {
		signatures = append(signatures[:most], "…")
	}
	return at.Errorf("%s cannot take (%s)", Normalised(name), value.List(args)).WithHint("it takes (" + strings.Join(signatures, ") or (") + ")")
}

// solver checks a call whose first argument names a user's function.
func (c *checker) solver(e *syntax.Call, solver *library.Function) value.Type {
	var id *syntax.Ident
	if len(e.Args) > 0 {
		id, _ = e.Args[0].(*syntax.Ident)
	}
	switch {
	case id == nil:
		panic(e.Errorf("the first argument of %s must name a function", e.Name))
	case c.functions[Normalised(id.Name)] == nil:
		panic(id.Errorf("the functions block defines no %s", id.Name).WithHint(syntax.Suggest(id.Name, slices.Collect(maps.Keys(c.functions)))))
	case hasSuffix(id.Name, "_rng", "_lp"):
		panic(id.Errorf("%s cannot call a function whose name ends in _rng or _lp", e.Name))
	}
	args, origins := c.arguments(e.Args[1:])
	args, e.Origins = slices.Insert(args, 0, value.Type{Kind: value.Function}), slices.Insert(origins, 0, 0)
	t, _ := c.resolve(e.Pos, e.Name, args)
	if params, result, ok := solver.Callback(args); ok {
		if f := c.overload(id.Pos, id.Name, params); f == nil || !result.Accepts(f.result) {
			panic(id.Errorf("for these arguments %s needs a function %s %s(%s)", e.Name, result, id.Name, value.List(params)))
		}
	}
	return t
}
