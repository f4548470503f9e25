package chainfile

import (
	"bytes"
	"math"
	"slices"
	"strings"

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
	return r
}

func (r *rows) next() bool {
	if r.current = nil; len(r.ahead) == 0 {
		return r.Next()
	}
	r.current, r.ahead = r.ahead[0], r.ahead[1:]
	return true
}

// plain is [table.Reader.Plain] for the current row.
func (r *rows) plain(numbers []float64) (int, bool) {
	if r.current != nil {
		return 0, false
	}
	return r.Plain(numbers)
}

func (r *rows) row() row {
	if r.current == nil {
		r.cells = r.cells[:0]
		for i := range r.Len() {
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
	slash := bytes.IndexByte(c.Text, '/')
	if slash < 0 {
		return c.Number()
	}
	above, below := c, c
	above.Text, below.Text = bytes.TrimPrefix(c.Text[:slash], []byte("=")), c.Text[slash+1:]
	numerator, err := above.Float()
	if denominator, err2 := below.Float(); err == nil && err2 == nil && denominator != 0 {
		return table.Number{Value: numerator / denominator}, nil
	}
	return table.Number{}, c.Errorf("%s is not a number", table.Quote(c.Text))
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
