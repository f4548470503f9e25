// Package trace is the evaluator of Stan code.
//
// It runs on values that are numbers or graph nodes. Code on data just runs; code on parameters
// leaves a graph, with every loop unrolled. Where a condition depends on a node, both sides run,
// each for the lanes that take it, and their assignments are merged by selects.
//
// A graph cannot hold everything: a loop on a parameter has no last turn. Lanes that need more
// than the graph holds are rejected in it, and the caller runs them again: in the next of a ladder
// of ever deeper traces or, in the end, a point at a time.
package trace

import (
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// Code is compiled once to closures, with each name resolved to a slot of a frame.
type (
	expr func(*machine) value.Value
	stmt func(*machine)
)

// A Program is a compiled Stan program. It is safe for concurrent use.
type Program struct {
	source *syntax.Program

	data, transformedData, parameters, transformedParameters, model, generatedQuantities section

	slots     int // in the frame that all blocks share
	sites     int
	functions int
	overloads [][]*function // by the number that stands for their name in a solver's argument
}

// A section is a block of a program.
type section struct {
	body     stmt
	declared []*declaration // at its top level
}

// Compile compiles a program that has been checked.
func Compile(source *syntax.Program) (_ *Program, err error) {
	defer syntax.Catch(&err)
	c := newCompiler()
	p := c.program
	p.source = source
	c.functions(source.Functions)
	p.data = c.inputs(source.Data)
	p.transformedData = c.section(source.TransformedData)
	p.parameters = c.inputs(source.Parameters)
	p.transformedParameters = c.section(source.TransformedParameters)
	p.model.body = c.block(source.Model...)
	p.generatedQuantities = c.section(source.GeneratedQuantities)
	p.slots = c.slots
	return p, nil
}

// A compiler turns syntax into closures. It reports a fault by panicking with a *syntax.Error.
type compiler struct {
	program *Program
	names   map[string]int       // the slot of each variable in scope
	scope   []string             // the same names, by slot
	slots   int                  // the most that have been in scope at once
	named   map[string]int       // each user's function, as a place in program.overloads
	calls   map[*syntax.Call]int // the site of each
	writes  map[string]int       // how many assignments to each name have been compiled
	nesting int
	// Whether the innermost loop holds a break, and a return.
	breaks, returns bool
	formula         bool
}

func newCompiler() *compiler {
	return &compiler{program: &Program{}, names: map[string]int{}, named: map[string]int{}, calls: map[*syntax.Call]int{}, writes: map[string]int{}}
}

// site returns a new number for a loop, a call or a size.
func (c *compiler) site() int {
	c.program.sites++
	return c.program.sites - 1
}

func (c *compiler) define(at syntax.Pos, name string) int {
	if _, taken := c.names[name]; taken {
		panic(at.Errorf("%s is already declared", name))
	}
	c.names[name], c.scope = len(c.scope), append(c.scope, name)
	c.slots = max(c.slots, len(c.scope))
	return len(c.scope) - 1
}

// forget ends the scope of all but the first n variables.
func (c *compiler) forget(n int) {
	for _, name := range c.scope[n:] {
		delete(c.names, name)
	}
	c.scope = c.scope[:n]
}

func (c *compiler) slot(e *syntax.Ident) int {
	slot, ok := c.names[e.Name]
	if !ok {
		panic(e.Errorf("%s is not declared", e.Name).WithHint(syntax.Suggest(e.Name, c.scope)))
	}
	return slot
}

func (c *compiler) inputs(decls []*syntax.Decl) section {
	return section{declared: each(decls, c.declaration)}
}

// section compiles a block whose variables stay in scope.
func (c *compiler) section(stmts []syntax.Stmt) section {
	body, declared := c.sequence(stmts)
	return section{body.run, declared}
}

// run runs the block, and then validates its variables.
func (s *section) run(m *machine) {
	s.body(m)
	for _, d := range s.declared {
		m.validate(d, nil)
	}
}
