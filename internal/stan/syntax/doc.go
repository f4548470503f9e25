// Package syntax parses Stan programs and formulas.
//
// Programs follow the grammar of Stan's reference manual and may also use what Stan has since
// removed: real y[N], real[] in signatures, <-, # comments, increment_log_prob and get_lp.
//
// A formula is an expression read as a person means it: 0 < x < y is a chain, 2x is a product,
// ** is ^, and the symbols and letters of typeset mathematics are understood.
package syntax

// The limits on input. They keep every pass over a tree within the stack and quick.
const (
	// MaxSize is the most bytes in a program, with all that it includes, or in a formula.
	MaxSize = 4 << 20
	// MaxNesting is the deepest nesting of brackets, types and statements, else-if included.
	MaxNesting = 1000
	// MaxOperators is the most operators and subscripts in a statement. A formula counts its operands too.
	MaxOperators = 100_000
	// MaxIncludes is the most #include lines that a program may follow.
	MaxIncludes = 1000
)
