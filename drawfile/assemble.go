package drawfile

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/table"
)

// A chain is a run of rows of a sheet.
type chain struct {
	sheet        *sheet
	name         string // for messages
	first, draws int
}

// assemble joins the chains of the sheets into one table.
func assemble(sheets []*sheet, given axes, o ReadOptions) (*draws.Table, error) {
	var chains []chain
	for _, s := range sheets {
		own, err := s.tidy(given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.source, err)
		}
		if err := s.arrangeLike(sheets[0]); err != nil {
			return nil, err
		}
		chains = append(chains, own...)
		for _, note := range s.notes {
			if o.OnNote != nil {
				o.OnNote(note)
			}
		}
	}
	byLength := func(a, b chain) int { return a.draws - b.draws }
	shortest, longest := slices.MinFunc(chains, byLength), slices.MaxFunc(chains, byLength)
	if shortest.draws != longest.draws && !o.Trim {
		return nil, fmt.Errorf("the chains differ in length: %s has %d draws, but %s has %d; --trim cuts them to the shortest",
			shortest.name, shortest.draws, longest.name, longest.draws)
	}
	t := &draws.Table{Chains: len(chains), Draws: shortest.draws}
	for j, c := range sheets[0].columns {
		joined := draws.Column{Name: c.name, Values: c.values}
		if len(sheets) > 1 || shortest.draws != longest.draws {
			joined.Values = make([]float64, 0, t.Chains*t.Draws)
			for _, chain := range chains {
				joined.Values = append(joined.Values, chain.sheet.columns[j].values[chain.first:][:t.Draws]...)
			}
			for _, s := range sheets {
				s.columns[j].values = nil // so that the next column may have the memory
			}
		}
		if strings.HasSuffix(c.name, "__") {
			t.Sampler = append(t.Sampler, joined)
		} else {
			t.Variables = append(t.Variables, joined)
		}
	}
	if len(t.Variables) == 0 { // lp__ is then the only thing to judge
		t.Variables, t.Sampler = t.Sampler, nil
	}
	return t, nil
}

// tidy leaves the sheet with a column for each variable and a row for each draw, chain after chain.
func (s *sheet) tidy(given axes) ([]chain, error) {
	if s.rows() == 0 {
		return nil, errors.New("there are no draws")
	}
	for j := range s.columns {
		s.columns[j].name = usualName(s.columns[j].name)
	}
	if s.nameSamplerColumns(); s.find(".log_weight") >= 0 {
		return nil, errors.New("the draws have weights (.log_weight), which a summary would ignore; resample them first")
	}
	if s.chainLength > 0 {
		return s.cut(func(row int) (string, int) { return fmt.Sprint(row/s.chainLength + 1), s.chainLength }), nil
	}
	n, err := s.takeNumbering()
	if err == nil {
		err = s.reshape(&n, given)
	}
	if err == nil {
		err = s.keepNumbers(n.position.values != nil)
	}
	if err != nil {
		return nil, err
	}
	return s.cut(func(first int) (string, int) {
		if n.chain.values == nil {
			return "", s.rows()
		}
		id, rest := n.chain.values[first], n.chain.values[first:]
		return n.chain.label(first), sort.Search(len(rest), func(i int) bool { return rest[i] != id })
	}), nil
}

// reshape gives each draw one row, and puts the rows in order.
func (s *sheet) reshape(n *numbering, given axes) error {
	if s.headless {
		s.numberColumns()
	}
	if n.chain.values == nil && (given == nil || slices.Contains(given, chainAxis)) {
		if err := s.stackChains(n, given); err != nil {
			return err
		}
	}
	if key, _ := s.findLong(); key >= 0 && n.position.values == nil {
		n.countOccurrences(s.columns[key].values)
	} else if key < 0 && n.inOrder() {
		return nil
	}
	s.sortRows(&n.chain, &n.position)
	return s.widen(n)
}

// cut divides the rows into chains, given the label and the length of one that starts at a row.
func (s *sheet) cut(startingAt func(row int) (label string, draws int)) (chains []chain) {
	for row := 0; row < s.rows(); {
		label, n := startingAt(row)
		c := chain{s, s.source, row, n}
		if n < s.rows() {
			c.name = fmt.Sprintf("chain %s of %s", label, s.source)
		}
		chains, row = append(chains, c), row+n
	}
	return chains
}

// hasGroups reports whether a column of text could be saying what each row is a draw of.
func hasGroups(c column) bool {
	return len(c.labels) > 1 && len(c.labels) <= len(c.values)/2 && !slices.Contains(c.labels, "")
}

// keepNumbers drops any text, and repeated columns. If the draws are numbered, no two rows are the
// same draw, whatever their text says.
func (s *sheet) keepNumbers(numbered bool) error {
	var numbers []draws.Column
	for _, c := range s.columns {
		switch {
		case c.name == "" && c.labels == nil:
			return errors.New("a column that does not number the rows has no name")
		case hasGroups(c) && !numbered:
			return fmt.Errorf("the column %s puts the rows in groups, such as %s and %s; name it chain if they are chains, "+
				"name it variable and the numbers value if they are variables, or else remove it", c.name, table.Quote(c.labels[0]), table.Quote(c.labels[1]))
		case c.labels != nil:
			s.notef("has no numbers in the column %s, which is left out.", c.name)
		default:
			numbers = append(numbers, draws.Column{Name: c.name, Values: c.values})
		}
	}
	if numbers == nil {
		return errors.New("there are no variables with numbers")
	}
	numbers, err := distinct(numbers)
	s.columns = s.columns[:len(numbers)]
	for j, c := range numbers {
		s.columns[j] = column{name: c.Name, values: c.Values}
	}
	return err
}

// arrangeLike puts the columns in the order of the first sheet's, which must have the same names.
func (s *sheet) arrangeLike(first *sheet) error {
	own := make(map[string]column, len(s.columns))
	for _, c := range s.columns {
		own[c.name] = c
	}
	arranged := make([]column, len(first.columns))
	for j, c := range first.columns {
		var ok bool
		if arranged[j], ok = own[c.name]; !ok {
			return fmt.Errorf("%s has no column %q, which %s has", s.source, c.name, first.source)
		}
	}
	if len(s.columns) > len(arranged) {
		return first.arrangeLike(s)
	}
	s.columns = arranged
	return nil
}
