// Package data reads the data of a Stan program: JSON, R dumps, tables and Go values.
//
// It knows nothing of declarations. The evaluator asks a [Set] for each declared variable and
// checks what it gets.
package data

import (
	"fmt"
	"strconv"
	"strings"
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

// A Set holds named values. A nil Set is empty. Once built, it is safe for concurrent use.
type Set struct {
	names   []string
	entries map[string]entry
}

// An entry reads its value on demand, so that a column of text matters only if it is used.
type entry struct {
	origin string
	read   func() (*Array, error)
}

// Names returns the names in the order in which they were given.
func (s *Set) Names() []string {
	if s == nil {
		return nil
	}
	return s.names
}

// Get returns the value of a name, or nil if there is none. An error says that the name is
// there and its value is not numeric.
func (s *Set) Get(name string) (*Array, error) {
	if s == nil || s.entries[name].read == nil {
		return nil, nil
	}
	return s.entries[name].read()
}

func (s *Set) add(name string, e entry) error {
	if old, ok := s.entries[name]; ok {
		return fmt.Errorf("%s: %s is given twice: it is also in %s", e.origin, name, old.origin)
	}
	if s.entries == nil {
		s.entries = map[string]entry{}
	}
	s.names, s.entries[name] = append(s.names, name), e
	return nil
}
