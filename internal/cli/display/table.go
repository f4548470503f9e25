// Package display sets out results for people: tables, numbers rounded to their errors, and users'
// text in a form that cannot steer a terminal.
package display

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Table aligns rows under a header, which may be nil. A column of numbers lines up on its
// decimal points, and any other column on the left. Cells may hold users' text.
func Table(w io.Writer, header []string, rows [][]string) {
	if page, ok := w.(*blockWriter); ok {
		page.table(header, rows)
		return
	}
	columns := len(header)
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	lines := make([][]byte, len(rows))
	for j := range columns {
		cells := columnCells(rows, j)
		body := cells[min(1, len(header)):]
		numeric := j > 0 && alignPoints(body)
		widest := 0
		for _, cell := range cells {
			widest = max(widest, displayWidth(cell))
		}
		for i, cell := range cells {
			left, right := cell, strings.Repeat(" ", widest-displayWidth(cell))
			if numeric {
				left, right = right, left
			}
			lines[i] = append(append(append(lines[i], left...), right...), "  "...)
		}
	}
	for _, line := range lines {
		fmt.Fprintln(w, strings.TrimRight(string(line), " "))
	}
}

// columnCells returns cell j of each row, made harmless.
func columnCells(rows [][]string, j int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		if j < len(row) {
			cells[i] = Harmless(row[j])
		}
	}
	return cells
}

// alignPoints pads numbers on the right so that their points line up. It reports false, and
// changes nothing, if a cell is not a number.
func alignPoints(cells []string) bool {
	fraction := func(cell string) int {
		if i := strings.IndexAny(cell, ".e%"); i >= 0 {
			return len(cell) - i
		}
		return 0
	}
	longest := 0
	for _, cell := range cells {
		if _, err := strconv.ParseFloat(strings.TrimSuffix(cell, "%"), 64); err != nil && cell != "" && cell != undefined {
			return false
		}
		longest = max(longest, fraction(cell))
	}
	for i, cell := range cells {
		cells[i] += strings.Repeat(" ", longest-fraction(cell))
	}
	return true
}

// displayWidth counts the terminal cells that text takes.
func displayWidth(text string) int {
	n := 0
	for _, r := range text {
		if r <= unicode.MaxASCII {
			n++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n += 2
		} else if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
			n++
		}
	}
	return n
}
