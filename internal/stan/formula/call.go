package formula

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

func (r resolver) call(e *syntax.Call) syntax.Expr {
	args := r.exprs(e.Args)
	name := e.Name
	if r.Index(name) < 0 { // beside a variable gamma, gamma(1 − x) is more likely a product
		if other := rewritten(e.Pos, name, args); other != nil {
			return other
		}
		name = stanName(name, len(args))
	}
	switch f := library.Lookup(name); {
	case f == nil && r.Index(e.Name) < 0 && slices.Contains([]string{"P", "Pr", "Prob", "E"}, e.Name):
		panic(e.Errorf("there is no function %s", e.Name).WithHint("leave out " + e.Name + "(…), and write the event or the formula alone"))
	case f == nil && (r.Index(e.Name) >= 0 || utf8.RuneCountInString(e.Name) == 1):
		panic(e.Errorf("there is no function %s", e.Name).WithHint("write " + e.Name + "*(…) to multiply"))
	case f == nil:
		panic(check.UnknownFunction(e.Pos, e.Name, []string{"factorial"}))
	case f.Random || f.TakesFunction() || strings.HasSuffix(e.Name, "_jacobian"):
		panic(e.Errorf("%s needs a Stan program, and cannot be used in a formula", e.Name))
	case name == "log" && len(args) == 2:
		panic(e.Errorf("log takes no base").WithHint("write log(x)/log(b)"))
	case !f.Takes(len(args)):
		panic(e.Errorf("%s cannot take %d arguments", e.Name, len(args)).WithHint("it takes (" + f.Signatures()[0] + ")"))
	}
	return &syntax.Call{Pos: e.Pos, Name: name, Args: args, Bar: e.Bar}
}

// rewritten returns what a function that Stan lacks stands for, or nil.
func rewritten(at syntax.Pos, name string, args []syntax.Expr) syntax.Expr {
	number := func(n int) syntax.Expr { return &syntax.IntLit{Pos: at, Value: n} }
	call := func(name string, args ...syntax.Expr) syntax.Expr {
		return &syntax.Call{Pos: at, Name: name, Args: args}
	}
	switch n := len(args); {
	case n == 1 && name == "factorial":
		return call("tgamma", binary(at, syntax.Add, args[0], number(1)))
	case n == 1 && (name == "I" || name == "indicator") && IsEvent(args[0]):
		return args[0]
	case n == 1 && (name == "sign" || name == "sgn"):
		return binary(at, syntax.Sub, binary(at, syntax.Greater, args[0], number(0)), binary(at, syntax.Less, args[0], number(0)))
	case n == 3 && (name == "ifelse" || name == "where"):
		return &syntax.Conditional{Pos: at, Cond: args[0], Then: args[1], Else: args[2]}
	case n > 2 && (name == "min" || name == "max"):
		return call(name, &syntax.ArrayLit{Pos: at, Elems: args})
	}
	return nil
}

// stanName returns Stan's name for a function as textbooks, R or NumPy write it.
func stanName(name string, arguments int) string {
	switch name {
	case "ln":
		return "log"
	case "Γ":
		return "tgamma"
	case "Φ":
		return "Phi"
	case "gammaln":
		return "lgamma"
	case "power":
		return "pow"
	case "expit":
		return "inv_logit"
	case "arcsin", "arccos", "arctan", "arctan2", "arcsinh", "arccosh", "arctanh":
		return "a" + name[len("arc"):]
	case "pmin", "minimum":
		return "fmin"
	case "pmax", "maximum":
		return "fmax"
	case "gamma":
		if arguments == 1 {
			return "tgamma"
		}
	case "min", "max":
		if arguments == 2 {
			return "f" + name
		}
	}
	return name
}

// isUnary reports whether a name is that of a function of one argument.
func isUnary(name string) bool {
	f := library.Lookup(stanName(name, 1))
	return f != nil && f.Takes(1) && name != "gamma"
}
