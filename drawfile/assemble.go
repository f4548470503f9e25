package drawfile

import (
	"cmp"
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
func assemble(sheets []*sheet, o Options) (*draws.Table, error) {
	chains := make([][]chain, len(sheets))
	for i, s := range sheets {
		var err error
		if chains[i], err = s.takeChains(); err != nil {
			return nil, fmt.Errorf("%s: %w", s.source, err)
		}
		if err := s.arrangeLike(sheets[0]); err != nil {
			return nil, err
		}
		for _, note := range s.notes {
			if o.OnNote != nil {
				o.OnNote(note)
			}
		}
	}
	all := slices.Concat(chains...)
	byLength := func(a, b chain) int { return len(a.rows) - len(b.rows) }
	shortest, longest := slices.MinFunc(all, byLength), slices.MaxFunc(all, byLength)
	if len(shortest.rows) != len(longest.rows) && !o.Trim {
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

// group sorts n rows into chains. Either of the columns may be empty.
func (s *sheet) group(n int, column draws.Column, position []float64) ([]chain, error) {
	rows, chainOf := map[float64][]int32{}, column.Values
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
		if labels := s.labels[column.Name]; labels != nil && chainOf != nil {
			c.name = fmt.Sprintf("chain %s of %s", labels[int(id)], s.source)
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
