package syntax

import (
	"slices"
	"strings"
)

// block parses {statements}.
func (p *parser) block() *Block {
	b := &Block{Pos: p.expect("{")}
	for p.inBlock() {
		if p.atType() {
			for _, d := range p.declarations() {
				b.Stmts = append(b.Stmts, d)
			}
		} else if !p.accept(";") {
			b.Stmts = append(b.Stmts, p.stmt())
		}
	}
	p.close("}", b.Pos)
	return b
}

func (p *parser) stmt() Stmt {
	p.enter()
	defer p.leave()
	p.operators = 0
	t, after := p.peek(), p.ahead(1).text
	switch {
	case t.text == "{" && !p.arrayBraces[p.next]:
		return p.block()
	case p.accept(";"):
		return &Block{Pos: t.Pos}
	case p.atType(): // the whole body of a loop or a branch
		b := &Block{Pos: t.Pos}
		for _, d := range p.declarations() {
			b.Stmts = append(b.Stmts, d)
		}
		return b
	case p.accept("if"):
		s := &If{Pos: t.Pos, Cond: p.bracketed(), Then: p.stmt()}
		if p.accept("else") {
			s.Else = p.stmt()
		}
		return s
	case p.accept("while"):
		return &While{t.Pos, p.bracketed(), p.stmt()}
	case p.accept("for"):
		return p.loop()
	case t.text == "profile" && after == "(" && p.ahead(2).class == quoted:
		p.next += 3
		p.expect(")")
		return p.block()
	}
	s := p.simpleStmt()
	if tilde, ok := s.(*Tilde); ok && !p.at(";") && slices.Contains([]string{"dnorm", "dbern", "dbin", "dpois", "dgamma", "dunif", "dbeta"}, tilde.Family) {
		panic(tilde.FamilyPos.Errorf("this is BUGS or JAGS, not Stan").WithHint("Stan declares its variables, ends statements with ; and gives normal a standard deviation"))
	}
	p.semicolon()
	return s
}

func (p *parser) bracketed() Expr {
	open := p.expect("(")
	e := p.expr()
	p.close(")", open)
	return e
}

func (p *parser) loop() Stmt {
	open := p.expect("(")
	if p.atType() || p.ahead(1).text == "=" {
		panic(p.peek().Errorf("a loop is written as for (i in 1:N)"))
	}
	name := p.name()
	p.expect("in")
	first := p.expr()
	if !p.accept(":") {
		p.close(")", open)
		return &ForEach{name.Pos, name.text, first, p.stmt()}
	}
	last := p.expr()
	p.close(")", open)
	return &For{name.Pos, name.text, first, last, p.stmt()}
}

// simpleStmt parses a statement that a semicolon ends.
func (p *parser) simpleStmt() Stmt {
	t, after := p.peek(), p.ahead(1)
	switch {
	case p.accept("break"):
		return &Break{t.Pos}
	case p.accept("continue"):
		return &Continue{t.Pos}
	case p.accept("return"):
		if p.at(";") {
			return &Return{Pos: t.Pos}
		}
		return &Return{t.Pos, p.expr()}
	case after.text == "+=" && (t.text == "target" || t.text == "jacobian" && !p.jacobianDeclared):
		p.next += 2
		return &Increment{t.Pos, t.text == "jacobian", p.expr()}
	case after.text == "(" && p.accept("increment_log_prob"):
		return &Increment{Pos: t.Pos, Value: p.bracketed()}
	case after.text == "(" && p.accept("print"):
		return &Print{t.Pos, p.printables()}
	case after.text == "(" && (p.accept("reject") || p.accept("fatal_error")):
		return &Reject{t.Pos, t.text == "fatal_error", p.printables()}
	case t.class == word && !p.reserved(t.text) && (after.class == word || after.text == "<" && isBoundWord(p.ahead(2).text)):
		if hint := suggestType(t.text); hint != "" {
			panic(t.Errorf("%s is not a type", t.text).WithHint(hint))
		}
	}
	return p.exprStmt()
}

func isBoundWord(text string) bool { return text == "lower" || text == "upper" }

// exprStmt parses an assignment, a distribution statement or a call.
func (p *parser) exprStmt() Stmt {
	start, first := p.next, p.peek()
	var x Expr
	if first.class == word || first.text == "(" {
		x = p.postfix() // not a whole expression, which would take <- for a comparison
		if op, ok := p.assignmentOp(); ok {
			checkTarget(x, op)
			return &Assign{first.Pos, x, op, p.expr()}
		}
	}
	if x == nil || !p.at("~") && !p.at(";") {
		p.next, p.operators = start, 0
		x = p.expr()
	}
	if p.accept("~") {
		return &Tilde{Pos: first.Pos, X: x, Distribution: p.distribution()}
	}
	if call, ok := x.(*Call); ok {
		return &CallStmt{first.Pos, call}
	}
	if hint := suggestType(first.text); hint != "" && p.peek().class == word {
		panic(first.Errorf("%s is not a type", first.text).WithHint(hint))
	}
	panic(p.unexpected("an assignment to a variable, or '~'").WithHint(""))
}

func (p *parser) assignmentOp() (Op, bool) {
	if p.accept("=") || p.acceptArrow() {
		return None, true
	}
	if text, ok := strings.CutSuffix(p.peek().text, "="); ok {
		if op := operator(text, Add, ElemDiv); op != None {
			p.take()
			return op, true
		}
	}
	return None, false
}

// acceptArrow takes the older <-.
func (p *parser) acceptArrow() bool {
	t, after := p.peek(), p.ahead(1)
	if t.text != "<" || after.text != "-" || after.Offset != t.Offset+1 {
		return false
	}
	p.next += 2
	return true
}

func checkTarget(e Expr, op Op) {
	if tuple, ok := e.(*TupleLit); ok && op == None {
		for _, member := range tuple.Elems {
			checkTarget(member, op)
		}
	} else if Root(e) == nil {
		panic(e.Position().Errorf("only a variable, or a part of one, can be assigned to"))
	}
}

// Root returns the variable of which e is a part, or nil if e is not a part of a variable.
func Root(e Expr) *Ident {
	for {
		switch part := e.(type) {
		case *Ident:
			return part
		case *Indexed:
			e = part.X
		case *Projection:
			e = part.X
		default:
			return nil
		}
	}
}

func (p *parser) printables() []Expr {
	open := p.expect("(")
	args := list(p, func() Expr {
		if t := p.peek(); t.class == quoted {
			return &StringLit{p.take().Pos, t.text[1 : len(t.text)-1]}
		}
		return p.expr()
	})
	p.close(")", open)
	return args
}
