package display

import (
	"io"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/report"
)

// A blockWriter turns what is printed for a terminal into the paragraphs and tables of a page.
// [Table] hands it whole tables.
type blockWriter struct {
	blocks []report.Block
	text   strings.Builder
}

// Blocks returns what the printers write, as the blocks of a report. A printer may be nil.
func Blocks(printers ...func(io.Writer)) []report.Block {
	var w blockWriter
	for _, printer := range printers {
		if printer != nil {
			printer(&w)
		}
	}
	w.table(nil, nil)
	return w.blocks
}

func (w *blockWriter) Write(p []byte) (int, error) { return w.text.Write(p) }

func (w *blockWriter) table(header []string, rows [][]string) {
	b := report.Block{Text: strings.Trim(w.text.String(), "\n")}
	w.text.Reset()
	for _, name := range header {
		b.Header = append(b.Header, Harmless(name))
	}
	columns := 0
	for _, row := range rows {
		b.Rows, columns = append(b.Rows, slices.Clone(row)), max(columns, len(row))
	}
	for j := range columns {
		cells := columnCells(rows, j)
		b.Numeric = append(b.Numeric, j > 0 && alignPoints(cells))
		for i, row := range b.Rows {
			if j < len(row) {
				row[j] = cells[i]
			}
		}
	}
	w.blocks = append(w.blocks, b)
}
