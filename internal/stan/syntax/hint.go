package syntax

import "fmt"

// unexpected returns the error for the next token.
func (p *parser) unexpected(wanted string) *Error {
	const longest = 40
	t := p.peek()
	found := fmt.Sprintf("'%.*s'", longest, t.text)
	switch t.class {
	case end:
		found = "the end"
	case quoted:
		found = "a string"
	}
	return t.Errorf("expected %s, found %s", wanted, found).WithHint(p.hint())
}

// behind returns the token n places before the next, or an empty one.
func (p *parser) behind(n int) *token {
	if n > p.next {
		return &token{}
	}
	return &p.tokens[p.next-n]
}

func (t *token) endsOperand() bool {
	return t.class == word || t.class == integer || t.class == decimal || t.text == ")" || t.text == "]" || t.text == "|" || t.text == "!"
}

// hint guesses at the habit behind an unexpected token.
func (p *parser) hint() string {
	switch t, last := p.peek(), p.behind(1); {
	case t.text == "=" && (last.text == "<" || last.text == ">"):
		return "write " + last.text + "= with no space"
	case p.formula:
		return p.formulaHint(t, last)
	default:
		return p.programHint(t, last)
	}
}

func (p *parser) programHint(t, last *token) string {
	before := p.behind(2).text
	switch {
	case t.text == "and" || t.text == "or":
		return `write && for "and" and || for "or"`
	case t.text == "=" && last.class == word && (before == "," || before == "(" && !p.reserved(p.behind(3).text)):
		return "arguments have no names; write == to compare"
	case t.text == "=" && last.endsOperand():
		return "write == to compare"
	case (last.text == "+" || last.text == "-") && last.text == before:
		return "write " + last.text + "= 1"
	case t.text == "*" && last.text == "%":
		return "write * for the product of matrices"
	case last.text == ")" && t.text == "I" || last.text == "T" && t.text == "(":
		return "write a truncation as T[0, ]"
	case t.text == "<" && (last.text == "]" || last.class == word) || t.class != word && last.text == "<":
		return "write bounds as in vector<lower=0, upper=1>[N] x"
	case t.text == "{" && last.text == ")":
		return "the statements that take a block are if, else if, else, for and while"
	}
	return ""
}

func (p *parser) formulaHint(t, last *token) string {
	switch {
	case t.text == "=" && last.endsOperand():
		return "write == to compare; leave out a name such as f(x) = or mean ="
	case t.text == "|" || t.text == "||":
		return barHint
	case t.class == word && last.endsOperand() && p.ahead(1).text == "=":
		return "put a comma before it"
	case t.text == "if" || t.text == "else" || t.text == "for" || t.text == "when":
		return "write condition ? a : b, or multiply by a condition such as (x > 0)"
	case t.text == "%" || t.text == "mod" || last.text == "%":
		return "write fmod(a, b) for a remainder, and 0.05 for 5%"
	case t.text == "," && last.class == integer && p.ahead(1).class == integer:
		return "write decimals with a point"
	case t.text == "," && p.depth == 0:
		return "multiply by a condition, as in exp(-x)*(x > 0), and join conditions with &&"
	case t.text == `\`:
		return `write a formula, not LaTeX: a/b for \frac{a}{b}, and exp for \exp`
	case t.text == "/" && last.text == "/":
		return "write floor(a / b) for a // b"
	case last.endsOperand() && (t.class == integer || t.class == decimal):
		return "write * to multiply, ^ for a power, and no spaces within a number"
	}
	return ""
}
