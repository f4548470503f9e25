package kernel

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A Kernel is a compiled program. It is safe for concurrent use, through a [Machine] for each
// goroutine. Its code is freed with it.
type Kernel struct {
	backend    Backend
	lanes      int
	buffers    []buffer
	arguments  []argument
	callBuffer Buffer
	stages     []*stage
	frame      int // float64s of working memory
	text       *text
}

// A stage is a compiled loop.
type stage struct {
	kernel  *Kernel
	turns   int
	cursors []cursor
	extents []extent
	columns map[*[]int32]int
	pieces  []piece  // unless the turns are Given
	index   []int32  // a row of offsets for each turn
	runs    []runner // the unrolled block, if any, then one for the remaining turns
	call    *call    // in place of all the above
}

// An extent is the span of offsets that a cursor is used with.
type extent struct{ low, high int }

// Compile compiles the program for the default back end. Vector code needs lanes to be a multiple
// of 8; 16 or 32 hide more latency.
func (p *Program) Compile(lanes int) *Kernel { return p.CompileFor(Default(), lanes) }

// CompileFor compiles the program for one of the [Available] back ends.
func (p *Program) CompileFor(backend Backend, lanes int) *Kernel {
	k := &Kernel{lanes: lanes, buffers: append(slices.Clone(p.buffers), buffer{})}
	k.callBuffer = Buffer{len(p.buffers)}
	for _, l := range p.loops {
		if l.call != nil {
			k.stages = append(k.stages, &stage{call: l.call})
		} else if l.turns != 0 && len(l.writes) > 0 {
			k.stages = append(k.stages, k.newStage(l))
		}
	}
	if backend == Portable || !k.generate(backend, p.Use) {
		k.interpret()
	}
	k.plan()
	return k
}

// Backend returns the back end that runs the kernel.
func (k *Kernel) Backend() Backend { return k.backend }

func (k *Kernel) newStage(l *Loop) *stage {
	s := &stage{kernel: k, turns: l.turns}
	s.packIndices(l)
	g, outputs, live := l.expand()
	if l.unroll > 1 && (l.turns == Given || l.turns >= l.unroll) {
		s.runs = append(s.runs, runner{block: s.lower(l, g, outputs, live, l.unroll)})
	}
	if len(s.runs) == 0 || l.turns == Given || l.turns%l.unroll != 0 {
		s.runs = append(s.runs, runner{block: s.lower(l, g, outputs, live, 1)})
	}
	return s
}

// packIndices interleaves the loop's index lists into one table, which takes one cursor.
func (s *stage) packIndices(l *Loop) {
	var lists []read
	add := func(r read) {
		if _, seen := s.columns[r.index]; r.index != nil && !seen {
			if s.columns == nil {
				s.columns = map[*[]int32]int{}
			}
			s.columns[r.index], lists = len(lists), append(lists, r)
		}
	}
	for _, r := range l.reads {
		add(r)
	}
	for _, w := range l.writes {
		add(read{Address: w.Address})
	}
	if len(lists) == 0 {
		return
	}
	s.cursor(cursor{buffer: indexTable, stride: len(lists), broadcast: true})
	s.index = make([]int32, len(lists)*l.turns)
	for column, r := range lists {
		if r.broadcast || len(*r.index) != l.turns {
			panic("kernel: an indexed address needs one row for each turn")
		}
		reach := &s.extents[s.cursor(cursor{buffer: r.buffer})]
		for turn, row := range *r.index {
			offset := int(row) * s.kernel.lanes
			if offset > math.MaxInt32 {
				panic("kernel: indexed row out of range")
			}
			reach.cover(offset, s.kernel.lanes)
			s.index[turn*len(lists)+column] = int32(offset)
		}
	}
}

func (s *stage) cursor(c cursor) int {
	if i := slices.Index(s.cursors, c); i >= 0 {
		return i
	}
	if len(s.cursors) == MaxCursors {
		panic("kernel: a loop uses too many buffers and strides")
	}
	s.cursors, s.extents = append(s.cursors, c), append(s.extents, extent{math.MaxInt, math.MinInt})
	return len(s.cursors) - 1
}

func (e *extent) cover(offset, size int) {
	e.low, e.high = min(e.low, offset), max(e.high, offset+size)
}

// locate returns the access of an address on one of the unrolled turns.
func (s *stage) locate(r read, turn int) access {
	unit := s.kernel.lanes
	if r.broadcast {
		unit = 1
	}
	a := access{cursor: s.cursor(cursor{r.buffer, r.stride * unit, r.broadcast}), column: -1, broadcast: r.broadcast}
	if r.index != nil {
		a.column = turn*len(s.columns) + s.columns[r.index]
		return a
	}
	s.extents[a.cursor].cover(r.offset*unit, unit)
	a.offset = (r.offset + turn*r.stride) * unit
	return a
}

// reserveCall gives a call rows of its own, so that its results can stay where they are written.
func (k *Kernel) reserveCall(r *graph.Routine) call {
	rows := &k.buffers[k.callBuffer.id].rows
	c := call{routine: r, buffer: k.callBuffer, first: *rows}
	*rows += r.Inputs + r.Outputs
	return c
}

func bitsOf(x float64) uint64 { return math.Float64bits(x) }
