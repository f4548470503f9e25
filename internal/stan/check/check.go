// Package check finds the faults of a Stan program that need no data: names, types, and what each
// block may do. It looks into every branch, taken or not.
//
// It accepts a little more than Stan does, so that older programs pass.
package check

import (
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A block is where code stands, or where a variable was declared.
type block string

const (
	functions             block = "functions"
	data                  block = "data"
	transformedData       block = "transformed data"
	parameters            block = "parameters"
	transformedParameters block = "transformed parameters"
	model                 block = "model"
	generatedQuantities   block = "generated quantities"
)

// A checker reports a fault by panicking with a *syntax.Error.
type checker struct {
	scope
	block     block
	function  *function // whose body this is, or nil
	functions map[string][]*function
	loops     int // around this statement
	doubts    []*syntax.Error
	origin    syntax.Origin // of the expressions checked since it was cleared
}

// Program returns the first fault of a program as a [*syntax.Error] or, if it has none, what is
// valid but doubtful. It fills in the fields of the tree that are marked as the checker's.
func Program(p *syntax.Program) (doubts []*syntax.Error, err error) {
	defer syntax.Catch(&err)
	c := &checker{scope: newScope(), functions: map[string][]*function{}}
	c.checkFunctions(p.Functions)
	c.declarations(data, p.Data)
	c.statements(transformedData, p.TransformedData)
	c.declarations(parameters, p.Parameters)
	c.statements(transformedParameters, p.TransformedParameters)
	c.block = model
	c.stmt(&syntax.Block{Stmts: p.Model})
	c.statements(generatedQuantities, p.GeneratedQuantities)
	return c.doubts, nil
}

func (c *checker) declarations(b block, decls []*syntax.Decl) {
	c.block = b
	for _, d := range decls {
		c.decl(d, global)
	}
}

func (c *checker) statements(b block, stmts []syntax.Stmt) {
	c.block = b
	for _, s := range stmts {
		if d, ok := s.(*syntax.Decl); ok {
			c.decl(d, global)
		} else {
			c.stmt(s)
		}
	}
}

func (c *checker) decl(d *syntax.Decl, r role) {
	c.declaredType(d.Type, r)
	t := TypeOf(d.Type)
	if r == global && (c.block == parameters || c.block == transformedParameters) && holdsInts(t) {
		err := d.Errorf("%s is an integer, but %s must be real", d.Name, c.block)
		if c.block == parameters {
			err.Hint = "sum a discrete parameter out of the model"
		}
		panic(err)
	}
	c.declare(d.Name, variable{d.Pos, t, c.block, r, c.declaredOrigin()})
	if d.Init != nil {
		assignable(d.Pos, d.Name, t, c.expr(d.Init))
	}
}

// declaredType checks the sizes and the constraints of a type.
func (c *checker) declaredType(t *syntax.Type, r role) {
	for _, sizes := range [...][]syntax.Expr{t.Dims, t.Sizes} {
		for _, size := range sizes {
			c.integer(size, "a size")
			syntax.Walk(size, func(e syntax.Expr) bool {
				if id, ok := e.(*syntax.Ident); ok && r == global {
					if b := c.variables[id.Name].block; b == parameters || b == transformedParameters || b == generatedQuantities {
						panic(id.Errorf("the size of an output must be fixed by the data, but %s is not data", id.Name))
					}
				}
				return true
			})
		}
	}
	for _, member := range t.Elems {
		c.declaredType(member, r)
	}
	if r != global && t.Kind != t.Kind.Base() {
		panic(t.Errorf("a local variable cannot be a %s", t.Kind).WithHint("declare it as a " + t.Kind.Base().String()))
	}
	whole := TypeOf(t)
	element := value.Type{Kind: whole.Kind}
	for _, bound := range [...]syntax.Expr{t.Lower, t.Upper, t.Offset, t.Multiplier} {
		if bound == nil {
			continue
		}
		if r != global {
			panic(bound.Position().Errorf("a local variable cannot have constraints"))
		}
		switch u := c.expr(bound); {
		case whole.Kind == value.Int && u.Kind != value.Int:
			panic(bound.Position().Errorf("the bound of an int must be an int, not %s", u))
		case !u.IsScalar() && !whole.Accepts(u) && !element.Accepts(u):
			panic(bound.Position().Errorf("the constraint of %s must be a scalar or of the same type, not %s", whole, u))
		}
	}
}
