package kernel

import (
	"math"
	"math/bits"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// An allocator gives the values of a block registers and has it assembled, in one pass. When
// registers run out it evicts the value whose next use is furthest away.
type allocator struct {
	*block
	asm   isa.Assembler
	shape isa.Shape
	text  *text
	stage *stage
	cells []cell
	out   isa.Instruction // here, as a local one would escape through the assembler

	values  []location
	after   [][3]ref // for each instruction and operand, the operand's next use
	holds   [32]ref  // the value in each register
	free    uint32   // registers, as a set
	locked  uint32   // registers that the current instruction needs
	masks   uint32   // free mask registers
	spare   []int32  // free spill slots
	retired []int32  // spill slots that are free once the current instruction has read them

	slots   int   // spill slots used
	resumes []int // for each call, where the code goes on
}

type location struct {
	next     ref   // its next use, or never
	slot     int32 // its spill slot plus 1, or 0
	register isa.Register
	computed bool // used as something other than the condition of a select
	masked   bool // the register is a mask register
}

const never = math.MaxInt32

func newAllocator(asm isa.Assembler, t *text, s *stage, b *block, w *workspace) *allocator {
	shape := asm.Shape()
	a := &allocator{block: b, asm: asm, shape: shape, text: t, stage: s, cells: b.promote(shape.Registers, w)}
	a.free, a.masks = 1<<shape.Registers-1, 1<<shape.Masks-1
	a.values, a.after = resize(&w.values, len(b.code)), resize(&w.after, len(b.code))
	for i := range a.values {
		a.values[i] = location{next: never, register: isa.InMemory}
	}
	for i := len(b.code) - 1; i >= 0; i-- {
		in := &b.code[i]
		for k, arg := range in.operands() {
			a.after[i][k] = a.values[arg].next
		}
		for k, arg := range in.operands() {
			v := &a.values[arg]
			v.next, v.computed = ref(i), v.computed || in.op != graph.OpSelect || k > 0
		}
	}
	return a
}

func (a *allocator) run() {
	cursors := len(a.stage.cursors)
	a.asm.Enter(cursors)
	for i := range a.body {
		a.step(ref(i))
	}
	a.evictAll()
	for i, c := range a.cells {
		a.asm.Move(isa.Register(i), isa.Operand{Register: isa.InMemory, Memory: a.memory(&c.write)})
		a.define(c.read, isa.Register(i))
	}
	top := a.asm.Label()
	for i := a.body; i < len(a.code); i++ {
		a.step(ref(i))
	}
	if a.repeats {
		advances := make([]int, cursors)
		for i, c := range a.stage.cursors {
			advances[i] = c.stride * a.unroll * 8
			if c.buffer == indexTable {
				advances[i] /= 2
			}
		}
		a.asm.Repeat(top, advances)
	}
	for i, c := range a.cells {
		a.asm.Store(a.memory(&c.write), isa.Register(i))
	}
	a.asm.Leave(cursors, 0)
}

func (a *allocator) step(i ref) {
	in := &a.code[i]
	a.spare, a.retired = append(a.spare, a.retired...), a.retired[:0]
	switch in.op {
	case graph.OpConst, opLoad, graph.OpInput: // in memory, or a cell that is in its register already
	case opPause:
		a.evictAll()
		a.asm.Leave(len(a.stage.cursors), len(a.resumes)+1)
		a.resumes = append(a.resumes, len(a.asm.Code()))
		a.asm.Enter(len(a.stage.cursors))
	case opCopy:
		from := a.operand(in.args[0])
		a.consume(i)
		a.asm.Move(a.define(i, a.take()), from)
	case opStore:
		a.asm.Store(a.memory(in), a.fetch(in.args[0]))
		a.consume(i)
		a.locked = 0
	case opCarry:
		a.carry(i, isa.Register(in.literal))
	default:
		a.compute(i)
	}
}

func (a *allocator) compute(i ref) {
	in, out := &a.code[i], &a.out
	*out = isa.Instruction{
		Op: in.op, Distance: int(in.literal),
		NegateProduct: in.negate&negateProduct != 0, NegateAddend: in.negate&negateAddend != 0,
	}
	if in.op == graph.OpLookup {
		out.Table = a.tables[in.literal].Entries()
	}
	a.gather(i, out)
	a.consume(i)
	out.Masked = in.op == graph.OpSelect && a.values[in.args[0]].masked
	switch dying := a.locked & a.free; {
	case a.maskable(i):
		out.Result, out.Masked = isa.Register(bits.TrailingZeros32(a.masks)), true
		a.masks &^= 1 << out.Result
		a.values[i].register, a.values[i].masked = out.Result, true
	case in.arity == 3 && out.Operands[2].Register != isa.InMemory && dying>>out.Operands[2].Register&1 != 0:
		out.Result = a.define(i, out.Operands[2].Register) // an accumulator stays in its register
	case dying != 0:
		out.Result = a.define(i, isa.Register(bits.TrailingZeros32(dying)))
	default:
		out.Result = a.define(i, a.take())
	}
	a.locked = 0
	a.asm.Compute(out)
}

// maskable reports whether a comparison can go to a mask register, which is never spilled.
func (a *allocator) maskable(i ref) bool {
	op := a.code[i].op
	return (op == graph.OpLess || op == graph.OpLessEq || op == graph.OpEqual) &&
		a.masks != 0 && !a.values[i].computed && int(i) >= a.body && len(a.calls) == 0
}

// soon is how near, in instructions, a second use makes a value in memory worth a register.
const soon = 24

// gather locks the operands in registers, but for one that may be read from memory.
func (a *allocator) gather(i ref, out *isa.Instruction) {
	in := &a.code[i]
	args := in.operands()
	stays, furthest := none, i+soon
	for k, arg := range args {
		switch v := &a.values[arg]; {
		case v.masked:
		case v.register != isa.InMemory:
			a.locked |= 1 << v.register
		case a.after[i][k] > furthest && usedOnce(args, arg):
			stays, furthest = arg, a.after[i][k]
		}
	}
	if in.op == graph.OpLookup && a.values[args[0]].register != isa.InMemory {
		stays = args[1] // a permutation does not read it at all
	}
	for k, arg := range args {
		if arg != stays && !a.values[arg].masked {
			out.Operands[k].Register = a.fetch(arg)
		} else {
			out.Operands[k] = a.operand(arg)
		}
	}
}

func usedOnce(args []ref, value ref) bool {
	uses := 0
	for _, arg := range args {
		if arg == value {
			uses++
		}
	}
	return uses == 1
}

// carry puts a value in the register where the next turn expects it, and keeps it there.
func (a *allocator) carry(i ref, to isa.Register) {
	value := a.code[i].args[0]
	if a.free>>to&1 == 0 && a.holds[to] != value {
		if other := a.free &^ a.locked &^ (1<<len(a.cells) - 1); other != 0 {
			occupant, aside := a.holds[to], isa.Register(bits.TrailingZeros32(other))
			a.asm.Move(aside, a.operand(occupant))
			a.free |= 1 << to
			a.define(occupant, aside)
		} else {
			a.evict(to)
		}
	}
	a.asm.Move(to, a.operand(value))
	a.consume(i)
	a.locked |= 1 << to
}

// consume notes that the operands of an instruction have been read, and frees those that are done.
func (a *allocator) consume(i ref) {
	for k, arg := range a.code[i].operands() {
		v := &a.values[arg]
		if v.next = a.after[i][k]; v.next != never {
			continue
		}
		if v.masked {
			a.masks |= 1 << v.register
		} else if v.register != isa.InMemory {
			a.free |= 1 << v.register
		}
		// The next turn needs what was computed before the loop.
		if v.slot != 0 && (int(arg) >= a.body || int(i) < a.body) {
			a.retired, v.slot = append(a.retired, v.slot), 0
		}
	}
}

func (a *allocator) define(value ref, r isa.Register) isa.Register {
	a.holds[r], a.values[value].register = value, r
	a.free &^= 1 << r
	return r
}

// fetch brings a value into a register and locks it.
func (a *allocator) fetch(value ref) isa.Register {
	v := &a.values[value]
	if v.register == isa.InMemory {
		from := a.operand(value)
		a.asm.Move(a.define(value, a.take()), from)
	}
	a.locked |= 1 << v.register
	return v.register
}

// take returns an unlocked register with nothing in it.
func (a *allocator) take() isa.Register {
	if free := a.free &^ a.locked; free != 0 {
		return isa.Register(31 - bits.LeadingZeros32(free)) // cells have the low ones
	}
	victim, furthest := isa.InMemory, none
	for r := range isa.Register(a.shape.Registers) {
		if next := a.values[a.holds[r]].next; a.locked>>r&1 == 0 && next > furthest {
			victim, furthest = r, next
		}
	}
	a.evict(victim)
	return victim
}

func (a *allocator) evict(r isa.Register) {
	value := a.holds[r]
	v := &a.values[value]
	v.register = isa.InMemory
	a.free |= 1 << r
	if v.slot != 0 || a.code[value].inMemory() {
		return
	}
	if len(a.spare) == 0 {
		a.slots++
		a.spare = append(a.spare, int32(a.slots))
	}
	v.slot, a.spare = a.spare[len(a.spare)-1], a.spare[:len(a.spare)-1]
	a.asm.Store(a.operand(value).Memory, r)
}

func (a *allocator) evictAll() {
	for r := range isa.Register(a.shape.Registers) {
		if a.free>>r&1 == 0 {
			a.evict(r)
		}
	}
}

// operand says where a value is now.
func (a *allocator) operand(value ref) isa.Operand {
	v, in := &a.values[value], &a.code[value]
	x := isa.Operand{Register: v.register}
	switch {
	case v.register != isa.InMemory:
	case in.op == graph.OpConst:
		x.Memory = a.text.constant(in.literal)
	case in.op == opLoad:
		x.Memory = a.memory(in)
	default:
		x.Memory = isa.Memory{Base: isa.Frame, Offset: isa.ContextSize + 8*a.shape.Width*int(v.slot-1), Column: -1}
	}
	return x
}

// memory returns the address of a load or a store.
func (a *allocator) memory(in *instr) isa.Memory {
	at := &a.accesses[in.literal]
	offset := at.offset + int(in.part)*a.shape.Width
	return isa.Memory{Base: at.cursor, Offset: 8 * offset, Column: at.column, Broadcast: at.broadcast}
}
