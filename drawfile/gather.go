package drawfile

import (
	"io"
	"slices"
	"sync"
)

// A gatherer turns rows into columns. It sizes them from how much of the file the rows so far have
// taken, so that a large file is seldom copied and never held twice.
type gatherer struct {
	columns [][]float64
	rows    int
	source  *meter
}

// A meter counts what is read of a file.
type meter struct {
	io.Reader
	done, size int64 // the size is 0 if it is not known
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	return n, err
}

// add appends blocks of whole rows, each on a thread of its own.
func (g *gatherer) add(blocks ...[]float64) {
	first := make([]int, len(blocks))
	old := g.rows
	for i, block := range blocks {
		first[i], g.rows = g.rows, g.rows+len(block)/len(g.columns)
	}
	if g.rows > len(g.columns[0]) {
		room := g.room()
		for j, values := range g.columns {
			g.columns[j] = make([]float64, room)
			copy(g.columns[j], values[:old])
		}
	}
	var others sync.WaitGroup
	for i := len(blocks) - 1; i > 0; i-- {
		others.Go(func() { g.scatter(blocks[i], first[i]) })
	}
	if len(blocks) > 0 {
		g.scatter(blocks[0], first[0])
	}
	others.Wait()
}

// room returns how many rows to make room for.
func (g *gatherer) room() int {
	const readAhead = 1 << 17 // the most by which the table reader is ahead of its rows, on one thread
	m := g.source
	if m.size == 0 || m.done < 2*readAhead {
		return 2 * g.rows
	}
	share := float64(max(m.done/2, m.done-readAhead)) / float64(m.size)
	most := min(MaxRows, MaxValues/len(g.columns))
	return max(g.rows+g.rows/4, int(1.05*min(float64(g.rows)/share, float64(most))))
}

// scatter copies a block of rows to the columns, from the given row on.
func (g *gatherer) scatter(block []float64, row int) {
	width := len(g.columns)
	for rows := range slices.Chunk(block, width*blockRows(width)) {
		for j, column := range g.columns {
			pick(column[row:row+len(rows)/width], rows[j:], width)
		}
		row += len(rows) / width
	}
}

// pick fills a column with the first number of each row of the given width.
func pick(column, rows []float64, width int) {
	for i := range column {
		column[i] = rows[i*width]
	}
}
