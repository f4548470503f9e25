// Package jsonout writes the one object that --json prints. What is not finite becomes null, and
// lists of millions of numbers are streamed.
package jsonout

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/decimal"
)

// A Number is a float64 that is null in JSON when it is not finite.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (x Number) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(x)), nil }

// Numbers is a list of [Number].
type Numbers []float64

// MarshalJSON implements [json.Marshaler].
func (xs Numbers) MarshalJSON() ([]byte, error) {
	return append(appendNumbers(new(decimal.Formatter), []byte{'['}, xs), ']'), nil
}

// appendNumbers appends the numbers with commas between them.
func appendNumbers(f *decimal.Formatter, text []byte, xs []float64) []byte {
	if len(xs) == 0 {
		return text
	}
	if len(xs) > 1 && !slices.ContainsFunc(xs, notFinite) {
		text = f.AppendRows(text, xs, len(xs), ',')
	} else {
		for _, x := range xs {
			text = append(appendNumber(text, x), ',')
		}
	}
	return text[:len(text)-1]
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

func appendNumber(text []byte, x float64) []byte {
	if notFinite(x) {
		return append(text, "null"...)
	}
	return decimal.Append(text, x)
}

// Write writes one object, on one line: the keys of the struct own, which may be nil, then the
// lists, then the keys of the struct shared.
func Write(w io.Writer, own any, lists []List, shared any) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	object := &objectJoiner{w: buffer}
	encoder := json.NewEncoder(object)
	encoder.SetEscapeHTML(false) // names hold < and >
	if own != nil {
		if err := encoder.Encode(own); err != nil {
			return err
		}
	}
	for _, list := range lists {
		object.beginMember()
		fmt.Fprintf(buffer, "%q:", list.key)
		list.write(buffer)
	}
	if err := encoder.Encode(shared); err != nil {
		return err
	}
	fmt.Fprintln(buffer, "}")
	return buffer.Flush()
}

// A List is a key whose value is streamed. The writer keeps its first error.
type List struct {
	key   string
	write func(w *bufio.Writer)
}

func writeList(w *bufio.Writer, n int, item func(i int)) {
	_ = w.WriteByte('[')
	for i := range n {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		item(i)
	}
	_ = w.WriteByte(']')
}

// Rows returns a list of lists of numbers.
func Rows[T int | float64](key string, rows [][]T) List {
	return List{key, func(w *bufio.Writer) {
		const pieceSize = 1024
		var formatter decimal.Formatter
		var piece []float64
		writeList(w, len(rows), func(i int) {
			writeList(w, (len(rows[i])+pieceSize-1)/pieceSize, func(k int) {
				piece = piece[:0]
				for _, x := range rows[i][k*pieceSize : min(len(rows[i]), (k+1)*pieceSize)] {
					piece = append(piece, float64(x))
				}
				_, _ = w.Write(appendNumbers(&formatter, w.AvailableBuffer(), piece))
			})
		})
	}}
}

// Strings returns a list of n texts.
func Strings(key string, n int, at func(i int) string) List {
	return List{key, func(w *bufio.Writer) {
		writeList(w, n, func(i int) {
			text := at(i)
			quoted := append(append(append(w.AvailableBuffer(), '"'), text...), '"')
			if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' }) {
				quoted, _ = json.Marshal(text) // a string cannot fail
			}
			_, _ = w.Write(quoted)
		})
	}}
}

// An objectJoiner is given one whole object in each write, as an encoder gives them, and passes on
// their members as one open object. It copies nothing, since a result can be large.
type objectJoiner struct {
	w     *bufio.Writer
	begun bool
}

func (j *objectJoiner) beginMember() {
	lead := "{"
	if j.begun {
		lead = ","
	}
	j.begun = true
	fmt.Fprint(j.w, lead)
}

func (j *objectJoiner) Write(object []byte) (n int, err error) {
	if members := bytes.TrimSuffix(object[1:], []byte("}\n")); len(members) > 0 {
		j.beginMember()
		_, err = j.w.Write(members)
	}
	return len(object), err
}
