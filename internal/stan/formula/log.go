package formula

import (
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Log returns the logarithm of the magnitude of a formula, and where the formula is negative.
// It never forms a product, a power or an exponential, so it does not underflow where they would.
// The formula must be one that [Values.Scalar] accepts.
func (v Values) Log(e syntax.Expr) (log graph.Value, negative graph.Cond, err error) {
	defer syntax.Catch(&err)
	s := v.logOf(e)
	return s.log, s.negative.And(minusInfinity.Less(s.log)), nil
}

// NegativeFactors counts the factors of a formula that are negative. Between two points where the
// count differs, the formula passes through 0 or a pole.
func (v Values) NegativeFactors(e syntax.Expr) (count graph.Value, err error) {
	defer syntax.Catch(&err)
	return v.logOf(e).factors, nil
}

// logOf takes apart a formula whose value is one number.
func (v Values) logOf(e syntax.Expr) signed {
	switch e := e.(type) {
	case *syntax.Unary:
		if e.Op == syntax.Neg {
			return v.logOf(e.X).neg()
		}
	case *syntax.Binary:
		if s, ok := v.logOfBinary(e); ok {
			return s
		}
	case *syntax.Conditional:
		c := v.eval(e.Cond).Truth()
		if holds, known := c.Known(); holds {
			return v.logOf(e.Then)
		} else if known {
			return v.logOf(e.Else)
		}
		return choose(c, v.logOf(e.Then), v.logOf(e.Else))
	case *syntax.Call:
		if s, ok := v.logOfCall(e); ok {
			return s
		}
	}
	if IsEvent(e) {
		return signed{log: v.eval(e).Truth().Select(graph.Value{}, minusInfinity)}
	}
	return signedOf(v.scalar(e))
}

func (v Values) logOfBinary(e *syntax.Binary) (signed, bool) {
	switch e.Op {
	case syntax.Mul:
		// The product of a row and a column is one number, though its factors are not.
		if isPlain(e.X) || isPlain(e.Y) || v.eval(e.Y).IsScalar() {
			return v.logOf(e.X).mul(v.logOf(e.Y)), true
		}
	case syntax.Div:
		return v.logOf(e.X).mul(v.logOf(e.Y).inverse()), true
	case syntax.Pow:
		return v.logOf(e.X).pow(v.scalar(e.Y)), true
	case syntax.Add, syntax.Sub:
		if mayLeaveRange(e) {
			return v.logOfSum(e), true
		}
	}
	return signed{}, false
}

func isPlain(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Ident, *syntax.IntLit, *syntax.RealLit:
		return true
	}
	return false
}

// logOfSum adds up the ordinary terms as they are, and the rest by their logarithms.
func (v Values) logOfSum(e syntax.Expr) signed {
	var ordinary graph.Value
	var terms []signed
	var gather func(e syntax.Expr, negated bool)
	gather = func(e syntax.Expr, negated bool) {
		switch sum, ok := e.(*syntax.Binary); {
		case ok && (sum.Op == syntax.Add || sum.Op == syntax.Sub):
			gather(sum.X, negated)
			gather(sum.Y, negated != (sum.Op == syntax.Sub))
		case !mayLeaveRange(e) && negated:
			ordinary = ordinary.Sub(v.scalar(e))
		case !mayLeaveRange(e):
			ordinary = ordinary.Add(v.scalar(e))
		case negated:
			terms = append(terms, v.logOf(e).neg())
		default:
			terms = append(terms, v.logOf(e))
		}
	}
	gather(e, false)
	if ordinary != (graph.Value{}) || len(terms) == 0 {
		terms = append(terms, signedOf(ordinary))
	}
	total := terms[0]
	for _, term := range terms[1:] {
		total = total.add(term)
	}
	return total
}

// mayLeaveRange reports whether a term could underflow or overflow at ordinary points.
func mayLeaveRange(term syntax.Expr) (found bool) {
	const modest = 4
	syntax.Walk(term, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Call:
			found = found || logRule(e) != nil
			return false
		case *syntax.Binary:
			if e.Op == syntax.Pow {
				n, ok := e.Y.(*syntax.IntLit)
				found = found || !ok || n.Value > modest
			}
		}
		return !found && !IsEvent(e)
	})
	return found
}

func (v Values) logOfCall(e *syntax.Call) (s signed, ok bool) {
	rule := logRule(e)
	if rule == nil {
		return s, false
	}
	var err error // where the logarithmic form refuses its arguments, the plain one serves
	defer syntax.Catch(&err)
	return rule(v, e), true
}

// logRule returns the way to the logarithm of a function, or nil.
func logRule(e *syntax.Call) func(Values, *syntax.Call) signed {
	power := func(exponent float64) func(Values, *syntax.Call) signed {
		return func(v Values, e *syntax.Call) signed { return v.logOf(e.Args[0]).pow(graph.Const(exponent)) }
	}
	twin := func(name string) func(Values, *syntax.Call) signed {
		return func(v Values, e *syntax.Call) signed {
			return signed{log: v.scalar(&syntax.Call{Pos: e.Pos, Name: name, Args: e.Args})}
		}
	}
	of := func(f func(x graph.Value) signed) func(Values, *syntax.Call) signed {
		return func(v Values, e *syntax.Call) signed { return f(v.scalar(e.Args[0])) }
	}
	switch e.Name {
	case "exp":
		return of(exp)
	case "exp2":
		return of(func(x graph.Value) signed { return exp(x.Scale(math.Ln2)) })
	case "expm1":
		return of(func(x graph.Value) signed { return exp(x).add(signed{}.neg()) })
	case "cosh":
		return of(func(x graph.Value) signed { return exp(vmath.LogSumExp(x, x.Neg()).Shift(-math.Ln2)) })
	case "sinh":
		return of(func(x graph.Value) signed { return exp(x).add(exp(x.Neg()).neg()).mul(exp(graph.Const(-math.Ln2))) })
	case "Phi":
		return of(func(x graph.Value) signed { return exp(vmath.LogPhi(x)) })
	case "erfc":
		return of(func(x graph.Value) signed { return exp(vmath.LogPhi(x.Scale(-math.Sqrt2)).Shift(math.Ln2)) })
	case "tgamma":
		return of(gamma)
	case "sqrt":
		return power(0.5)
	case "square":
		return power(2)
	case "inv":
		return power(-1)
	case "inv_sqrt":
		return power(-0.5)
	case "inv_square":
		return power(-2)
	case "pow":
		return func(v Values, e *syntax.Call) signed { return v.logOf(e.Args[0]).pow(v.scalar(e.Args[1])) }
	case "abs", "fabs":
		return func(v Values, e *syntax.Call) signed { return v.logOf(e.Args[0]).abs() }
	case "choose":
		return func(v Values, e *syntax.Call) signed {
			return choose(v.scalar(e.Args[0]).Less(v.scalar(e.Args[1])), exp(minusInfinity), twin("lchoose")(v, e))
		}
	case "beta":
		return twin("lbeta")
	case "inv_logit":
		return twin("log_inv_logit")
	}
	if family, ok := strings.CutSuffix(e.Name, "_cdf"); ok {
		return twin(family + "_lcdf")
	}
	return nil
}
