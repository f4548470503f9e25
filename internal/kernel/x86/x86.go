// Package x86 encodes the engine's primitives for AVX-512 (F and DQ) and for AVX2 with FMA.
package x86

import "github.com/carlo-mc/carlo/internal/kernel/isa"

// An Assembler is an [isa.Assembler].
type Assembler struct {
	code    []byte
	avx512  bool
	shape   isa.Shape
	scratch int      // a vector register of the assembler's own; AVX2 has the next one too
	column  int      // of the index that rax holds, or none
	table   *float64 // that rax points to, or nil
}

// AVX512 returns an assembler for vectors of eight lanes, which appends to code.
func AVX512(code []byte) *Assembler {
	return &Assembler{code: code, avx512: true, shape: isa.Shape{Width: 8, Registers: 31, Masks: 6}, scratch: 31}
}

// AVX2 returns an assembler for vectors of four lanes, which appends to code.
func AVX2(code []byte) *Assembler {
	return &Assembler{code: code, shape: isa.Shape{Width: 4, Registers: 14}, scratch: 14}
}

// Shape implements [isa.Assembler].
func (a *Assembler) Shape() isa.Shape { return a.shape }

// Code implements [isa.Assembler].
func (a *Assembler) Code() []byte { return a.code }

const (
	scalarLoad  = 0x8b
	scalarStore = 0x89
)

// Enter implements [isa.Assembler].
func (a *Assembler) Enter(cursors int) {
	a.transfer(scalarLoad, cursors)
	a.scalar(scalarLoad, rsi, at(rdi, isa.PoolOffset))
	a.Label()
}

// Leave implements [isa.Assembler].
func (a *Assembler) Leave(cursors, status int) {
	if status != 0 {
		a.transfer(scalarStore, cursors)
	}
	a.scalar(0xc7, 0, at(rdi, isa.StatusOffset)) // mov
	a.int32(status)
	a.code = append(a.code, 0xc5, 0xf8, 0x77, 0xc3) // vzeroupper; ret
}

func (a *Assembler) transfer(code byte, cursors int) {
	for i := range cursors {
		a.scalar(code, bases[i], at(rdi, 8*i))
	}
	a.scalar(code, rcx, at(rdi, isa.PassesOffset))
}

// Label implements [isa.Assembler].
func (a *Assembler) Label() int {
	a.column, a.table = none, nil
	return len(a.code)
}

// Repeat implements [isa.Assembler].
func (a *Assembler) Repeat(label int, advances []int) {
	for i, bytes := range advances {
		if bytes != 0 {
			a.scalar(0x81, 0, direct(bases[i])) // add
			a.int32(bytes)
		}
	}
	a.scalar(0xff, 1, direct(rcx))      // dec
	a.code = append(a.code, 0x0f, 0x85) // jnz
	a.int32(label - len(a.code) - 4)
}

var (
	vmovupd      = opcode{space: 1, code: 0x10}
	vmovupdStore = opcode{space: 1, code: 0x11}
	vbroadcastsd = opcode{space: 2, code: 0x19}
)

// Move implements [isa.Assembler].
func (a *Assembler) Move(to isa.Register, from isa.Operand) {
	if from.Register != isa.InMemory {
		if from.Register != to {
			a.vector(vmovupd, int(to), 0, direct(int(from.Register)), 0)
		}
		return
	}
	op, m := vmovupd, a.address(from.Memory)
	if m.broadcast {
		op, m.broadcast, m.element = vbroadcastsd, false, true
	}
	a.vector(op, int(to), 0, m, 0)
}

// Store implements [isa.Assembler].
func (a *Assembler) Store(to isa.Memory, from isa.Register) {
	a.vector(vmovupdStore, int(from), 0, a.address(to), 0)
}

// register returns the register of x, loading the scratch register if x is in memory.
func (a *Assembler) register(x isa.Operand) int {
	if x.Register != isa.InMemory {
		return int(x.Register)
	}
	a.Move(isa.Register(a.scratch), x)
	return a.scratch
}

// operand returns x for the one place in an instruction that can name memory.
func (a *Assembler) operand(x isa.Operand) rm {
	if x.Register == isa.InMemory && (a.avx512 || !x.Memory.Broadcast) {
		return a.address(x.Memory)
	}
	return direct(a.register(x))
}
