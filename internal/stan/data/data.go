// Package data reads the data of a Stan program: JSON, R dumps, tables and Go values.
//
// It knows nothing of declarations. The evaluator asks a [Set] for each declared variable and
// checks what it gets.
package data

import (
	"strconv"
	"strings"
)

// The limits on one file.
const (
	MaxFileSize = 4 << 30     // bytes
	MaxNumbers  = 200_000_000 // in all of its variables
	MaxNesting  = 32          // dimensions and tuples
)

// An Array is the value given for one variable.
type Array struct {
	// Shape is empty for a scalar. It stops at the first size of 0: [] has the shape {0}
	// whatever was meant.
	Shape []int
	// Values holds the numbers row by row, last index fastest. It must not be changed.
	Values []float64
	// FirstReal is the place in Values of the first number not given as an integer, or -1.
	// In JSON 3.0 is no integer; in a table, an R dump or a Go value it is.
	FirstReal int
	// Loose marks a format that cannot tell a scalar from a list of one number: R dumps and tables.
	Loose bool
	// Members, if not nil, makes this a tuple or an array of them, and Values is nil. Member i
	// of every tuple is in Members[i], whose Shape begins with the Shape of this array.
	Members []*Array
	// Origin says where the value came from, such as "data.json:12".
	Origin string
	// cell, if set, names the place of one number more exactly.
	cell func(i int) string
}

// Place says where Values[i] came from: the cell of a table, and otherwise the origin.
func (a *Array) Place(i int) string {
	if a.cell != nil {
		return a.cell(i)
	}
	return a.Origin
}

// Subscript returns the indices of Values[i] as Stan writes them, "[2,3]", or "" for a scalar.
func (a *Array) Subscript(i int) string {
	if len(a.Shape) == 0 {
		return ""
	}
	indices := make([]string, len(a.Shape))
	for d := len(a.Shape) - 1; d >= 0; d-- {
		size := max(a.Shape[d], 1)
		indices[d] = strconv.Itoa(i%size + 1)
		i /= size
	}
	return "[" + strings.Join(indices, ",") + "]"
}
