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

// An enclosure is what has been read of a formula within the innermost brackets.
type enclosure struct {
	barEnds bool // whether a | after a factor ends the expression, or opens |x|
	// Whether there has been a product such as a|b|, and one such as |a|b.
	barAfterFactor, factorAfterBar bool
	// The last token that is a factor with only a space before it, and the last such that follows more
	// than a number.
	spaced, spacedTerm int
}

// enclose starts an enclosure, which lasts until the result is called.
func (p *parser) enclose(barEnds bool) (end func()) {
	outer := p.enclosure
	p.enclosure = enclosure{barEnds: barEnds}
	return func() { p.enclosure = outer }
}

// checkJuxtaposition refuses a product with no sign unless it has one meaning. Its left side is x,
// whose last factor starts at a token.
func (p *parser) checkJuxtaposition(x Expr, factor int) {
	t, last := p.peek(), p.behind(1)
	product, _ := x.(*Binary)
	divides := product != nil && product.Op != Mul && precedence[product.Op] >= multiplicative && factor > 0 && p.tokens[factor-1].text == product.Op.String()
	for p.tokens[factor].text == "-" || p.tokens[factor].text == "+" {
		factor++
	}
	first, second := &p.tokens[factor], &p.tokens[factor+1]
	previous, _ := utf8.DecodeLastRuneInString(t.Source.Text[:t.Offset])
	touching := !unicode.IsSpace(previous) || t.Offset == last.Offset
	if !touching {
		if p.spaced = p.next; first != last || first.class == word {
			p.spacedTerm = p.next
		}
	}
	p.barAfterFactor = p.barAfterFactor || t.text == "|"
	p.factorAfterBar = p.factorAfterBar || first.text == "|" && last.class == symbol && last.text != ")"
	polynomial := t.text == "(" && last.class == integer && first.text != "e" && first.class != integer && first.class != decimal // x^2(1 − x)
	switch {
	case len(t.text) == 2 && t.text[0] == 'd' && p.isVariable(t.text[1:]):
		panic(t.Errorf("%s would be a factor", t.text).WithHint("leave it out"))
	case first.class == word && second.text != "(" && second.text != "{" && second.text != "[" && !isSymbolName(first.text):
		panic(t.Errorf("expected an operator after %s", first.text).
			WithHint("write * to multiply, brackets around the argument of a function, and sin(x)^2 for sin²x"))
	case p.barAfterFactor && p.factorAfterBar:
		panic(t.Errorf("it is not clear which bars are pairs").WithHint(barHint))
	case divides:
		panic(t.Errorf("it is not clear whether this factor is in the divisor").WithHint("write a/(b*c) or (a/b)*c"))
	case first.text == "√" && second.text != "(":
		panic(t.Errorf("it is not clear whether this factor is under the root").WithHint("write √(a*b) or √(a)*b"))
	case touching && last.class == decimal && strings.ContainsAny(last.text, "+-"):
		panic(last.Errorf("it is not clear whether this e is Euler's number").WithHint("write 2*e^(-3*x) or 2e-3*x"))
	case touching && p.endsInExponent(factor) && !polynomial:
		panic(t.Errorf("it is not clear whether this factor is in the exponent").WithHint("write a^(b*c) or a^b*c"))
	}
}

const barHint = `write abs(x) for |x|, and || for "or"`

// checkCompared refuses a space that may part a condition from what comes before, as in exp(-x) x > 0
// or x > 1 y > 1. What is compared starts at a token.
func (p *parser) checkCompared(start int, chained bool) {
	factor := p.spacedTerm
	if chained {
		factor = p.spaced
	}
	if factor > start {
		panic(p.tokens[factor].Errorf("this could be a factor or start a condition").
			WithHint("write * or && before it, and brackets around a condition that multiplies"))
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
	defer p.enclose(true)()
	x := p.binary(additive)
	if !p.accept("|") {
		panic(open.Errorf("this | is not one of a pair around a number").WithHint(barHint))
	}
	return &Call{Pos: open, Name: "abs", Args: []Expr{x}}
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
