package check

import (
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A function is one overload that the user has written.
type function struct {
	*syntax.Function
	params  []value.Type
	result  value.Type
	adjusts bool // its body adds to the Jacobian
}

// maxOverloads keeps the search for a function's overload short.
const maxOverloads = 200

func (c *checker) checkFunctions(list []*syntax.Function) {
	c.block = functions
	var all []*function
	for _, f := range list {
		if added := c.addFunction(f); added != nil {
			all = append(all, added)
		}
	}
	for _, f := range all {
		c.body(f)
	}
	c.function, c.scope = nil, newScope()
}

// addFunction returns nil for a signature that it has seen before.
func (c *checker) addFunction(written *syntax.Function) *function {
	f := &function{Function: written, result: TypeOf(written.Result)}
	for _, p := range written.Params {
		f.params = append(f.params, TypeOf(p.Type))
	}
	checkSuffix(f)
	for _, old := range c.functions[f.Name] {
		switch {
		case !slices.EqualFunc(old.params, f.params, value.Type.Equal):
			continue
		case old.Body != nil && f.Body != nil || !old.result.Equal(f.result):
			panic(f.Errorf("%s(%s) is already declared at %v", f.Name, value.List(f.params), old.Pos))
		case f.Body != nil:
			old.Function = written
		}
		return nil
	}
	if c.functions[f.Name] = append(c.functions[f.Name], f); len(c.functions[f.Name]) > maxOverloads {
		panic(f.Errorf("%s has more than the limit of %d overloads", f.Name, maxOverloads))
	}
	return f
}

// checkSuffix holds a function to what the end of its name promises.
func checkSuffix(f *function) {
	switch {
	case hasSuffix(f.Name, "_lupdf", "_lupmf"):
		panic(f.Errorf("%s cannot be defined", f.Name).WithHint("define " + Normalised(f.Name) + ", which provides it"))
	case !hasSuffix(f.Name, "_lpdf", "_lpmf"):
	case !f.result.Equal(realType):
		panic(f.Errorf("%s must return a real", f.Name))
	case len(f.params) == 0:
		panic(f.Errorf("%s needs a variate as its first argument", f.Name))
	case hasSuffix(f.Name, "_lpdf") && f.params[0].Kind == value.Int:
		panic(f.Errorf("the variate of %s is an integer", f.Name).WithHint("end the name in _lpmf"))
	case hasSuffix(f.Name, "_lpmf") && !holdsInts(f.params[0]):
		panic(f.Errorf("the variate of %s is not an integer", f.Name).WithHint("end the name in _lpdf"))
	}
}

func (c *checker) body(f *function) {
	if f.Body == nil {
		panic(f.Errorf("%s is declared but never defined", f.Name).WithHint("functions written in C++ are not supported"))
	}
	c.function, c.scope = f, newScope()
	for i, p := range f.Params {
		c.declare(p.Name, variable{p.Pos, f.params[i], functions, argument, syntax.ArgumentOrigin(i)})
	}
	c.stmt(f.Body)
	if f.Result != nil && !terminates(f.Body) {
		panic(f.Errorf("%s can reach its end without returning %s", f.Name, article(f.result)))
	}
}

// overload returns the user's function that takes the arguments with the fewest promotions, or nil.
func (c *checker) overload(at syntax.Pos, name string, args []value.Type) *function {
	var best *function
	fewest, tied := 0, false
	for _, f := range c.functions[Normalised(name)] {
		if !slices.EqualFunc(f.params, args, value.Type.Accepts) {
			continue
		}
		if n := promotions(f.params, args); best == nil || n < fewest {
			best, fewest, tied = f, n, false
		} else if n == fewest {
			tied = true
		}
	}
	if tied {
		panic(at.Errorf("several overloads of %s fit (%s) equally well", name, value.List(args)))
	}
	return best
}

func promotions(params, args []value.Type) (n int) {
	for i, p := range params {
		n += p.Promotions(args[i])
	}
	return n
}

// Normalised returns the name under which a user defines name_lupdf or name_lupmf.
func Normalised(name string) string {
	if hasSuffix(name, "_lupdf", "_lupmf") {
		return name[:len(name)-len("updf")] + name[len(name)-len("pdf"):]
	}
	return name
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(name, s) })
}
