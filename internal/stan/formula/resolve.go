// Package formula reads a parsed formula as a person means it, and derives from it what the
// methods need: its logarithm, the margin of an event, and the cause of a value that is undefined.
//
// All evaluation is left to package trace.
package formula

import (
	"math"
	"slices"
	"strings"
	"unicode"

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
	r := resolver{Scope: s, euler: !s.Open || syntax.Contains(e, raisesE)}
	resolved = r.expr(e)
	for _, id := range s.free {
		s.refuseProduct(id)
	}
	return resolved, nil
}

// refuseProduct catches xy, x1x2 or xe^-x, typed for a product, before it becomes another variable.
func (s *Scope) refuseProduct(id *syntax.Ident) {
	var factors []string // each a letter with any subscript
	for rest := id.Name; rest != ""; {
		start := max(0, strings.LastIndexFunc(rest, unicode.IsLetter))
		if s.Index(rest[start:]) < 0 && rest[start:] != "e" {
			return
		}
		factors, rest = append(factors, rest[start:]), rest[:start]
	}
	if slices.Reverse(factors); len(factors) > 1 {
		panic(id.Errorf("%s could be a product or a variable", id.Name).WithHint("write " + strings.Join(factors, "*") + ", or give it another name"))
	}
}

// raisesE reports whether e is raised to a power that is no plain number, which shows that the
// name is meant as Euler's number and not as a fifth variable.
func raisesE(e syntax.Expr) bool {
	power, ok := e.(*syntax.Binary)
	if !ok || power.Op != syntax.Pow {
		return false
	}
	base, _ := power.X.(*syntax.Ident)
	_, plain := power.Y.(*syntax.IntLit)
	return base != nil && base.Name == "e" && !plain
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
		return binary(e.Pos, e.Op, r.expr(ungrouped(e.X)), r.expr(ungrouped(e.Y)))
	case *syntax.Conditional:
		return &syntax.Conditional{Pos: e.Pos, Cond: r.expr(e.Cond), Then: r.expr(e.Then), Else: r.expr(e.Else)}
	case *syntax.Call:
		return r.call(e)
	case *syntax.Indexed:
		if id, ok := e.X.(*syntax.Ident); ok {
			if at := e.Indices[0].At; at != nil && len(e.Indices) == 1 && isUnary(id.Name) && r.Index(id.Name) < 0 { // exp[x]
				return r.call(&syntax.Call{Pos: id.Pos, Name: id.Name, Args: []syntax.Expr{at}})
			}
			panic(e.Errorf("the variables of a formula are single numbers").WithHint("name them " + id.Name + "1, " + id.Name + "2 and so on"))
		}
		if ungrouped(e.X) != e.X { // [1 + x][1 − x]
			panic(e.Errorf("this would be an index").WithHint("write * to multiply"))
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

// ungrouped reads an operand such as [1 + x] or {-x} as if it were in round brackets.
func ungrouped(e syntax.Expr) syntax.Expr {
	if list := listed(e); len(list) == 1 && listed(list[0]) == nil {
		return list[0]
	}
	return e
}

// listed returns the elements of [a, b] or {a, b}, and nil for anything else.
func listed(e syntax.Expr) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.RowLit:
		return e.Elems
	case *syntax.ArrayLit:
		return e.Elems
	}
	return nil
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
