package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

type role uint8

const (
	global role = iota // at the top of any block but the model
	local
	loopVariable
	argument
)

type variable struct {
	at     syntax.Pos
	typ    value.Type
	block  block
	role   role
	origin syntax.Origin
}

// A scope holds the variables in sight. Stan lets none hide another, so one map will do.
type scope struct {
	variables map[string]variable
	order     []string
	ended     map[string]syntax.Pos // of variables no longer in sight
}

func newScope() scope { return scope{variables: map[string]variable{}, ended: map[string]syntax.Pos{}} }

func (s *scope) declare(name string, v variable) {
	if old, ok := s.variables[name]; ok {
		panic(v.at.Errorf("%s is already declared at %v", name, old.at))
	}
	s.variables[name], s.order = v, append(s.order, name)
}

// nested forgets the variables that body declares.
func (s *scope) nested(body func()) {
	n := len(s.order)
	body()
	for _, name := range s.order[n:] {
		s.ended[name] = s.variables[name].at
		delete(s.variables, name)
	}
	s.order = s.order[:n]
}

func (c *checker) lookUp(id *syntax.Ident) variable {
	if v, ok := c.variables[id.Name]; ok {
		return v
	}
	err := id.Errorf("%s is not declared", id.Name).WithHint(syntax.Suggest(id.Name, slices.Collect(maps.Keys(c.variables))))
	at, ended := c.ended[id.Name]
	switch {
	case ended:
		err.Hint = "the one at " + at.String() + " is local to its braces"
	case strings.EqualFold(id.Name, "true") || strings.EqualFold(id.Name, "false"):
		err.Hint = "write 1 for true and 0 for false"
	case c.functions[id.Name] != nil || takesNothing(id.Name):
		err.Hint = "it is a function: call it with brackets"
	case err.Hint == "" && c.function != nil:
		err.Hint = "a function sees only its arguments and its own variables"
	}
	panic(err)
}
