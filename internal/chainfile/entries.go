package chainfile

import (
	"fmt"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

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
