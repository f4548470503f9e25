package formula

import "github.com/carlo-mc/carlo/internal/stan/syntax"

// Bounds on the parts of a formula, and on those of a product of sums, which has very many.
const mostParts, mostMultiplied = 64, 32

// Parts returns formulas that between them are large wherever e is: the terms of a sum, with
// products multiplied out, the branches of a choice, and the ways in which an event can happen. Signs
// are dropped. What would give too many parts stays whole.
func Parts(e syntax.Expr) []syntax.Expr {
	const deepest = 2 * mostParts
	return split(e, deepest)
}

func split(e syntax.Expr, depth int) (parts []syntax.Expr) {
	if depth--; depth < 0 {
		return []syntax.Expr{e}
	}
	pairs := func(xs, ys []syntax.Expr, join func(x, y syntax.Expr) syntax.Expr) {
		for _, x := range xs {
			for _, y := range ys {
				parts = append(parts, join(x, y))
			}
		}
	}
	switch e := e.(type) {
	case *syntax.Unary:
		if e.Op == syntax.Neg {
			return split(e.X, depth)
		}
	case *syntax.Binary:
		join := func(x, y syntax.Expr) syntax.Expr { return binary(e.Pos, e.Op, x, y) }
		switch e.Op {
		case syntax.Add, syntax.Sub, syntax.Or:
			parts = append(split(e.X, depth), split(e.Y, depth)...)
		case syntax.Mul, syntax.And:
			if xs, ys := split(e.X, depth), split(e.Y, depth); min(len(xs), len(ys)) == 1 || len(xs)*len(ys) <= mostMultiplied {
				pairs(xs, ys, join)
			}
		case syntax.Div:
			pairs(split(e.X, depth), []syntax.Expr{e.Y}, join)
		case syntax.Pow:
			parts = innerPeaks(e, e.X, e.Pos, depth)
		case syntax.Greater, syntax.GreaterEq:
			pairs(arguments(e.X, "fmax"), arguments(e.Y, "fmin"), join)
		case syntax.Less, syntax.LessEq:
			pairs(arguments(e.X, "fmin"), arguments(e.Y, "fmax"), join)
		}
	case *syntax.Conditional:
		gated := func(gate, rest syntax.Expr) syntax.Expr {
			return &syntax.Conditional{Pos: e.Pos, Cond: gate, Then: rest, Else: &syntax.IntLit{Pos: e.Pos}}
		}
		pairs(split(e.Cond, depth), split(e.Then, depth), gated)
		if gate, _ := splitGate(e); gate == nil {
			pairs([]syntax.Expr{&syntax.Unary{Pos: e.Pos, Op: syntax.Not, X: e.Cond}}, split(e.Else, depth), gated)
		}
	case *syntax.Call:
		if wins, ok := winning(e.Name); ok && len(e.Args) == 2 { // each where it is the one chosen
			for i, x := range e.Args {
				if !isZero(x) {
					parts = append(parts, binary(e.Pos, syntax.Mul, &syntax.Binary{Pos: e.Pos, Op: wins, X: x, Y: e.Args[1-i]}, x))
				}
			}
		} else if len(e.Args) == 1 {
			parts = innerPeaks(e, e.Args[0], e.Pos, depth)
		}
	}
	if len(parts) == 0 || len(parts) > mostParts {
		return []syntax.Expr{e}
	}
	return parts
}

// innerPeaks returns e, a function of the argument, and then e where each bell-shaped term of the
// argument is large, since a narrow one is as easy to miss there as in a plain sum.
func innerPeaks(e, argument syntax.Expr, at syntax.Pos, depth int) []syntax.Expr {
	const most = 4
	parts, terms := []syntax.Expr{e}, split(argument, depth)
	size := &syntax.Call{Pos: at, Name: "hypot", Args: []syntax.Expr{argument, &syntax.IntLit{Pos: at, Value: 1}}}
	for _, term := range terms {
		if len(terms) > 1 && syntax.Contains(term, isBell) {
			parts = append(parts, binary(at, syntax.Mul, e, binary(at, syntax.Div, term, size)))
		}
	}
	if len(parts) > 1+most {
		return parts[:1]
	}
	return parts
}

// isBell reports whether e is like exp(−x²), exp(−|x|) or cosh(x), and unlike exp(x).
func isBell(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	return ok && (call.Name == "cosh" || call.Name == "exp" && syntax.Contains(e, func(e syntax.Expr) bool {
		power, isBinary := e.(*syntax.Binary)
		inner, isCall := e.(*syntax.Call)
		return isBinary && power.Op == syntax.Pow || isCall && (inner.Name == "abs" || inner.Name == "square")
	}))
}

// winning returns the comparison by which fmax or fmin chooses.
func winning(name string) (op syntax.Op, ok bool) {
	if name == "fmax" {
		return syntax.GreaterEq, true
	}
	return syntax.LessEq, name == "fmin"
}

func isZero(e syntax.Expr) bool {
	literal, ok := e.(*syntax.IntLit)
	return ok && literal.Value == 0
}

// arguments returns what nested calls of fmin or fmax choose among, or of min or max on a list.
func arguments(e syntax.Expr, name string) (list []syntax.Expr) {
	call, ok := e.(*syntax.Call)
	var among []syntax.Expr
	if ok && call.Name == name {
		among = call.Args
	} else if ok && "f"+call.Name == name && len(call.Args) == 1 {
		among = listed(call.Args[0])
	}
	if len(among) == 0 {
		return []syntax.Expr{e}
	}
	for _, arg := range among {
		list = append(list, arguments(arg, name)...)
	}
	return list
}
