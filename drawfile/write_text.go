package drawfile

import (
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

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
	formatter decimal.Formatter
	rows      []float64 // a few rows at a time, so that the columns are read in runs
	text      []byte
}

const (
	blockValues  = 1 << 12 // keeps a block in the cache
	sharedValues = 1 << 15 // makes a block worth handing to a thread
)

// blockRows returns as many rows as stay in the cache, but enough to fill its lines in each column.
func blockRows(width int) int { return max(16, blockValues/max(1, width)) }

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
	n := len(columns[0])
	if len(t.blocks) > 1 && n*len(columns) >= 2*sharedValues {
		return t.share(columns)
	}
	step := blockRows(len(columns))
	for row, b := 0, &t.blocks[0]; row < n; row += step {
		if b.format(columns, row, min(n, row+step), t.separator); len(b.text) >= 8*blockValues {
			if err := b.flush(t.w); err != nil {
				return err
			}
		}
	}
	return nil
}

// share has the threads format blocks in rotation. The turn to write goes round with the error so
// far, so that one thread writes while the others format.
func (t *textWriter) share(columns [][]float64) error {
	n, step := len(columns[0]), max(8, sharedValues/len(columns))
	turns := make([]chan error, len(t.blocks))
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	turns[0] <- nil
	var threads errgroup.Group
	for i := range t.blocks {
		threads.Go(func() (err error) {
			for row, b := i*step, &t.blocks[i]; row < n && err == nil; row += step * len(turns) {
				b.format(columns, row, min(n, row+step), t.separator)
				if err = <-turns[i]; err == nil {
					err = b.flush(t.w)
				}
				turns[(i+1)%len(turns)] <- err
			}
			return err
		})
	}
	return threads.Wait()
}

// Close writes what has been formatted.
func (t *textWriter) Close() error { return t.blocks[0].flush(t.w) }

func (b *textBlock) flush(w io.Writer) (err error) {
	if len(b.text) > 0 {
		_, err = w.Write(b.text)
		b.text = b.text[:0]
	}
	return err
}

func (b *textBlock) format(columns [][]float64, from, to int, separator byte) {
	for step := blockRows(len(columns)); from < to; from += step {
		b.rows = interleave(b.rows, columns, from, min(to, from+step))
		b.text = b.formatter.AppendRows(b.text, b.rows, len(columns), separator)
	}
}

// interleave returns some rows of the columns, one after another. It reuses the memory of rows.
func interleave(rows []float64, columns [][]float64, from, to int) []float64 {
	width := len(columns)
	if width == 1 {
		return append(rows[:0], columns[0][from:to]...)
	}
	rows = slices.Grow(rows[:0], (to-from)*width)[:(to-from)*width]
	for j, column := range columns {
		place := rows[j:]
		for i, x := range column[from:to] {
			place[i*width] = x
		}
	}
	return rows
}
