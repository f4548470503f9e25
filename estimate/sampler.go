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
	points    int   // in a block; for Sobol points a multiple of lanes
	blocks    int64 // at most; if more than one, each has blockSize points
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
	summed     int   // columns
	dims       int   // of the Sobol points
	scrambles  [lanes]*rng.Sobol
	directions []float64
}

// The rows of a worker's state, after those of its streams.
const (
	rowCount = random.StateRows + iota // of the lane's points
	rowTurn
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
	p := kernel.NewProgram()
	b := buffers{p.Argument(), p.Argument(), p.Argument(), p.Argument()}
	l := p.Loop(s.turns)
	out := build(s.source(l, b))

	var stored []value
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
	for c, v := range stored {
		l.Store(b.values.Each(c*s.turns, 1), v)
	}
	s.sum(l, b, stored[:s.summed])
	s.sumSquares(p.Loop(s.turns), b)
	s.kernel = p.Compile(lanes)
	s.scramble()
	return s
}

// costOf returns about how many instructions a point takes. It is the same on every machine.
func costOf(build func(src *random.Source) sample) int {
	p := kernel.NewProgram()
	build(random.In(p.Loop(1), p.Argument(), 0))
	return p.Cost()
}

// indexBits returns the number of bits in the index of a Sobol point.
func (s *sampler) indexBits() int { return max(1, bits.Len64(uint64(s.blocks)*uint64(s.turns)-1)) }

// source returns the random words of a point: its Sobol coordinates for as long as there are any,
// and then a stream. A block takes its Sobol points in Gray-code order, at one XOR a coordinate.
func (s *sampler) source(l *kernel.Loop, b buffers) *random.Source {
	stream := random.In(l, b.state, 0)
	return random.From(func() value {
		if !s.sobol || s.dims == rng.SobolDims {
			return stream.Bits()
		}
		rows := make([]int32, s.turns)
		for turn := range s.turns - 1 {
			rows[turn] = int32(s.dims*s.indexBits() + bits.TrailingZeros(uint(turn+1)))
		}
		at := b.state.At(rowSobol + s.dims)
		s.dims++
		l.Store(at, l.Load(at).Xor(l.Load(b.directions.Indexed(rows))))
		return l.Load(at)
	})
}

func (s *sampler) scramble() {
	if s.dims == 0 {
		return
	}
	plain, _ := rng.NewSobol(s.dims, s.indexBits()) // both are within its limits
	s.directions = kernel.Aligned(s.dims * s.indexBits() * lanes)
	for lane := range s.scrambles {
		s.scrambles[lane] = plain.Scramble(rng.New(s.seed, s.key, keyScramble, uint64(lane)))
		for d := range s.dims {
			for j, column := range s.scrambles[lane].Columns(d) {
				s.directions[(d*s.indexBits()+j)*lanes+lane] = math.Float64frombits(column)
			}
		}
	}
}

// counted reports whether a lane's point is part of the block, whose last turn may be short.
func (s *sampler) counted(l *kernel.Loop, b buffers, step float64) graph.Cond {
	if s.points%lanes == 0 {
		return graph.Bool(true)
	}
	turn := l.Load(b.state.At(rowTurn))
	l.Store(b.state.At(rowTurn), turn.Shift(step))
	if step < 0 { // the second loop counts back down
		turn = graph.Const(float64(s.turns)).Sub(turn)
	}
	return turn.Less(l.Load(b.state.At(rowCount)))
}

// sum takes means rather than totals, which could overflow.
func (s *sampler) sum(l *kernel.Loop, b buffers, columns []value) {
	counted, each := s.counted(l, b, 1), l.Load(b.state.At(rowCount)).Max(one).Inverse()
	for c, y := range columns {
		high, low := b.sums.At(c*sumRows+rowHigh), b.sums.At(c*sumRows+rowLow)
		l.Accumulate(b.sums.At(c*sumRows+rowMean), counted.Select(y, zero), each)
		l.Store(high, counted.Select(y.Max(l.Load(high)), l.Load(high)))
		l.Store(low, counted.Select(y.Min(l.Load(low)), l.Load(low)))
	}
}

// leastRange keeps the inverse of a range finite.
const leastRange = 0x1p-1000

// sumSquares is a second pass over the stored values, so that it neither cancels nor overflows.
func (s *sampler) sumSquares(l *kernel.Loop, b buffers) {
	counted := s.counted(l, b, -1)
	for c := range s.summed {
		row := func(r int) value { return l.Load(b.sums.At(c*sumRows + r)) }
		inverse := row(rowHigh).Sub(row(rowLow)).Max(graph.Const(leastRange)).Inverse()
		distance := counted.Select(l.Load(b.values.Each(c*s.turns, 1)).Sub(row(rowMean)).Mul(inverse), zero)
		l.Accumulate(b.sums.At(c*sumRows+rowSquares), distance, distance)
	}
}

// A worker runs a sampler in one goroutine.
type worker struct {
	*sampler
	machine             *kernel.Machine
	state, values, sums []float64
}

func (s *sampler) newWorker() *worker {
	w := &worker{
		sampler: s, machine: s.kernel.NewMachine(),
		state:  kernel.Aligned((rowSobol + s.dims) * lanes),
		values: kernel.Aligned((s.summed + len(s.columns) - s.measured) * s.turns * lanes),
		sums:   kernel.Aligned(s.summed * sumRows * lanes),
	}
	for lane := range lanes {
		row(w.state, rowCount)[lane] = float64((s.points - lane + lanes - 1) / lanes)
	}
	return w
}

func row(buffer []float64, r int) *[lanes]float64 { return (*[lanes]float64)(buffer[r*lanes:]) }

// seedStreams gives each lane a stream of its own, in the first rows of a state.
func seedStreams(state []float64, seed, key, number uint64) {
	var r rng.Stream
	r.Seed(seed, key, number)
	for i := range state[:random.StateRows*lanes] {
		state[i] = math.Float64frombits(r.Uint64())
	}
}

// run computes a block.
func (w *worker) run(block int64) {
	if !w.sobol || w.dims == rng.SobolDims {
		seedStreams(w.state, w.seed, w.key, uint64(block))
	}
	for d := range w.dims {
		for lane, points := range w.scrambles {
			row(w.state, rowSobol+d)[lane] = math.Float64frombits(points.Word(uint64(block)*blockTurns, d))
		}
	}
	clear(w.sums)
	for c := range w.summed {
		high, low := row(w.sums, c*sumRows+rowHigh), row(w.sums, c*sumRows+rowLow)
		for lane := range lanes {
			high[lane], low[lane] = math.Inf(-1), math.Inf(1)
		}
	}
	w.machine.Run(0, w.state, w.directions, w.values, w.sums)
}

// column returns the last block's values of a measured quantity.
func (w *worker) column(i int) []float64 { return w.values[w.columns[i]*w.turns*lanes:][:w.points] }

// kept returns the last block's values of each kept quantity.
func (w *worker) kept() [][]float64 {
	kept := make([][]float64, len(w.columns)-w.measured)
	for i := range kept {
		kept[i] = w.column(w.measured + i)
	}
	return kept
}
