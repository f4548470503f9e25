package value

import (
	"slices"
	"strings"
)

// A Kind is what is left of a type once its array dimensions are taken off.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Int
	Real
	Vector
	RowVector
	Matrix
	Tuple
	Function // the name of a user's function, as an argument of a solver
)

func (k Kind) String() string {
	return [...]string{"void", "int", "real", "vector", "row_vector", "matrix", "tuple", "function"}[k]
}

// A Type is a Stan type without sizes or constraints.
type Type struct {
	Kind   Kind
	Arrays int    // the number of array dimensions
	Fields []Type // of a tuple
}

// IsScalar reports whether t is int or real.
func (t Type) IsScalar() bool { return t.Arrays == 0 && (t.Kind == Int || t.Kind == Real) }

// Equal reports whether t and u are the same type.
func (t Type) Equal(u Type) bool {
	return t.Kind == u.Kind && t.Arrays == u.Arrays && slices.EqualFunc(t.Fields, u.Fields, Type.Equal)
}

// Accepts reports whether a u can be assigned to a t, promoting ints to reals.
func (t Type) Accepts(u Type) bool {
	return (t.Kind == u.Kind || t.Kind == Real && u.Kind == Int) && t.Arrays == u.Arrays &&
		slices.EqualFunc(t.Fields, u.Fields, Type.Accepts)
}

// String returns the type as Stan writes it in a function's signature.
func (t Type) String() string {
	name := t.Kind.String()
	if t.Kind == Tuple {
		name += "(" + List(t.Fields) + ")"
	}
	if t.Arrays == 0 {
		return name
	}
	return "array[" + strings.Repeat(",", t.Arrays-1) + "] " + name
}

// List returns the types with commas between them.
func List(types []Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return strings.Join(names, ", ")
}

// Promotions returns how many of the ints of u, which t accepts, become reals. An array counts once.
func (t Type) Promotions(u Type) (n int) {
	if t.Kind != u.Kind {
		return 1
	}
	for i, field := range t.Fields {
		n += field.Promotions(u.Fields[i])
	}
	return n
}
