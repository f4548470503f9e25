package formula

import (
	"fmt"
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/trace"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// Values gives each variable a number or a node. Its methods take resolved formulas.
type Values map[string]graph.Value

// Bind pairs names with values.
func Bind(names []string, x []graph.Value) Values {
	v := make(Values, len(names))
	for i, name := range names {
		v[name] = x[i]
	}
	return v
}

// Of returns the values of the names.
func (v Values) Of(names []string) []graph.Value {
	x := make([]graph.Value, len(names))
	for i, name := range names {
		x[i] = v[name]
	}
	return x
}

// Eval returns the value of a formula of any type.
func (v Values) Eval(e syntax.Expr) (value.Value, error) {
	used := Values{} // so that a small part of a formula of many variables stays cheap
	for _, id := range Variables(e) {
		used[id.Name] = v[id.Name]
	}
	return trace.Formula(e, used)
}

// Scalar returns the value of a formula that must be one number.
func (v Values) Scalar(e syntax.Expr) (x graph.Value, err error) {
	defer syntax.Catch(&err)
	return v.scalar(e), nil
}

// Bounds returns the ends of a range or a truncation. One that is nil is infinite.
func (v Values) Bounds(low, high syntax.Expr) (lo, hi graph.Value, err error) {
	defer syntax.Catch(&err)
	lo, hi = graph.Const(math.Inf(-1)), graph.Const(math.Inf(1))
	if low != nil {
		lo = v.scalar(low)
	}
	if high != nil {
		hi = v.scalar(high)
	}
	if empty, _ := lo.Less(hi).Not().Known(); empty && (lo != hi || math.IsInf(lo.Float(), 0)) {
		if low == nil {
			low = high
		}
		return lo, hi, low.Position().Errorf("nothing lies from %v up to %v", lo.Float(), hi.Float())
	}
	return lo, hi, nil
}

// IsInfinite reports whether a bound is left out, or is written as an infinity.
func IsInfinite(bound syntax.Expr) bool {
	if sign, ok := bound.(*syntax.Unary); ok {
		return IsInfinite(sign.X)
	}
	literal, ok := bound.(*syntax.RealLit)
	return bound == nil || ok && math.IsInf(literal.Value, 0)
}

// eval is Eval, but panics with a *syntax.Error.
func (v Values) eval(e syntax.Expr) value.Value {
	result, err := v.Eval(e)
	if err != nil {
		panic(syntax.At(e.Position(), err))
	}
	return result
}

func (v Values) scalar(e syntax.Expr) graph.Value {
	result := v.eval(e)
	if !result.IsScalar() {
		panic(e.Position().Errorf("this is %v, but must be one number", result.Shape))
	}
	return result.Scalar
}

// Explain says which operation makes a formula undefined or infinite, when all of the values are
// numbers. It returns nil if the formula is finite.
func (v Values) Explain(e syntax.Expr) error {
	const deepest = 100 // each level evaluates all beneath it again
	x, err := v.Scalar(e)
	if err != nil || isFinite(x.Float()) {
		return err
	}
	undefined := math.IsNaN(x.Float())
	var shown []string
descend:
	for range deepest {
		shown = shown[:0]
		for _, operand := range v.operands(e) {
			y, err := v.Scalar(operand)
			if f := y.Float(); err == nil && (math.IsNaN(f) || !undefined && !isFinite(f)) {
				e, x = operand, y
				continue descend
			} else if err != nil {
				shown = append(shown, "…")
			} else {
				shown = append(shown, fmt.Sprintf("%.6g", f))
			}
		}
		break
	}
	if undefined {
		return e.Position().Errorf("%s is undefined", describe(e, shown))
	}
	return e.Position().Errorf("%s is %v", describe(e, shown), x.Float())
}

func isFinite(x float64) bool { return x-x == 0 }

// operands returns the parts of e that its value depends on.
func (v Values) operands(e syntax.Expr) (parts []syntax.Expr) {
	if c, ok := e.(*syntax.Conditional); ok {
		if x, _ := v.Scalar(c.Cond); x.Float() != 0 {
			return []syntax.Expr{c.Then}
		}
		return []syntax.Expr{c.Else}
	}
	syntax.Walk(e, func(part syntax.Expr) bool {
		if part != e {
			parts = append(parts, part)
		}
		return part == e
	})
	return parts
}

func describe(e syntax.Expr, operands []string) string {
	switch e := e.(type) {
	case *syntax.Call:
		return e.Name + "(" + strings.Join(operands, ", ") + ")"
	case *syntax.Binary:
		return strings.Join(operands, " "+e.Op.String()+" ")
	case *syntax.Ident:
		return e.Name
	default:
		return "this"
	}
}
