// Package formula reads a parsed formula as a person means it, and derives from it what the
// methods need: its logarithm, the margin of an event, and the cause of a value that is undefined.
//
// All evaluation is left to package trace.
package formula

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carlo-mc/carlo/internal/stan/check"
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
)

// MaxVariables is the most variables that a formula may have.
const MaxVariables = 10_000

// A Scope holds the variables that formulas may use.
type Scope struct {
	// Open makes every unknown name a new variable.
	Open bool
	// Unknown is the hint for a name that is neither a variable nor near one.
	Unknown string

	names  []string
	places map[string]int
	free   []*syntax.Ident // where each variable that was not declared first appears
}

// NewScope returns a scope with the given variables.
func NewScope(names ...string) *Scope {
	s := &Scope{places: map[string]int{}}
	for _, name := range names {
		s.Declare(name)
	}
	return s
}

// Declare adds a variable, unless it is there.
func (s *Scope) Declare(name string) {
	if s.Index(name) < 0 {
		s.places[name], s.names = len(s.names), append(s.names, name)
	}
}

// Names returns the variables in the order in which they were added.
func (s *Scope) Names() []string { return slices.Clip(s.names) }

// Index returns the place of a variable among the names, or -1.
func (s *Scope) Index(name string) int {
	if i, ok := s.places[name]; ok {
		return i
	}
	return -1
}

// Parse parses and resolves a formula.
func (s *Scope) Parse(text string) (syntax.Expr, error) {
	e, err := syntax.ParseFormula(syntax.Source{Name: "formula", Text: text})
	if err != nil {
		return nil, err
	}
	return s.Resolve(e)
}

// Resolve returns an expression that says in Stan's terms what e means. It names constants, gives
// functions Stan's names, and turns a product with an indicator into a choice, so that
// log(x)*(x > 0) is 0 and not NaN at −1. A nil e stays nil.
func (s *Scope) Resolve(e syntax.Expr) (resolved syntax.Expr, err error) {
	defer syntax.Catch(&err)
	r := resolver{Scope: s, euler: !s.Open || raisesE(e)}
	resolved = r.expr(e)
	for _, id := range s.free {
		s.refuseProduct(id)
	}
	return resolved, nil
}

// refuseProduct catches xy, typed for x*y, before it becomes a third variable.
func (s *Scope) refuseProduct(id *syntax.Ident) {
	_, n := utf8.DecodeRuneInString(id.Name)
	if first, rest := id.Name[:n], id.Name[n:]; s.Index(first) >= 0 && s.Index(rest) >= 0 && utf8.RuneCountInString(rest) == 1 {
		panic(id.Errorf("%s could be a product or a variable", id.Name).WithHint("write " + first + "*" + rest + ", or give it another name"))
	}
}

// raisesE reports whether e is raised to a power that is no plain number, which shows that the
// name is meant as Euler's number and not as a fifth variable.
func raisesE(formula syntax.Expr) (found bool) {
	syntax.Walk(formula, func(e syntax.Expr) bool {
		if b, ok := e.(*syntax.Binary); ok && b.Op == syntax.Pow {
			base, _ := b.X.(*syntax.Ident)
			_, plain := b.Y.(*syntax.IntLit)
			found = found || base != nil && base.Name == "e" && !plain
		}
		return !found
	})
	return found
}

type resolver struct {
	*Scope
	euler bool
}

func (r resolver) expr(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.Ident:
		return r.name(e)
	case *syntax.Unary:
		return &syntax.Unary{Pos: e.Pos, Op: e.Op, X: r.expr(e.X)}
	case *syntax.Binary:
		return binary(e.Pos, e.Op, r.expr(e.X), r.expr(e.Y))
	case *syntax.Conditional:
		return &syntax.Conditional{Pos: e.Pos, Cond: r.expr(e.Cond), Then: r.expr(e.Then), Else: r.expr(e.Else)}
	case *syntax.Call:
		return r.call(e)
	case *syntax.Indexed:
		if id, ok := e.X.(*syntax.Ident); ok {
			panic(e.Errorf("the variables of a formula are single numbers").WithHint("name them " + id.Name + "1, " + id.Name + "2 and so on"))
		}
		indexed := &syntax.Indexed{Pos: e.Pos, X: r.expr(e.X)}
		for _, i := range e.Indices {
			indexed.Indices = append(indexed.Indices, syntax.Index{Pos: i.Pos, At: r.expr(i.At), Low: r.expr(i.Low), High: r.expr(i.High)})
		}
		return indexed
	case *syntax.ArrayLit:
		return &syntax.ArrayLit{Pos: e.Pos, Elems: r.exprs(e.Elems)}
	case *syntax.RowLit:
		return &syntax.RowLit{Pos: e.Pos, Elems: r.exprs(e.Elems)}
	default:
		return e
	}
}

func (r resolver) exprs(list []syntax.Expr) []syntax.Expr {
	resolved := make([]syntax.Expr, len(list))
	for i, e := range list {
		resolved[i] = r.expr(e)
	}
	return resolved
}

func (r resolver) name(id *syntax.Ident) syntax.Expr {
	switch lower := strings.ToLower(id.Name); {
	case r.Index(id.Name) >= 0:
	case lower == "pi" || id.Name == "π":
		return &syntax.RealLit{Pos: id.Pos, Value: math.Pi}
	case lower == "inf" || lower == "infinity":
		return &syntax.RealLit{Pos: id.Pos, Value: math.Inf(1)}
	case id.Name == "e" && r.euler:
		return &syntax.RealLit{Pos: id.Pos, Value: math.E}
	case !r.Open:
		panic(r.NotAVariable(id))
	case len(r.names) >= MaxVariables:
		panic(id.Errorf("the formula has more than the limit of %d variables", MaxVariables))
	default:
		r.Declare(id.Name)
		r.free = append(r.free, id)
	}
	return id
}

// NotAVariable returns the error for a name that is not in the scope.
func (s *Scope) NotAVariable(id *syntax.Ident) *syntax.Error {
	const most = 10
	err := id.Errorf("%s is not a variable here", id.Name)
	if len(s.names) > 0 && len(s.names) <= most {
		err.Message += " (those are " + strings.Join(s.names, ", ") + ")"
	}
	if len(id.Name) > 1 {
		err.Hint = syntax.Suggest(id.Name, s.names)
	}
	if err.Hint == "" {
		err.Hint = s.Unknown
	}
	return err
}

func (r resolver) call(e *syntax.Call) syntax.Expr {
	call := &syntax.Call{Pos: e.Pos, Name: stanName(e.Name, len(e.Args)), Args: r.exprs(e.Args), Bar: e.Bar}
	if call.Name == "factorial" && len(e.Args) == 1 {
		call.Name, call.Args[0] = "tgamma", binary(e.Pos, syntax.Add, call.Args[0], &syntax.IntLit{Pos: e.Pos, Value: 1})
	}
	switch f := library.Lookup(call.Name); {
	case f == nil && (r.Index(e.Name) >= 0 || utf8.RuneCountInString(e.Name) == 1 || e.Name == "pi"):
		panic(e.Errorf("there is no function %s", e.Name).WithHint("write " + e.Name + "*(…) to multiply"))
	case f == nil:
		panic(check.UnknownFunction(e.Pos, e.Name, []string{"factorial"}))
	case f.Random || f.TakesFunction() || strings.HasSuffix(e.Name, "_jacobian"):
		panic(e.Errorf("%s needs a Stan program, and cannot be used in a formula", e.Name))
	case !f.Takes(len(call.Args)):
		panic(e.Errorf("%s cannot take %d arguments", e.Name, len(e.Args)).WithHint("it takes (" + f.Signatures()[0] + ")"))
	}
	return call
}

// stanName returns Stan's name for a function as textbooks write it.
func stanName(name string, arguments int) string {
	switch name {
	case "ln":
		return "log"
	case "Γ":
		return "tgamma"
	case "Φ":
		return "Phi"
	case "arcsin", "arccos", "arctan":
		return "a" + name[len("arc"):]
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
