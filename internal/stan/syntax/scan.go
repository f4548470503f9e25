package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	end class = iota
	word
	integer
	decimal
	quoted // its text keeps the quotes, so that it never equals a keyword or a symbol
	symbol
)

type token struct {
	Pos
	text  string
	class class
}

// A scanner turns a source, and those that it includes, into tokens. Like the parser, it reports
// a fault by panicking with an *Error.
type scanner struct {
	formula  bool
	includes includer
	tokens   []token
}

func (s *scanner) emit(at Pos, c class, text string) { s.tokens = append(s.tokens, token{at, text, c}) }

func (s *scanner) scan(source *Source) {
	start, stop := 0, len(source.Text)
	if s.formula {
		start, stop = unquoted(source.Text)
	}
	for at := (Pos{source, start}); at.Offset < stop; {
		at.Offset += s.next(at, source.Text[at.Offset:stop])
	}
}

// next consumes a token, a comment or a space from the start of rest, and returns its length.
func (s *scanner) next(at Pos, rest string) int {
	switch c := rest[0]; {
	case c == ' ' || c >= '\t' && c <= '\r':
		return 1
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return s.number(at, rest)
	case c >= utf8.RuneSelf:
		return s.nonASCII(at, rest)
	case isLetter(c) && s.formula:
		return s.formulaName(at, rest)
	case isLetter(c):
		n := span(rest, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' })
		s.emit(at, word, rest[:n])
		return n
	case s.formula:
		return s.symbol(at, rest)
	case isInclude(rest):
		return s.include(at, rest)
	case c == '#' || strings.HasPrefix(rest, "//"):
		return lineLength(rest)
	case strings.HasPrefix(rest, "/*"):
		n := strings.Index(rest[2:], "*/")
		if n < 0 {
			panic(at.Errorf("this comment is never closed with */"))
		}
		return n + 4
	case c == '"':
		n := 1 + span(rest[1:], func(c byte) bool { return c != '"' && c != '\n' })
		if n == len(rest) || rest[n] != '"' {
			panic(at.Errorf("this string is not closed on its line"))
		}
		s.emit(at, quoted, rest[:n+1])
		return n + 1
	default:
		return s.symbol(at, rest)
	}
}

func (s *scanner) number(at Pos, rest string) int {
	digits := func(from int) int {
		if from == len(rest) || !isDigit(rest[from]) {
			return from
		}
		return from + span(rest[from:], func(c byte) bool { return isDigit(c) || c == '_' })
	}
	kind, n := integer, digits(0)
	if strings.HasPrefix(rest[n:], ".") {
		kind, n = decimal, digits(n+1)
	}
	if n < len(rest) && rest[n]|' ' == 'e' {
		exponent := n + 1
		for _, sign := range []string{"+", "-", "−"} {
			if strings.HasPrefix(rest[n+1:], sign) {
				exponent += len(sign)
			}
		}
		if last := digits(exponent); last > exponent {
			kind, n = decimal, last
		}
	}
	if !s.formula && rest[n:n+span(rest[n:], isLetter)] == "i" {
		panic(at.Errorf("complex numbers are not supported"))
	}
	s.emit(at, kind, strings.ReplaceAll(strings.ReplaceAll(rest[:n], "_", ""), "−", "-"))
	return n
}

// symbols lists the symbols of several characters, longest first. <- is not one, since x<-1 is
// also a comparison.
var symbols = [...]string{
	"%/%", ".*=", "./=", "||", "&&", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", ".*", "./", ".^",
}

func (s *scanner) symbol(at Pos, rest string) int {
	if strings.HasPrefix(rest, "**") {
		if !s.formula {
			panic(at.Errorf("** is not an operator of Stan").WithHint("write ^ for a power"))
		}
		s.emit(at, symbol, "^")
		return 2
	}
	for _, text := range symbols {
		if text[0] == rest[0] && strings.HasPrefix(rest, text) {
			s.emit(at, symbol, text)
			return len(text)
		}
	}
	if rest[0] == '&' && s.formula { // as in R and NumPy
		s.emit(at, symbol, "&&")
		return 1
	}
	if strings.IndexByte(`()[]{}<>,;|?:!+-*/%\^'=~`, rest[0]) < 0 {
		panic(strayCharacter(at, rune(rest[0])))
	}
	s.emit(at, symbol, rest[:1])
	return 1
}

func (s *scanner) nonASCII(at Pos, rest string) int {
	r, n := utf8.DecodeRuneInString(rest)
	switch {
	case r == utf8.RuneError && n == 1:
		panic(at.Errorf("this is not UTF-8 text").WithHint("save it as UTF-8"))
	case s.formula && s.typeset(at, r):
		return n
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r): // the byte-order mark is among these
		return n
	case s.formula && superscript(r) != "":
		return s.exponent(at, rest)
	case s.formula && unicode.IsLetter(r):
		return s.formulaName(at, rest)
	default:
		panic(strayCharacter(at, r))
	}
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|' ' >= 'a' && c|' ' <= 'z' }

// span returns the length of the longest prefix whose bytes all pass the test.
func span(text string, test func(byte) bool) int {
	n := 0
	for n < len(text) && test(text[n]) {
		n++
	}
	return n
}

func lineLength(text string) int {
	return span(text, func(c byte) bool { return c != '\n' && c != '\r' })
}
