package drawfile

import (
	"io"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/decimal"
	"github.com/carlo-mc/carlo/internal/table"
)

const (
	blockValues  = 1 << 12 // keeps a block in the cache
	sharedValues = 1 << 15 // makes a block worth handing to a thread
)

// blockRows returns as many rows as stay in the cache, but enough to fill its lines in each column.
func blockRows(width int) int { return max(16, blockValues/max(1, width)) }

// A textWriter writes delimited text. Threads format blocks of rows, which are written in order.
type textWriter struct {
	w          io.Writer
	text       []byte         // what is not yet written
	formatters []rowFormatter // one for each thread
	spare      [][]byte       // the memory of blocks that have been written
}

func newTextWriter(w io.Writer, names []string, separator byte, threads int) *textWriter {
	t := &textWriter{w: w, formatters: slices.Repeat([]rowFormatter{{separator: separator}}, max(1, threads))}
	for _, name := range names {
		t.text = append(append(t.text, table.TextCell(name)...), separator)
	}
	t.text[len(t.text)-1] = '\n'
	return t
}

func (t *textWriter) Write(columns [][]float64) error {
	n := len(columns[0])
	if len(t.formatters) > 1 && n*len(columns) >= 2*sharedValues {
		return t.share(columns)
	}
	for row, step := 0, blockRows(len(columns)); row < n; row += step {
		if t.text = t.formatters[0].append(t.text, columns, row, min(n, row+step)); len(t.text) >= 8*blockValues {
			if err := t.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *textWriter) flush() (err error) {
	if len(t.text) > 0 {
		_, err = t.w.Write(t.text)
		t.text = t.text[:0]
	}
	return err
}

// Close writes what has been formatted.
func (t *textWriter) Close() error { return t.flush() }

// share has each thread format the next block that is free. The one that finishes the block whose
// turn it is writes it, with any that wait behind it, so that no thread sleeps while the file keeps up.
func (t *textWriter) share(columns [][]float64) error {
	n, step := len(columns[0]), max(16, sharedValues/len(columns))
	var mutex sync.Mutex
	advanced, ready := sync.NewCond(&mutex), map[int][]byte{}
	taken, written, err := 0, 0, t.flush() // the first two count rows
	work := func(f *rowFormatter) {
		mutex.Lock()
		defer mutex.Unlock()
		for taken < n && err == nil {
			if taken-written >= 3*step*len(t.formatters) {
				advanced.Wait()
				continue
			}
			from, text := taken, []byte(nil)
			if last := len(t.spare) - 1; last >= 0 {
				text, t.spare = t.spare[last][:0], t.spare[:last]
			}
			taken += step
			mutex.Unlock()
			text = f.append(text, columns, from, min(n, from+step))
			mutex.Lock()
			for ready[from] = text; ready[written] != nil && err == nil; advanced.Broadcast() {
				text = ready[written]
				delete(ready, written)
				mutex.Unlock()
				_, failure := t.w.Write(text)
				mutex.Lock()
				written, err, t.spare = written+step, failure, append(t.spare, text)
			}
		}
	}
	var others sync.WaitGroup
	for i := 1; i < min(len(t.formatters), (n+step-1)/step); i++ {
		others.Go(func() { work(&t.formatters[i]) })
	}
	work(&t.formatters[0])
	others.Wait()
	return err
}

// A rowFormatter turns columns of numbers into rows of text.
type rowFormatter struct {
	separator byte
	numbers   decimal.Formatter
	rows      []float64 // a few at a time, so that the columns are read in runs
}

func (f *rowFormatter) append(text []byte, columns [][]float64, from, to int) []byte {
	const usualLength = 21
	text = slices.Grow(text, usualLength*(to-from)*len(columns))
	for step := blockRows(len(columns)); from < to; from += step {
		f.rows = interleave(f.rows, columns, from, min(to, from+step))
		text = f.numbers.AppendRows(text, f.rows, len(columns), f.separator)
	}
	return text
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
