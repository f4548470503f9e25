package chainfile

import (
	"maps"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

const (
	fromNames   = "from source src origin fromstate statefrom current currentstate start"
	toNames     = "to target dst dest destination tostate stateto next nextstate end"
	chanceNames = "p prob probability"
	countNames  = "count counts n freq frequency weight value"
)

func findColumn(header row, list string) int {
	return slices.IndexFunc(header, func(c table.Cell) bool { return among(c.String(), list) })
}

// looksLikeEdges tells a list of from, to and probability from a matrix that is three cells wide.
func looksLikeEdges(first []row, counts bool) bool {
	header := first[0]
	if names := header.texts(); len(first) > 1 && all(header[1:], isText) && len(header) > 1 && all(first[1:], func(r row) bool { return slices.Contains(names, r.text(0)) }) {
		return false // the labels beside it are those above it
	}
	if from := findColumn(header, fromNames); from >= 0 && findColumn(header, toNames) >= 0 && !among(header.text(from), "start current") {
		return true
	}
	if all(header, isText) {
		first = first[1:]
	}
	named, numbered, fractions, stochastic := true, true, true, len(first) == 3
	var columns [3]float64
	for _, r := range first {
		if len(r) != 3 || isText(r[2]) {
			return false
		}
		from, wholeFrom := whole(r[0])
		to, wholeTo := whole(r[1])
		p, _ := valueOf(r[2])
		named, numbered = named && (isText(r[1]) || wholeTo), numbered && wholeFrom && wholeTo
		fractions, stochastic = fractions && p.Value > 0 && p.Value <= 1, stochastic && math.Abs(from+to+p.Value-1) < mostSlack
		columns = [3]float64{columns[0] + from, columns[1] + to, columns[2] + p.Value}
	}
	switch {
	case named && slices.ContainsFunc(first, func(r row) bool { return isText(r[1]) }):
		return true
	case !numbered || len(first) < 2 || len(first) == 4 && isNumbering(first[0], whole):
		return false
	}
	return len(first) > 3 || fractions && !stochastic && !counts && columns != [3]float64{1, 1, 1}
}

// fitsBothLayouts reports whether a table with the shape of a 3×3 matrix also lists distinct moves
// among numbered states, each of which is both left and entered.
func fitsBothLayouts(rows []row) bool {
	from, to, moves := map[string]bool{}, map[string]bool{}, map[[2]string]bool{}
	for _, r := range rows {
		if len(r) != 3 {
			return false
		}
		from[r.text(0)], to[r.text(1)], moves[[2]string{r.text(0), r.text(1)}] = true, true, true
	}
	return len(rows) >= 3 && len(moves) == len(rows) && maps.Equal(from, to)
}

// edgeColumns returns where from, to and the value are, and whether the first row names them. The
// value may be at -1: each row then counts once.
func edgeColumns(first []row, counts bool) (columns [3]int, named bool) {
	header := first[0]
	from, to, value := findColumn(header, fromNames), findColumn(header, toNames), findColumn(header, chanceNames)
	if count := findColumn(header, countNames); count >= 0 && (counts || value < 0) {
		value = count
	}
	if named = from >= 0 && to >= 0; !named {
		from, to, value, named = 0, 1, 2, len(header) > 2 && isText(header[2])
	} else if value < 0 {
		value = slices.IndexFunc(header, func(c table.Cell) bool {
			return len(c.Text) > 0 && c.Column != header[from].Column && c.Column != header[to].Column
		})
	}
	if counts && len(header) == 2 {
		value = -1
	} else if value < 0 && !counts {
		value = len(header)
	}
	return [3]int{from, to, value}, named
}

func (e *entries) readEdges(r *rows) error {
	columns, named := edgeColumns(r.ahead, e.Counts)
	width := max(len(r.ahead[0]), slices.Max(columns[:])+1)
	if named {
		r.next()
	}
	var states names
	for numbers := make([]float64, width); r.next(); {
		// A label that is no plain number, even 07, ends the quick way.
		n, plain := 0, r.isFresh() && !e.careful() && states.byText == nil && columns[2] >= 0
		if plain {
			n, plain = r.Plain(numbers)
		}
		if from, to := numbers[columns[0]], numbers[columns[1]]; plain && n == width && isSmall(from) && isSmall(to) {
			e.add(states.ofNumber(from), states.ofNumber(to), numbers[columns[2]])
		} else if err := e.addEdge(r.row(), columns, width, &states); err != nil {
			return err
		}
		if len(states.labels) > markov.MaxStates || len(e.values) > maxEntries {
			return r.Errorf("the list is beyond the limit of %d states and %d entries", markov.MaxStates, maxEntries)
		}
	}
	e.labels = e.mergeSpellings(states.renumber(false, e.from, e.to), e.from, e.to)
	if e.states, e.How = len(e.labels), "a list of moves"; e.states == 0 {
		return e.errorf(0, "the list has no moves")
	}
	if e.Options.From == "" {
		e.Options.From = Rows
	}
	e.hasRow, e.hasColumn = make([]bool, e.states), make([]bool, e.states)
	for k := range e.from {
		e.hasRow[e.from[k]], e.hasColumn[e.to[k]] = true, true
	}
	return nil
}

func (e *entries) addEdge(cells row, columns [3]int, width int, states *names) (err error) {
	if len(cells) == 0 {
		return nil
	}
	if len(cells) <= slices.Max(columns[:]) || len(cells) > width || len(cells[columns[0]].Text) == 0 || len(cells[columns[1]].Text) == 0 {
		return e.errorf(cells[0].Line, "expected a move: two states and a probability; for a matrix, give --layout matrix")
	}
	value := table.Number{Value: 1}
	if columns[2] >= 0 {
		if value, err = valueOf(cells[columns[2]]); err != nil {
			return err
		}
		if !isEntry(value.Value) {
			return cells[columns[2]].Errorf("row %s has %v, where a number of 0 or more was expected", cells[columns[0]], value.Value)
		}
	}
	if value.Value == 0 {
		value = table.Number{Step: math.SmallestNonzeroFloat64} // kept, since it names its states
	}
	e.addNumber(states.of(cells[columns[0]].Text), states.of(cells[columns[1]].Text), value)
	return nil
}
