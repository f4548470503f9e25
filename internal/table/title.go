package table

import "slices"

// countTitles returns how many of the sampled rows stand above the table. It leaves at least one.
func countTitles(rows []sampled, width int, o Options) (n int) {
	for n+1 < len(rows) && isTitle(rows[n], rows[n+1:], width, o) {
		n++
	}
	return n
}

func isTitle(row sampled, below []sampled, width int, o Options) bool {
	words, next := row.filled(), below[0]
	numbersFollow := slices.ContainsFunc(below, sampled.hasNumber)
	switch {
	case len(words) == 0:
		return false
	case isNumber(words[0]): // a year, say, above a header
		return len(words) == 1 && numbersFollow && !next.hasNumber() && len(next.filled()) > 1 && !o.Ragged
	case width == 1:
		return numbersFollow && !next.hasNumber() && o.Header
	case len(words) == 1 && len(row.cells[0]) > 0:
		// A lone name above a row of two is a header with no corner, as R writes it.
		if o.Header && width == 2 && next.hasNumber() {
			return false
		}
		return slices.ContainsFunc(below, func(r sampled) bool { return len(r.filled()) > 1 })
	case o.Ragged:
		return false
	case numbersFollow && (!next.hasNumber() || len(next.cells[0]) == 0 && len(row.cells[0]) > 0 && !row.hasNumber()):
		// A header follows. A row as full as that is a header too, unless it stands apart.
		cornerless := !o.Header && len(next.cells) == width-1
		return cornerless || len(words) < len(next.filled()) || len(row.cells) != width || next.line > row.line+1 && !row.hasNumber() && len(row.cells[0]) > 0
	}
	// A row that is one cell short may be a header with no corner.
	if apart := row.hasNumber() || next.line > row.line+1; apart && len(row.cells) == width-1 {
		return !o.Header && isNumber(next.cells[0])
	}
	return !o.Header && len(row.cells) < width-1 && (!row.hasNumber() || isNumber(next.cells[0]))
}

func (s sampled) filled() [][]byte {
	return slices.DeleteFunc(slices.Clone(s.cells), func(cell []byte) bool { return len(cell) == 0 })
}

func (s sampled) hasNumber() bool { return slices.ContainsFunc(s.cells, isNumber) }
