package data

import (
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// number takes the decimal number that comes next, if there is one. It is an integer if it has
// neither point nor exponent.
func (s *scanner) number() (x float64, integer, ok bool) {
	rest := s.rest()
	x, n := table.ScanNumber(rest)
	if n == longestToken || n == 0 && len(rest) > 1 && (rest[0]-'0' < 10 || rest[0] == '-' && rest[1]-'0' < 10) {
		s.fail("the number %s is beyond 64-bit floating point", s.found())
	}
	s.at += n
	for _, c := range rest[:n] {
		if c == '.' || c > '9' {
			return x, false, true
		}
	}
	return x, n > 0, n > 0
}

// signedWord takes a word with any sign before it.
func (s *scanner) signedWord() string {
	if c := s.peek(); c == '-' || c == '+' {
		s.at++
		return string(c) + s.word()
	}
	return s.word()
}

// nonFinite returns the value that a word such as -Inf stands for.
func nonFinite(word string) (float64, bool) {
	switch strings.ToLower(word) {
	case "nan":
		return math.NaN(), true
	case "inf", "+inf", "infinity", "+infinity":
		return math.Inf(1), true
	case "-inf", "-infinity":
		return math.Inf(-1), true
	}
	return 0, false
}

// whole reports whether x is an integer.
func whole(x float64) bool { return x == math.Trunc(x) && !math.IsInf(x, 0) }
