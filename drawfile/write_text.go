package drawfile

import (
	"io"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/decimal"
	"github.com/carlo-mc/carlo/internal/table"
)

// A textWriter writes delimited text. Threads format blocks of rows, which are written in order.
type textWriter struct {
	w         io.Writer
	separator byte
	blocks    []textBlock // one for each thread; the first starts with what is not yet written
}

type textBlock struct {
	rows []float64 // a few rows at a time, so that the columns are read in runs
	text []byte
}

const (
	blockValues  = 1 << 12 // keeps a block in the cache
	sharedValues = 1 << 15 // makes a block worth handing to a thread
)

func newTextWriter(w io.Writer, names []string, separator byte, threads int) *textWriter {
	t := &textWriter{w: w, separator: separator, blocks: make([]textBlock, max(1, threads))}
	var header []byte
	for _, name := range names {
		header = append(append(header, table.TextCell(name)...), separator)
	}
	header[len(header)-1] = '\n'
	t.blocks[0].text = header
	return t
}

func (t *textWriter) Write(columns [][]float64) error {
	n, values := len(columns[0]), blockValues
	blocks := t.blocks[:1]
	if len(t.blocks) > 1 && n*len(columns) >= 2*sharedValues {
		blocks, values = t.blocks, sharedValues
	}
	step := max(8, values/len(columns))
	for row := 0; row < n; row += step * len(blocks) {
		var helpers sync.WaitGroup
		for i := 1; i < len(blocks) && row+i*step < n; i++ {
			from := row + i*step
			helpers.Go(func() { blocks[i].format(columns, from, min(n, from+step), t.separator) })
		}
		blocks[0].format(columns, row, min(n, row+step), t.separator)
		helpers.Wait()
		if len(blocks) > 1 || len(blocks[0].text) >= 8*blockValues {
			if err := t.Close(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close writes what has been formatted.
func (t *textWriter) Close() error {
	for i := range t.blocks {
		if b := &t.blocks[i]; len(b.text) > 0 {
			if _, err := t.w.Write(b.text); err != nil {
				return err
			}
			b.text = b.text[:0]
		}
	}
	return nil
}

func (b *textBlock) format(columns [][]float64, from, to int, separator byte) {
	const usualLength = 21
	width := len(columns)
	b.rows = slices.Grow(b.rows[:0], (to-from)*width)[:(to-from)*width]
	for j, column := range columns {
		for i, x := range column[from:to] {
			b.rows[i*width+j] = x
		}
	}
	text := slices.Grow(b.text, usualLength*len(b.rows)+decimal.MaxLen)
	for start := 0; start < len(b.rows); start += width {
		for _, x := range b.rows[start : start+width] {
			text = append(decimal.Append(text, x), separator)
		}
		text[len(text)-1] = '\n'
	}
	b.text = text
}
