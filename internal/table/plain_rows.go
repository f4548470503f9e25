package table

import (
	"bytes"
	"slices"
	"sync"
)

// sharedChunk is the text that makes a piece worth handing to a thread.
const sharedChunk = 1 << 20

// PlainRows reads the next few megabytes of rows on several threads, as long as each is exactly
// width cells that [Reader.Plain] can read. It returns them in blocks of whole rows, in the
// memory of the blocks that it is given, and whether more such rows may follow. Next goes on after them.
func (r *Reader) PlainRows(width, threads int, spare [][]float64) (blocks [][]float64, more bool) {
	l := &r.lines
	if r.err != nil || r.line < r.firstLine {
		return nil, false
	}
	if room := threads * sharedChunk; !l.ended {
		if cap(l.buffer) < room {
			l.buffer = append(make([]byte, 0, room), l.buffer...)
		}
		if err := l.fill(); err != nil {
			r.err = r.Errorf("%v", err)
			return nil, false
		}
	}
	pieces := make([]plainPiece, threads)
	var work sync.WaitGroup
	for i, start := 0, l.start; i < threads; i++ {
		text := l.buffer[start : l.start+(len(l.buffer)-l.start)*(i+1)/threads]
		text = text[:bytes.LastIndexByte(text, l.newline)+1]
		pieces[i].rest, start = text, start+len(text)
		if i < len(spare) {
			pieces[i].values = spare[i]
		}
		if i > 0 {
			work.Go(func() { pieces[i].read(*r, width) })
		}
	}
	pieces[0].read(*r, width)
	work.Wait()
	for _, p := range pieces {
		if l.start, l.count = l.start+p.bytes, l.count+len(p.values)/width; p.bytes > 0 {
			blocks = append(blocks, p.values)
		}
		if len(p.rest) > 0 {
			return blocks, false
		}
	}
	return blocks, len(blocks) > 0
}

// A plainPiece is some whole lines, of which the first have been read.
type plainPiece struct {
	values []float64
	bytes  int
	rest   []byte
}

// read takes a copy of the reader, to have a current row of its own.
func (p *plainPiece) read(r Reader, width int) {
	rest, n := p.rest, 0
	// A cell takes two bytes at least, which bounds the room that short lines could ask for.
	most := min(bytes.Count(rest, []byte{r.lines.newline})*width, len(rest)/2)
	values := slices.Grow(p.values[:0], most)[:most]
	for n+width <= len(values) && (isDigit(rest[0]) || rest[0] == '-') {
		end := bytes.IndexByte(rest, r.lines.newline)
		if r.row = rest[:end]; rest[end-1] == '\r' {
			r.row = rest[:end-1]
		}
		if cells, ok := r.Plain(values[n : n+width]); !ok || cells != width {
			break
		}
		if rest, n = rest[end+1:], n+width; len(rest) == 0 {
			break
		}
	}
	*p = plainPiece{values[:n], len(p.rest) - len(rest), rest}
}
