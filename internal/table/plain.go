package table

import (
	"bytes"
	"unicode/utf8"
)

// Floats fills row with the current row, which must be that many numbers. It is the quick way to
// read them.
func (r *Reader) Floats(row []float64) error {
	if n, ok := r.Plain(row); ok && n == len(row) {
		return nil
	}
	if n := r.Len(); r.err != nil {
		return r.err
	} else if n != len(row) {
		return r.Errorf("the row has %d cells, but %d were expected", n, len(row))
	}
	for i := range row {
		var err error
		if row[i], err = r.Cell(i).Float(); err != nil {
			return err
		}
	}
	return nil
}

// Plain reads the current row into row, and counts its cells, if it is nothing but plain decimal
// numbers and they fit. Otherwise it reports false, and the caller should go cell by cell.
func (r *Reader) Plain(row []float64) (n int, ok bool) {
	// A line ends in a byte that no number holds, so the scanner may look beyond it.
	text, end, separator := r.lines.buffer[cap(r.lines.buffer)-cap(r.row):], len(r.row), r.separator
	if r.margin > 0 {
		return 0, false
	}
	i := 0
	for n < len(row) {
		// Indices and counts cost a third as much. One branch for both tests is the same for either sign.
		if i+9 <= len(text) && int(text[i+1]^r.plainMark)*int(text[i]^'-') != 0 {
			if whole, size := scanWord(text[i : i+8]); size > 0 && text[i+size] == separator {
				row[n], i, n = float64(int64(whole)), i+size+1, n+1
				continue
			}
		}
		x, size := scanNumber(text[i:], r.plainMark)
		if size == 0 {
			if padded := skipBlanks(r.row, i, separator); padded > i {
				i = padded
				continue
			}
			return n, i >= end
		}
		row[n] = x
		n++
		if i += size; i < end && text[i] == separator {
			i++
		} else if padded := skipBlanks(r.row, i, separator); padded < end && text[padded] == separator {
			i = padded + 1
		} else if padded < end && (separator != ' ' || padded == i) {
			return n, false
		} else {
			i = padded
		}
		if i >= end {
			return n, true
		}
	}
	return n, i >= end
}

// Labelled is like [Reader.Plain] for the cells after the first, whose text it returns.
func (r *Reader) Labelled(row []float64) (label []byte, n int, ok bool) {
	first := splitRow(nil, r.row, r.separator, 0)
	if len(first) == 0 || !utf8.Valid(first[0].of(r.row)) {
		return nil, 0, false
	}
	rest := *r
	if _, rest.row, ok = bytes.Cut(r.row[first[0].end:], []byte{r.separator}); ok {
		n, ok = rest.Plain(row)
	}
	return first[0].of(r.row), n, ok
}

// Triples reads on while the rows are two whole numbers of under eight digits and a plain number,
// parted by one separator each, as in a large list of entries. It appends them, as far as the lists
// have room, and returns at any other row, which [Reader.Next] will then meet.
func (r *Reader) Triples(first, second []int32, third []float64) (_, _ []int32, _ []float64) {
	l, separator, before := &r.lines, r.separator, len(third)
	if r.margin > 0 || r.line < r.firstLine || r.err != nil || l.newline != '\n' {
		return first, second, third
	}
	const room = 64 // for a whole row, so that none is cut short by the end of the buffer
	start := l.start
	for start+room <= len(l.buffer) && len(third) < cap(third) {
		text := l.buffer[start:][:room]
		a, i := scanWord(text[:8])
		if i == 0 || i == 8 || text[i] != separator {
			break
		}
		b, size := scanWord(text[i+1:][:8])
		if i += size + 2; size == 0 || size == 8 || text[i-1] != separator {
			break
		}
		x, size := scanNumber(text[i:], r.plainMark)
		if i += size; i < room && text[i] == '\r' {
			i++
		}
		if size == 0 || i >= room || text[i] != '\n' {
			break
		}
		first, second, third = append(first, int32(a)), append(second, int32(b)), append(third, x)
		start += i + 1
	}
	l.start, l.count = start, l.count+len(third)-before
	return first, second, third
}
