package random

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Exponential returns a standard exponential number, from one word.
func (s *Source) Exponential() graph.Value { return vmath.LogPositive(s.Uniform()).Neg() }

// Normal returns a standard normal number. They come in pairs, from two words, by the method of
// Box and Muller: every second call costs nothing.
func (s *Source) Normal() graph.Value {
	if s.hasSpare = !s.hasSpare; !s.hasSpare {
		return s.spare
	}
	radius := vmath.LogPositive(s.Uniform()).Scale(-2).Sqrt()
	sin, cos := vmath.SinCosTurn(s.Uniform())
	s.spare = radius.Mul(sin)
	return radius.Mul(cos)
}
