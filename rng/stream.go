// Package rng provides reproducible streams of random numbers.
//
// A [Stream] is named by a seed and any number of keys. Give each chain or block of work a key of
// its own, and the result does not depend on how the work is shared among goroutines.
//
// The generator is xoshiro256++ (Blackman and Vigna, 2021), with period 2²⁵⁶ − 1. Its output is
// the same on every architecture. It is not fit for cryptography.
package rng

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// A Stream is a sequence of random numbers, and a math/rand/v2.Source. Make one with [New]; a copy
// repeats the original. It is not safe for concurrent use.
type Stream struct{ a, b, c, d uint64 }

// New returns the stream that the seed and keys name. Different names give independent streams.
func New(seed uint64, keys ...uint64) *Stream {
	s := new(Stream)
	s.Seed(seed, keys...)
	return s
}

// Seed makes s the stream that [New] returns.
func (s *Stream) Seed(seed uint64, keys ...uint64) {
	// The offsets, digits of π, keep the four words apart.
	*s = Stream{0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89}
	s.absorb(seed)
	for _, key := range keys {
		s.absorb(key)
	}
}

func (s *Stream) absorb(word uint64) {
	word = mix(word)
	*s = Stream{mix(s.a + word), mix(s.b + word), mix(s.c + word), mix(s.d + word)}
}

// mix is the output function of SplitMix64, a bijection.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Split advances s and returns a new stream that is independent of it.
func (s *Stream) Split() *Stream {
	return new(s.split())
}

func (s *Stream) split() Stream {
	return Stream{mix(s.Uint64()), mix(s.Uint64()), mix(s.Uint64()), mix(s.Uint64())}
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	a, b, c, d := s.a, s.b, s.c, s.d
	*s = Stream{a ^ b ^ d, a ^ b ^ c, a ^ c ^ b<<17, bits.RotateLeft64(b^d, 45)}
	return bits.RotateLeft64(a+d, 23) + a
}

// Float64 returns a uniform number strictly between 0 and 1: one of the 2⁵² odd multiples of 2⁻⁵³.
func (s *Stream) Float64() float64 { return fraction(s.Uint64()) }

func fraction(word uint64) float64 { return math.Float64frombits(word>>12|0x3ff<<52) - (1 - 0x1p-53) }

// State returns the four words of the generator, with which vector code can go on from s.
func (s *Stream) State() [4]uint64 { return [4]uint64{s.a, s.b, s.c, s.d} }

// header names the generator and the version of the format.
const header = "xoshiro256++:1:"

// MarshalBinary returns the state of s. Every later release reads it.
func (s *Stream) MarshalBinary() ([]byte, error) {
	return binary.Append([]byte(header), binary.LittleEndian, s.State())
}

// UnmarshalBinary restores a state that [Stream.MarshalBinary] returned.
func (s *Stream) UnmarshalBinary(data []byte) error {
	var w [4]uint64
	data, ok := bytes.CutPrefix(data, []byte(header))
	if n, err := binary.Decode(data, binary.LittleEndian, &w); !ok || err != nil || n != len(data) || w == [4]uint64{} {
		return errors.New("rng: not the saved state of a stream")
	}
	*s = Stream{w[0], w[1], w[2], w[3]}
	return nil
}
