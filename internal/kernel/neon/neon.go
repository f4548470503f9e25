// Package neon encodes the engine's primitives for the vector unit of arm64.
package neon

import (
	"encoding/binary"

	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// General registers; the cursors follow x0. Those that Go or the system reserve are left alone.
const (
	frame     = 0 // and context
	passes    = 1 + isa.Cursors
	pool      = passes + 1
	indexed   = pool + 1 // a cursor plus an index
	temporary = indexed + 1
	table     = temporary + 1
	lane0     = table + 1
	lane1     = lane0 + 1
)

// Vector registers of the assembler's own.
const (
	loaded  = 30 // an operand that was in memory
	scratch = 31
)

// An Assembler is an [isa.Assembler].
type Assembler struct {
	code  []byte
	table *float64 // that the table register points to, or nil
}

// New returns an assembler for vectors of two lanes, which appends to code.
func New(code []byte) *Assembler { return &Assembler{code: code} }

// Shape implements [isa.Assembler].
func (a *Assembler) Shape() isa.Shape { return isa.Shape{Width: 2, Registers: 30} }

// Code implements [isa.Assembler].
func (a *Assembler) Code() []byte { return a.code }

// emit appends an instruction with its d, n and m register fields.
func (a *Assembler) emit(word uint32, d, n, m int) {
	a.code = binary.LittleEndian.AppendUint32(a.code, word|uint32(m<<16|n<<5|d))
}

const (
	ldrX    = 0xf9400000
	strX    = 0xf9000000
	ldrsw   = 0xb9800000
	ldrQ    = 0x3dc00000
	strQ    = 0x3d800000
	ld1r    = 0x4d40cc00
	addImm  = 0x91000000
	addReg  = 0x8b000000
	subsImm = 0xf1000000
	movz    = 0xd2800000
	movk    = 0xf2800000
	branch  = 0x14000000
	skipIf0 = 0x54000040 // b.eq over the next instruction
	ret     = 0xd65f03c0
)

func base(b int) int {
	switch b {
	case isa.Frame:
		return frame
	case isa.Pool:
		return pool
	default:
		return 1 + b
	}
}

// constant sets a general register.
func (a *Assembler) constant(r int, x uint64) {
	a.emit(movz|uint32(x&0xffff)<<5, r, 0, 0)
	for part := uint32(1); part < 4; part++ {
		if half := uint32(x >> (16 * part) & 0xffff); half != 0 {
			a.emit(movk|part<<21|half<<5, r, 0, 0)
		}
	}
}

// add sets r to from + bytes, and may use the temporary register.
func (a *Assembler) add(r, from, bytes int) {
	switch {
	case bytes >= 0 && bytes < 1<<12:
		a.emit(addImm|uint32(bytes)<<10, r, from, 0)
	default:
		a.constant(temporary, uint64(bytes))
		a.emit(addReg, r, from, temporary)
	}
}

// access appends a load or store whose offset field counts units.
func (a *Assembler) access(word uint32, unit, r, from, offset int) {
	if offset < 0 || offset%unit != 0 || offset/unit >= 1<<12 {
		a.add(temporary, from, offset)
		from, offset = temporary, 0
	}
	a.emit(word|uint32(offset/unit)<<10, r, from, 0)
}

// Enter implements [isa.Assembler].
func (a *Assembler) Enter(cursors int) {
	a.transfer(ldrX, cursors)
	a.access(ldrX, 8, pool, frame, isa.PoolOffset)
	a.Label()
}

// Leave implements [isa.Assembler].
func (a *Assembler) Leave(cursors, status int) {
	if status != 0 {
		a.transfer(strX, cursors)
	}
	a.constant(temporary, uint64(status))
	a.access(strX, 8, temporary, frame, isa.StatusOffset)
	a.emit(ret, 0, 0, 0)
}

func (a *Assembler) transfer(word uint32, cursors int) {
	for i := range cursors {
		a.access(word, 8, base(i), frame, 8*i)
	}
	a.access(word, 8, passes, frame, isa.PassesOffset)
}

// Label implements [isa.Assembler].
func (a *Assembler) Label() int {
	a.table = nil
	return len(a.code)
}

// Repeat implements [isa.Assembler].
func (a *Assembler) Repeat(label int, advances []int) {
	for i, bytes := range advances {
		if bytes != 0 {
			a.add(base(i), base(i), bytes)
		}
	}
	a.emit(subsImm|1<<10, passes, passes, 0)
	a.emit(skipIf0, 0, 0, 0) // a conditional branch reaches only 1 MB
	a.emit(branch|uint32((label-len(a.code))/4)&(1<<26-1), 0, 0, 0)
}

// origin returns the register that the offset of a memory counts from.
func (a *Assembler) origin(m isa.Memory) int {
	if m.Column < 0 {
		return base(m.Base)
	}
	a.access(ldrsw, 4, indexed, base(0), 4*m.Column)
	a.emit(addReg|3<<10, indexed, base(m.Base), indexed)
	return indexed
}

// Move implements [isa.Assembler].
func (a *Assembler) Move(to isa.Register, from isa.Operand) {
	switch {
	case from.Register != isa.InMemory:
		a.move(int(to), int(from.Register))
	case from.Memory.Broadcast:
		a.add(temporary, a.origin(from.Memory), from.Memory.Offset)
		a.emit(ld1r, int(to), temporary, 0)
	default:
		a.access(ldrQ, 16, int(to), a.origin(from.Memory), from.Memory.Offset)
	}
}

func (a *Assembler) move(to, from int) {
	if to != from {
		a.emit(orr, to, from, from)
	}
}

// Store implements [isa.Assembler].
func (a *Assembler) Store(to isa.Memory, from isa.Register) {
	a.access(strQ, 16, int(from), a.origin(to), to.Offset)
}
