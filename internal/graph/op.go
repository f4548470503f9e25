package graph

import (
	"math"
	"math/bits"
)

// An Op is the operation of a node.
type Op uint8

// The operations from OpAdd to OpLookup are primitives: exact under IEEE 754 or integer
// arithmetic, and all that a back end encodes.
const (
	OpConst Op = iota
	OpInput
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpSqrt
	OpFMA
	OpMin
	OpMax
	OpFloor
	OpRound
	OpLess
	OpLessEq
	OpEqual
	OpSelect
	OpAnd
	OpOr
	OpXor
	OpShiftLeft
	OpShiftRight
	OpRotateLeft
	OpIntAdd
	OpIntSub
	OpMul32
	OpLookup
	OpNeg
	OpAbs
	OpAffine
	OpApply
	OpCall
	OpResult
)

var arity = [OpResult + 1]uint8{
	OpAdd: 2, OpSub: 2, OpMul: 2, OpDiv: 2, OpSqrt: 1, OpFMA: 3, OpMin: 2, OpMax: 2, OpFloor: 1, OpRound: 1,
	OpLess: 2, OpLessEq: 2, OpEqual: 2, OpSelect: 3, OpAnd: 2, OpOr: 2, OpXor: 2,
	OpShiftLeft: 1, OpShiftRight: 1, OpRotateLeft: 1, OpIntAdd: 2, OpIntSub: 2, OpMul32: 2, OpLookup: 1,
	OpNeg: 1, OpAbs: 1, OpResult: 1,
}

// SignBit is the sign of a float64 among its bits.
const SignBit = 1 << 63

// Commutes reports whether the operation gives the same result with its two operands exchanged.
func (op Op) Commutes() bool {
	const set = 1<<OpAdd | 1<<OpMul | 1<<OpEqual | 1<<OpAnd | 1<<OpOr | 1<<OpXor | 1<<OpIntAdd | 1<<OpMul32
	return uint64(set)>>op&1 != 0
}

// Compute defines the primitives but OpLookup, on the bits of their operands. The distance of a
// shift is its second operand.
func (op Op) Compute(a, b, c uint64) uint64 {
	x, y := math.Float64frombits(a), math.Float64frombits(b)
	switch op {
	case OpAdd:
		return math.Float64bits(x + y)
	case OpSub:
		return math.Float64bits(x - y)
	case OpMul:
		return math.Float64bits(x * y)
	case OpDiv:
		return math.Float64bits(x / y)
	case OpSqrt:
		return math.Float64bits(math.Sqrt(x))
	case OpFMA:
		return math.Float64bits(math.FMA(x, y, math.Float64frombits(c)))
	case OpMin:
		return blend(mask(x < y), a, b)
	case OpMax:
		return blend(mask(x > y), a, b)
	case OpFloor:
		return math.Float64bits(math.Floor(x))
	case OpRound:
		return math.Float64bits(math.RoundToEven(x))
	case OpLess:
		return mask(x < y)
	case OpLessEq:
		return mask(x <= y)
	case OpEqual:
		return mask(x == y)
	case OpSelect:
		return blend(a, b, c)
	case OpAnd:
		return a & b
	case OpOr:
		return a | b
	case OpXor:
		return a ^ b
	case OpShiftLeft:
		return a << b
	case OpShiftRight:
		return a >> b
	case OpRotateLeft:
		return bits.RotateLeft64(a, int(b))
	case OpIntAdd:
		return a + b
	case OpIntSub:
		return a - b
	case OpMul32:
		return uint64(uint32(a)) * uint64(uint32(b))
	default:
		panic("graph: not an arithmetic primitive")
	}
}

func mask(holds bool) uint64 {
	if holds {
		return math.MaxUint64
	}
	return 0
}

func blend(mask, yes, no uint64) uint64 { return yes&mask | no&^mask }
