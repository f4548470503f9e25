package syntax

// A Node is a part of the syntax tree.
type Node interface{ Position() Pos }

// An Expr is a pointer to one of the expression types of this file. Parentheses leave no node.
type Expr interface {
	Node
	expr()
}

// An Op is an operator.
type Op uint8

// The operators. None is the operator of a plain assignment.
const (
	None Op = iota
	Or
	And
	Equal
	NotEqual
	Less
	LessEq
	Greater
	GreaterEq
	Add
	Sub
	Mul
	Div
	Mod
	IntDiv
	LeftDiv
	ElemMul
	ElemDiv
	Pow
	ElemPow
	Neg
	Plus
	Not
	Transpose
)

var opText = [...]string{
	None: "", Or: "||", And: "&&", Equal: "==", NotEqual: "!=", Less: "<", LessEq: "<=", Greater: ">", GreaterEq: ">=",
	Add: "+", Sub: "-", Mul: "*", Div: "/", Mod: "%", IntDiv: "%/%", LeftDiv: `\`, ElemMul: ".*", ElemDiv: "./",
	Pow: "^", ElemPow: ".^", Neg: "-", Plus: "+", Not: "!", Transpose: "'",
}

// String returns the operator as Stan writes it.
func (op Op) String() string { return opText[op] }

// Compares reports whether op is one of == != < <= > >=.
func (op Op) Compares() bool { return op >= Equal && op <= GreaterEq }

type (
	// An IntLit is an integer literal, never negative.
	IntLit struct {
		Pos
		Value int
	}

	// A RealLit is a real literal.
	RealLit struct {
		Pos
		Value float64
	}

	// A StringLit appears only among the arguments of print, reject and fatal_error.
	StringLit struct {
		Pos
		Value string
	}

	// An Ident names a variable or, as the argument of a solver, a function.
	Ident struct {
		Pos
		Name string
	}

	// A Unary is -X, +X, !X or X'.
	Unary struct {
		Pos
		Op Op
		X  Expr
	}

	// A Binary is X Op Y. Its position is that of the operator.
	Binary struct {
		Pos
		Op   Op
		X, Y Expr
	}

	// A Conditional is Cond ? Then : Else.
	Conditional struct {
		Pos
		Cond, Then, Else Expr
		Promote          bool // set by the checker: one side has ints where the other has reals
	}

	// A Call is Name(Args). target() and the older get_lp() are both a call of "target".
	Call struct {
		Pos
		Name string
		Args []Expr
		Bar  bool // a | follows the first argument
		// Origins is set by the checker, for each argument.
		Origins []Origin
	}

	// An Indexed is X[Indices].
	Indexed struct {
		Pos
		X       Expr
		Indices []Index
	}

	// A Projection is X.Field, a member of a tuple, counted from 1.
	Projection struct {
		Pos
		X     Expr
		Field int
	}

	// An ArrayLit is {Elems}.
	ArrayLit struct {
		Pos
		Elems []Expr
	}

	// A RowLit is [Elems]: a row vector of scalars, or a matrix of row vectors.
	RowLit struct {
		Pos
		Elems []Expr
	}

	// A TupleLit is (Elems). It may be the target of an assignment.
	TupleLit struct {
		Pos
		Elems []Expr
	}
)

// An Origin says whether Stan takes a value for data, which it decides by types alone. In a block it
// is 0 for data and 1 otherwise. In a function it has a bit for each argument that must be data too.
type Origin uint64

// ArgumentOrigin returns the bit of argument i. The 64th and later share one.
func ArgumentOrigin(i int) Origin { return 1 << min(i, 63) }

// An Index is one position between square brackets. If At is set, it is an integer or an array of
// them. Otherwise the index is the range Low:High, where a nil bound is the end of the container.
type Index struct {
	Pos
	At, Low, High Expr
}

func (*IntLit) expr()      {}
func (*RealLit) expr()     {}
func (*StringLit) expr()   {}
func (*Ident) expr()       {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Conditional) expr() {}
func (*Call) expr()        {}
func (*Indexed) expr()     {}
func (*Projection) expr()  {}
func (*ArrayLit) expr()    {}
func (*RowLit) expr()      {}
func (*TupleLit) expr()    {}

// Contains reports whether e or any part of it passes a test.
func Contains(e Expr, test func(Expr) bool) (found bool) {
	Walk(e, func(part Expr) bool {
		found = found || test(part)
		return !found
	})
	return found
}

// Walk calls visit on e and, where it returns true, on the parts of e from left to right.
// It passes over a nil e.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	var parts []Expr
	switch e := e.(type) {
	case *Unary:
		parts = []Expr{e.X}
	case *Binary:
		parts = []Expr{e.X, e.Y}
	case *Conditional:
		parts = []Expr{e.Cond, e.Then, e.Else}
	case *Call:
		parts = e.Args
	case *Indexed:
		parts = []Expr{e.X}
		for _, index := range e.Indices {
			parts = append(parts, index.At, index.Low, index.High)
		}
	case *Projection:
		parts = []Expr{e.X}
	case *ArrayLit:
		parts = e.Elems
	case *RowLit:
		parts = e.Elems
	case *TupleLit:
		parts = e.Elems
	}
	for _, part := range parts {
		Walk(part, visit)
	}
}
