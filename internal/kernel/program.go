// Package kernel compiles loops over expression graphs to vector code at run time.
//
// A [Program] is a list of loops that read and write buffers. It is compiled for a number of
// lanes: each [graph.Value] then stands for that many float64s, and a row of a buffer is that many
// in sequence. Lanes never interact, and every back end gives the same bits, NaN payloads aside.
package kernel

import "github.com/carlo-mc/carlo/internal/graph"

// A Program is a list of loops, run in order.
type Program struct {
	Use     Use
	buffers []buffer
	loops   []*Loop
}

// A Use says how long a program will run in all, and so how much compiling it is worth.
type Use int

// The uses. They change no bits.
const (
	Usual   Use = iota
	Brief       // some dozens of turns
	Lasting     // many thousands, of a body that is mostly one chain of dependent steps
)

type buffer struct {
	given bool      // as an argument of Run
	rows  int       // of scratch memory
	data  []float64 // of shared, read-only memory
}

// A Buffer is an array of float64 that a program can address.
type Buffer struct{ id int }

// NewProgram returns an empty program.
func NewProgram() *Program { return &Program{} }

// Argument returns the buffer that is the next argument of [Machine.Run].
func (p *Program) Argument() Buffer { return p.add(buffer{given: true}) }

// Scratch returns a buffer that each machine owns. It starts as zeros and lasts between runs.
func (p *Program) Scratch(rows int) Buffer { return p.add(buffer{rows: rows}) }

// Data returns a read-only buffer that all machines share. It keeps the slice.
func (p *Program) Data(values []float64) Buffer { return p.add(buffer{data: values}) }

func (p *Program) add(b buffer) Buffer {
	p.buffers = append(p.buffers, b)
	return Buffer{len(p.buffers) - 1}
}

// An Address says where each turn of a loop reads or writes. It counts rows, except for
// [Loop.Broadcast], where it counts single numbers.
type Address struct {
	buffer, offset, stride int
	index                  *[]int32
}

// At addresses the same place on every turn.
func (b Buffer) At(offset int) Address { return Address{buffer: b.id, offset: offset} }

// Each addresses offset + turn·stride. The stride may be negative.
func (b Buffer) Each(offset, stride int) Address {
	return Address{buffer: b.id, offset: offset, stride: stride}
}

// Indexed addresses offsets[turn], in a loop with that many turns.
func (b Buffer) Indexed(offsets []int32) Address { return Address{buffer: b.id, index: &offsets} }

func (a Address) fixed() bool { return a.stride == 0 && a.index == nil }

// Given stands, as the number of turns of a loop, for the first argument of [Machine.Run].
const Given = -1

// A Loop is a graph that is evaluated once a turn.
//
// A load sees memory as it was when the turn began, so loading and storing one Address carries
// state from turn to turn; at a fixed address that state stays in a register. Within a turn, a
// place that is written must not be reached by two different Addresses, unless both only
// accumulate. A place read at a fixed Address must be written at that Address or not at all.
// A loop may use at most MaxCursors pairs of buffer and stride.
type Loop struct {
	g       *graph.Graph
	turns   int
	unroll  int
	reads   []read // one for each input of g
	loaded  map[read]graph.Value
	writes  []write
	written map[Address]int
	call    *call // if not nil, it is all that the loop does
}

type read struct {
	Address
	broadcast bool
}

type write struct {
	Address
	start    graph.Value
	stored   bool // if not, the products are added to what the address holds
	scaled   bool // what the address holds is first multiplied by start
	products [][2]graph.Value
}

// Loop appends a loop of the given number of turns. Straight-line code is a loop of one turn.
func (p *Program) Loop(turns int) *Loop {
	l := &Loop{g: graph.New(), turns: turns, unroll: 1, loaded: map[read]graph.Value{}, written: map[Address]int{}}
	p.loops = append(p.loops, l)
	return l
}

// Call appends a call of a routine on rows of a buffer: its inputs from row first on, and then
// its outputs. Unlike a call in a loop, it copies nothing.
func (p *Program) Call(r *graph.Routine, b Buffer, first int) {
	p.Loop(1).call = &call{routine: r, buffer: b, first: first}
}

// Unroll makes the loop work on n turns at once, which hides the latency of a long body. No turn
// may then read what another writes; accumulating is allowed.
func (l *Loop) Unroll(n int) { l.unroll = n }

// Load returns the row at the address.
func (l *Loop) Load(a Address) graph.Value { return l.read(read{a, false}) }

// Broadcast returns the single number at the address, in every lane.
func (l *Loop) Broadcast(a Address) graph.Value { return l.read(read{a, true}) }

func (l *Loop) read(r read) graph.Value {
	v, ok := l.loaded[r]
	if !ok {
		v = l.g.Input()
		l.loaded[r], l.reads = v, append(l.reads, r)
	}
	return v
}

// Store writes v to the row at the address.
func (l *Loop) Store(a Address, v graph.Value) {
	*l.write(a) = write{Address: a, start: v, stored: true}
}

// Accumulate adds x·y to the row at the address, as a fused multiply-add.
func (l *Loop) Accumulate(a Address, x, y graph.Value) {
	w := l.write(a)
	w.products = append(w.products, [2]graph.Value{x, y})
}

// Multiply multiplies the row at the address by v, once a turn. It counts as accumulating.
func (l *Loop) Multiply(a Address, v graph.Value) {
	*l.write(a) = write{Address: a, start: v, scaled: true}
}

func (l *Loop) write(a Address) *write {
	i, ok := l.written[a]
	if !ok {
		i = len(l.writes)
		l.written[a], l.writes = i, append(l.writes, write{Address: a})
	}
	return &l.writes[i]
}
