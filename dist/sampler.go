package dist

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// A Sampler makes an endless sequence of draws in vector code. The sequence does not depend on the
// processor, nor on how it is cut into calls. The numbers of a vector or matrix follow one another,
// row by row.
//
// The first sampler of a distribution compiles it; later ones are cheap. A sampler is not safe for
// concurrent use: give each goroutine its own, on a stream of its own.
type Sampler struct {
	pending []float64 // made but not yet handed out
	buffer  []float64 // behind pending
	turn    int
	produce producer
	streams streams
}

// bufferSize is how many numbers are made ahead of need.
const bufferSize = 256

func (r recipe) sampler(stream *rng.Stream) *Sampler {
	s := &Sampler{buffer: kernel.Aligned(max(r.turn, bufferSize)), turn: r.turn, produce: r.newProducer()}
	s.streams.lanes = kernel.Aligned(random.StateRows * lanes)
	s.Reset(stream)
	return s
}

// Reset makes s what a new sampler on r would be, and advances r.
func (s *Sampler) Reset(r *rng.Stream) {
	for lane := range lanes {
		random.Seed(s.streams.lanes, lanes, lane, r.Split())
	}
	s.streams.scalar, s.pending = *r.Split(), nil
}

// Rand returns the next number.
func (s *Sampler) Rand() float64 {
	if len(s.pending) == 0 {
		s.refill()
	}
	x := s.pending[0]
	s.pending = s.pending[1:]
	return x
}

// Fill overwrites dst with the next numbers.
func (s *Sampler) Fill(dst []float64) {
	for len(dst) > 0 {
		if len(s.pending) == 0 && len(dst) >= s.turn {
			dst = dst[s.produce(&s.streams, dst):]
			continue
		}
		if len(s.pending) == 0 {
			s.refill()
		}
		n := copy(dst, s.pending)
		dst, s.pending = dst[n:], s.pending[n:]
	}
}

func (s *Sampler) refill() { s.pending = s.buffer[:s.produce(&s.streams, s.buffer)] }

// samplerHeader follows the saved scalar stream, and names the version of the format.
const samplerHeader = "sampler:1:"

// MarshalBinary returns the place of s in its sequence.
func (s *Sampler) MarshalBinary() ([]byte, error) {
	scalar, _ := s.streams.scalar.MarshalBinary() // it cannot fail
	numbers, err := binary.Append([]byte(samplerHeader), binary.LittleEndian, slices.Concat(s.streams.lanes, s.pending))
	return append(scalar, numbers...), err
}

// UnmarshalBinary moves s to a place that a sampler of the same distribution saved.
func (s *Sampler) UnmarshalBinary(data []byte) error {
	var scalar rng.Stream
	saved, _ := scalar.MarshalBinary()
	split := min(len(saved), len(data))
	rest, ok := bytes.CutPrefix(data[split:], []byte(samplerHeader))
	numbers := make([]float64, len(rest)/8)
	pending := len(numbers) - len(s.streams.lanes)
	n, err := binary.Decode(rest, binary.LittleEndian, numbers)
	if !ok || err != nil || n != len(rest) || pending < 0 || pending > len(s.buffer) || scalar.UnmarshalBinary(data[:split]) != nil {
		return errors.New("dist: not the saved state of a sampler of this distribution")
	}
	s.streams.scalar, numbers = scalar, numbers[copy(s.streams.lanes, numbers):]
	s.pending = s.buffer[:copy(s.buffer, numbers)]
	return nil
}
