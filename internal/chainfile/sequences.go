package chainfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// The limits on data.
const maxRows, maxCells, maxLabels = 30_000_000, 100_000_000, 10_000_000

// missing stands for a cell that is empty or says NA.
const missing = -1

// observations are a table of data on its way to being sequences.
type observations struct {
	Options
	Reading
	sample
	reader      *table.Reader
	rows, cells int // read so far
}

// ReadData fits a chain to sequences, or with [Options.Counts] to counts. The source is as for
// [ReadChain].
func ReadData(source string, o Options) (*Reading, error) {
	if o.Counts || o.Layout == Matrix || o.Layout == Edges {
		o.Counts = true
		return ReadChain(source, o)
	}
	o.Table.Ragged = true
	r, err := open(source, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	d := &observations{Options: o, reader: r}
	sequences, err := d.read()
	if err = cmp.Or(r.Err(), err); err != nil {
		return nil, err
	}
	labels := d.mergeSpellings(d.renumber(true, sequences...), sequences...)
	if at := slices.IndexFunc(labels, isUnclosed); at >= 0 && d.Table.Separator == "" {
		return nil, d.errorf(0, "%s looks like part of a state with a comma or a space in it; quote the states, or say what parts them, as in --separator space", table.Quote(labels[at]))
	}
	if d.cutAtGaps(sequences); len(d.Sequences) == 0 {
		return nil, d.errorf(0, "the data hold no move from one state to the next")
	}
	if d.Fit, err = markov.FitSequences(d.Sequences, len(labels), labels); err != nil {
		return nil, d.errorf(0, "%v", err)
	}
	d.Chain, d.Reading.From = d.Fit.Chain, Rows
	d.noteNoData()
	return new(d.Reading), nil // a copy, which lets the rest be freed
}

// isUnclosed holds for the first half of a label such as [0,10) or (1,2).
func isUnclosed(label string) bool {
	return len(label) > 1 && strings.IndexAny(label, "[(") == 0 && !strings.ContainsAny(label[1:], "[])")
}

func (d *observations) errorf(line int, format string, args ...any) error {
	return &table.Error{Name: d.reader.Name(), Line: line, Message: fmt.Sprintf(format, args...)}
}

// read judges the layout from the first rows, and then reads the rest as it comes.
func (d *observations) read() ([][]int32, error) {
	const sampleCells = 200_000
	if d.reader.Banner() != "" {
		return nil, d.errorf(0, "this is a matrix; if it holds counts, add --counts")
	}
	for d.cells < sampleCells && d.next() {
		if len(d.head) == 0 {
			d.cornerless = len(d.reader.Text(0)) == 0
		}
		d.head, d.lines = append(d.head, d.appendRow(nil, 0)), append(d.lines, d.reader.Line())
	}
	if len(d.labels) == 0 {
		return nil, d.errorf(0, "the table holds no states")
	}
	l, err := d.findLayout()
	switch {
	case err != nil:
		return nil, err
	case l.long != nil:
		return d.readLong(l)
	}
	return d.readLines(l)
}

// next moves to the next row that has a cell.
func (d *observations) next() bool {
	for d.reader.Next() {
		if d.reader.Len() > 0 {
			d.rows, d.cells = d.rows+1, d.cells+d.reader.Len()
			return true
		}
	}
	return false
}

func (d *observations) checkSize(labels int) error {
	if d.rows > maxRows+1 || d.cells > maxCells || labels > maxLabels { // a header is free
		return d.reader.Errorf("the data are beyond the limit of %d rows, %d cells, and %d states or ids", maxRows, maxCells, maxLabels)
	}
	return nil
}

// appendRow appends the states of the current row, from a column on.
func (d *observations) appendRow(states []int32, first int) []int32 {
	for j := first; j < d.reader.Len(); j++ {
		text := d.reader.Text(j)
		if d.Layout != Letters || isMissing(text) {
			states = append(states, d.state(text))
			continue
		}
		for d.cells--; len(text) > 0; d.cells++ {
			_, size := utf8.DecodeRune(text)
			states, text = append(states, d.state(text[:size])), text[size:]
		}
	}
	return states
}

func isMissing(text []byte) bool {
	switch string(text) {
	case "", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", `\N`, "?", "...":
		return true
	}
	return false
}

func (n *names) state(text []byte) int32 {
	if isMissing(text) {
		return missing
	}
	return n.of(text)
}

// readLines reads a sequence on each line, or one state on each.
func (d *observations) readLines(l layout) ([][]int32, error) {
	var states, ends []int32
	for _, row := range d.head[l.headerRows:] {
		states = append(states, row[min(l.nameColumns, len(row)):]...)
		ends = append(ends, int32(len(states)))
	}
	for d.checkSize(len(d.labels)) == nil && d.next() {
		before := len(states)
		if states = d.appendRow(grown(states), l.margin+l.nameColumns); !l.oneColumn {
			ends = append(grown(ends), int32(len(states)))
		} else if len(states) > before+1 {
			return nil, d.reader.Errorf("this line has several states, though those at the start have one each; --layout lines makes each line a sequence")
		} else if len(states) == before {
			states = append(states, missing)
		}
	}
	if d.How = "a sequence on each line"; l.oneColumn {
		d.How, ends = "one sequence, a state on each line", []int32{int32(len(states))}
	}
	return cutAt(states, ends), d.checkSize(len(d.labels))
}

// grown doubles the room of a list that is full. Append would copy a long one five times over.
func grown[T int32 | float64](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}

func cutAt(states, ends []int32) [][]int32 {
	sequences, start := make([][]int32, len(ends)), int32(0)
	for k, end := range ends {
		sequences[k], start = states[start:end], end
	}
	return sequences
}

// cutAtGaps keeps the stretches between missing values that hold a move.
func (d *observations) cutAtGaps(sequences [][]int32) {
	gaps := 0
	d.Sequences = make([][]int32, 0, len(sequences))
	for _, rest := range sequences {
		for len(rest) > 0 {
			stretch := rest
			if end := slices.Index(rest, missing); end >= 0 {
				stretch = rest[:end]
				gaps++
			}
			if rest = rest[min(len(stretch)+1, len(rest)):]; len(stretch) > 1 {
				d.Sequences = append(d.Sequences, stretch)
			}
		}
	}
	if gaps > 0 {
		d.notef("No move is counted across a state that is missing (empty, NA or ?), of which there are %d.", gaps)
	}
}
