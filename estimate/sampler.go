package estimate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// A block is the unit of work. With Sobol points each lane is a replicate, with a scramble of its
// own. These numbers are part of what a seed means.
const (
	lanes      = 32
	blockTurns = 256
	blockSize  = lanes * blockTurns
)

// A design says where the points of a sampler come from.
type design struct {
	seed, key uint64
	sobol     bool
	shifted   bool  // the one Sobol coordinate is not scrambled, so a lane is a grid with a random offset
	paired    bool  // a turn of the loop makes two independent points, as normal numbers come in pairs
	points    int   // in a block; for Sobol points a multiple of lanes
	blocks    int64 // at most; if more than one, each has blockSize points
}

func (d design) use() kernel.Use {
	const fewPoints, manyBlocks = 2048, 256
	switch {
	case d.points <= fewPoints:
		return kernel.Brief
	case d.blocks >= manyBlocks && !d.sobol:
		return kernel.Lasting
	}
	return kernel.Usual
}

// A sample is what is computed at a point. The first measured value is the one being estimated.
type sample struct {
	measured []value // summed by the kernel, and stored
	kept     []value // stored only
}

// A sampler is one kernel that makes a block of points, evaluates them and sums the results.
type sampler struct {
	design
	kernel     *kernel.Kernel
	turns      int
	columns    []int // where each measured and then each kept value is stored; equal ones share
	measured   int   // values
	stored     int   // columns
	summed     int   // of those
	dims       int   // of the Sobol points
	scrambles  [lanes]*rng.Sobol
	offsets    [lanes]uint64 // if shifted
	directions []float64
}

// The rows of a worker's state, after those of its streams.
const (
	rowCount = random.StateRows + iota // of the lane's points
	rowTurn
	rowSecondTurn
	rowSobol
)

// The rows of the sums of a column.
const (
	rowMean = iota
	rowHigh
	rowLow
	rowSquares // of the distances from the mean, as shares of the range
	sumRows
)

// buffers are the arguments of a sampler's kernel.
type buffers struct{ state, directions, values, sums kernel.Buffer }

func newSampler(d design, build func(src *random.Source) sample) *sampler {
	s := &sampler{design: d, turns: (d.points + lanes - 1) / lanes}
	together := 1
	if d.paired {
		together, s.turns = 2, s.turns+s.turns%2
	}
	p := kernel.NewProgram()
	p.Use = d.use()
	b := buffers{p.Argument(), p.Argument(), p.Argument(), p.Argument()}
	l := p.Loop(s.turns / together)
	src, points := s.source(l, b), make([][]value, together)
	for i := range points {
		stored := s.arrange(build(src))
		s.stored = len(stored)
		for c, v := range stored {
			l.Store(b.values.Each(c*s.turns+i, together), v)
		}
		points[i] = stored[:s.summed]
	}
	s.sum(l, b, points)
	s.sumSquares(p.Loop(s.turns), b)
	s.kernel = p.Compile(lanes)
	s.scramble()
	return s
}

// narrowed returns a sampler with the same kernel that measures only the first value. Its design
// may differ only in the key and the number of blocks.
func (s sampler) narrowed(d design) *sampler {
	s.design, s.columns, s.measured = d, s.columns[:1], 1
	s.scramble()
	return &s
}

// arrange gives the values of a sample their columns, and returns what each column holds.
func (s *sampler) arrange(out sample) (stored []value) {
	s.columns = nil
	for _, v := range out.measured {
		if !slices.Contains(stored, v) {
			stored = append(stored, v)
		}
		s.columns = append(s.columns, slices.Index(stored, v))
	}
	s.measured, s.summed = len(out.measured), len(stored)
	for _, v := range out.kept {
		s.columns, stored = append(s.columns, len(stored)), append(stored, v)
	}
	return stored
}

// costOf returns about how many instructions a point takes. It is the same on every machine.
func costOf(build func(src *random.Source) sample) int {
	p := kernel.NewProgram()
	build(random.In(p.Loop(1), p.Argument(), 0))
	return p.Cost()
}

// indexBits returns the number of bits in the index of a Sobol point of the first blocks.
func (s *sampler) indexBits(blocks int64) int {
	return max(1, bits.Len64(uint64(blocks)*uint64(s.turns)-1))
}

// source returns the random words of a point: its Sobol coordinates for as long as there are any,
// and then a stream. A block takes its Sobol points in Gray-code order, at one XOR a coordinate.
func (s *sampler) source(l *kernel.Loop, b buffers) *random.Source {
	stream := random.In(l, b.state, 0)
	return random.From(func() value {
		if !s.sobol || s.dims == rng.SobolDims {
			return stream.Bits()
		}
		rows := make([]int32, s.turns)
		for turn := range rows {
			rows[turn] = int32(s.direction(s.dims, turn))
		}
		at := b.state.At(rowSobol + s.dims)
		s.dims++
		l.Store(at, l.Load(at).Xor(l.Load(b.directions.Indexed(rows))))
		return l.Load(at)
	})
}

// direction returns the row of the number that takes a coordinate from one turn to the next.
func (s *sampler) direction(dim, turn int) int {
	within := s.indexBits(1)
	return dim*within + min(bits.TrailingZeros(uint(turn+1)), within-1)
}

func (s *sampler) scramble() {
	if s.dims == 0 {
		return
	}
	plain, _ := rng.NewSobol(s.dims, s.indexBits(s.blocks)) // both are within its limits
	within := s.indexBits(1)
	s.directions = kernel.Aligned(s.dims * within * lanes)
	for lane := range s.scrambles {
		var r rng.Stream
		r.Seed(s.seed, s.key, keyScramble, uint64(lane))
		if s.shifted {
			s.scrambles[lane], s.offsets[lane] = plain, r.Uint64()
		} else {
			s.scrambles[lane] = plain.Scramble(&r)
		}
		for d := range s.dims {
			for j, column := range s.scrambles[lane].Columns(d)[:within] {
				s.directions[(d*within+j)*lanes+lane] = math.Float64frombits(column)
			}
		}
	}
}

// counted reports whether a lane's point at a turn is part of the block, which may end short.
func (s *sampler) counted(l *kernel.Loop, b buffers, turn value) graph.Cond {
	if s.points == s.turns*lanes {
		return graph.Bool(true)
	}
	return turn.Less(l.Load(b.state.At(rowCount)))
}

// count returns the turn that a row holds, and advances it if any point is not counted.
func (s *sampler) count(l *kernel.Loop, at kernel.Address, turns int) value {
	if s.points < s.turns*lanes {
		l.Store(at, l.Load(at).Shift(float64(turns)))
	}
	return l.Load(at)
}

// sum takes means rather than totals, which could overflow.
func (s *sampler) sum(l *kernel.Loop, b buffers, points [][]value) {
	turn, each := s.count(l, b.state.At(rowTurn), len(points)), l.Load(b.state.At(rowCount)).Max(one).Inverse()
	for c := range s.summed {
		at := func(r int) kernel.Address { return b.sums.At(c*sumRows + r) }
		high, low := l.Load(at(rowHigh)), l.Load(at(rowLow))
		for i, point := range points {
			y, counted := point[c], s.counted(l, b, turn.Shift(float64(i)))
			l.Accumulate(at(rowMean), counted.Select(y, zero), each)
			high, low = counted.Select(y.Max(high), high), counted.Select(y.Min(low), low)
		}
		l.Store(at(rowHigh), high)
		l.Store(at(rowLow), low)
	}
}

// leastRange keeps the inverse of a range finite.
const leastRange = 0x1p-1000

// sumSquares is a second pass over the stored values, so that it neither cancels nor overflows.
func (s *sampler) sumSquares(l *kernel.Loop, b buffers) {
	counted := s.counted(l, b, s.count(l, b.state.At(rowSecondTurn), 1))
	for c := range s.summed {
		row := func(r int) value { return l.Load(b.sums.At(c*sumRows + r)) }
		width := row(rowHigh).Sub(row(rowLow))
		inverse := width.Equal(zero).Select(zero, width.Max(graph.Const(leastRange)).Inverse())
		distance := counted.Select(l.Load(b.values.Each(c*s.turns, 1)).Sub(row(rowMean)).Mul(inverse), zero)
		l.Accumulate(b.sums.At(c*sumRows+rowSquares), distance, distance)
	}
}
