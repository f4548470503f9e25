package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A span is the place of a cell in its row, without padding but with quotes.
type span struct{ start, end int32 }

// isPadding holds for spaces, and for invisible marks such as those of direction.
func isPadding(c rune) bool { return unicode.IsSpace(c) || unicode.Is(unicode.Cf, c) }

func trim(text []byte) []byte {
	if n := len(text); n == 0 || text[0]-'!' < 95 && text[n-1]-'!' < 95 {
		return text
	}
	return bytes.TrimFunc(text, isPadding)
}

func skipBlanks(text []byte, i int, separator byte) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t' && separator != '\t') {
		i++
	}
	return i
}

// splitRow appends the cells of a row, and stops once there are more than limit.
func splitRow(spans []span, row []byte, separator byte, limit int) []span {
	for i := 0; i <= len(row) && len(spans) <= limit; i++ {
		i = skipBlanks(row, i, separator)
		if i == len(row) && separator == ' ' {
			break
		}
		start := i
		if i < len(row) && row[i] == '"' {
			i += max(quotedLength(row[i:]), 0)
		}
		for i < len(row) && row[i] != separator && (row[i] != '\t' || separator != ' ') {
			i++
		}
		text := trim(row[start:i])
		if len(text) > 0 {
			start = cap(row) - cap(text)
		}
		spans = append(spans, span{int32(start), int32(start + len(text))})
	}
	return spans
}

// of returns the text of the cell, without quotes.
func (s span) of(row []byte) []byte {
	text := row[s.start:s.end]
	if len(text) == 0 || text[0] != '"' || quotedLength(text) != len(text) {
		return text
	}
	text = trim(text[1 : len(text)-1])
	if bytes.IndexByte(text, '"') >= 0 {
		return bytes.ReplaceAll(text, []byte(`""`), []byte(`"`))
	}
	return text
}

// Len returns the number of cells in the current row, up to the last that is not empty.
func (r *Reader) Len() int {
	if !r.split {
		r.splitRow()
	}
	return max(len(r.spans)-r.margin, 0)
}

// Width is like Len, but also counts the empty cells at the end.
func (r *Reader) Width() int { return r.Len() + r.trailing }

func (r *Reader) splitRow() {
	if len(r.row) > chunk { // growing by steps would take several times the memory
		r.spans = slices.Grow(r.spans[:0], min(bytes.Count(r.row, []byte{r.separator}), MaxRowCells)+1)
	}
	r.spans, r.split = splitRow(r.spans[:0], r.row, r.separator, MaxRowCells), true
	if len(r.spans) > MaxRowCells {
		r.spans, r.err = nil, r.Errorf("the row has more cells than the limit of %d", MaxRowCells)
	} else if !utf8.Valid(r.row) {
		r.err = r.Errorf("this is not UTF-8 text; name its encoding, as in --encoding windows-1252")
	}
	for r.trailing = 0; len(r.spans) > 0 && len(r.spans[len(r.spans)-1].of(r.row)) == 0; r.trailing++ {
		r.spans = r.spans[:len(r.spans)-1]
	}
	for _, s := range r.spans[:min(r.margin, len(r.spans))] {
		if len(s.of(r.row)) > 0 {
			r.err = r.Errorf("%s stands to the left of the table", Quote(s.of(r.row)))
		}
	}
}

// A Cell is one field of a row. Its Text lasts until the next row; copy it to keep it.
type Cell struct {
	Text         []byte // without quotes or padding
	Line, Column int    // from 1
	reader       *Reader
}

// Cell returns cell i of the current row, from 0. Cells beyond the end are empty.
func (r *Reader) Cell(i int) Cell {
	return Cell{Text: r.Text(i), Line: r.line, Column: r.margin + i + 1, reader: r}
}

// Text returns just the text of cell i, which is quicker.
func (r *Reader) Text(i int) []byte {
	if i >= r.Len() {
		return nil
	}
	return r.spans[r.margin+i].of(r.row)
}

// strings returns copies of the cells of the current row.
func (r *Reader) strings() []string {
	cells := make([]string, r.Len())
	for i := range cells {
		cells[i] = r.Cell(i).String()
	}
	return cells
}

func (c Cell) String() string { return string(c.Text) }

// Errorf returns an [Error] at the cell.
func (c Cell) Errorf(format string, args ...any) error {
	return &Error{Name: c.reader.name, Line: c.Line, Column: c.Column, Message: fmt.Sprintf(format, args...)}
}

// Quote quotes a user's text for a message, and cuts it short if it is long.
func Quote[T string | []byte](text T) string {
	const most = 40
	if len(text) <= most {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%q", strings.ToValidUTF8(string(text[:most]), "")+"…")
}
