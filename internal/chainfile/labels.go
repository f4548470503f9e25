package chainfile

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/carlo-mc/carlo/internal/table"
)

// keyOf returns what two spellings of a label have in common. R turns a space in the name of a
// column into a point, and puts an X before a number.
func keyOf(label string) string {
	if x, err := strconv.ParseFloat(strings.TrimPrefix(label, "X"), 64); err == nil {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(strings.Trim(label, "*'"))), " ", ".")
}

func (r row) texts() []string {
	texts := make([]string, len(r))
	for j := range texts {
		texts[j] = r.text(j)
	}
	return texts
}

// checkLabels refuses labels that are empty or repeated. line gives the line of each.
func (g *grid) checkLabels(labels []string, kind string, line func(k int) int) error {
	seen := make(map[string]bool, len(labels))
	for k, label := range labels {
		switch {
		case label == "":
			return g.errorf(line(k), "%s %d has no label, though others do", kind, k+1)
		case seen[label]:
			return g.errorf(line(k), "two %ss are labelled %s", kind, table.Quote(label))
		}
		seen[label] = true
	}
	return nil
}

func (g *grid) topLine(int) int { return g.rowLine[0] }

// labelByTop reads a matrix with labels above it and none beside it.
func (g *grid) labelByTop() error {
	n := len(g.top)
	if len(g.side) != n+1 || g.width > n {
		if len(g.side) == n && !all(g.top, isText) {
			return g.unlabelled()
		}
		return g.notSquare(len(g.side)-1, g.width)
	}
	g.states, g.labels, g.lines = n, g.top.texts(), g.rowLine[1:]
	g.move(counting(-1, n+1), counting(0, n))
	return g.checkLabels(g.labels, "column", g.topLine)
}

// labelBySide reads a matrix with labels beside it and none above it.
func (g *grid) labelBySide() error {
	n := len(g.side)
	if g.width > n+1 || max(g.width, g.padded) < n+1 {
		if g.width == n && !isText(g.top[0]) { // most likely a mistyped number
			at := slices.IndexFunc(g.side, func(s string) bool { c := g.top[0]; c.Text = []byte(s); return isText(c) })
			return &table.Error{Name: g.name, Line: g.rowLine[at], Column: 1, Message: table.Quote(g.side[at]) + " is not a number"}
		}
		return g.notSquare(n, g.width-1)
	}
	g.states, g.labels, g.lines = n, g.side, g.rowLine
	g.move(counting(0, n), counting(-1, n+1))
	return g.checkLabels(g.labels, "row", g.line)
}

// label reads a matrix with labels on both sides, which may differ in order. The states are those
// of the rows, then those that have only a column.
func (g *grid) label(header row) error {
	rows, columns := g.side[1:], header.texts()
	columns = append(columns, make([]string, max(g.body-1-len(columns), 0))...)
	if len(rows) == 0 {
		return g.errorf(g.rowLine[0], "there are labels, but no rows below them")
	}
	rowState, columnState := counting(-1, len(rows)+1), slices.Repeat([]int32{-1}, len(columns)+2)
	if g.isTotal(columns, "column", g.to, g.from) {
		columns = columns[:len(columns)-1]
		for len(columns) > 1 && columns[len(columns)-1] == "" && !slices.Contains(g.to, int32(len(columns))) {
			columns = columns[:len(columns)-1]
		}
	}
	if g.isTotal(rows, "row", g.from, g.to) {
		rows, rowState[len(rows)] = rows[:len(rows)-1], -1
	}
	g.lines = slices.Clone(g.rowLine[1 : len(rows)+1])
	if err := g.checkLabels(rows, "row", g.line); err != nil {
		return err
	}
	if err := g.checkLabels(columns, "column", g.topLine); err != nil {
		return err
	}
	if err := g.placeColumns(rows, columns, columnState[1:]); err != nil {
		return err
	}
	g.states = len(g.labels)
	g.hasRow, g.hasColumn = make([]bool, g.states), make([]bool, g.states)
	for _, state := range columnState {
		if state >= 0 {
			g.hasColumn[state] = true
		}
	}
	for i := range rows {
		g.hasRow[i] = true
	}
	if lone := slices.Index(g.hasColumn, false); lone >= 0 && g.states > len(rows) {
		return g.errorf(g.lines[lone], "row %s has no column, and column %s has no row; spell the labels alike, or add a column of zeros",
			table.Quote(rows[lone]), table.Quote(g.labels[len(rows)]))
	}
	g.move(rowState, columnState)
	return nil
}

// placeColumns sets the labels of the states, and the state of each column that has one.
func (g *grid) placeColumns(rows, columns []string, state []int32) error {
	g.labels = slices.Clone(rows)
	matched := match(rows, columns, state)
	if matched == 0 { // as when "from A" is to meet "to A"
		if bareRows, bareColumns := withoutAffixes(rows), withoutAffixes(columns); match(bareRows, bareColumns, state) >= min(len(rows), len(columns)) {
			g.labels, columns, matched = bareRows, bareColumns, len(rows)
		} else if slices.ContainsFunc(counting(0, len(columns)), func(j int32) bool { return state[j] >= 0 && state[j] != j }) {
			return g.errorf(g.rowLine[0], "the columns are labelled only partly like the rows, and in another order; spell the labels alike")
		}
	}
	aside := g.sizeColumn(columns, state, len(rows))
	if matched == 0 && len(rows) == len(columns) {
		g.notef("The columns are not labelled like the rows, so they are taken to be in the same order.")
		copy(state, counting(0, len(rows)))
	}
	for j, label := range columns {
		if state[j] < 0 && j != aside {
			state[j], g.labels, g.lines = int32(len(g.labels)), append(g.labels, label), append(g.lines, 0)
		}
	}
	return nil
}

// match finds the row of each column: by its exact label, or else by another spelling of it.
func match(rows, columns []string, state []int32) (matched int) {
	taken := make([]bool, len(rows))
	for _, key := range []func(string) string{strings.Clone, keyOf} {
		free := map[string]int32{}
		for i, label := range rows {
			if !taken[i] {
				free[key(label)] = int32(i)
			}
		}
		for j, label := range columns {
			if i, ok := free[key(label)]; ok && state[j] < 0 && !taken[i] {
				state[j], taken[i] = i, true
				matched++
			}
		}
	}
	return matched
}

// withoutAffixes removes the words that all the labels begin or end with.
func withoutAffixes(labels []string) []string {
	words := make([][]string, len(labels))
	for k, label := range labels {
		words[k] = strings.FieldsFunc(label, func(c rune) bool { return strings.ContainsRune(" _.:=→()[]", c) })
	}
	shared := func(at func(w []string) string) bool {
		return len(words) > 1 && !slices.ContainsFunc(words, func(w []string) bool { return len(w) < 2 || at(w) != at(words[0]) })
	}
	for shared(func(w []string) string { return w[0] }) {
		for k, w := range words {
			words[k] = w[1:]
		}
	}
	for shared(func(w []string) string { return w[len(w)-1] }) {
		for k, w := range words {
			words[k] = w[:len(w)-1]
		}
	}
	bare := make([]string, len(labels))
	for k, w := range words {
		bare[k] = strings.Join(w, " ")
	}
	return bare
}
