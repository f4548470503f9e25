package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/decimal"
	"github.com/carlo-mc/carlo/internal/kernel"
)

// A number is a float64 that is null in JSON when it is not finite.
type number float64

func (x number) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(x)), nil }

// numbers is a list of [number].
type numbers []float64

func (xs numbers) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 2+8*len(xs)), '[')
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
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // names hold < and >
	if r.json != nil {
		if err := encoder.Encode(r.json); err != nil {
			return err
		}
	}
	own := text.Len()
	if err := encoder.Encode(shared); err != nil {
		return err
	}
	object := text.Bytes()
	if own > len("{}\n") {
		object = slices.Replace(object, own-2, own+1, ',') // for the "}\n{" between the two
	} else {
		object = object[own:]
	}
	_, err := w.Write(object)
	return err
}
