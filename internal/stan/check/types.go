package check

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

var (
	intType  = value.Type{Kind: value.Int}
	realType = value.Type{Kind: value.Real}
)

// These limits bound the cost of comparing and printing types.
const (
	maxDimensions = 32
	maxMembers    = 1000 // of a tuple, with those of the tuples within it
)

// limited returns t, having seen that it is within the limits.
func limited(at syntax.Pos, t value.Type) value.Type {
	switch {
	case t.Arrays > maxDimensions:
		panic(at.Errorf("an array has more than the limit of %d dimensions", maxDimensions))
	case countMembers(t) > maxMembers:
		panic(at.Errorf("a tuple has more than the limit of %d members", maxMembers))
	}
	return t
}

func countMembers(t value.Type) (n int) {
	for _, member := range t.Fields {
		n += 1 + countMembers(member)
	}
	return n
}

// TypeOf returns a written type without its sizes and constraints. A nil one is void.
func TypeOf(t *syntax.Type) value.Type {
	if t == nil {
		return value.Type{}
	}
	kinds := [...]value.Kind{
		syntax.Int: value.Int, syntax.Real: value.Real, syntax.Vector: value.Vector,
		syntax.RowVector: value.RowVector, syntax.Matrix: value.Matrix, syntax.Tuple: value.Tuple,
	}
	u := value.Type{Kind: kinds[t.Kind.Base()], Arrays: len(t.Dims)}
	for _, member := range t.Elems {
		u.Fields = append(u.Fields, TypeOf(member))
	}
	return limited(t.Pos, u)
}

func holdsInts(t value.Type) bool {
	return t.Kind == value.Int || slices.ContainsFunc(t.Fields, holdsInts)
}

// common returns the type that both can be assigned to.
func common(t, u value.Type) (value.Type, bool) {
	if t.Kind != value.Tuple || u.Kind != value.Tuple {
		if t.Accepts(u) {
			return t, true
		}
		return u, u.Accepts(t)
	}
	if t.Arrays != u.Arrays || len(t.Fields) != len(u.Fields) {
		return t, false
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		var ok bool
		if t.Fields[i], ok = common(t.Fields[i], u.Fields[i]); !ok {
			return t, false
		}
	}
	return t, true
}

func assignable(at syntax.Pos, what string, to, from value.Type) {
	if !to.Accepts(from) {
		panic(at.Errorf("%s is %s, and cannot be given %s", what, article(to), article(from)).WithHint(conversion(to, from)))
	}
}

func article(t value.Type) string {
	if t.Arrays > 0 || t.Kind == value.Int {
		return "an " + t.String()
	}
	return "a " + t.String()
}

// conversion says how to turn one type into another, or returns "".
func conversion(to, from value.Type) string {
	isLine := func(t value.Type) bool { return t.Arrays == 0 && (t.Kind == value.Vector || t.Kind == value.RowVector) }
	isList := func(t value.Type) bool { return t.Arrays == 1 && (t.Kind == value.Real || t.Kind == value.Int) }
	switch {
	case to.Kind == value.Int && from.Kind == value.Real && to.Arrays == from.Arrays:
		return "Stan never rounds a real by itself: use to_int"
	case isLine(to) && isLine(from):
		return "transpose it with '"
	case isLine(to) && isList(from):
		return "convert it with to_" + to.Kind.String()
	case isList(to) && to.Kind == value.Real && isLine(from):
		return "convert it with to_array_1d"
	case isLine(to) && from.IsScalar():
		return "repeat it with rep_" + to.Kind.String()
	}
	return ""
}

// indexed returns what is left of t, given whether each index picks several elements.
func indexed(t value.Type, several []bool) (value.Type, bool) {
	onArrays := min(len(several), t.Arrays)
	for _, keep := range several[:onArrays] {
		if !keep {
			t.Arrays--
		}
	}
	switch rest := several[onArrays:]; {
	case len(rest) == 0:
	case len(rest) == 1 && (t.Kind == value.Vector || t.Kind == value.RowVector):
		if !rest[0] {
			t.Kind = value.Real
		}
	case len(rest) <= 2 && t.Kind == value.Matrix:
		switch rows, columns := rest[0], len(rest) == 1 || rest[1]; {
		case !rows && !columns:
			t.Kind = value.Real
		case !rows:
			t.Kind = value.RowVector
		case !columns:
			t.Kind = value.Vector
		}
	default:
		return t, false
	}
	return t, true
}
