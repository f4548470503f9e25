package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Number is a number with what its spelling says about it.
type Number struct {
	Value   float64
	Step    float64 // the worth of its last digit: 0.01 for 0.25, 0.001 for 2.5%
	Whole   bool    // it has neither decimals nor an exponent
	Percent bool    // it has a % sign, which Value allows for
}

var (
	errNotNumber = errors.New("is not a number")
	errRange     = errors.New("is too large or too small for 64-bit arithmetic")
	errLateComma = errors.New("has a decimal comma, so the points above it may mark thousands; say which with --decimal point or --decimal comma")
	errAmbiguous = errors.New("could have decimals or thousands; say which mark is the decimal one with --decimal point or --decimal comma")
)

// Float returns the cell as a number. It may be inf or nan in any letter case, and may have a
// typographic minus, marks between thousands or a % sign.
func (c Cell) Float() (float64, error) {
	if x, ok := c.reader.Float(c.Text); ok {
		return x, nil
	}
	_, err := c.Number()
	return 0, err
}

// Float reads any text as [Cell.Float] would in this table, and reports whether it is a number.
func (r *Reader) Float(text []byte) (float64, bool) {
	if x, size := scanNumber(text, r.plainMark); size > 0 && size == len(text) {
		return x, true
	}
	n, err := r.parse(text)
	return n.Value, err == nil
}

// Number is like Float, but slower, and also describes the spelling.
func (c Cell) Number() (Number, error) {
	if len(c.Text) == 0 {
		return Number{}, c.Errorf("the cell is empty, but a number was expected")
	}
	if x, size := scanNumber(c.Text, c.reader.plainMark); size == len(c.Text) {
		_, decimals, _ := bytes.Cut(c.Text, []byte{c.reader.plainMark})
		if allDigits(decimals) && (len(decimals) > 0 || allDigits(c.Text)) {
			return Number{Value: x, Step: math.Pow10(-len(decimals)), Whole: len(decimals) == 0}, nil
		}
	}
	n, err := c.reader.parse(c.Text)
	if err != nil {
		return Number{}, c.Errorf("%s %v", Quote(c.Text), err)
	}
	return n, nil
}

func (l *layout) parse(text []byte) (Number, error) {
	n, proven, err := parseNumber(text, l.plainMark, l.mark)
	if proven == ',' && l.guessed {
		err = errLateComma
	}
	return n, err
}

// IsNumber reports whether the cell is spelt as a number, even one that Float would refuse.
func (c Cell) IsNumber() bool { return isNumber(c.Text) }

func isNumber(text []byte) bool {
	_, _, err := parseNumber(text, '.', '.')
	return !errors.Is(err, errNotNumber)
}

// parseNumber reads any spelling of a number, and returns the decimal mark that it proves, if any.
// A spelling such as 1,234 has decimals if its mark is plain, and else follows the file's mark.
func parseNumber(text []byte, plain, mark byte) (n Number, proven byte, err error) {
	text, n.Percent = bytes.CutSuffix(text, []byte("%"))
	var space [40]byte
	spelling := respell(space[:0], withExponent(trim(text)))
	digits := bytes.TrimLeft(spelling, "+-")
	if len(digits) == 0 || len(spelling) > len(digits)+1 {
		return n, 0, errNotNumber
	}
	if first := digits[0] | 0x20; first == 'i' || first == 'n' {
		n.Value, err = parseSpecial(string(digits), spelling[0] == '-')
		return n, 0, err
	}
	power, end := 0, len(digits)
	if e := bytes.IndexAny(digits, "eE"); e >= 0 && e+1 < len(digits) {
		if power, end = scanExponent(digits, e); end != len(digits) {
			return n, 0, errNotNumber
		}
		end = e
	}
	whole, decimals, proven, err := cutDecimals(digits[:end], plain, mark)
	if err != nil {
		return n, 0, err
	}
	n.Whole = len(decimals) == 0 && end == len(digits)
	if power -= len(decimals); n.Percent {
		power -= 2
	}
	var room [64]byte
	exact := append(room[:0], spelling[:len(spelling)-len(digits)]...)
	for _, part := range [...][]byte{whole, decimals} {
		for _, c := range part {
			if isDigit(c) {
				exact = append(exact, c)
			}
		}
	}
	var size int
	if n.Value, size = ScanNumber(strconv.AppendInt(append(exact, 'e'), int64(power), 10)); size == 0 {
		return n, proven, errRange
	}
	n.Step = math.Pow10(power)
	return n, proven, nil
}

// withExponent rewrites 1×10⁻³, and Fortran's 1D-3, as 1e-3.
func withExponent(text []byte) []byte {
	if digits, power, ok := bytes.Cut(text, []byte("×")); ok {
		if power, ok = bytes.CutPrefix(trim(power), []byte("10")); ok {
			return slices.Concat(trim(digits), []byte("e"), norm.NFKC.Bytes(bytes.TrimPrefix(power, []byte("^"))))
		}
	}
	if d := bytes.IndexByte(text, 'D'); d > 1 && d+1 < len(text) && (text[d+1] == '+' || text[d+1] == '-') {
		return slices.Concat(text[:d], []byte("e"), text[d+1:])
	}
	return text
}

// respell appends the text with its typographic characters in ASCII.
func respell(to, text []byte) []byte {
	for _, c := range string(text) {
		switch {
		case c == '−' || c == '–':
			c = '-'
		case c == '\u00a0' || c == '\u202f' || c == '\u2009' || c == '’' || c == '\'':
			c = ' '
		case c == '·' || c == '٫':
			c = '.'
		case '٠' <= c && c <= '٩', '۰' <= c && c <= '۹': // Arabic and Persian
			c = '0' + c%16
		case c == '∞':
			to = append(to, "inf"...)
			continue
		case '！' <= c && c <= '～':
			c -= '！' - '!'
		case c >= 0x80 || len(to) > 1000:
			return nil
		}
		to = append(to, byte(c))
	}
	return to
}

func parseSpecial(word string, negative bool) (float64, error) {
	switch {
	case strings.EqualFold(word, "nan"):
		return math.NaN(), nil
	case !strings.EqualFold(word, "inf") && !strings.EqualFold(word, "infinity"):
		return 0, errNotNumber
	case negative:
		return math.Inf(-1), nil
	}
	return math.Inf(1), nil
}

// cutDecimals cuts digits at their decimal mark. The whole part may keep marks between thousands.
func cutDecimals(digits []byte, plain, mark byte) (whole, decimals []byte, proven byte, err error) {
	last := bytes.LastIndexAny(digits, ".,")
	whole = digits
	switch {
	case last < 0:
	case !isGrouped(digits):
		whole, decimals, proven = digits[:last], digits[last+1:], digits[last]
	case bytes.IndexByte(digits, digits[last]) < last:
	case digits[last] == plain || digits[last] == mark:
		whole, decimals = digits[:last], digits[last+1:]
	case mark == 0:
		return nil, nil, 0, errAmbiguous
	}
	if len(whole)+len(decimals) == 0 || !allDigits(decimals) ||
		!allDigits(whole) && (!isGrouped(whole) || bytes.IndexByte(whole, proven) >= 0) {
		return nil, nil, 0, errNotNumber
	}
	return whole, decimals, proven, nil
}

func allDigits(text []byte) bool {
	_, end := scanDigits(text, 0, 0)
	return end == len(text)
}

// isGrouped reports whether the text could be a whole number with marks between its thousands.
func isGrouped(text []byte) bool {
	first := bytes.IndexAny(text, "., ")
	if first < 1 || first > 3 || text[0] == '0' || (len(text)-first)%4 != 0 || !allDigits(text[:first]) {
		return false
	}
	for i := first; i < len(text); i += 4 {
		if text[i] != text[first] || !allDigits(text[i+1:i+4]) {
			return false
		}
	}
	return true
}
