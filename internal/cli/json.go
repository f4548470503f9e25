package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/carlo-mc/carlo/internal/decimal"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A number is a float64 that is null in JSON when it is not finite.
type number float64

func (x number) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(x)), nil }

// numbers is a list of [number].
type numbers []float64

func (xs numbers) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 2+24*len(xs)), '[')
	for i, x := range xs {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendNumber(text, x)
	}
	return append(text, ']'), nil
}

func appendNumber(text []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(text, "null"...)
	}
	return decimal.Append(text, x)
}

// sharedJSON holds the keys that every command has.
type sharedJSON struct {
	Seed    *uint64        `json:"seed,omitempty"`
	Backend kernel.Backend `json:"backend,omitempty"`
	Verdict verdictJSON    `json:"verdict"`
}

type verdictJSON struct {
	OK       bool     `json:"ok"`
	Problems []string `json:"problems"`
	Next     string   `json:"next,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// writeJSON writes one object, on one line: the result's own keys and then the shared ones.
func (c *command) writeJSON(w io.Writer, r *result) error {
	v := r.verdict
	shared := sharedJSON{Verdict: verdictJSON{v.OK(), append([]string{}, v.Problems...), v.Next, v.Notes}}
	if c.features&withSeed != 0 {
		shared.Seed, shared.Backend = &c.seed, kernel.Default()
	}
	buffer := bufio.NewWriterSize(w, 1<<16)
	object := &objectJoiner{w: buffer}
	encoder := json.NewEncoder(object)
	encoder.SetEscapeHTML(false) // names hold < and >
	if r.json != nil {
		if err := encoder.Encode(r.json); err != nil {
			return err
		}
	}
	for _, list := range r.lists {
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

// A jsonList is a key whose value is streamed. The writer keeps its first error.
type jsonList struct {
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

func jsonRows[T int | float64](key string, rows [][]T) jsonList {
	return jsonList{key, func(w *bufio.Writer) {
		writeList(w, len(rows), func(i int) {
			writeList(w, len(rows[i]), func(j int) { _, _ = w.Write(appendNumber(w.AvailableBuffer(), float64(rows[i][j]))) })
		})
	}}
}

func jsonStrings(key string, n int, at func(i int) string) jsonList {
	return jsonList{key, func(w *bufio.Writer) {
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
