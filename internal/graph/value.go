package graph

import (
	"math"
	"slices"
)

// A Value is a number, or a node of a graph. The zero Value is the number 0. Two Values are ==
// when they are the same node or have the same bits.
//
// Arithmetic is exactly as written, with no reordering and no fusing, except that adding zero
// keeps the sign of a zero.
type Value struct {
	g    *Graph
	bits uint64 // the node's ID, or the number's bits when g is nil
}

var zero, one, minusOne = Const(0), Const(1), Const(-1)

// Const returns the number x.
func Const(x float64) Value { return Value{bits: math.Float64bits(x)} }

// Number returns the value of a number. For a node it returns NaN and false.
func (x Value) Number() (float64, bool) {
	if x.g != nil {
		return math.NaN(), false
	}
	return math.Float64frombits(x.bits), true
}

// Float returns the value of a number, and NaN for a node.
func (x Value) Float() float64 {
	f, _ := x.Number()
	return f
}

// Graph returns the graph of a node, and nil for a number.
func (x Value) Graph() *Graph { return x.g }

// Op returns the operation that gives x: OpConst for a number.
func (x Value) Op() Op {
	if x.g == nil {
		return OpConst
	}
	return x.g.Op(ID(x.bits))
}

// Operand returns the i-th operand of a node.
func (x Value) Operand(i int) Value { return x.g.Value(x.g.Operands(ID(x.bits))[i]) }

// DependsOn reports whether x is computed from any of the nodes.
func (x Value) DependsOn(nodes ...Value) bool {
	if x.g == nil {
		return false
	}
	needed := x.g.Live(x)
	return slices.ContainsFunc(nodes, func(v Value) bool { return needed[x.g.Node(v)] })
}

func unary(op Op, x Value) Value {
	if x.g == nil {
		return Bits(op.Compute(x.bits, 0, 0))
	}
	return build(node{op: op}, x)
}

func binary(op Op, x, y Value) Value {
	if x.g == nil {
		if y.g == nil {
			return Bits(op.Compute(x.bits, y.bits, 0))
		}
		if op.Commutes() {
			x, y = y, x
		}
	}
	if y.g == nil && isIdentity(op, y) {
		return x
	}
	return build(node{op: op}, x, y)
}

// isIdentity reports whether op returns its first operand when the second is the number y.
func isIdentity(op Op, y Value) bool {
	switch op {
	case OpAdd, OpSub, OpOr, OpXor, OpIntAdd, OpIntSub:
		return y == zero
	case OpMul, OpDiv:
		return y == one
	case OpAnd:
		return y.bits == math.MaxUint64
	default:
		return false
	}
}

// Add returns x + y.
func (x Value) Add(y Value) Value { return binary(OpAdd, x, y) }

// Sub returns x − y.
func (x Value) Sub(y Value) Value { return binary(OpSub, x, y) }

// Mul returns x·y.
func (x Value) Mul(y Value) Value {
	switch minusOne {
	case x:
		return y.Neg()
	case y:
		return x.Neg()
	}
	return binary(OpMul, x, y)
}

// Div returns x/y.
func (x Value) Div(y Value) Value {
	if x.g != nil && y.g == nil {
		if fraction, exponent := math.Frexp(y.Float()); math.Abs(fraction) == 0.5 && exponent > -1000 {
			return x.Scale(1 / y.Float())
		}
	}
	return binary(OpDiv, x, y)
}

// FMA returns x·y + z, rounded once.
func (x Value) FMA(y, z Value) Value {
	switch {
	case x.g == nil && y.g == nil && z.g == nil:
		return Bits(OpFMA.Compute(x.bits, y.bits, z.bits))
	case z == zero:
		return x.Mul(y)
	case x.g == nil && y.g != nil:
		return y.FMA(x, z)
	case y == one:
		return x.Add(z)
	case y == minusOne:
		return z.Sub(x)
	}
	return build(node{op: OpFMA}, x, y, z)
}

// Neg returns −x.
func (x Value) Neg() Value {
	switch x.Op() {
	case OpConst:
		return Bits(x.bits ^ SignBit)
	case OpNeg:
		return x.Operand(0)
	default:
		return build(node{op: OpNeg}, x)
	}
}

// Abs returns |x|.
func (x Value) Abs() Value {
	switch x.Op() {
	case OpConst:
		return Bits(x.bits &^ SignBit)
	case OpNeg, OpAbs:
		return x.Operand(0).Abs()
	default:
		return build(node{op: OpAbs}, x)
	}
}

// Sqrt returns √x.
func (x Value) Sqrt() Value { return unary(OpSqrt, x) }

// Floor returns the greatest integer not above x.
func (x Value) Floor() Value { return unary(OpFloor, x) }

// Round returns the nearest integer, with ties to even.
func (x Value) Round() Value { return unary(OpRound, x) }

// Min returns x if x < y and y otherwise, so a NaN in y is kept and one in x is not.
func (x Value) Min(y Value) Value { return binary(OpMin, x, y) }

// Max returns x if x > y and y otherwise, so a NaN in y is kept and one in x is not.
func (x Value) Max(y Value) Value { return binary(OpMax, x, y) }

// Square returns x².
func (x Value) Square() Value { return x.Mul(x) }

// Inverse returns 1/x.
func (x Value) Inverse() Value { return one.Div(x) }

// Scale returns c·x.
func (x Value) Scale(c float64) Value { return x.Mul(Const(c)) }

// Shift returns x + c.
func (x Value) Shift(c float64) Value { return x.Add(Const(c)) }

// Affine returns constant + Σ weights[i]·xs[i] as one node, in no promised order of addition.
// It keeps neither slice. It is the cheap way to multiply a row of data by parameters.
func Affine(constant float64, weights []float64, xs []Value) Value {
	g := graphOf(xs)
	nodes := 0
	for i, x := range xs {
		if x.g == nil {
			constant = math.FMA(weights[i], x.Float(), constant)
		} else {
			nodes++
		}
	}
	if g == nil {
		return Const(constant)
	}
	kept, operands := g.numbers[:0], xs
	if nodes == len(xs) {
		kept = append(kept, weights[:nodes]...)
	} else {
		operands = make([]Value, 0, nodes)
		for i, x := range xs {
			if x.g != nil {
				kept, operands = append(kept, weights[i]), append(operands, x)
			}
		}
	}
	kept = append(kept, constant)
	g.numbers = kept
	return g.buildList(node{op: OpAffine}, operands, g.numbers)
}

// Sum returns Σ xs[i] as one node, in no promised order of addition.
func Sum(xs []Value) Value {
	weights := make([]float64, len(xs))
	for i := range weights {
		weights[i] = 1
	}
	return Affine(0, weights, xs)
}
