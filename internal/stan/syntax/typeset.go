package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plain returns what a symbol of typeset mathematics stands for, or "".
func plain(r rune) string {
	switch r {
	case '−', '–', '—', '‐', '‑', '‒':
		return "-"
	case '×', '·', '⋅', '∗', '∙', '•', '✕', '\u2062': // the last is the invisible times of MathML
		return "*"
	case '÷', '∕', '⁄':
		return "/"
	case '≤', '⩽', '≦':
		return "<="
	case '≥', '⩾', '≧':
		return ">="
	case '≠':
		return "!="
	case '∧':
		return "&&"
	case '∨':
		return "||"
	case '¬':
		return "!"
	case '∼', '˜':
		return "~"
	case '∣':
		return "|"
	case 'ˆ':
		return "^"
	}
	if r >= '！' && r <= '～' && !unicode.IsLetter(r) && !unicode.IsDigit(r) { // full-width punctuation
		return string(r - '！' + '!')
	}
	return ""
}

// typeset emits the token that r stands for, if there is one.
func (s *scanner) typeset(at Pos, r rune) bool {
	switch text := plain(r); {
	case text != "":
		s.symbol(at, text)
	case r == '√':
		s.emit(at, symbol, "√")
	case r == '∞':
		s.emit(at, word, "inf")
	case r >= '¼' && r <= '¾' || r >= '⅐' && r <= '⅞':
		above, below, _ := strings.Cut(norm.NFKC.String(string(r)), "⁄")
		s.tokens = append(s.tokens, token{at, "(", symbol}, token{at, above, integer},
			token{at, "/", symbol}, token{at, below, integer}, token{at, ")", symbol})
	default:
		return false
	}
	return true
}

// superscript returns the character that r is a raised form of, or "".
func superscript(r rune) string {
	if r == '¹' || r == '²' || r == '³' || r >= '⁰' && r <= 'ⁿ' || r == 'ˣ' || r == 'ʸ' || r == 'ᵏ' {
		return strings.Replace(norm.NFKC.String(string(r)), "−", "-", 1)
	}
	return ""
}

// exponent reads a run of raised characters as ^(…).
func (s *scanner) exponent(at Pos, rest string) int {
	s.emit(at, symbol, "^")
	s.emit(at, symbol, "(")
	var lowered strings.Builder
	n := 0
	for _, r := range rest {
		text := superscript(r)
		if text == "" {
			break
		}
		lowered.WriteString(text)
		n += utf8.RuneLen(r)
	}
	for text := lowered.String(); text != ""; {
		text = text[s.next(at, text):]
	}
	s.emit(at, symbol, ")")
	return n
}

// formulaName reads a name in any script. Forms that look alike, such as x₁ and x1 or 𝑥 and x,
// become one name.
func (s *scanner) formulaName(at Pos, rest string) int {
	n := strings.IndexFunc(rest, func(r rune) bool {
		inName := r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r >= '₀' && r <= '₉'
		return !inName || superscript(r) != "" || plain(r) != ""
	})
	if n < 0 {
		n = len(rest)
	}
	name := Name(rest[:n])
	if name != "π" && strings.Contains(name, "π") && !strings.ContainsAny(name, "_0123456789") {
		panic(at.Errorf("%s would be one name", name).WithHint("write * between π and its neighbour"))
	}
	s.emit(at, word, name)
	return n
}

// Name returns the form in which formulas hold a name.
func Name(text string) string { return norm.NFKC.String(text) }

func strayCharacter(at Pos, r rune) *Error {
	err := at.Errorf("unexpected character %q", r)
	switch {
	case plain(r) != "" && plain(r) != string(r):
		err.Hint = "write " + plain(r)
	case r == '&':
		err.Hint = `write && for "and"`
	case r == '_' || r == '.':
		err.Hint = "a name starts with a letter and holds letters, digits and _"
	case strings.ContainsRune("“”‘’\"`", r):
		err.Hint = `only the straight " quotes a string, and a formula has none`
	case strings.ContainsRune("∑∏∫", r):
		err.Hint = "write the terms out, or use a Stan program"
	case r == 0:
		err.Hint = "save the file as UTF-8"
	case unicode.IsLetter(r):
		err.Hint = "the names of a Stan program are ASCII"
	}
	return err
}
