package syntax

import (
	"fmt"
	"strings"
)

// A parser descends recursively over a list of tokens that ends with one of class end.
type parser struct {
	tokens  []token
	next    int
	formula bool
	bare    map[string]bool // see isVariable
	enclosure

	depth, operators int
	arrayBraces      map[int]bool // the braces that start a statement and yet no block
	jacobianDeclared bool         // an older program's variable of that name hides the keyword
}

// parse scans a source and applies a rule of the grammar to the whole of it.
func parse[T any](source *Source, s scanner, rule func(*parser) T) (result T, err error) {
	if len(source.Text) > MaxSize {
		return result, &Error{Message: fmt.Sprintf("%s is larger than the limit of %d MiB", source.Name, MaxSize>>20)}
	}
	defer Catch(&err)
	s.includes.size = len(source.Text)
	s.tokens = make([]token, 0, len(source.Text)/4+2)
	s.scan(source)
	s.emit(Pos{source, len(strings.TrimRight(source.Text, " \t\r\n"))}, end, "")
	p := &parser{tokens: s.tokens, formula: s.formula}
	tree := rule(p)
	if p.peek().class != end {
		panic(p.unexpected("an operator or the end"))
	}
	return tree, nil
}

// Catch turns a panic with an *Error into that error, when it is deferred. Other panics go on.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

func (p *parser) peek() *token { return &p.tokens[p.next] }

// ahead returns the token n places on from the next.
func (p *parser) ahead(n int) *token { return &p.tokens[min(p.next+n, len(p.tokens)-1)] }

func (p *parser) at(text string) bool { return p.peek().text == text }

func (p *parser) take() *token {
	t := p.peek()
	if t.class != end {
		p.next++
	}
	return t
}

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.next++
	return true
}

func (p *parser) expect(text string) Pos {
	if !p.at(text) {
		panic(p.unexpected("'" + text + "'"))
	}
	return p.take().Pos
}

// close expects the partner of the bracket at open.
func (p *parser) close(text string, open Pos) {
	if p.accept(text) {
		return
	}
	err := p.unexpected("'" + text + "'")
	if err.Hint == "" {
		line, column := open.LineColumn()
		err.Hint = fmt.Sprintf("the bracket at line %d, column %d is still open", line, column)
	}
	panic(err)
}

// semicolon ends a statement. One that is missing is reported where it belongs, not on the next line.
func (p *parser) semicolon() {
	if p.accept(";") {
		return
	}
	err, last, next := p.unexpected("';'"), &p.tokens[p.next-1], p.peek()
	if last.Source == next.Source && strings.Contains(last.Source.Text[last.Offset:next.Offset], "\n") {
		err.Pos.Offset, err.Hint = last.Offset+len(last.text), ""
	}
	panic(err)
}

// list parses items with commas between them, at least one.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// name takes a word that may name a variable or a function.
func (p *parser) name() *token {
	t := p.peek()
	switch {
	case t.class != word:
		panic(p.unexpected("a name"))
	case p.reserved(t.text):
		panic(t.Errorf("%s is a reserved word and cannot be a name", t.text))
	case t.text == "lp__" && !p.formula:
		panic(t.Errorf("lp__ is not a variable").WithHint("add to the log density with target +=, and read it with target()"))
	case strings.HasSuffix(t.text, "__"):
		panic(t.Errorf("a name cannot end in two underscores: %s", t.text))
	}
	return p.take()
}

// reserved leaves out the words that Stan reserved late, such as offset, since older programs
// use them as names.
func (p *parser) reserved(text string) bool {
	switch text {
	case "for", "in", "while", "if", "else", "return", "break", "continue", "target", "void",
		"int", "real", "vector", "row_vector", "matrix":
		return !p.formula
	}
	return false
}

func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		panic(p.peek().Errorf("the nesting is deeper than the limit of %d", MaxNesting))
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) countOperators(n int) {
	if p.operators += n; p.operators > MaxOperators {
		panic(p.peek().Errorf("the expression is longer than the limit of %d terms", MaxOperators))
	}
}
