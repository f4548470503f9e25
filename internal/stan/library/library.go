// Package library holds Stan's built-in functions and operators.
//
// One table serves the checker, which asks for result types, and the evaluator, which calls the
// functions on numbers or graph nodes. Each other file defines the functions of one subject.
package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A Function is all the overloads of one name. It is safe for concurrent use.
type Function struct {
	Name string
	// Random marks a function that draws from [Context.Source].
	Random bool

	overloads []overload
	parsed    sync.Once
}

// An overload is one signature with its definition.
type overload struct {
	text string
	signature
	body   body
	called string // the signature of the user's function that a solver takes
}

// A body defines a function. It changes no argument and keeps no slice of them, but its result
// may share their scalars.
type body func(c call, a []value.Value) value.Value

// Call applies f. The result may share the scalars of an argument. A fault that no parameter can
// mend, such as sizes that differ, is a panic with a [*value.Error].
func (f *Function) Call(c *Context, args ...value.Value) value.Value {
	f.parsed.Do(f.parse)
	for i := range f.overloads {
		if o := &f.overloads[i]; o.matchesValues(args) {
			return o.body(call{Context: c, name: f.Name}, args)
		}
	}
	types := make([]value.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type
	}
	value.Fail("%s cannot take (%s)", f.Name, value.List(types))
	return value.Value{}
}

// Result returns the type that f gives for arguments of these types, and whether it takes them.
// The name of a user's function has the kind [value.Function].
func (f *Function) Result(args []value.Type) (value.Type, bool) {
	if o := f.match(args); o != nil {
		return o.result(args), true
	}
	return value.Type{}, false
}

// Callback returns the types of the user's function that is the first of a solver's arguments.
func (f *Function) Callback(args []value.Type) (params []value.Type, result value.Type, ok bool) {
	o := f.match(args)
	if o == nil || o.called == "" {
		return nil, value.Type{}, false
	}
	list, returned := splitSignature(o.called)
	for param := range strings.SplitSeq(list, ", ") {
		if param == "..." {
			params = append(params, args[len(o.params):]...)
		} else {
			rule, _ := parseResult(param)
			params = append(params, rule(args))
		}
	}
	return params, parseType(returned), true
}

// TakesFunction reports whether the first argument of f names a user's function.
func (f *Function) TakesFunction() bool { return f.overloads[0].called != "" }

// Takes reports whether some overload of f takes n arguments.
func (f *Function) Takes(n int) bool {
	f.parsed.Do(f.parse)
	return slices.ContainsFunc(f.overloads, func(o overload) bool { return o.takes(n) })
}

// Signatures returns the arguments of each overload, for a message: "vector, int".
func (f *Function) Signatures() []string {
	texts := make([]string, len(f.overloads))
	for i, o := range f.overloads {
		texts[i], _ = splitSignature(o.text)
	}
	return texts
}

func (f *Function) match(args []value.Type) *overload {
	f.parsed.Do(f.parse)
	for i := range f.overloads {
		if o := &f.overloads[i]; o.matches(args) {
			return o
		}
	}
	return nil
}

func (f *Function) parse() {
	for i := range f.overloads {
		f.overloads[i].signature = parseSignature(f.overloads[i].text)
	}
}
