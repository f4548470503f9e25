package chainfile

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// valueOf reads an entry of a matrix: a number, a fraction, or a blank or dash for 0.
func valueOf(c table.Cell) (table.Number, error) {
	switch string(c.Text) {
	case "", "0", "-", "–", "—", ".":
		return table.Number{Whole: true}, nil
	}
	text := c.Text
	if first, size := utf8.DecodeRune(text); size == len(text) && unicode.Is(unicode.No, first) { // such as ½
		text = norm.NFKC.Bytes(text)
	}
	slash := bytes.IndexFunc(text, func(c rune) bool { return c == '/' || c == '⁄' || c == '∕' })
	if slash < 0 {
		n, err := c.Number()
		if err != nil && isDate(string(text)) {
			err = c.Errorf("%s is a date, which a spreadsheet may have made of a fraction; type it as =1/2", table.Quote(text))
		}
		return n, err
	}
	_, size := utf8.DecodeRune(text[slash:])
	above, below := c, c
	above.Text, below.Text = bytes.TrimPrefix(text[:slash], []byte("=")), text[slash+size:]
	numerator, err := above.Float()
	if denominator, err2 := below.Float(); err == nil && err2 == nil && denominator != 0 {
		return table.Number{Value: numerator / denominator}, nil
	}
	return table.Number{}, c.Errorf("%s is not a number", table.Quote(c.Text))
}

func isDate(text string) bool {
	return slices.ContainsFunc([]string{"2-Jan", "Jan-2", "2. Jan", "2.1.2006", time.DateOnly}, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}

func isText(c table.Cell) bool {
	_, err := valueOf(c)
	return err != nil && !c.IsNumber()
}

func isFraction(x float64) bool { return x != math.Trunc(x) }

// plainNumber reads text that is a decimal number and nothing else.
func plainNumber(text []byte) (float64, bool) {
	x, size := table.ScanNumber(text)
	return x, size > 0 && size == len(text)
}

// whole returns the whole number that a cell holds, if it does.
func whole(c table.Cell) (float64, bool) {
	x, ok := plainNumber(c.Text)
	return x, ok && !isFraction(x)
}

// isNumbering reports whether the cells count up from 0 or 1.
func isNumbering[T any](cells []T, number func(T) (float64, bool)) bool {
	for i, c := range cells {
		x, ok := number(c)
		if first, _ := number(cells[0]); !ok || x != first+float64(i) || first != 0 && first != 1 {
			return false
		}
	}
	return len(cells) > 0
}

// among reports whether a name is one of a list separated by spaces, in any letter case.
func among(name, list string) bool {
	return slices.Contains(strings.Fields(list), strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-.", c) {
			return -1
		}
		return c
	}, strings.ToLower(name)))
}

// ReadDistribution reads probabilities that sum to 1, such as "1/2 0.25 25%".
func ReadDistribution(text string) ([]float64, error) {
	r, err := open(strings.ReplaceAll(text, ";", " ")+"\n", Options{})
	if err != nil {
		return nil, err
	}
	var p []float64
	for i := 0; (i > 0 || r.Next()) && i < r.Len(); i++ {
		n, err := valueOf(r.Cell(i))
		if err != nil {
			return nil, err
		}
		p = append(p, n.Value)
	}
	if !(math.Abs(vector.Sum(p)-1) <= markov.Tolerance && slices.Min(p) >= 0) {
		return nil, r.Errorf("these are not probabilities that sum to 1")
	}
	return p, nil
}
