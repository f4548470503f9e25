package kernel

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// A block is a loop as a list of instructions. An instruction's value is named by its position.
type block struct {
	code     []instr
	body     int // where the loop starts; what precedes it runs once
	size     int // the number of instructions, which outlasts them
	unroll   int // turns done by one pass through the body
	repeats  bool
	accesses []access
	tables   []*graph.Table
	calls    []call
}

// Beside the graph's primitives and OpConst, a block has these operations.
const (
	opLoad  = graph.OpResult + 1 + iota // names memory; it is read wherever the value is used
	opCopy                              // reads its operand now
	opStore                             // writes its operand
	opCarry                             // leaves its operand in a register for the next turn
	opPause                             // returns to Go for a call
)

type ref = int32

type instr struct {
	op      graph.Op
	arity   uint8
	negate  negation // of an OpFMA
	part    uint16   // of a load or store: which of the interleaved vectors
	args    [3]ref
	literal uint64 // a constant's bits, a shift's distance, or the number of an access, table or call
}

type negation uint8

const (
	negateAddend negation = 1 << iota
	negateProduct
)

func (in *instr) operands() []ref { return in.args[:in.arity] }

func (in *instr) inMemory() bool { return in.op == graph.OpConst || in.op == opLoad }

func (in *instr) hasEffect() bool { return in.op == opStore || in.op == opPause }

// An access is a place in memory, in float64s from a cursor.
type access struct {
	cursor    int
	offset    int
	column    int  // the entry of the loop's index table to add to the offset, or -1
	broadcast bool // one number, not a row
	carried   bool // written at the same place on every turn
}

// MaxCursors is the number of pairs of buffer and stride that one loop can use, counting
// broadcasts apart from rows. Indexed addresses together take one more, and routines one.
const MaxCursors = isa.Cursors

// A cursor moves through a buffer as a loop turns.
type cursor struct {
	buffer    int // or indexTable
	stride    int // in elements
	broadcast bool
}

const indexTable = -1

// A call runs a routine on rows of a buffer: its inputs from row first on, and then its outputs.
type call struct {
	routine *graph.Routine
	buffer  Buffer
	first   int
}

// prune drops the instructions that no effect needs.
func (b *block) prune() {
	needed := make([]bool, len(b.code))
	for i := len(b.code) - 1; i >= 0; i-- {
		if in := &b.code[i]; needed[i] || in.hasEffect() {
			needed[i] = true
			for _, arg := range in.operands() {
				needed[arg] = true
			}
		}
	}
	moved := make([]ref, len(b.code))
	kept, body := b.code[:0], 0
	for i, in := range b.code {
		if !needed[i] {
			continue
		}
		for k, arg := range in.operands() {
			in.args[k] = moved[arg]
		}
		if i < b.body {
			body++
		}
		moved[i], kept = ref(len(kept)), append(kept, in)
	}
	b.code, b.body, b.size = kept, body, len(kept)
}

// lastUses returns the last instruction that reads each value. A value that is made before the
// loop and read in it lives to the end.
func (b *block) lastUses() []ref {
	last := make([]ref, len(b.code))
	for i := range b.code {
		for _, arg := range b.code[i].operands() {
			last[arg] = ref(i)
			if int(arg) < b.body && i >= b.body {
				last[arg] = ref(len(b.code))
			}
		}
	}
	return last
}
