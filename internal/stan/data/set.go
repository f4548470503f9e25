package data

import (
	"fmt"
	"maps"
	"slices"
)

// A Set holds named values. A nil Set is empty. It never changes, and is safe for concurrent use.
type Set struct {
	names   []string
	entries map[string]entry
}

// An entry is a value, or a fault that matters only if the value is used, as for a column of text.
type entry struct {
	array    *Array
	fault    error
	column   *column // if it came from a table
	assigned bool    // by name=value
}

// Names returns the names in the order in which they were given.
func (s *Set) Names() []string {
	if s == nil {
		return nil
	}
	return s.names
}

// Get returns the value of a name, or nil if there is none. An error says that the name is
// there and its value cannot be used.
func (s *Set) Get(name string) (*Array, error) {
	if s == nil {
		return nil, nil
	}
	e := s.entries[name]
	if e.fault != nil {
		return nil, e.fault
	}
	return e.array, nil
}

func (s *Set) has(name string) bool { return s.entries[name].array != nil }

// store adds an entry, or replaces it.
func (s *Set) store(name string, e entry) {
	if s.entries == nil {
		s.entries = map[string]entry{}
	}
	if !s.has(name) {
		s.names = append(s.names, name)
	}
	s.entries[name] = e
}

// put adds a value whose name must be new.
func (s *Set) put(name string, a *Array) error {
	if s.has(name) {
		return givenTwice(name, s.entries[name].array, a)
	}
	s.store(name, entry{array: a})
	return nil
}

func (s *Set) clone() *Set {
	if s == nil {
		return &Set{}
	}
	return &Set{slices.Clone(s.names), maps.Clone(s.entries)}
}

func givenTwice(name string, first, second *Array) error {
	return fmt.Errorf("%s: %s is given twice: it is also at %s", second.Origin, name, first.Origin)
}

// Merge combines sets. A value from [Assignments] replaces any other. Apart from that, a name
// with two different values is an error if it is used.
func Merge(sets ...*Set) *Set {
	merged := &Set{}
	for _, s := range sets {
		for _, name := range s.Names() {
			e, old := s.entries[name], merged.entries[name]
			switch {
			case old.array == nil || e.assigned:
				merged.store(name, e)
			case !old.assigned && (e.fault != nil || !old.array.equal(e.array)):
				merged.store(name, entry{array: old.array, fault: givenTwice(name, old.array, e.array)})
			}
		}
	}
	return merged
}

func (a *Array) equal(b *Array) bool {
	return slices.Equal(a.Shape, b.Shape) && slices.Equal(a.Values, b.Values) && slices.EqualFunc(a.Members, b.Members, (*Array).equal)
}
