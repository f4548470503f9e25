package syntax

// A Program is a parsed Stan program. A block that is absent is empty.
type Program struct {
	Functions             []*Function
	Data                  []*Decl
	TransformedData       []Stmt
	Parameters            []*Decl
	TransformedParameters []Stmt
	Model                 []Stmt
	GeneratedQuantities   []Stmt
}

// A Function is a user's function.
type Function struct {
	Pos
	Name   string
	Result *Type // nil for void
	Params []Param
	Body   *Block // nil in a forward declaration
}

// A Param is a parameter of a function.
type Param struct {
	Pos
	Name     string
	Type     *Type
	DataOnly bool
}

// A Stmt is a pointer to one of the statement types of this file.
type Stmt interface {
	Node
	stmt()
}

type (
	// A Decl declares one variable: `real a, b;` is two of them. Its position is that of the name.
	Decl struct {
		Pos
		Name string
		Type *Type
		Init Expr // or nil
	}

	// An Assign is Target = Value, or Target Op= Value. The target is an Ident, an Indexed or
	// a Projection of a target, or a TupleLit of targets.
	Assign struct {
		Pos
		Target Expr
		Op     Op
		Value  Expr
	}

	// An Increment is target += Value, the older increment_log_prob(Value), or jacobian += Value.
	Increment struct {
		Pos
		Jacobian bool
		Value    Expr
	}

	// A Tilde is X ~ Distribution.
	Tilde struct {
		Pos
		X Expr
		Distribution
		Origins []Origin // set by the checker, for X and each argument
	}

	// A CallStmt calls a void function.
	CallStmt struct {
		Pos
		Call *Call
	}

	// An If is if (Cond) Then else Else.
	If struct {
		Pos
		Cond       Expr
		Then, Else Stmt // Else may be nil
	}

	// A While is while (Cond) Body.
	While struct {
		Pos
		Cond Expr
		Body Stmt
	}

	// A For is for (Name in Low:High) Body.
	For struct {
		Pos
		Name      string
		Low, High Expr
		Body      Stmt
	}

	// A ForEach is for (Name in Over) Body.
	ForEach struct {
		Pos
		Name string
		Over Expr
		Body Stmt
	}

	// A Break leaves the innermost loop.
	Break struct{ Pos }

	// A Continue starts the next turn of the innermost loop.
	Continue struct{ Pos }

	// A Return leaves a function.
	Return struct {
		Pos
		Value Expr // or nil
	}

	// A Print is print(Args).
	Print struct {
		Pos
		Args []Expr
	}

	// A Reject is reject(Args) or fatal_error(Args).
	Reject struct {
		Pos
		Fatal bool
		Args  []Expr
	}

	// A Block is {Stmts}. The body of profile("name") and the empty statement are blocks too.
	Block struct {
		Pos
		Stmts []Stmt
	}
)

// A Distribution is Family(Args) T[Low, High].
type Distribution struct {
	FamilyPos Pos
	Family    string // without a suffix such as _lpdf
	Args      []Expr
	Low, High Expr // nil where it is not truncated
}

func (*Decl) stmt()      {}
func (*Assign) stmt()    {}
func (*Increment) stmt() {}
func (*Tilde) stmt()     {}
func (*CallStmt) stmt()  {}
func (*If) stmt()        {}
func (*While) stmt()     {}
func (*For) stmt()       {}
func (*ForEach) stmt()   {}
func (*Break) stmt()     {}
func (*Continue) stmt()  {}
func (*Return) stmt()    {}
func (*Print) stmt()     {}
func (*Reject) stmt()    {}
func (*Block) stmt()     {}
