// Package random draws random numbers inside graphs, each lane from a stream of its own.
package random

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/rng"
)

// StateRows is the number of rows of a buffer that the lanes' streams take.
const StateRows = 4

// Seed makes one lane continue the stream s, which is left as it is. The state has StateRows rows.
func Seed(state []float64, lanes, lane int, s *rng.Stream) {
	for row, word := range s.State() {
		state[row*lanes+lane] = math.Float64frombits(word)
	}
}

// A Source builds draws from words of 64 random bits.
type Source struct {
	next     func() graph.Value
	spare    graph.Value // the second normal of a pair
	hasSpare bool
}

// From returns the source that calls next for each word, such as a new input of a graph.
func From(next func() graph.Value) *Source { return &Source{next: next} }

// Numbers returns a source whose draws are numbers, taken from s.
func Numbers(s *rng.Stream) *Source {
	return From(func() graph.Value { return graph.Bits(s.Uint64()) })
}

// In returns a source for the body of a loop, which must not be unrolled. The streams live in
// StateRows rows of state, from the given row on, and are written back as they advance.
func In(l *kernel.Loop, state kernel.Buffer, row int) *Source {
	var s State
	for i := range s {
		s[i] = l.Load(state.At(row + i))
	}
	return From(func() graph.Value {
		word := s.Next()
		for i := range s {
			l.Store(state.At(row+i), s[i])
		}
		return word
	})
}

// A State is the state of an [rng.Stream], as values.
type State [StateRows]graph.Value

// Next advances the state and returns what [rng.Stream.Uint64] would.
func (s *State) Next() graph.Value {
	a, b := s[0], s[1]
	c, d := s[2].Xor(a), s[3].Xor(b)
	word := a.IntAdd(s[3]).RotateLeft(23).IntAdd(a)
	*s = State{a.Xor(d), b.Xor(c), c.Xor(b.ShiftLeft(17)), d.RotateLeft(45)}
	return word
}

// Bits returns 64 random bits.
func (s *Source) Bits() graph.Value { return s.next() }

// Uniform returns what [rng.Stream.Float64] would: a number strictly between 0 and 1, for which
// 1 − u is exact.
func (s *Source) Uniform() graph.Value { return Uniform(s.next()) }

// Uniform returns the uniform number that the upper 52 bits of a word stand for.
func Uniform(word graph.Value) graph.Value {
	return word.ShiftRight(12).Or(graph.Const(1)).Shift(-(1 - 0x1p-53))
}
