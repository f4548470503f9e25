package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads what only formulas have: 2x, |x|, n! and exp{x}. Where people disagree on the
// meaning, as of 1/2x, it asks for brackets.

// juxtaposed reports whether a factor starts here, straight after another.
func (p *parser) juxtaposed() bool {
	t := p.peek()
	switch {
	case !p.formula || p.ahead(1).text == "=":
		return false
	case t.class == word:
		return !slices.Contains([]string{"if", "else", "for", "in", "is", "mod", "where", "when"}, t.text)
	}
	return t.text == "(" || t.text == "√" || t.text == "|" && !p.barEnds
}

// checkJuxtaposition refuses a product with no sign unless it has one meaning. Its left side is x,
// whose last factor starts at a token.
func (p *parser) checkJuxtaposition(x Expr, factor int) {
	t, last := p.peek(), &p.tokens[p.next-1]
	before := p.tokens[max(factor-1, 0)].text
	for p.tokens[factor].text == "-" || p.tokens[factor].text == "+" {
		factor++
	}
	first, second := &p.tokens[factor], &p.tokens[factor+1]
	product, _ := x.(*Binary)
	touching := t.Offset <= last.Offset+len(last.text)
	if !touching {
		p.spaced = p.next
	}
	switch {
	case len(t.text) == 2 && t.text[0] == 'd' && p.isVariable(t.text[1:]):
		panic(t.Errorf("%s would be a factor", t.text).WithHint("leave it out"))
	case first.class == word && second.text != "(" && !isSymbolName(first.text):
		panic(t.Errorf("expected an operator after %s", first.text).
			WithHint("write * to multiply, brackets around the argument of a function, and sin(x)^2 for sin²x"))
	case product != nil && product.Op != Mul && precedence[product.Op] >= multiplicative && before == product.Op.String():
		panic(t.Errorf("it is not clear whether this factor is in the divisor").WithHint("write a/(b*c) or (a/b)*c"))
	case first.text == "√" && second.text != "(":
		panic(t.Errorf("it is not clear whether this factor is under the root").WithHint("write √(a*b) or √(a)*b"))
	case touching && p.endsInExponent(factor) && (t.text != "(" || last.class != integer || first.text == "e"):
		panic(t.Errorf("it is not clear whether this factor is in the exponent").WithHint("write a^(b*c) or a^b*c"))
	}
}

// endsInExponent reports whether the factor that starts at a token has an exponent with no brackets
// around it.
func (p *parser) endsInExponent(factor int) (open bool) {
	depth := 0
	for i := factor; i < p.next; i++ {
		switch p.tokens[i].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "^":
			open = open || depth == 0 && p.tokens[i+1].text != "(" && p.tokens[i+1].text != "{"
		}
	}
	return open
}

// isSymbolName reports whether a name is like x, θ, x1 or pi, and so is no function or word.
func isSymbolName(name string) bool {
	letter := strings.TrimRightFunc(name, func(r rune) bool { return unicode.IsDigit(r) || r == '_' })
	return name == "pi" || utf8.RuneCountInString(letter) == 1 && !strings.ContainsAny(letter, "ΓΦI")
}

// isVariable reports whether a symbol stands somewhere with no bracket after it, so that x(1 − x) is
// a product where f(x) is not.
func (p *parser) isVariable(name string) bool {
	if p.bare == nil {
		p.bare = map[string]bool{"π": true, "pi": true}
		for i, t := range p.tokens[:len(p.tokens)-1] {
			if t.class == word && p.tokens[i+1].text != "(" && isSymbolName(t.text) {
				p.bare[t.text] = true
			}
		}
	}
	return p.bare[name]
}

// atFormulaCall reports whether the next word names a function.
func (p *parser) atFormulaCall() bool {
	after := p.ahead(1).text
	return after == "(" && (p.ahead(2).text == ")" || !p.isVariable(p.peek().text)) || after == "{"
}

// absolute parses the rest of |x|.
func (p *parser) absolute(open Pos) Expr {
	defer p.setBarEnds(true)()
	x := p.binary(additive)
	if condition, ok := x.(*Binary); !p.accept("|") || ok && precedence[condition.Op] > 0 && precedence[condition.Op] < additive {
		panic(open.Errorf("this | is not one of a pair around a number").WithHint(`write abs(x) for |x|, and || for "or"`))
	}
	return &Call{Pos: open, Name: "abs", Args: []Expr{x}}
}

// setBarEnds says whether a | ends the expression that follows, until the result is called.
func (p *parser) setBarEnds(ends bool) (undo func()) {
	before := p.barEnds
	p.barEnds = ends
	return func() { p.barEnds = before }
}

// takesBar reports whether a function is written as f(x | …).
func takesBar(name string) bool {
	return strings.HasSuffix(name, "df") || strings.HasSuffix(name, "mf")
}

// foreignOperator returns the operator that a word of Python stands for, or "".
func foreignOperator(name string) string {
	switch strings.ToLower(name) {
	case "and":
		return "&&"
	case "or":
		return "||"
	}
	return ""
}

// modulePrefix returns the length of Python's np. or the like at the start of the text.
func modulePrefix(text string) int {
	for _, prefix := range [...]string{"np.", "numpy.", "math.", "Math.", "scipy.", "special.", "jnp.", "torch."} {
		if len(text) > len(prefix) && strings.HasPrefix(text, prefix) && isLetter(text[len(prefix)]) {
			return len(prefix)
		}
	}
	return 0
}

// unquoted returns where a formula starts and ends, less any quotes that the shell has left on it.
func unquoted(text string) (start, end int) {
	trimmed := strings.TrimSpace(text)
	for _, pair := range [...][2]string{{"'", "'"}, {`"`, `"`}, {"‘", "’"}, {"“", "”"}, {"$", "$"}} {
		if inner, ok := strings.CutPrefix(trimmed, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			start = strings.Index(text, pair[0]) + len(pair[0])
			return start, start + len(inner) - len(pair[1])
		}
	}
	return 0, len(text)
}
