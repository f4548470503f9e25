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
	case r == '𝟙':
		s.emit(at, word, "I")
	case r >= '¼' && r <= '¾' || r >= '⅐' && r <= '⅞':
		if n := len(s.tokens); n > 0 && s.tokens[n-1].class == integer {
			panic(at.Errorf("a whole number and a fraction could be a sum or a product").WithHint("write + or * between them"))
		}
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
	lowered := r >= 'ᵢ' && r <= 'ᵪ' || r >= 'ₐ' && r <= 'ₜ' || r == 'ⱼ'
	if r == '¹' || r == '²' || r == '³' || r >= '⁰' && r <= 'ⁿ' || unicode.Is(unicode.Lm, r) && !lowered {
		if text := norm.NFKC.String(string(r)); text != string(r) {
			return strings.Replace(text, "−", "-", 1)
		}
	}
	return ""
}

// exponent reads a run of raised characters as ^(…), in which each letter is a name.
func (s *scanner) exponent(at Pos, rest string) int {
	lowered, n := "", 0
	for _, r := range rest {
		text := superscript(r)
		if text == "" {
			break
		}
		if n += utf8.RuneLen(r); unicode.IsLetter(r) {
			text = " " + text + " "
		}
		if lowered += text; n > maxExponent {
			panic(at.Errorf("this exponent is too long").WithHint("write it as ^(…)"))
		}
	}
	for text := "^(" + lowered + ")"; text != ""; {
		text = text[s.next(at, text):]
	}
	return n
}

const maxExponent = 300 // bytes

// formulaName reads a name in any script. Forms that look alike, such as x₁ and x1 or 𝑥 and x,
// become one name.
func (s *scanner) formulaName(at Pos, rest string) int {
	if n := modulePrefix(rest); n > 0 {
		return n
	}
	n := strings.IndexFunc(rest, func(r rune) bool {
		inName := r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r >= '₀' && r <= '₉'
		return !inName || superscript(r) != "" || plain(r) != "" || r == '𝟙'
	})
	if n < 0 {
		n = len(rest)
	}
	name := Name(rest[:n])
	if op := foreignOperator(name); op != "" && len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].endsOperand() { // else OR is an odds ratio
		s.emit(at, symbol, op)
		return n
	}
	if strings.ContainsAny(name, "_0123456789") {
		s.emit(at, word, name)
		return n
	}
	for _, part := range strings.Fields(strings.ReplaceAll(name, "π", " π ")) { // as in 2πσ
		s.emit(at, word, part)
	}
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
	case r == '.':
		err.Hint = "a name holds no point: write _ in a variable, and Stan's name for a function"
	case r == '_':
		err.Hint = "a name starts with a letter and holds letters, digits and _"
	case r == '`':
		err.Hint = "leave out the marks around the code"
	case strings.ContainsRune(`“”‘’"`, r):
		err.Hint = `only the straight " quotes a string, and a formula has none`
	case strings.ContainsRune("∑∏∫", r):
		err.Hint = "write the terms out, or use a Stan program"
	case r == '∈':
		err.Hint = "write a condition such as (0 < x < 1)"
	case r == '∛':
		err.Hint = "write cbrt(x)"
	case r == 0:
		err.Hint = "save the file as UTF-8"
	case unicode.IsLetter(r):
		err.Hint = "the names of a Stan program are ASCII"
	}
	return err
}
