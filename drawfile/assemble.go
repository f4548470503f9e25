package drawfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/draws"
)

// A chain is some rows of a sheet, in order.
type chain struct {
	name string // for messages
	rows []int32
}

// assemble joins the chains of the sheets into one table.
func assemble(sheets []*sheet, trim bool) (*draws.Table, error) {
	chains := make([][]chain, len(sheets))
	for i, s := range sheets {
		var err error
		if chains[i], err = s.takeChains(); err != nil {
			return nil, fmt.Errorf("%s: %w", s.source, err)
		}
		if err := s.arrangeLike(sheets[0]); err != nil {
			return nil, err
		}
	}
	all := slices.Concat(chains...)
	byLength := func(a, b chain) int { return len(a.rows) - len(b.rows) }
	shortest, longest := slices.MinFunc(all, byLength), slices.MaxFunc(all, byLength)
	if len(shortest.rows) != len(longest.rows) && !trim {
		return nil, fmt.Errorf("the chains differ in length: %s has %d draws, but %s has %d; --trim cuts them to the shortest",
			shortest.name, len(shortest.rows), longest.name, len(longest.rows))
	}
	t := &draws.Table{Chains: len(all), Draws: len(shortest.rows)}
	orders := make([][]int32, len(sheets))
	for i := range sheets {
		for _, c := range chains[i] {
			orders[i] = append(orders[i], c.rows[:t.Draws]...)
		}
	}
	inPlace := len(sheets) == 1 && len(orders[0]) == len(sheets[0].columns[0].Values) && slices.IsSorted(orders[0])
	for j, column := range sheets[0].columns {
		if !inPlace {
			column.Values = make([]float64, 0, t.Chains*t.Draws)
			for i, s := range sheets {
				values := s.columns[j].Values
				for _, row := range orders[i] {
					column.Values = append(column.Values, values[row])
				}
			}
		}
		if strings.HasSuffix(column.Name, "__") {
			t.Sampler = append(t.Sampler, column)
		} else {
			t.Variables = append(t.Variables, column)
		}
	}
	if len(t.Variables) == 0 { // lp__ is then the only thing to judge
		t.Variables, t.Sampler = t.Sampler, nil
	}
	return t, nil
}

// findChainColumn returns the column that says which chain a row belongs to, or -1.
func findChainColumn(names []string) int {
	if len(names) == 1 {
		return -1
	}
	return findColumn(names, chainColumn, "chain__", "chain", "chain_id")
}

// findColumn returns the place of the first of the wanted names that is present, or -1.
func findColumn(names []string, wanted ...string) int {
	for _, w := range wanted {
		if j := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, w) }); j >= 0 {
			return j
		}
	}
	return -1
}

// isRowIndex recognises the column in which R and pandas number rows.
func isRowIndex(name string) bool {
	return name == "" || name == "Unnamed: 0" || name == "__index_level_0__"
}

// takeChains divides the rows into chains, and removes the columns that only number them.
func (s *sheet) takeChains() (chains []chain, err error) {
	if len(s.columns) == 0 || len(s.columns[0].Values) == 0 {
		return nil, errors.New("there are no draws")
	}
	names, values := split(s.columns)
	if findColumn(names, ".log_weight") >= 0 {
		return nil, errors.New("the draws have weights (.log_weight), which a summary would ignore; resample them first")
	}
	numbering := map[int]bool{}
	var chainOf, position []float64
	positions := []string{iterationColumn, drawColumn, "iter__", "draw__"}
	chainPlace := findChainColumn(names)
	if chainPlace >= 0 {
		chainOf, numbering[chainPlace] = values[chainPlace], true
	}
	if findColumn(names, positions...) < 0 && len(names) > 1 { // beside those, a plain "draw" is a variable
		positions = []string{"iteration", "iter", "draw"}
	}
	for _, name := range slices.Backward(positions) {
		// Without a chain column, it may be a variable: it numbers the rows only if it counts.
		if j := findColumn(names, name); j >= 0 && !slices.ContainsFunc(values[j], isFraction) &&
			(chainOf != nil || name[0] == '.' || looksLikeCounter(values[j])) {
			position, numbering[j] = values[j], true
		}
	}
	if slices.ContainsFunc(chainOf, isFraction) {
		return nil, fmt.Errorf("the column %s does not hold whole numbers or labels; rename it if it is a variable", names[chainPlace])
	}
	if chains, err = s.group(len(values[0]), chainOf, position); err != nil {
		return nil, err
	}
	var kept []draws.Column
	for j, c := range s.columns {
		switch {
		case numbering[j], isRowIndex(c.Name) && !slices.ContainsFunc(c.Values, isFraction):
		case c.Name == "":
			return nil, fmt.Errorf("column %d has no name", j+1)
		default:
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("there are no variables, only %s", strings.Join(names, ", "))
	}
	s.columns, err = distinct(kept)
	return chains, err
}

// looksLikeCounter reports whether the values rise, perhaps starting again from the first now and then.
func looksLikeCounter(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if values[i] <= values[i-1] && (values[i] != values[0] || values[i-1] == values[0]) {
			return false
		}
	}
	return true
}

// group sorts n rows into chains. Either of the columns may be nil.
func (s *sheet) group(n int, chainOf, position []float64) ([]chain, error) {
	rows := map[float64][]int32{}
	for start, end := 0, 0; start < n; start = end {
		id := 0.0
		if chainOf != nil {
			id = chainOf[start]
		}
		run := rows[id]
		for ; end < n && (chainOf == nil || chainOf[end] == id); end++ {
			run = append(run, int32(end))
		}
		rows[id] = run
	}
	var chains []chain
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		c := chain{s.source, rows[id]}
		if s.labels != nil {
			c.name = fmt.Sprintf("chain %s of %s", s.labels[int(id)], s.source)
		} else if chainOf != nil {
			c.name = fmt.Sprintf("chain %.0f of %s", id, s.source)
		}
		if position != nil {
			slices.SortFunc(c.rows, func(a, b int32) int { return cmp.Compare(position[a], position[b]) })
			for i := 1; i < len(c.rows); i++ {
				if p := position[c.rows[i]]; p == position[c.rows[i-1]] {
					return nil, fmt.Errorf("draw %.0f comes twice in one chain; give each chain its own number in a column named chain", p)
				}
			}
		}
		chains = append(chains, c)
	}
	return chains, nil
}

// arrangeLike puts the columns in the order of the first sheet's, which must have the same names.
func (s *sheet) arrangeLike(first *sheet) error {
	own := make(map[string]draws.Column, len(s.columns))
	for _, c := range s.columns {
		own[c.Name] = c
	}
	arranged := make([]draws.Column, len(first.columns))
	for j, c := range first.columns {
		var ok bool
		if arranged[j], ok = own[c.Name]; !ok {
			return fmt.Errorf("%s has no column %q, which %s has", s.source, c.Name, first.source)
		}
	}
	if len(s.columns) > len(arranged) {
		return first.arrangeLike(s)
	}
	s.columns = arranged
	return nil
}
