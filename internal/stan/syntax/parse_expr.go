package syntax

import (
	"math"
	"strconv"
)

// The precedences of the binary operators. Prefix operators and powers bind tighter than all.
const (
	disjunction = 1 + iota
	conjunction
	equality
	comparison
	additive
	multiplicative
	leftDivision
)

var precedence = [Transpose + 1]int{
	Or: disjunction, And: conjunction, Equal: equality, NotEqual: equality,
	Less: comparison, LessEq: comparison, Greater: comparison, GreaterEq: comparison,
	Add: additive, Sub: additive,
	Mul: multiplicative, Div: multiplicative, Mod: multiplicative, ElemMul: multiplicative, ElemDiv: multiplicative,
	IntDiv: leftDivision, LeftDiv: leftDivision,
}

// operator returns the first operator from first to last that is written as text, or None.
func operator(text string, first, last Op) Op {
	for op := first; op <= last; op++ {
		if opText[op] == text {
			return op
		}
	}
	return None
}

func (p *parser) expr() Expr {
	cond := p.binary(disjunction)
	if !p.at("?") {
		return cond
	}
	p.enter()
	defer p.leave()
	e := &Conditional{Pos: p.take().Pos, Cond: cond, Then: p.expr()}
	p.expect(":")
	e.Else = p.expr()
	return e
}

// binary parses operators of at least the given precedence.
func (p *parser) binary(least int) Expr {
	start, operand := p.next, p.next // of x, and of its last operand
	x := p.unary()
	var middle Expr // the right side of the comparison just parsed, which a chain uses again
	middleSize := 0
	for {
		if least <= multiplicative && p.juxtaposed() {
			p.checkJuxtaposition(x, operand)
			p.countOperators(1)
			operand = p.next
			x = &Binary{p.tokens[operand].Pos, Mul, x, p.binary(multiplicative + 1)}
			continue
		}
		op := operator(p.peek().text, Or, ElemDiv)
		level := precedence[op]
		if level < least {
			return x
		}
		chained := middle != nil && op.Compares() && level == precedence[lastComparison(x)]
		if chained {
			start = operand
		}
		if op.Compares() {
			p.checkCompared(start, chained)
		}
		p.countOperators(1)
		at, before := p.take().Pos, p.operators
		operand = p.next
		y := p.binary(level + 1)
		size := p.operators - before
		if chained {
			p.countOperators(middleSize)
			x = &Binary{at, And, x, &Binary{at, op, middle, y}}
		} else {
			x = &Binary{at, op, x, y}
		}
		if middle, middleSize = y, size; !p.formula || !op.Compares() {
			middle = nil
		}
	}
}

// lastComparison returns the last operator of a chain of comparisons.
func lastComparison(chain Expr) Op {
	b := chain.(*Binary)
	if b.Op == And {
		b = b.Y.(*Binary)
	}
	return b.Op
}

func (p *parser) unary() Expr {
	p.enter()
	defer p.leave()
	if op := operator(p.peek().text, Neg, Not); op != None {
		return &Unary{p.take().Pos, op, p.unary()}
	}
	if p.at("√") {
		return &Call{Pos: p.take().Pos, Name: "sqrt", Args: []Expr{p.unary()}}
	}
	x := p.postfix()
	if op := operator(p.peek().text, Pow, ElemPow); op != None {
		p.countOperators(1)
		return &Binary{p.take().Pos, op, x, p.unary()}
	}
	return x
}

func (p *parser) postfix() Expr {
	x := p.primary()
	for {
		switch t := p.peek(); {
		case t.text == "'":
			x = &Unary{p.take().Pos, Transpose, x}
		case t.text == "[":
			x = &Indexed{p.take().Pos, x, list(p, p.index)}
			p.close("]", t.Pos)
		case t.text == "!" && p.formula && p.ahead(1).text != "!":
			x = &Call{Pos: p.take().Pos, Name: "factorial", Args: []Expr{x}}
		case t.class == decimal && t.text[0] == '.' && !p.formula:
			field, err := strconv.Atoi(t.text[1:])
			if err != nil || field < 1 {
				panic(t.Errorf("%s is no member of a tuple: they count from 1", t.text))
			}
			x = &Projection{p.take().Pos, x, field}
		default:
			return x
		}
		p.countOperators(1)
	}
}

func (p *parser) index() Index {
	defer p.enclose(false)()
	index := Index{Pos: p.peek().Pos}
	first := p.optional()
	if p.accept(":") {
		index.Low, index.High = first, p.optional()
	} else {
		index.At = first
	}
	return index
}

// optional parses an index or a bound, which may be left out.
func (p *parser) optional() Expr {
	if p.at(",") || p.at("]") || p.at(":") || p.peek().class == end {
		return nil
	}
	return p.expr()
}

func (p *parser) primary() Expr {
	if p.formula { // a chain repeats its middle, so operands count too
		p.countOperators(1)
	}
	t := p.peek()
	switch {
	case t.class == integer || t.class == decimal:
		return p.number()
	case t.class == word && p.formula && p.atFormulaCall(),
		t.class == word && !p.formula && p.ahead(1).text == "(" && (t.text == "target" || !p.reserved(t.text)):
		return p.call()
	case p.formula && p.accept("|"):
		return p.absolute(t.Pos)
	case t.text == "target" && !p.formula:
		panic(t.Errorf("target is not a variable").WithHint("add to it with target +=, and read it with target()"))
	case t.class == word && !p.reserved(t.text):
		return &Ident{p.name().Pos, t.text}
	case p.accept("("):
		return p.parenthesised(t.Pos)
	case p.accept("{"):
		return p.arrayLiteral(t.Pos)
	case p.accept("["):
		return p.rowLiteral(t.Pos)
	}
	panic(p.unexpected("an expression"))
}

func (p *parser) arrayLiteral(open Pos) Expr {
	defer p.enclose(false)()
	e := &ArrayLit{open, list(p, p.expr)}
	p.close("}", open)
	return e
}

func (p *parser) rowLiteral(open Pos) Expr {
	defer p.enclose(false)()
	e := &RowLit{Pos: open}
	if !p.at("]") {
		e.Elems = list(p, p.expr)
	}
	if p.spaced > 0 {
		panic(p.tokens[p.spaced].Errorf("this could be a factor or another element").WithHint("write * or a comma before it"))
	}
	p.close("]", open)
	return e
}

func (p *parser) number() Expr {
	t := p.take()
	x, err := strconv.ParseFloat(t.text, 64)
	switch {
	case err != nil:
		panic(t.Errorf("this number is too large for 64-bit floating point"))
	case t.class == integer && x <= math.MaxInt32:
		return &IntLit{t.Pos, int(x)}
	case t.class == integer && !p.formula:
		panic(t.Errorf("an integer cannot exceed %d", math.MaxInt32).WithHint("add a decimal point to make it real"))
	}
	return &RealLit{t.Pos, x}
}

func (p *parser) parenthesised(open Pos) Expr {
	defer p.enclose(false)()
	x := p.expr()
	if !p.formula && p.accept(",") {
		tuple := &TupleLit{open, []Expr{x}}
		if !p.at(")") {
			tuple.Elems = append(tuple.Elems, list(p, p.expr)...)
		}
		x = tuple
	}
	p.close(")", open)
	return x
}

func (p *parser) call() *Call {
	name := p.take()
	call := &Call{Pos: name.Pos, Name: name.text}
	if call.Name == "get_lp" {
		call.Name = "target"
	}
	defer p.enclose(takesBar(call.Name))()
	open, closing := p.take(), ")"
	if open.text == "{" {
		closing = "}"
	}
	if !p.at(")") {
		call.Args = []Expr{p.expr()}
		if call.Bar = p.accept("|"); call.Bar && !p.at(")") || !call.Bar && p.accept(",") {
			call.Args = append(call.Args, list(p, p.expr)...)
		}
	}
	p.close(closing, open.Pos)
	return call
}

// distribution parses family(arguments), and a truncation if one follows.
func (p *parser) distribution() Distribution {
	if p.peek().class != word {
		panic(p.unexpected("a distribution, such as normal(0, 1)"))
	}
	name := p.name()
	d := Distribution{FamilyPos: name.Pos, Family: name.text}
	if !p.formula || p.peek().class != end && !p.at("T") {
		open := p.expect("(")
		if !p.at(")") {
			d.Args = list(p, p.expr)
		}
		p.close(")", open)
	}
	if p.accept("T") {
		open := p.expect("[")
		d.Low = p.optional()
		p.expect(",")
		d.High = p.optional()
		p.close("]", open)
	}
	return d
}
