package neon

import (
	"unsafe"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel/isa"
)

// Instructions on two doubles, or on sixteen bytes.
const (
	and     = 0x4e201c00
	orr     = 0x4ea01c00
	bsl     = 0x6e601c00
	bit     = 0x6ea01c00
	bif     = 0x6ee01c00
	fcmge   = 0x6e60e400
	fcmgt   = 0x6ee0e400
	fmla    = 0x4e60cc00
	fmls    = 0x4ee0cc00
	fneg    = 0x6ee0f800
	shl     = 0x4f005400
	ushr    = 0x6f000400
	sri     = 0x6f004400
	xtn     = 0x0ea12800
	umull   = 0x2ea0c000
	umovLow = 0x4e083c00
	umovTop = 0x4e183c00
	ldrD    = 0xfc607800 // from a base plus 8 times a register
	insTop  = 0x6e180400
)

var plain = [...]uint32{
	graph.OpAdd: 0x4e60d400, graph.OpSub: 0x4ee0d400, graph.OpMul: 0x6e60dc00, graph.OpDiv: 0x6e60fc00,
	graph.OpSqrt: 0x6ee1f800, graph.OpFloor: 0x4e619800, graph.OpRound: 0x4e618800, graph.OpEqual: 0x4e60e400,
	graph.OpAnd: and, graph.OpOr: orr, graph.OpXor: 0x6e201c00, graph.OpIntAdd: 0x4ee08400, graph.OpIntSub: 0x6ee08400,
}

// Compute implements [isa.Assembler].
func (a *Assembler) Compute(in *isa.Instruction) {
	var r [3]int
	for i, operand := range in.Operands {
		r[i] = int(operand.Register)
		if operand.Register == isa.InMemory {
			a.Move(loaded, operand)
			r[i] = loaded
		}
	}
	d, x, y := int(in.Result), r[0], r[1]
	switch in.Op {
	case graph.OpLess:
		a.emit(fcmgt, d, y, x)
	case graph.OpLessEq:
		a.emit(fcmge, d, y, x)
	case graph.OpMin: // FMIN treats NaN and zeros otherwise
		a.emit(fcmgt, scratch, y, x)
		a.choose(d, scratch, x, y)
	case graph.OpMax:
		a.emit(fcmgt, scratch, x, y)
		a.choose(d, scratch, x, y)
	case graph.OpSelect:
		a.choose(d, x, y, r[2])
	case graph.OpFMA:
		a.multiplyAdd(in, d, x, y, r[2])
	case graph.OpShiftLeft:
		a.emit(shl, d, x, 64+in.Distance)
	case graph.OpShiftRight:
		a.emit(ushr, d, x, 128-in.Distance)
	case graph.OpRotateLeft:
		a.emit(shl, scratch, x, 64+in.Distance)
		a.emit(sri, scratch, x, 64+in.Distance)
		a.move(d, scratch)
	case graph.OpMul32:
		a.emit(xtn, scratch, x, 0)
		a.emit(xtn, d, y, 0)
		a.emit(umull, d, scratch, d)
	case graph.OpLookup:
		a.lookup(d, x, y, in.Table)
	default:
		a.emit(plain[in.Op], d, x, y)
	}
}

func (a *Assembler) choose(d, mask, yes, no int) {
	switch d {
	case yes:
		a.emit(bif, d, no, mask)
	case no:
		a.emit(bit, d, yes, mask)
	default:
		a.move(d, mask)
		a.emit(bsl, d, yes, no)
	}
}

func (a *Assembler) multiplyAdd(in *isa.Instruction, d, x, y, addend int) {
	sum := d
	if (d == x || d == y) && (d != addend || in.NegateAddend) {
		sum = scratch
	}
	if in.NegateAddend {
		a.emit(fneg, sum, addend, 0)
	} else {
		a.move(sum, addend)
	}
	if in.NegateProduct {
		a.emit(fmls, sum, x, y)
	} else {
		a.emit(fmla, sum, x, y)
	}
	a.move(d, sum)
}

func (a *Assembler) lookup(d, index, mask int, entries []float64) {
	if a.table != &entries[0] { // Go's heap does not move, and the kernel keeps the table
		a.constant(table, uint64(uintptr(unsafe.Pointer(&entries[0]))))
		a.table = &entries[0]
	}
	a.emit(and, scratch, index, mask)
	a.emit(umovLow, lane0, scratch, 0)
	a.emit(umovTop, lane1, scratch, 0)
	a.emit(ldrD, d, table, lane0)
	a.emit(ldrD, scratch, table, lane1)
	a.emit(insTop, d, scratch, 0)
}
