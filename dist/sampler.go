package dist

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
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
	recipe  *recipe
	machine *kernel.Machine
	streams []float64
	buffer  []float64 // behind pending
	columns []float64 // multivariate draws as the kernel writes them, a lane each
}

// Sizes in numbers: of a batch made ahead of need, and of one that stays in the nearest cache
// between its making and its compaction.
const (
	bufferSize = 256
	batchSize  = 2048
)

func newSampler(recipe *recipe, r *rng.Stream) *Sampler {
	s := &Sampler{
		recipe:  recipe,
		streams: kernel.Aligned(random.StateRows * lanes),
		buffer:  kernel.Aligned(max(recipe.turn, bufferSize)),
	}
	if recipe.direct == nil {
		s.machine = recipe.kernel().NewMachine()
		if recipe.dim > 1 {
			s.columns = kernel.Aligned(max(recipe.turn, batchSize))
		}
	}
	s.Reset(r)
	return s
}

// Reset makes s what a new sampler on r would be, and advances r.
func (s *Sampler) Reset(r *rng.Stream) {
	for lane := range lanes {
		random.Seed(s.streams, lanes, lane, r.Split())
	}
	s.pending = nil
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
		if len(s.pending) == 0 && len(dst) >= s.recipe.turn {
			dst = dst[s.produce(dst):]
			continue
		}
		if len(s.pending) == 0 {
			s.refill()
		}
		n := copy(dst, s.pending)
		dst, s.pending = dst[n:], s.pending[n:]
	}
}

func (s *Sampler) refill() { s.pending = s.buffer[:s.produce(s.buffer)] }

// produce writes at least one draw to the start of dst, which has room for a turn, and returns the
// count of numbers.
func (s *Sampler) produce(dst []float64) int {
	r, turn := s.recipe, s.recipe.turn
	if r.direct != nil { // each draw has a stream of its own, named by a word and a count
		seed, count := math.Float64bits(s.streams[0]), math.Float64bits(s.streams[1])
		s.streams[1] = math.Float64frombits(count + 1)
		return copy(dst, r.direct(rng.New(seed, count)))
	}
	if r.dim == 1 && !r.rejects {
		s.machine.Run(len(dst)/turn, s.streams, dst)
		return len(dst) / turn * turn
	}
	turns := max(1, min(len(dst), batchSize)/turn)
	dst = dst[:turns*turn]
	// No method rejects so often, unless its arithmetic has overflowed. NaN is better than a hang.
	const hopeless = 1 << 16
	for range hopeless {
		var n int
		if r.dim == 1 {
			s.machine.Run(turns, s.streams, dst)
			n = kernel.Compact(dst, dst)
		} else {
			s.machine.Run(turns, s.streams, s.columns)
			n = gatherLanes(dst, s.columns[:len(dst)], r.dim, r.rejects)
		}
		if n > 0 {
			return n
		}
	}
	for i := range dst {
		dst[i] = math.NaN()
	}
	return len(dst)
}

// gatherLanes lays the draws of each lane end to end, and returns the count of numbers.
func gatherLanes(dst, columns []float64, dim int, rejects bool) int {
	n := 0
	for ; len(columns) > 0; columns = columns[dim*lanes:] {
		var starts [lanes]int
		for lane, x := range (*[lanes]float64)(columns) {
			starts[lane] = n
			kept := dim
			if rejects && math.IsNaN(x) {
				kept = 0 // the next draw overwrites it
			}
			n += kept
		}
		for i := range dim {
			row, to := (*[lanes]float64)(columns[i*lanes:]), dst[i:]
			for lane := 0; lane < lanes; lane += 4 {
				to[starts[lane]], to[starts[lane+1]], to[starts[lane+2]], to[starts[lane+3]] = row[lane], row[lane+1], row[lane+2], row[lane+3]
			}
		}
	}
	return n
}

// samplerHeader names the version of the format.
const samplerHeader = "sampler:1:"

// MarshalBinary returns the place of s in its sequence.
func (s *Sampler) MarshalBinary() ([]byte, error) {
	return binary.Append([]byte(samplerHeader), binary.LittleEndian, slices.Concat(s.streams, s.pending))
}

// UnmarshalBinary moves s to a place that a sampler of the same distribution saved.
func (s *Sampler) UnmarshalBinary(data []byte) error {
	data, ok := bytes.CutPrefix(data, []byte(samplerHeader))
	numbers := make([]float64, len(data)/8)
	pending := len(numbers) - len(s.streams)
	if n, err := binary.Decode(data, binary.LittleEndian, numbers); !ok || err != nil || n != len(data) || pending < 0 || pending > len(s.buffer) {
		return errors.New("dist: not the saved state of a sampler of this distribution")
	}
	copy(s.streams, numbers)
	s.pending = s.buffer[:copy(s.buffer, numbers[len(s.streams):])]
	return nil
}
