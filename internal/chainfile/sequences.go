package chainfile

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// The limits on data.
const maxRows, maxCells = 30_000_000, 100_000_000

// missing stands for a cell that is empty or says NA.
const missing = -1

// observations are the cells of a table of data, each as the number of its text.
type observations struct {
	Options
	Reading
	names
	name  string
	rows  [][]int32
	lines []int32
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
	return readData(r, o)
}

func readData(r *table.Reader, o Options) (*Reading, error) {
	d := &observations{Options: o, name: r.Name()}
	if r.Banner() != "" {
		return nil, d.errorf(-1, "this is a matrix; if it holds counts, add --counts")
	}
	if err := d.read(r); err != nil {
		return nil, err
	}
	if len(d.labels) == 0 {
		return nil, d.errorf(-1, "the table holds no states")
	}
	sequences, err := d.arrange()
	if err != nil {
		return nil, err
	}
	labels := d.mergeSpellings(d.renumber(true, sequences...), sequences...)
	d.cutAtGaps(sequences)
	if len(d.Sequences) == 0 {
		return nil, d.errorf(-1, "the data hold no move from one state to the next")
	}
	if d.Fit, err = markov.FitSequences(d.Sequences, len(labels), labels); err != nil {
		return nil, d.errorf(-1, "%v", err)
	}
	d.Chain, d.Reading.From = d.Fit.Chain, Rows
	d.noteNoData()
	return &d.Reading, nil
}

// errorf names the line of a row, unless that is -1.
func (d *observations) errorf(row int, format string, args ...any) error {
	e := &table.Error{Name: d.name, Message: fmt.Sprintf(format, args...)}
	if row >= 0 {
		e.Line = int(d.lines[row])
	}
	return e
}

func (d *observations) read(r *table.Reader) error {
	var cells, ends []int32
	for r.Next() {
		for i := range r.Len() {
			cells = d.appendCell(cells, r.Cell(i).Text)
		}
		if len(cells) > maxCells || len(ends) > maxRows || len(d.labels) > markov.MaxStates {
			return r.Errorf("the data are beyond the limit of %d rows and %d cells, %d of them different", maxRows, maxCells, markov.MaxStates)
		}
		if r.Len() > 0 {
			ends, d.lines = append(ends, int32(len(cells))), append(d.lines, int32(r.Line()))
		}
	}
	d.rows = make([][]int32, len(ends))
	start := int32(0)
	for i, end := range ends {
		d.rows[i], start = cells[start:end], end
	}
	return r.Err()
}

func (d *observations) appendCell(cells []int32, text []byte) []int32 {
	switch string(text) {
	case "", "NA", "NaN", "nan", "N/A", "#N/A", "?":
		return append(cells, missing)
	case ">", "->", "→":
		return cells
	}
	if d.Layout != Letters {
		return append(cells, d.of(text))
	}
	for len(text) > 0 {
		_, size := utf8.DecodeRune(text)
		cells, text = append(cells, d.of(text[:size])), text[size:]
	}
	return cells
}

func (d *observations) text(id int32) string {
	if id == missing {
		return ""
	}
	return d.labels[id]
}

// arrange finds the layout, and returns the sequences.
func (d *observations) arrange() ([][]int32, error) {
	if d.Layout == Lines || d.Layout == Letters {
		d.How = "a sequence on each line"
		return d.rows, nil
	}
	uses, width := make([]int32, len(d.labels)), 0
	for _, row := range d.rows {
		width = max(width, len(row))
		for _, id := range row {
			if id != missing {
				uses[id]++
			}
		}
	}
	// Names, unlike states, come once.
	recurs := func(id int32) bool { return id != missing && uses[id] > 1 }
	repeats := slices.ContainsFunc(uses, func(n int32) bool { return n > 2 })
	headed := len(d.rows) > 1 && repeats && !slices.ContainsFunc(d.rows[0], recurs)
	if columns, err := d.longColumns(headed, width); err != nil || columns != nil {
		if err != nil {
			return nil, err
		}
		return d.readLong(*columns)
	}
	if err := d.refuseCounts(width); err != nil {
		return nil, err
	}
	if headed || d.named(fromNames) >= 0 && d.named(toNames) >= 0 && width == 2 {
		d.notef("Line %d is taken as a header, since nothing in it comes again; --layout lines keeps it.", d.lines[0])
		d.rows = d.rows[1:]
	}
	if width == 1 {
		if !repeats && len(d.labels[0]) > 3 {
			return nil, d.errorf(-1, "each line has one word, and hardly any comes twice; if each letter is a state, give --layout letters")
		}
		d.How = "one sequence, a state on each line"
		return [][]int32{slices.Concat(d.rows...)}, nil
	}
	if len(d.rows) > 2 && width > 2 && repeats && !slices.ContainsFunc(d.rows, func(row []int32) bool { return len(row) == 0 || recurs(row[0]) }) ||
		headed && len(d.rows) > 0 && d.hasIDs() {
		d.notef("The first cell of each line is taken as its name; --layout lines keeps it.")
		for i, row := range d.rows {
			d.rows[i] = row[min(1, len(row)):]
		}
	}
	if headed && d.columnsShareNothing() {
		return nil, d.errorf(-1, "no value is in two columns, so the lines are not sequences; name the columns, as in --columns ,time,state, or give --layout lines")
	}
	d.How = "a sequence on each line"
	return d.rows, nil
}

// columnsShareNothing reports whether each value keeps to one column, as in a table of records.
func (d *observations) columnsShareNothing() bool {
	columnOf := make([]int32, len(d.labels)) // from 1
	for _, row := range d.rows {
		for j, id := range row {
			if id == missing {
				continue
			}
			if columnOf[id] != 0 && columnOf[id] != int32(j+1) && !d.isNumeric(id) {
				return false
			}
			columnOf[id] = int32(j + 1)
		}
	}
	// Numbers may meet by chance, so they count only in a table of nothing else.
	return len(d.rows) > 2 && slices.ContainsFunc(d.rows[0], func(id int32) bool { return id != missing && !d.isNumeric(id) })
}

// hasIDs reports whether the header that was dropped began like that of a column of names.
func (d *observations) hasIDs() bool { return among(d.labels[0], idNames) }

// named returns the place in the first row of one of a list of names, or -1.
func (d *observations) named(list string) int {
	const widest = 100
	if len(d.rows[0]) > widest {
		return -1
	}
	return slices.IndexFunc(d.rows[0], func(id int32) bool { return among(d.text(id), list) })
}

// refuseCounts stops a table of counts from passing for sequences of numbered states.
func (d *observations) refuseCounts(width int) error {
	n, numbers, largest := len(d.rows), 0, 0.0
	for _, label := range d.labels {
		if x, size := table.ScanNumber([]byte(label)); size == len(label) {
			numbers, largest = numbers+1, max(largest, x)
		}
	}
	labelled := n > 2 && len(d.rows[1]) > 1 && len(d.rows[0]) > 1 && numbers > 0 && !slices.ContainsFunc(d.rows[1:], func(row []int32) bool {
		return len(row) < 2 || !slices.Contains(d.rows[0], row[0]) || slices.Contains(row[1:], row[0]) && numbers < len(d.labels)
	}) && width-n <= 1 && n <= width && (numbers < len(d.labels) || d.rows[0][0] == missing)
	square := n > 1 && (width == n || width == n-1 && numbers < len(d.labels)) && (numbers > width || largest > float64(width)) && numbers+width >= len(d.labels)
	listed := width == 3 && (d.named(fromNames) >= 0 && d.named(toNames) >= 0 || numbers > 0 && d.onlyLastIsNumeric())
	if labelled || square || listed {
		return d.errorf(-1, "this looks like a table of counts: add --counts if it is, or --layout lines if each line is a sequence")
	}
	return nil
}

func (d *observations) isNumeric(id int32) bool {
	_, size := table.ScanNumber([]byte(d.text(id)))
	return size > 0 && size == len(d.text(id))
}

func (d *observations) onlyLastIsNumeric() bool {
	return len(d.rows) > 1 && !slices.ContainsFunc(d.rows[1:], func(row []int32) bool {
		return len(row) != 3 || d.isNumeric(row[0]) || d.isNumeric(row[1]) || !d.isNumeric(row[2])
	})
}

// cutAtGaps keeps the stretches between missing values that hold a move.
func (d *observations) cutAtGaps(sequences [][]int32) {
	gaps := 0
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
