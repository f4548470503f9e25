package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"
)

// A scanner reads the tokens of JSON or of an R dump through a small window, so that a large
// file is never in memory. It reports a fault by panicking with a failure.
type scanner struct {
	name     string
	input    io.Reader // nil once all of it has been in the window
	window   []byte
	at, line int
	size     int64  // bytes read so far
	numbers  int    // kept so far
	implied  int    // of those, how many are not written out
	comments bool   // # starts one
	closers  []byte // of the brackets that are open
	spare    []float64
}

type (
	failure struct{ error }
	// A misfit is a value that the format allows and Stan does not, such as text.
	misfit struct{ error }
)

const (
	windowSize   = 64 << 10
	longestToken = 1024 // the window holds this much past the start of a token
)

// scan applies a grammar to the input, of which it reads about size bytes at a time.
func scan(name string, input io.Reader, size int, grammar func(*scanner, *Set)) (set *Set, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			set, err = nil, r.error
		case misfit:
			set, err = nil, r.error
		default:
			panic(r)
		}
	}()
	s := &scanner{name: name, input: input, line: 1, window: make([]byte, 0, min(size, windowSize)+2*longestToken)}
	s.fill()
	if s.window = bytes.TrimPrefix(s.window, []byte("\uFEFF")); bytes.IndexByte(s.window, 0) >= 0 {
		s.fail("this is not UTF-8 text; save it as UTF-8")
	}
	set = &Set{}
	grammar(s, set)
	return set, nil
}

// noLine is the line of a value that comes from no file.
const noLine = 0

func (s *scanner) origin() string {
	if s.line == noLine {
		return s.name
	}
	return s.name + ":" + strconv.Itoa(s.line)
}

func (s *scanner) fail(format string, args ...any) {
	panic(failure{fmt.Errorf("%s: %s", s.origin(), fmt.Sprintf(format, args...))})
}

// refuse is fail for a fault that matters only if the program uses the variable being read.
func (s *scanner) refuse(format string, args ...any) {
	panic(misfit{fmt.Errorf("%s: %s", s.origin(), fmt.Sprintf(format, args...))})
}

func (s *scanner) fill() {
	kept := copy(s.window, s.window[s.at:])
	n, err := io.ReadFull(s.input, s.window[kept:cap(s.window)])
	s.window, s.at, s.size = s.window[:kept+n], 0, s.size+int64(n)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		s.input = nil
	case err != nil:
		panic(failure{err})
	case s.size > MaxFileSize:
		panic(failure{tooLarge(s.name)})
	}
}

// peek skips space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for comment := false; ; s.at++ {
		if len(s.window)-s.at < longestToken {
			if s.input != nil {
				s.fill()
			}
			if s.at == len(s.window) {
				return 0
			}
		}
		switch c := s.window[s.at]; {
		case c > '#' && !comment:
			return c
		case c == '\n':
			s.line, comment = s.line+1, false
		case c == ' ' || c == '\t':
		case c == '\r':
			comment = false
		case c == '#' && s.comments:
			comment = true
		case !comment:
			return c
		}
	}
}

func (s *scanner) done() bool { return s.peek() == 0 && s.at == len(s.window) }

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	switch s.at++; c {
	case '(':
		s.closers = append(s.closers, ')')
	case '[':
		s.closers = append(s.closers, ']')
	case '{':
		s.closers = append(s.closers, '}')
	case ')', ']', '}':
		s.closers = s.closers[:len(s.closers)-1]
	}
	return true
}

// pass takes a string or one byte. It reports false at the end, and at a bracket that does not match.
func (s *scanner) pass() bool {
	switch c := s.peek(); {
	case s.done() || len(s.closers) > 2*MaxNesting:
		return false
	case isQuote(c):
		s.quoted()
		return true
	case c == ')' || c == ']' || c == '}':
		return c == s.closers[len(s.closers)-1] && s.accept(c)
	default:
		return s.accept(c)
	}
}

func (s *scanner) expect(c byte, where string) {
	if !s.accept(c) {
		s.fail("expected '%c' %s, found %s", c, where, s.found())
	}
}

// rest returns as much as the next token may take.
func (s *scanner) rest() []byte { return s.window[s.at:min(s.at+longestToken, len(s.window))] }

// found describes the next token for a message.
func (s *scanner) found() string {
	if s.done() {
		return "the end of the file"
	}
	rest := s.rest()
	if bytes.HasPrefix(rest, []byte("//")) || bytes.HasPrefix(rest, []byte("/*")) {
		return "a comment, which this format does not allow"
	}
	_, n := utf8.DecodeRune(rest)
	if more := bytes.IndexAny(rest[n:], ",:[]{}() \t\r\n"); more >= 0 {
		rest = rest[:n+more]
	}
	return fmt.Sprintf("%.40q", rest)
}

// word takes a run of letters, digits, points and underscores, which may be empty.
func (s *scanner) word() string {
	s.peek()
	rest, n := s.rest(), 0
	for n < len(rest) && isWordByte(rest[n]) {
		n++
	}
	s.at += n
	return string(rest[:n])
}

func isWordByte(c byte) bool { return c|' '-'a' < 26 || c-'0' < 10 || c == '_' || c == '.' }

// quoted takes a string, which the next byte opens, and returns it with its quotes.
func (s *scanner) quoted() []byte {
	rest := s.rest()
	for n := 1; n < len(rest) && rest[n] != '\n'; n++ {
		switch rest[n] {
		case '\\':
			n++
		case rest[0]:
			s.at += n + 1
			return rest[:n+1]
		}
	}
	s.fail("a string is not closed on its line, within %d bytes", longestToken)
	return nil
}

// push appends a number to an array.
func (s *scanner) push(a *Array, x float64, integer bool) {
	if s.numbers++; s.numbers > MaxNumbers {
		s.tooMany()
	}
	a.push(x, integer)
}

func (s *scanner) tooMany() { s.fail("the file holds more than the limit of %d numbers", MaxNumbers) }

// takeSpare returns the room that the last variable grew, so that the next need not grow its own.
func (s *scanner) takeSpare() (room []float64) {
	room, s.spare = s.spare, nil
	return room
}

// define reads the value of a variable into the set.
func (s *scanner) define(set *Set, name string, read func() *Array) {
	a, fault := s.attempt(read)
	a.Values, s.spare = append([]float64(nil), a.Values...), a.Values[:0]
	if err := set.put(name, a); err != nil {
		panic(failure{err})
	}
	set.store(name, entry{array: a, fault: fault})
}

// attempt reads a value, or passes over the rest of one that is a misfit.
func (s *scanner) attempt(read func() *Array) (a *Array, fault error) {
	origin, outer := s.origin(), len(s.closers)
	defer func() {
		switch r := recover().(type) {
		case nil:
		case misfit:
			for len(s.closers) > outer {
				if !s.pass() {
					panic(failure(r))
				}
			}
			a, fault = &Array{FirstReal: -1, Origin: origin}, r.error
		default:
			panic(r)
		}
	}()
	return read(), nil
}
