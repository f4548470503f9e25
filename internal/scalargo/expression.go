package scalargo

import (
	"fmt"
	"math"
	"strconv"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A kind is the Go type that holds a node's 64 bits.
type kind string

const (
	float    kind = "float64"
	bits     kind = "uint64"
	truth    kind = "bool"
	constant kind = "" // takes whichever type is wanted
)

type expression struct {
	text     string
	kind     kind
	number   float64 // of a constant
	compound bool    // needs brackets as an operand
}

func literal(x float64, k kind) string {
	word := math.Float64bits(x)
	switch {
	case k == truth:
		return strconv.FormatBool(word != 0)
	case k == bits:
		return fmt.Sprintf("%#x", word)
	case math.IsNaN(x) || math.IsInf(x, 0) || word == graph.SignBit:
		return fmt.Sprintf("math.Float64frombits(%#x)", word)
	default:
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
}

// as returns the text of the expression, converted to a type.
func (e expression) as(k kind) string {
	switch {
	case e.kind == k:
		return e.text
	case e.kind == constant:
		return literal(e.number, k)
	case k == float:
		return "math.Float64frombits(" + e.as(bits) + ")"
	case k == truth:
		return "(" + e.operand(bits) + " != 0)"
	case e.kind == float:
		return "math.Float64bits(" + e.text + ")"
	default:
		return "func() uint64 { if " + e.text + " { return math.MaxUint64 }; return 0 }()"
	}
}

func (e expression) operand(k kind) string {
	if e.compound && e.kind == k {
		return "(" + e.text + ")"
	}
	return e.as(k)
}

func (e expression) isTruth() bool {
	return e.kind == truth || e.kind == constant && math.Float64bits(e.number)+1 <= 1
}

var infix = [...]string{
	graph.OpAdd: "+", graph.OpSub: "-", graph.OpMul: "*", graph.OpDiv: "/", graph.OpMin: "<", graph.OpMax: ">",
	graph.OpLess: "<", graph.OpLessEq: "<=", graph.OpEqual: "==", graph.OpAnd: "&", graph.OpOr: "|", graph.OpXor: "^",
	graph.OpShiftLeft: "<<", graph.OpShiftRight: ">>", graph.OpIntAdd: "+", graph.OpIntSub: "-",
}

var mathName = [...]string{graph.OpSqrt: "Sqrt", graph.OpFloor: "Floor", graph.OpRound: "RoundToEven", graph.OpAbs: "Abs"}

// primitive returns the expression of a node that needs no statement.
func (p *printer) primitive(id graph.ID, x func(int) expression) expression {
	op := p.g.Op(id)
	between := func(symbol string, operands, result kind) expression {
		return expression{text: x(0).operand(operands) + " " + symbol + " " + x(1).operand(operands), kind: result, compound: true}
	}
	switch op {
	case graph.OpAdd, graph.OpSub:
		return between(infix[op], float, float)
	case graph.OpMul, graph.OpDiv:
		// Without the conversion, Go may fuse the product with a sum.
		return expression{text: "float64(" + between(infix[op], float, float).text + ")", kind: float}
	case graph.OpFMA:
		return expression{text: fmt.Sprintf("math.FMA(%s, %s, %s)", x(0).as(float), x(1).as(float), x(2).as(float)), kind: float}
	case graph.OpSqrt, graph.OpFloor, graph.OpRound, graph.OpAbs:
		return expression{text: fmt.Sprintf("math.%s(%s)", mathName[op], x(0).as(float)), kind: float}
	case graph.OpNeg:
		return expression{text: "-" + x(0).operand(float), kind: float, compound: true}
	case graph.OpLess, graph.OpLessEq, graph.OpEqual:
		return between(infix[op], float, truth)
	case graph.OpAnd, graph.OpOr, graph.OpXor:
		switch {
		case !x(0).isTruth() || !x(1).isTruth():
			return between(infix[op], bits, bits)
		case op == graph.OpXor:
			return between("!=", truth, truth)
		default:
			return between(infix[op]+infix[op], truth, truth)
		}
	case graph.OpIntAdd, graph.OpIntSub:
		return between(infix[op], bits, bits)
	case graph.OpMul32:
		return expression{text: fmt.Sprintf("(%s & math.MaxUint32) * (%s & math.MaxUint32)", x(0).operand(bits), x(1).operand(bits)), kind: bits, compound: true}
	case graph.OpShiftLeft, graph.OpShiftRight:
		return expression{text: fmt.Sprint(x(0).operand(bits), infix[op], p.g.Literal(id)), kind: bits, compound: true}
	case graph.OpRotateLeft:
		n := p.g.Literal(id)
		return expression{text: fmt.Sprintf("%[1]s<<%[2]d | %[1]s>>%[3]d", x(0).operand(bits), n, 64-n), kind: bits, compound: true}
	case graph.OpLookup:
		t := p.g.Table(id)
		return expression{text: fmt.Sprintf("%s[%s%%%d]", p.file.table(t), x(0).operand(bits), len(t.Entries())), kind: bits}
	default:
		panic(fmt.Sprint("scalargo: no Go for operation ", op))
	}
}
