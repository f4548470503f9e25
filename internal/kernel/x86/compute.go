package x86

import (
	"encoding/binary"
	"unsafe"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// plain holds the instructions of two operands, all in the 0F space.
var plain = [...]byte{
	graph.OpAdd: 0x58, graph.OpMul: 0x59, graph.OpSub: 0x5c, graph.OpMin: 0x5d, graph.OpDiv: 0x5e, graph.OpMax: 0x5f,
	graph.OpAnd: 0xdb, graph.OpOr: 0xeb, graph.OpXor: 0xef,
	graph.OpIntAdd: 0xd4, graph.OpIntSub: 0xfb, graph.OpMul32: 0xf4,
}

// immediates holds the last byte of a comparison or a rounding. None raises an exception.
var immediates = [...]byte{graph.OpEqual: 0, graph.OpLess: 0x11, graph.OpLessEq: 0x12, graph.OpRound: 8, graph.OpFloor: 9}

var (
	vsqrtpd    = opcode{space: 1, code: 0x51}
	vroundpd   = opcode{space: 3, code: 0x09}
	vcmppd     = opcode{space: 1, code: 0xc2}
	vpshiftq   = opcode{space: 1, code: 0x73}
	vprolq     = opcode{space: 1, code: 0x72}
	vpmovm2q   = opcode{space: 2, code: 0x38, f3: true}
	vblendmpd  = opcode{space: 2, code: 0x65}
	vblendvpd  = opcode{space: 3, code: 0x4b}
	vpternlogq = opcode{space: 3, code: 0x25}
	vpermt2pd  = opcode{space: 2, code: 0x7f}
	vpermi2pd  = opcode{space: 2, code: 0x77}
	vgatherqpd = opcode{space: 2, code: 0x93, vexW: true}
	vpcmpeqd   = opcode{space: 1, code: 0x76}
)

// Mask register 0 means no mask and 1 is the assembler's own, so the allocator's start at 2.
const (
	scratchMask = 1
	firstMask   = 2
)

// The reg field tells the shifts apart.
const (
	rotateLeft = 1
	shiftRight = 2
	shiftLeft  = 6
)

// Compute implements [isa.Assembler].
func (a *Assembler) Compute(in *isa.Instruction) {
	result, x := int(in.Result), &in.Operands
	switch in.Op {
	case graph.OpSqrt:
		a.vector(vsqrtpd, result, 0, a.operand(x[0]), 0)
	case graph.OpFloor, graph.OpRound:
		a.vector(vroundpd, result, 0, a.operand(x[0]), 0)
		a.code = append(a.code, immediates[in.Op])
	case graph.OpLess, graph.OpLessEq, graph.OpEqual:
		a.compare(in)
	case graph.OpShiftLeft:
		a.shift(vpshiftq, shiftLeft, result, a.register(x[0]), in.Distance)
	case graph.OpShiftRight:
		a.shift(vpshiftq, shiftRight, result, a.register(x[0]), in.Distance)
	case graph.OpRotateLeft:
		a.rotate(result, a.register(x[0]), in.Distance)
	case graph.OpFMA:
		a.multiplyAdd(in)
	case graph.OpSelect:
		a.choose(in)
	case graph.OpLookup:
		a.lookup(in)
	default:
		if in.Op.Commutes() && x[0].Register == isa.InMemory {
			x[0], x[1] = x[1], x[0]
		}
		a.plain(in.Op, result, a.register(x[0]), a.operand(x[1]))
	}
}

func (a *Assembler) plain(op graph.Op, result, x int, y rm) {
	a.vector(opcode{space: 1, code: plain[op]}, result, x, y, 0)
}

func (a *Assembler) shift(op opcode, kind, result, x, distance int) {
	a.vector(op, kind, result, direct(x), 0)
	a.code = append(a.code, byte(distance))
}

func (a *Assembler) rotate(result, x, distance int) {
	if a.avx512 {
		a.shift(vprolq, rotateLeft, result, x, distance)
		return
	}
	a.shift(vpshiftq, shiftRight, a.scratch+1, x, 64-distance)
	a.shift(vpshiftq, shiftLeft, result, x, distance)
	a.plain(graph.OpOr, result, result, direct(a.scratch+1))
}

func (a *Assembler) compare(in *isa.Instruction) {
	result := int(in.Result)
	switch {
	case in.Masked:
		result += firstMask
	case a.avx512:
		result = scratchMask
	}
	a.vector(vcmppd, result, a.register(in.Operands[0]), a.operand(in.Operands[1]), 0)
	a.code = append(a.code, immediates[in.Op])
	if a.avx512 && !in.Masked {
		a.vector(vpmovm2q, int(in.Result), 0, direct(scratchMask), 0)
	}
}

// overwrite arranges three operands for an instruction that replaces its first. It returns the
// places that the first, second and last come from, with the first moved to the result.
func (a *Assembler) overwrite(in *isa.Instruction) (first, second, last int) {
	x := &in.Operands
	first = 2
	for i := range 2 {
		if x[i].Register == in.Result && x[2].Register != in.Result {
			first = i
		}
	}
	a.Move(in.Result, x[first])
	second, last = (first+1)%3, (first+2)%3
	if x[second].Register == isa.InMemory {
		second, last = last, second
	}
	return first, second, last
}

func (a *Assembler) multiplyAdd(in *isa.Instruction) {
	const form132, form213, form231, addend = 0x98, 0xa8, 0xb8, 2
	first, second, last := a.overwrite(in)
	form := form213
	switch addend {
	case first:
		form = form231
	case second:
		form = form132
	}
	op := opcode{space: 2, code: byte(form + 2*bit(in.NegateAddend) + 4*bit(in.NegateProduct)), vexW: true}
	a.vector(op, int(in.Result), a.register(in.Operands[second]), a.operand(in.Operands[last]), 0)
}

func (a *Assembler) choose(in *isa.Instruction) {
	result, x := int(in.Result), &in.Operands
	switch {
	case in.Masked:
		a.vector(vblendmpd, result, a.register(x[2]), a.operand(x[1]), int(x[0].Register)+firstMask)
	case a.avx512:
		first, second, last := a.overwrite(in)
		var truth [3]byte
		truth[first], truth[second], truth[last] = 0xf0, 0xcc, 0xaa
		a.vector(vpternlogq, result, a.register(x[second]), a.operand(x[last]), 0)
		a.code = append(a.code, truth[0]&truth[1]|^truth[0]&truth[2])
	default:
		mask := a.register(x[0])
		a.vector(vblendvpd, result, a.register(x[2]), a.operand(x[1]), 0)
		a.code = append(a.code, byte(mask<<4))
	}
}

func (a *Assembler) lookup(in *isa.Instruction) {
	result, x := int(in.Result), &in.Operands
	if a.avx512 && len(in.Table) == graph.SmallTable {
		index := a.register(x[0])
		a.point(in.Table)
		if index == result {
			a.vector(vmovupd, a.scratch, 0, at(rax, 0), 0)
			a.vector(vpermi2pd, result, a.scratch, at(rax, 64), 0)
		} else {
			a.vector(vmovupd, result, 0, at(rax, 0), 0)
			a.vector(vpermt2pd, result, index, at(rax, 64), 0)
		}
		return
	}
	a.plain(graph.OpAnd, a.scratch, a.register(x[0]), a.operand(x[1]))
	a.point(in.Table)
	a.plain(graph.OpXor, result, result, direct(result)) // or the gather waits for its old value
	entries := rm{register: none, base: rax, index: a.scratch, element: true}
	if a.avx512 {
		a.code = append(a.code, 0xc5, 0xfc, 0x46, 0xc0|scratchMask<<3) // kxnorw k1, k0, k0
		a.vector(vgatherqpd, result, 0, entries, scratchMask)
		return
	}
	all := a.scratch + 1
	a.vector(vpcmpeqd, all, all, direct(all), 0)
	a.vector(vgatherqpd, result, all, entries, 0)
}

// point puts the address of a table in rax. Go's heap does not move, and the kernel keeps the table.
func (a *Assembler) point(table []float64) {
	if a.table != &table[0] {
		a.code = binary.LittleEndian.AppendUint64(append(a.code, 0x48, 0xb8), uint64(uintptr(unsafe.Pointer(&table[0]))))
		a.column, a.table = none, &table[0]
	}
}
