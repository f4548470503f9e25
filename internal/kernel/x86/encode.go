package x86

import (
	"encoding/binary"

	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// General registers. Go's stack, frame and goroutine registers are left alone.
const (
	rax = 0 // temporary
	rcx = 1 // passes
	rsi = 6 // pool
	rdi = 7 // context and frame
)

var bases = [...]int{3, 2, 8, 9, 10, 11, 12, 13, 15, isa.Frame: rdi, isa.Pool: rsi}

// An opcode is a vector instruction, with the 66 prefix unless it says otherwise.
type opcode struct {
	space byte // 1 for 0F, 2 for 0F38, 3 for 0F3A
	code  byte
	vexW  bool // the EVEX forms used here all have W set
	f3    bool
}

// An rm is the operand of a ModRM byte: a register, or base + 8·index + offset.
type rm struct {
	register    int // or none
	base, index int
	offset      int
	broadcast   bool
	element     bool // a compressed offset counts numbers, not vectors
}

const none = -1

func direct(register int) rm { return rm{register: register} }

func at(base, offset int) rm { return rm{register: none, base: base, index: none, offset: offset} }

// extensions returns the X and B bits of a prefix.
func (m rm) extensions() (x, b int) {
	if m.register != none {
		return m.register >> 4 & 1, m.register >> 3 & 1
	}
	return max(m.index, 0) >> 3 & 1, m.base >> 3
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// vector appends a full-width instruction: reg and vvvv are register numbers, and mask a k register.
func (a *Assembler) vector(op opcode, reg, vvvv int, m rm, mask int) {
	x, b := m.extensions()
	prefix := 1 + bit(op.f3)
	if !a.avx512 {
		a.code = append(a.code, 0xc4, byte(^(reg>>3<<2|x<<1|b)<<5)|op.space,
			byte(bit(op.vexW)<<7|^vvvv&15<<3|4|prefix), op.code)
		a.modRM(reg, m, 1)
		return
	}
	high, unit := vvvv>>4, 64
	if m.register == none && m.index > 15 {
		high = 1
	}
	if m.broadcast || m.element {
		unit = 8
	}
	a.code = append(a.code, 0x62, byte(^(reg>>3&1<<3|x<<2|b<<1|reg>>4)<<4)|op.space,
		byte(0x84|^vvvv&15<<3|prefix), byte(0x40|bit(m.broadcast)<<4|^high&1<<3|mask), op.code)
	a.modRM(reg, m, unit)
}

// scalar appends a 64-bit instruction on general registers.
func (a *Assembler) scalar(code byte, reg int, m rm) {
	x, b := m.extensions()
	a.code = append(a.code, byte(0x48|reg>>3<<2|x<<1|b), code)
	a.modRM(reg, m, 1)
}

// modRM appends the operand bytes. A one-byte offset counts in units.
func (a *Assembler) modRM(reg int, m rm, unit int) {
	reg = reg & 7 << 3
	if m.register != none {
		a.code = append(a.code, byte(0xc0|reg|m.register&7))
		return
	}
	short := m.offset%unit == 0 && m.offset/unit == int(int8(m.offset/unit))
	mode := 0x80
	if short {
		mode = 0x40
	}
	const sib = 4
	switch {
	case m.index != none:
		a.code = append(a.code, byte(mode|reg|sib), byte(0xc0|m.index&7<<3|m.base&7))
	case m.base&7 == sib:
		a.code = append(a.code, byte(mode|reg|sib), 0x24)
	default:
		a.code = append(a.code, byte(mode|reg|m.base&7))
	}
	if short {
		a.code = append(a.code, byte(m.offset/unit))
	} else {
		a.int32(m.offset)
	}
}

func (a *Assembler) int32(x int) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(x)) }

// address returns the rm of a memory, first loading its index if that is not in rax already.
func (a *Assembler) address(m isa.Memory) rm {
	result := at(bases[m.Base], m.Offset)
	result.broadcast = m.Broadcast
	if m.Column >= 0 {
		if a.column != m.Column {
			a.scalar(0x63, rax, at(bases[0], 4*m.Column)) // movsxd
			a.column, a.table = m.Column, nil
		}
		result.index = rax
	}
	return result
}
