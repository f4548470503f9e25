package data

import (
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/internal/table"
)

// A column is the numbers beneath one name of a table.
type column struct {
	Array
	name  string
	fault error // the first cell that is not a number
	gap   error // the first empty cell, which is a fault if a number follows
}

// A sheet is a table being read.
type sheet struct {
	*table.Reader
	columns    []*column
	names      []string
	headerLine int
	width      int  // of the header, whose last cells may be empty
	rowNames   bool // the first column numbers the rows, and has no header
	rows       int
	jumps      []jump
}

// A jump is a row that is not on the line after the row before.
type jump struct{ row, line int }

// readTable reads a table whose first row names its columns. Messages call it by name.
func readTable(name string, input io.Reader, o table.Options) (*Set, error) {
	o.Header = true
	r, err := table.NewReader(name, input, o)
	if err != nil {
		return nil, err
	}
	s := &sheet{Reader: r}
	if err := s.readHeader(); err != nil {
		return nil, err
	}
	var row []float64
	for line := -1; r.Next(); s.rows, line = s.rows+1, r.Line() {
		if s.rows == 0 {
			s.addColumns()
			row = make([]float64, len(s.columns))
		}
		if r.Line() != line+1 {
			s.jumps = append(s.jumps, jump{s.rows, r.Line()})
		}
		if err := s.readRow(row); err != nil {
			return nil, err
		}
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	if s.rows == 0 {
		return nil, fmt.Errorf("%s: the table has names but no rows", name)
	}
	return s.set(), nil
}

func (s *sheet) readHeader() error {
	const maxColumns = 1 << 20
	names, err := s.Header()
	switch {
	case err != nil:
		return err
	case len(names) > maxColumns:
		return s.Errorf("the table has more than the limit of %d columns", maxColumns)
	}
	s.names, s.headerLine, s.width = names, s.Line(), s.Width()
	for i := range names {
		if !s.Cell(i).IsNumber() {
			return nil
		}
	}
	return s.Errorf("the first row must name the columns after the program's variables, but holds numbers")
}

// addColumns looks at the first row. R's write.table numbers the rows in a column that has no header,
// but between commas one cell too many may have come from a decimal comma.
func (s *sheet) addColumns() {
	if s.rowNames = s.Len() == s.width+1 && s.Separator() != ',' && s.Cell(0).String() == "1"; s.rowNames {
		s.names, s.width = slices.Insert(s.names, 0, ""), s.width+1
	}
	for i, name := range s.names {
		at := s.Cell(i).Column
		place := func(line int) string { return fmt.Sprintf("%s, line %d, column %d", s.Name(), line, at) }
		s.columns = append(s.columns, &column{name: name, Array: Array{
			FirstReal: -1, Loose: true, Origin: place(s.headerLine),
			cell: func(row int) string { return place(s.lineOf(row)) },
		}})
	}
}

func (s *sheet) lineOf(row int) int {
	i := sort.Search(len(s.jumps), func(i int) bool { return s.jumps[i].row > row }) - 1
	if i < 0 {
		return s.Line()
	}
	return s.jumps[i].line + row - s.jumps[i].row
}

func (s *sheet) readRow(row []float64) error {
	if (s.rows+1)*len(row) > MaxNumbers {
		return s.Errorf("the table has more than the limit of %d cells", MaxNumbers)
	}
	if s.rowNames && (s.Width() < s.width || s.Cell(0).String() != strconv.Itoa(s.rows+1)) {
		return s.Errorf("the header names %d columns, but the rows above have one more; if the first holds row names, give it a name too", s.width-1)
	}
	if n, ok := s.Plain(row); ok && n == len(row) {
		for i, c := range s.columns {
			c.add(row[i])
		}
		return nil
	}
	if n := s.Len(); n > s.width {
		return s.Errorf("the row has %d cells, but the header names %d; if the first column holds row names, give it a name too", n, len(row))
	}
	for i, c := range s.columns {
		if c.fault == nil {
			c.read(s.Cell(i))
		}
	}
	return s.Err()
}

func (c *column) add(x float64) {
	if c.fault == nil {
		c.fault = c.gap
		c.push(x, whole(x))
	}
}

func (c *column) read(cell table.Cell) {
	if len(cell.Text) == 0 {
		if c.gap == nil {
			c.gap = cell.Errorf("the cell of %s is empty; Stan's data have no missing values", c.name)
		}
		return
	}
	switch text := string(cell.Text[:min(len(cell.Text), len("false")+1)]); {
	case text[0] > '9' && strings.EqualFold(text, "true"):
		c.add(1)
	case text[0] > '9' && strings.EqualFold(text, "false"):
		c.add(0)
	default:
		if x, err := cell.Float(); err != nil {
			c.fault = fmt.Errorf("%w (in %s)", err, c.name)
		} else {
			c.add(x)
		}
	}
}

func (s *sheet) set() *Set {
	set := &Set{}
	for _, c := range s.columns {
		c.Shape = []int{len(c.Values)}
		if set.has(c.name) {
			c.fault = givenTwice(c.name, set.entries[c.name].array, &c.Array)
		}
		if c.name != "" {
			set.store(c.name, entry{array: &c.Array, fault: c.fault, column: c})
		}
	}
	return set
}
