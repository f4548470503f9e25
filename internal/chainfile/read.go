// Package chainfile reads Markov chains, and the data to fit them to, as people write them down.
// Whatever it had to decide, it says.
package chainfile

import (
	"fmt"
	"strings"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

// maxEntries is the most entries other than 0 that a matrix may have.
const maxEntries = 200_000_000

// The layouts, as --layout names them.
const (
	Matrix  = "matrix"
	Edges   = "edges"
	Lines   = "lines"
	Long    = "long"
	Letters = "letters"
)

// The orientations, as --from names them.
const (
	Rows    = "rows"
	Columns = "columns"
)

// Options settle what a file leaves open. The zero value detects all but Counts.
type Options struct {
	Table   table.Options
	Layout  string
	From    string // whether the moves from a state are in its row or in its column
	Counts  bool
	Columns []string // the names of the id, time and state columns of a long table
}

// A Reading is what a file held, and how it was understood.
type Reading struct {
	Chain     *markov.Chain
	Fit       *markov.Fit // if it held counts or sequences
	Sequences [][]int32
	From      string   // Rows or Columns
	How       string   // such as "a matrix whose rows sum to 1"
	Notes     []string // sentences on what was assumed or mended
}

func (r *Reading) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// ReadChain reads a chain from a path, from "-", or from text such as "0.9 0.1; 0.5 0.5".
func ReadChain(source string, o Options) (*Reading, error) {
	r, err := open(source, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	e := &entries{Options: o, name: r.Name()}
	if r.Banner() != "" {
		err = e.readMarket(r)
	} else {
		err = e.readTable(newRows(r))
	}
	if r.Err() != nil {
		err = r.Err()
	}
	if err == nil {
		err = e.finish()
	}
	if err != nil {
		return nil, err
	}
	return new(e.Reading), nil // a copy, which lets the rest be freed
}

func (e *entries) readTable(r *rows) error {
	if len(r.ahead) == 0 {
		return e.errorf(0, "the table is empty")
	}
	if e.Layout == Edges || e.Layout == "" && looksLikeEdges(r.ahead, e.Counts) {
		return e.readEdges(r)
	}
	return e.readGrid(r)
}

// entries are the numbers of a matrix, on their way to being a chain.
type entries struct {
	Options
	Reading
	name     string
	states   int
	labels   []string
	from, to []int32
	values   []float64
	digits   []digits // of the first entries, which were read with care

	hasRow, hasColumn []bool // for each state; nil if all do
	lines             []int  // of each state's row, if known
}

// digits describes how a number was written: it is the worth of its last digit.
type digits struct {
	step  float32
	whole bool
}

func (e *entries) errorf(line int, format string, args ...any) error {
	return &table.Error{Name: e.name, Line: line, Message: fmt.Sprintf(format, args...)}
}

// reserve makes room for the entries that a file promises, as far as a promise can be trusted.
func (e *entries) reserve(n int) {
	n = min(n, 1<<24)
	e.from, e.to, e.values = vector.Large[int32](n)[:0], vector.Large[int32](n)[:0], vector.Large[float64](n)[:0]
}

// careful reports whether the table is still small enough to note how each number was written.
func (e *entries) careful() bool { return len(e.values) == len(e.digits) && len(e.digits) < 5000 }

func (e *entries) add(from, to int32, value float64) {
	e.from, e.to, e.values = append(e.from, from), append(e.to, to), append(e.values, value)
}

// addNumber keeps a zero only if it is written like 0.00, which may hide something.
func (e *entries) addNumber(from, to int32, n table.Number) {
	if n.Value == 0 && (n.Step == 0 || n.Whole && !n.Percent) {
		return
	}
	if e.careful() {
		e.digits = append(e.digits, digits{float32(n.Step), n.Whole && !n.Percent})
	}
	e.add(from, to, n.Value)
}

func (e *entries) checkSize(line int) error {
	if len(e.values) > maxEntries {
		return e.errorf(line, "there are more entries than the limit of %d", maxEntries)
	}
	return nil
}

func (e *entries) label(state int) string {
	if e.labels == nil {
		return fmt.Sprint(state + 1)
	}
	return e.labels[state]
}

func (e *entries) line(state int) int {
	if e.lines == nil {
		return 0
	}
	return e.lines[state]
}

// finish turns the entries into a chain.
func (e *entries) finish() (err error) {
	if err := e.checkValues(); err != nil {
		return err
	}
	if err := e.orient(); err != nil {
		return err
	}
	if e.Reading.From == Columns {
		e.from, e.to, e.hasRow = e.to, e.from, e.hasColumn
	}
	m := sparse.FromEntries(e.states, e.from, e.to, e.values)
	if e.Counts {
		if e.Fit, err = markov.FitSparseCounts(m.Start, m.To, m.P, e.labels); err != nil {
			return e.errorf(0, "%v", err)
		}
		e.Chain = e.Fit.Chain
		e.noteNoData()
		return nil
	}
	var absorbing []int
	for i := range m.Len() {
		_, p := m.Row(i)
		if sum := vector.Sum(p); len(p) == 0 {
			absorbing = append(absorbing, i)
		} else if !sparse.IsOne(sum, len(p)) {
			m.DivideRow(i, sum)
		}
	}
	if len(absorbing) > 0 {
		e.notef("No moves are given from %s, so the chain is taken to stay there: absorbing.", List(absorbing, e.label))
	}
	m = m.Absorbing(absorbing)
	e.Chain, err = markov.NewSparse(m.Start, m.To, m.P, e.labels)
	return err
}

func (r *Reading) noteNoData() {
	if len(r.Fit.NoData) > 0 {
		r.notef("There is no data for the row of %s: no move from there was seen, so it is taken as absorbing.", List(r.Fit.NoData, r.Chain.Label))
	}
}

// List names a few states, and counts the rest.
func List(states []int, label func(int) string) string {
	const most = 8
	var names []string
	for _, i := range states[:min(len(states), most)] {
		names = append(names, label(i))
	}
	if len(states) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-2], ", "), len(states)-most+2)
	}
	return strings.Join(names, ", ")
}
