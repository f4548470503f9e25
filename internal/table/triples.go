package table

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
