package drawfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A sheet is the columns of one file, as they are found there. [sheet.tidy] makes draws of them.
type sheet struct {
	source   string
	columns  []column
	notes    []string
	headless bool // the file does not name its columns

	axes        axes        // of its arrays, if it has any
	chainLength int         // if they have told it, the draws of each chain, which lie one after another
	codaIndex   []codaEntry // if that is all it holds
}

// A column holds numbers, or text as indices of its labels.
type column struct {
	name   string
	values []float64
	labels []string
}

// unnamed is the name of a variable that its file does not name.
const unnamed = "x"

// notef notes something of the file, whose name begins the sentence.
func (s *sheet) notef(format string, args ...any) {
	s.notes = append(s.notes, s.source+" "+fmt.Sprintf(format, args...))
}

func (s *sheet) rows() int {
	if len(s.columns) == 0 {
		return 0
	}
	return len(s.columns[0].values)
}

// find returns the place of the first of the wanted columns that is present, or -1.
func (s *sheet) find(wanted ...string) int {
	for _, name := range wanted {
		if j := slices.IndexFunc(s.columns, func(c column) bool { return c.isCalled(name) }); j >= 0 {
			return j
		}
	}
	return -1
}

// take removes a column and returns it.
func (s *sheet) take(j int) column {
	c := s.columns[j]
	s.columns = slices.Delete(s.columns, j, j+1)
	return c
}

// numberColumns names the columns x, or x[1], x[2] and so on.
func (s *sheet) numberColumns() {
	shape := []int{len(s.columns)}
	if len(s.columns) == 1 {
		shape = nil
	}
	for j := range s.columns {
		s.columns[j].name = elementName(unnamed, shape, j)
	}
}

// isCalled ignores letter case, and a mark as in "Chain #" or "Iter.".
func (c column) isCalled(name string) bool {
	return strings.EqualFold(strings.TrimRight(c.name, " #."), name)
}

// at returns a value of the column, or 0 if the column is absent.
func (c column) at(row int) float64 {
	if c.values == nil {
		return 0
	}
	return c.values[row]
}

// label spells the value of a row.
func (c column) label(row int) string {
	if x := c.at(row); c.labels != nil && !math.IsNaN(x) {
		return c.labels[int(x)]
	}
	return fmt.Sprintf("%.0f", c.at(row))
}

func (c column) isWhole() bool {
	for _, x := range c.values {
		if isFraction(x) {
			return false
		}
	}
	return true
}

// startsWithFraction tells a variable from a numbering, in which a later slip or a gap is an error.
func (c column) startsWithFraction() bool { return isFraction(c.values[0]) && !math.IsNaN(c.values[0]) }

func isFraction(x float64) bool { return x != float64(int64(x)) }

// sortRows puts the rows of the sheet, and of the keys, which are not among its columns, in the order
// of the keys. Rows that tie stay in their order.
func (s *sheet) sortRows(keys ...*column) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(c *column) bool { return c.values == nil })
	compare := func(a, b int32) int {
		for _, key := range keys {
			if order := cmp.Compare(key.values[a], key.values[b]); order != 0 {
				return order
			}
		}
		return 0
	}
	order := make([]int32, s.rows())
	for row := range order {
		order[row] = int32(row)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compare(a, b), int(a-b)) })
	for j := range s.columns {
		keys = append(keys, &s.columns[j])
	}
	old := make([]float64, len(order))
	for _, c := range keys {
		copy(old, c.values)
		for row, from := range order {
			c.values[row] = old[from]
		}
	}
}
