package chainfile

import (
	"bytes"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/table"
)

// A grid is a table read as numbers, before it is known whether its first row and column are labels.
// Its entries are numbered by its own rows and columns.
type grid struct {
	*entries
	top     row      // the first row
	side    []string // the first cell of each row
	rowLine []int
	width   int  // up to the last cell that is not empty
	padded  int  // with empty cells
	body    int  // width, leaving out the first row
	worded  bool // the first column has text below the first row
}

// maxSide bounds the rows and columns of a table; larger chains come as lists of moves.
const maxSide = 100_000

func (e *entries) readGrid(r *rows) error {
	g := &grid{entries: e, top: r.ahead[0], padded: r.width}
	if last := r.ahead[len(r.ahead)-1]; len(last) > 100 && len(last) <= maxSide {
		filled := len(slices.DeleteFunc(slices.Clone(last), func(c table.Cell) bool { n, _ := valueOf(c); return n.Value == 0 }))
		if (filled-1)*(len(last)-1) > maxEntries {
			return e.errorf(last[0].Line, "a matrix with rows this full is beyond the limit of %d entries other than 0", maxEntries)
		}
		e.reserve((filled + 2) * (len(last) + 1))
	}
	for numbers := make([]float64, min(r.width, maxSide)); r.next(); {
		if !g.addPlain(r, numbers) {
			if err := g.addCells(r.row()); err != nil {
				return err
			}
		}
		if len(g.side) > maxSide || g.width > maxSide {
			return e.errorf(r.Line(), "the table is beyond the limit of %d rows and columns; give a list of moves", maxSide)
		}
		if err := e.checkSize(r.Line()); err != nil {
			return err
		}
	}
	e.How = "a matrix"
	return g.interpret()
}

func (g *grid) addRow(label string, line, width int) int32 {
	if g.width = max(g.width, width); len(g.side) > 0 {
		g.body = max(g.body, width)
	}
	g.side, g.rowLine = append(g.side, label), append(g.rowLine, line)
	return int32(len(g.side) - 1)
}

// addPlain adds a row of a large table the quick way, if it is a label or a number, then numbers.
func (g *grid) addPlain(r *rows, numbers []float64) bool {
	if g.careful() || !r.isFresh() || len(numbers) < 2 {
		return false
	}
	label, n, ok := r.Labelled(numbers[1:])
	if !ok || n == 0 {
		return false
	}
	if numbers[0], ok = r.Float(label); !ok && !g.worded {
		return false
	}
	i := g.addRow(string(table.Label(label)), r.Line(), n+1)
	for j, x := range numbers[:n+1] {
		if x != 0 {
			g.add(i, int32(j), x)
		}
	}
	return true
}

func (g *grid) addCells(cells row) error {
	if len(cells) == 0 {
		return nil
	}
	if g.isFootnote(cells) {
		g.notef("Line %d, %s, is taken as a remark and left out.", cells[0].Line, table.Quote(cells[0].Text))
		return nil
	}
	i := g.addRow(cells.text(0), cells[0].Line, len(cells))
	for j, c := range cells {
		n, err := valueOf(c)
		switch {
		case err == nil:
			g.addNumber(i, int32(j), n)
		case c.IsNumber() || i > 0 && j > 0:
			return err
		case i > 0:
			g.worded = true
		}
	}
	return nil
}

// isFootnote recognises a lone piece of text, or a line such as "Source: a survey, 2020".
func (g *grid) isFootnote(cells row) bool {
	first := cells[0]
	lead, _, colon := bytes.Cut(first.Text, []byte(":"))
	introduced := colon && among(string(lead), "source sources note notes")
	return len(g.side) > 0 && isText(first) && (len(cells) == 1 || introduced) &&
		!slices.ContainsFunc(g.top, func(c table.Cell) bool { return bytes.EqualFold(c.Text, first.Text) })
}

// interpret decides which of the first row and the first column are labels.
func (g *grid) interpret() error {
	switch top := g.top; {
	case slices.ContainsFunc(top[1:], isText) || len(top) == 1 && isText(top[0]):
		return g.withWordsAbove()
	case g.worded && (len(top[0].Text) == 0 || len(g.side) == g.width && isNumbering(top[1:], whole)):
		return g.label(top[1:])
	case g.worded, isText(top[0]) && len(g.side) == 1:
		return g.labelBySide()
	}
	return g.withNumbersOnly()
}

// withWordsAbove finds whether the header has a corner, and whether the rows have labels too.
func (g *grid) withWordsAbove() error {
	top := g.top
	blank, first := len(top[0].Text) == 0, keyOf(top.text(0))
	corner := blank || len(top) >= g.body && !slices.ContainsFunc(g.side[1:], func(s string) bool { return keyOf(s) == first })
	switch {
	case corner && (g.worded || blank || len(g.side) <= len(top) && g.sideIsIn(top[1:])):
		return g.label(top[1:])
	case g.worded || g.body == len(top)+1:
		return g.label(top)
	}
	return g.labelByTop()
}

// withNumbersOnly reads a table that has no word, unless in its corner. Numbers are labels only
// where the table would be no transition matrix with them.
func (g *grid) withNumbersOnly() error {
	top, rows := g.top, len(g.side)
	cornerAndNumbers := len(top) > 1 && (g.sideIsIn(top[1:]) || isNumbering(top[1:], whole))
	switch {
	case cornerAndNumbers && (isText(top[0]) || len(top[0].Text) == 0 && !g.isStochastic()):
		return g.label(top[1:])
	case isText(top[0]) && rows == g.width+1:
		return g.labelByTop()
	case len(top) == g.body-1 && rows == g.body && g.sideIsIn(top) && !g.isStochastic(): // no corner
		return g.label(top)
	case rows == g.width+1 && len(top) == g.width && (g.padded != rows || !g.isStochastic() || isNumbering(top, whole)) && areDistinctIntegers(top):
		return g.labelByTop()
	}
	return g.unlabelled()
}

func areDistinctIntegers(cells row) bool {
	seen := map[float64]bool{}
	for _, c := range cells {
		if x, ok := whole(c); ok {
			seen[x] = true
		}
	}
	return len(seen) == len(cells)
}

// sideIsIn reports whether each row below the first begins with another cell of a header.
func (g *grid) sideIsIn(header row) bool {
	free := map[string]bool{}
	for _, label := range header.texts() {
		free[keyOf(label)] = true
	}
	for _, label := range g.side[1:] {
		if !free[keyOf(label)] || label == "" {
			return false
		}
		delete(free, keyOf(label))
	}
	return len(g.side) > 1
}

// isStochastic reports whether the whole grid, labels and all, could be a transition matrix.
func (g *grid) isStochastic() bool {
	n := len(g.side)
	return g.width <= n && slices.ContainsFunc([]float64{1, 100}, func(scale float64) bool {
		isOff := func(sum float64) bool { return !(math.Abs(sum/scale-1) <= mostSlack) }
		return !slices.ContainsFunc(g.sums(g.from, n), isOff) || !slices.ContainsFunc(g.sums(g.to, n), isOff)
	})
}

func (g *grid) unlabelled() error {
	if at := slices.IndexFunc(g.top, isText); at >= 0 {
		_, err := valueOf(g.top[at])
		return err
	}
	n := len(g.side)
	margin := max(g.width-n, 0)
	if max(g.width, g.padded) < n || slices.ContainsFunc(g.to, func(j int32) bool { return int(j) < margin }) || g.side[0] != "" && margin > 0 {
		return g.notSquare(n, g.width)
	}
	g.states, g.lines = n, g.rowLine
	if margin > 0 {
		g.move(counting(0, n), counting(-margin, g.width))
	}
	return nil
}

func (g *grid) notSquare(rows, columns int) error {
	if rows == 0 {
		return g.errorf(0, "expected a matrix of numbers, but there is only one row, and it holds text")
	}
	return g.errorf(0, "the matrix has %d rows and %d columns, but must be square; label both if a state has no row, or give --layout edges for a list of moves", rows, columns)
}

func counting(first, n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(first + i)
	}
	return list
}

// move gives each entry the states of its row and column, and drops it if either is negative.
func (g *grid) move(rowState, columnState []int32) {
	kept, spelt := 0, 0
	for k, value := range g.values {
		i, j := rowState[g.from[k]], columnState[g.to[k]]
		if i < 0 || j < 0 {
			continue
		}
		if k < len(g.digits) {
			g.digits[spelt] = g.digits[k]
			spelt++
		}
		g.from[kept], g.to[kept], g.values[kept] = i, j, value
		kept++
	}
	g.from, g.to, g.values, g.digits = g.from[:kept], g.to[:kept], g.values[:kept], g.digits[:spelt]
}
