package chainfile

import (
	"bytes"
	"slices"

	"github.com/carlo-mc/carlo/internal/table"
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
