package markov

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// A Class is a largest set of states that can all reach each other.
type Class struct {
	States []int // ascending
	Closed bool  // the chain never leaves it, so its states are recurrent
	Period int   // divides the length of every return; 0 for a state that cannot be returned to
}

// A Structure is what follows from which moves are possible. It is exact.
type Structure struct {
	Classes   []Class // in the order of their first states
	Closed    []Class // those that are closed
	Transient []int   // the states of the others, ascending
	Absorbing []int   // the states that are closed classes by themselves
	ClassOf   []int32 // for each state, an index into Classes

	place     []int32 // of each state within its class
	sinkFirst []int32 // the classes, ordered so that each leads only to earlier ones
}

// Irreducible reports whether every state can reach every other.
func (s *Structure) Irreducible() bool { return len(s.Classes) == 1 }

// Ergodic reports whether the chain is irreducible and has period 1.
func (s *Structure) Ergodic() bool { return s.Irreducible() && s.Classes[0].Period == 1 }

// Structure returns the chain's structure, found once in linear time. Do not alter it.
func (c *Chain) Structure() *Structure {
	c.once.Do(func() { c.structure = c.findStructure() })
	return c.structure
}

func (c *Chain) findStructure() *Structure {
	component, count := c.m.Components()
	s := &Structure{Classes: make([]Class, count), ClassOf: component, place: make([]int32, c.Len()), sinkFirst: slices.Repeat([]int32{-1}, count)}
	sizes := make([]int32, 0, count)
	for i, k := range component {
		if s.sinkFirst[k] < 0 {
			s.sinkFirst[k], sizes = int32(len(sizes)), append(sizes, 0)
		}
		k = s.sinkFirst[k]
		s.ClassOf[i], s.place[i] = k, sizes[k]
		sizes[k]++
	}
	states := make([]int, c.Len())
	for k, size := range sizes {
		s.Classes[k], states = Class{States: states[:size:size], Closed: true}, states[size:]
	}
	for i, k := range s.ClassOf {
		class := &s.Classes[k]
		class.States[s.place[i]] = i
		if count > 1 && class.Closed {
			class.Closed = !slices.ContainsFunc(c.m.Targets(i), func(j int32) bool { return s.ClassOf[j] != k })
		}
	}
	level := make([]int32, c.Len())
	for k := range s.Classes {
		class := &s.Classes[k]
		if class.Period = c.m.Period(class.States[0], s.ClassOf, level); class.Closed {
			s.Closed = append(s.Closed, *class)
		}
		if class.Closed && len(class.States) == 1 {
			s.Absorbing = append(s.Absorbing, class.States[0])
		}
	}
	for i, k := range s.ClassOf {
		if !s.Classes[k].Closed {
			s.Transient = append(s.Transient, i)
		}
	}
	return s
}

// within returns the chain on a closed class.
func (c *Chain) within(class Class) *sparse.Matrix {
	if len(class.States) == c.Len() {
		return c.m
	}
	m := &sparse.Matrix{Start: []int{0}}
	m.AppendRows(c.m, class.States, c.Structure().place)
	return m
}
