package data

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// ParseJSON reads data in Stan's JSON. Messages call it by name.
func ParseJSON(name string, text []byte) (*Set, error) {
	return scan(name, bytes.NewReader(text), len(text), jsonObject)
}

// jsonObject is the grammar of Stan's JSON. Package encoding/json cannot read its bare NaN and
// Inf, and would hold a large file several times over.
func jsonObject(s *scanner, set *Set) {
	s.expect('{', "to open an object of names and values")
	for first := true; !s.accept('}'); first = false {
		if !first && !s.accept(',') {
			s.fail("expected ',' or '}' after the value of %s, found %s", set.names[len(set.names)-1], s.found())
		}
		name := s.key()
		s.define(set, name, func() *Array { return s.jsonVariable(name) })
	}
	if !s.done() {
		s.fail("expected nothing after the closing '}', found %s", s.found())
	}
}

func (s *scanner) key() string {
	if s.peek() != '"' {
		s.fail("expected a name in double quotes (JSON has no comma after the last value), found %s", s.found())
	}
	quoted := s.quoted()
	key := string(quoted[1 : len(quoted)-1])
	if strings.Contains(key, `\`) && json.Unmarshal(quoted, &key) != nil {
		s.fail("the name %q has a bad escape", key)
	}
	s.expect(':', "after a name")
	return key
}

// A jsonReader reads the value of one variable.
type jsonReader struct {
	*scanner
	path
}

func (s *scanner) jsonVariable(name string) *Array {
	r, b := jsonReader{s, path{name: name}}, newBuilder(s.origin())
	b.Values = s.takeSpare()
	r.value(b, 0)
	return b.finish(nil)
}

// check refuses the variable with a builder's complaint, if there is one.
func (r *jsonReader) check(complaint string) {
	if complaint != "" {
		r.refuse("%v %s", &r.path, complaint)
	}
}

func (r *jsonReader) value(b *builder, depth int) {
	switch r.peek() {
	case '[':
		r.list(b, depth)
	case '{':
		r.tuple(b, depth)
	default:
		x, integer, ok := r.number()
		if !ok {
			x = r.special()
		}
		r.check(b.number(depth))
		r.push(&b.Array, x, integer)
	}
}

func (r *jsonReader) special() float64 {
	found := r.found()
	var word string
	isText := r.peek() == '"'
	if isText {
		word = strings.Trim(string(r.quoted()), `"`)
		found = "the string " + strconv.Quote(word)
	} else {
		word = r.signedWord()
	}
	x, ok := nonFinite(word)
	switch {
	case word == "null" || word == "NA":
		r.refuse("%v is missing (%s); Stan's data have no missing values", &r.path, word)
	case word == "true" || word == "false":
		r.refuse("%v is %s; write 1 or 0", &r.path, word)
	case !ok && isText:
		r.refuse("expected a number for %v, found %s", &r.path, found)
	case !ok:
		r.fail("expected a number for %v, found %s", &r.path, found)
	}
	return x
}

func (r *jsonReader) list(b *builder, depth int) {
	r.accept('[')
	r.check(b.open(depth))
	r.check(r.descend())
	n := 0
	for more := r.peek() != ']'; more; more = r.accept(',') {
		n++
		r.step(n)
		r.value(b, depth+1)
	}
	if !r.accept(']') {
		r.fail("expected ',' or ']' after %v, found %s", &r.path, r.found())
	}
	r.ascend()
	r.check(b.close(depth, n))
}

func (r *jsonReader) tuple(b *builder, depth int) {
	r.accept('{')
	r.check(b.openTuple(depth))
	r.check(r.descend())
	if r.peek() == '}' {
		r.ascend()
		r.check("is an empty object")
	}
	for more := true; more; more = r.accept(',') {
		key := r.key()
		field, _ := strconv.Atoi(key)
		if field < 1 || field > maxMembers {
			r.ascend()
			r.refuse(`%v has the key %q; an object stands for a tuple, with the keys "1", "2" and so on`, &r.path, key)
		}
		r.step(-field)
		member, complaint := b.member(field)
		r.check(complaint)
		r.value(member, depth)
	}
	r.ascend()
	r.expect('}', "to close a tuple")
	r.check(b.closeTuple())
}
