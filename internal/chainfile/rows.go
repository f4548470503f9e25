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

// A row is the cells of a row of a table, up to the last that is not empty.
type row []table.Cell

// rows reads a table whose first few rows have been looked at.
type rows struct {
	*table.Reader
	ahead   []row
	current row // nil while it is only in the reader
	cells   row
	width   int // of the widest row ahead, with its empty cells
	margin  int // columns to the left of the table, which its rows leave out
}

func newRows(reader *table.Reader) *rows {
	const lookahead, enough = 8, 100_000
	r := &rows{Reader: reader}
	for cells := 0; len(r.ahead) < lookahead && cells < enough && reader.Next(); cells += reader.Len() {
		r.current = nil
		kept := slices.Clone(r.row())
		for i := range kept {
			kept[i].Text = bytes.Clone(kept[i].Text)
		}
		if len(kept) > 0 {
			r.ahead, r.width = append(r.ahead, kept), max(r.width, reader.Width())
		}
	}
	r.margin = marginOf(r.ahead)
	for i := range r.ahead {
		r.ahead[i] = r.ahead[i][r.margin:]
	}
	r.width -= r.margin
	return r
}

// marginOf counts the columns to the left of a table's labels. They have no heading, and hold
// nothing, or the numbers of the rows, or a caption such as From.
func marginOf(first []row) int {
	if len(first) < 2 || !slices.ContainsFunc(first[0], isText) {
		return 0
	}
	margin := first[0].indent()
	for _, r := range first[1:] {
		at := r.indent()
		if len(r) > at+2 && isText(r[at+1]) {
			at++
		}
		margin = min(margin, at)
	}
	return margin
}

func (r row) indent() int {
	return slices.IndexFunc(r, func(c table.Cell) bool { return len(c.Text) > 0 })
}

func (r *rows) next() bool {
	if r.current = nil; len(r.ahead) == 0 {
		return r.Next()
	}
	r.current, r.ahead = r.ahead[0], r.ahead[1:]
	return true
}

// isFresh reports whether the reader's own quick methods apply to the current row.
func (r *rows) isFresh() bool { return r.current == nil && r.margin == 0 }

func (r *rows) row() row {
	if r.current == nil {
		r.cells = r.cells[:0]
		// A longer row is refused for its length, which this still shows.
		for i := r.margin; i < min(r.Len(), r.margin+maxSide+1); i++ {
			r.cells = append(r.cells, r.Cell(i))
		}
		r.current = r.cells
	}
	return r.current
}

// text returns cell i as a label, without the apostrophe that keeps a spreadsheet from running it.
func (r row) text(i int) string {
	if i >= len(r) {
		return ""
	}
	return string(table.Label(r[i].Text))
}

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

// whole returns the whole number that a cell holds, if it does.
func whole(c table.Cell) (float64, bool) {
	x, size := table.ScanNumber(c.Text)
	return x, size > 0 && size == len(c.Text) && x == math.Trunc(x)
}

// isNumbering reports whether the cells count up from 0 or 1.
func isNumbering(cells row) bool {
	for i, c := range cells {
		x, ok := whole(c)
		if first, _ := whole(cells[0]); !ok || x != first+float64(i) || first != 0 && first != 1 {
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
