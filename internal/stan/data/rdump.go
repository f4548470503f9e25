package data

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

// maxImplied bounds the numbers that a file calls for with a few bytes, as in 1:1000000.
const maxImplied = 50_000_000

// rDump reads what R's dump and rstan's stan_rdump write, or one list as dput writes it.
func rDump(s *scanner, set *Set) {
	s.comments = true
	for !s.done() {
		if name := s.rName(); name == "list" && s.accept('(') {
			for more := true; more; more = s.accept(',') {
				s.rAssignment(set, s.rName())
			}
			s.expect(')', "or ',' in the list")
		} else {
			s.rAssignment(set, name)
		}
		s.accept(';')
	}
}

func (s *scanner) rAssignment(set *Set, name string) {
	if s.accept('<') {
		s.expect('-', "to make <-")
	} else if !s.accept('=') {
		s.fail("expected <- after %s, found %s", name, s.found())
	}
	s.define(set, name, (&rReader{scanner: s, name: name, listed: len(s.closers) > 0}).array)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func (s *scanner) rName() string {
	if isQuote(s.peek()) {
		quoted := s.quoted()
		return string(quoted[1 : len(quoted)-1])
	}
	found := s.found()
	name := s.word()
	if name == "" || name[0]-'0' < 10 {
		s.fail("expected the name of a variable, found %s", found)
	}
	return name
}

// An rReader reads the value of one variable.
type rReader struct {
	*scanner
	name   string
	depth  int
	listed bool // it is in a list, which may be one for BUGS
}

func (r *rReader) array() *Array {
	a := &Array{Values: r.takeSpare(), FirstReal: -1, Loose: true, Origin: r.origin()}
	if scalar := r.value(a); !scalar && a.Shape == nil {
		a.Shape = []int{len(a.Values)}
	}
	return a
}

// value appends the numbers of an expression, and reports whether it was one plain number.
func (r *rReader) value(a *Array) (scalar bool) {
	r.peek()
	if x, ok := r.literal(); ok {
		if r.accept(':') {
			r.sequence(a, x)
			return false
		}
		r.push(a, x, whole(x))
		return true
	}
	if r.depth++; r.depth > MaxNesting {
		r.fail("%s is nested deeper than the limit of %d", r.name, MaxNesting)
	}
	defer func() { r.depth-- }()
	found := r.found()
	var word string
	isText := isQuote(r.peek())
	if isText {
		found = "the string " + string(r.quoted())
	} else {
		word = r.signedWord()
	}
	switch x, special := nonFinite(word); {
	case word == ".Data" && r.listed:
		r.refuse("%s is in the format of BUGS, which orders matrices otherwise than R; give it as JSON, row by row", r.name)
	case r.depth > 1 && r.accept('='): // the name of an element
		return r.value(a)
	case isText || word == "NULL":
		r.refuse("expected a number for element %d of %s, found %s", len(a.Values)+1, r.name, found)
	case r.accept('('):
		r.call(a, word)
		return false
	case special:
		r.push(a, x, false)
	case word == "TRUE":
		r.push(a, 1, true)
	case word == "FALSE":
		r.push(a, 0, true)
	case word == "NA" || strings.HasPrefix(word, "NA_"):
		r.refuse("element %d of %s is missing (NA); Stan's data have no missing values", len(a.Values)+1, r.name)
	default:
		r.fail("expected a number for element %d of %s, found %s", len(a.Values)+1, r.name, found)
	}
	return true
}

func (r *rReader) literal() (float64, bool) {
	x, _, ok := r.number()
	if ok && bytes.HasPrefix(r.rest(), []byte("L")) {
		r.at++
	}
	return x, ok
}

func (r *rReader) sequence(a *Array, from float64) {
	r.peek()
	to, ok := r.literal()
	if !ok || !whole(from) || !whole(to) {
		r.fail("a sequence in %s must run between two integers", r.name)
	}
	r.repeat(a, math.Abs(to-from)+1, from, math.Copysign(1, to-from))
}

func (r *rReader) repeat(a *Array, count, first, step float64) {
	if count > float64(maxImplied-r.implied) {
		r.fail("the file holds more than the limit of %d numbers in sequences", maxImplied)
	}
	r.implied, a.Values = r.implied+int(count), slices.Grow(a.Values, int(count))
	for i := range int(count) {
		r.push(a, first+float64(i)*step, true)
	}
}

// call reads the arguments of a function, and its closing bracket.
func (r *rReader) call(a *Array, function string) {
	switch function {
	case "c":
		for more := r.peek() != ')'; more; more = r.accept(',') {
			r.value(a)
		}
		a.Shape = nil
	case "integer", "double", "numeric", "logical":
		r.peek()
		if n, _ := r.literal(); whole(n) && n >= 0 {
			r.repeat(a, n, 0, 0)
		} else {
			r.fail("the length of %s is %v", r.name, n)
		}
	case "as.integer", "as.double", "as.numeric":
		r.value(a)
		if function == "as.integer" && a.FirstReal >= 0 {
			r.fail("%s applies as.integer to a fraction", r.name)
		}
	case "structure":
		r.structure(a)
	default:
		r.refuse("%s is made with %s(…), but a dump holds only numbers, c(…), a:b and structure(…)", r.name, function)
	}
	r.expect(')', "or ',' in the value of "+r.name)
}

func (r *rReader) structure(a *Array) {
	if len(a.Values) > 0 {
		r.fail("%s has a structure(…) inside another value", r.name)
	}
	r.value(a)
	for r.accept(',') {
		attribute := r.rName()
		r.expect('=', "after "+attribute)
		if attribute == ".Dim" || attribute == "dim" {
			r.reshape(a, r.array().Values)
		} else {
			r.skip()
		}
	}
}

// skip passes over an attribute that has no bearing on the numbers, such as dimnames.
func (r *rReader) skip() {
	for outer := len(r.closers); len(r.closers) > outer || r.peek() != ',' && r.peek() != ')'; {
		if !r.pass() {
			return
		}
	}
}

// reshape gives a its dimensions, and turns R's order, first index fastest, into rows.
func (r *rReader) reshape(a *Array, dims []float64) {
	size := 1.0
	for _, n := range dims {
		if size *= n; !whole(n) || n < 0 || n > MaxNumbers {
			r.fail("a dimension of %s is %v", r.name, n)
		}
	}
	switch {
	case a.Shape != nil || len(dims) == 0 || len(dims) > MaxNesting:
		r.fail("%s must have one list of 1 to %d dimensions", r.name, MaxNesting)
	case size != float64(len(a.Values)):
		r.fail("%s has %d numbers, but its dimensions %v call for %v", r.name, len(a.Values), dims, size)
	}
	for _, n := range dims {
		if a.Shape = append(a.Shape, int(n)); n == 0 {
			return
		}
	}
	a.Values = appendRows(make([]float64, 0, len(a.Values)), a.Values, a.Shape, 1)
	a.findFirstReal()
}

func appendRows(rows, columns []float64, shape []int, stride int) []float64 {
	for i := range shape[0] {
		if len(shape) == 1 {
			rows = append(rows, columns[i*stride])
		} else {
			rows = appendRows(rows, columns[i*stride:], shape[1:], stride*shape[0])
		}
	}
	return rows
}
