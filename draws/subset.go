package draws

import (
	"fmt"
	"path"
	"strings"
)

// Select returns a table of the variables that the patterns match, in their old order, with all
// the sampler columns. It shares t's values. A pattern is a name (beta[2]), the name of a whole
// array (beta) or either with * for any text (beta[1,*], log_*). No patterns select everything.
func (t *Table) Select(patterns ...string) (*Table, error) {
	if len(patterns) == 0 {
		return t, nil
	}
	chosen := make([]bool, len(t.Variables))
	for _, pattern := range patterns {
		matches, found := matcher(pattern), t.Values(pattern) != nil
		for i, v := range t.Variables {
			if matches(v.Name) {
				chosen[i], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no variable matches %q; there are %s", pattern, t.arrays())
		}
	}
	s := &Table{Chains: t.Chains, Draws: t.Draws, Sampler: t.Sampler}
	for i, v := range t.Variables {
		if chosen[i] {
			s.Variables = append(s.Variables, v)
		}
	}
	return s, nil
}

func matcher(pattern string) func(name string) bool {
	// Only * is special, spaces do not count, and path.Match must not see a slash.
	plain := strings.NewReplacer(" ", "", "/", "\x00")
	glob := strings.NewReplacer("[", `\[`, "?", `\?`, `\`, `\\`).Replace(plain.Replace(pattern))
	return func(name string) bool {
		name = plain.Replace(name)
		whole, _ := path.Match(glob, name) // the pattern was escaped, so it is well formed
		array, _ := path.Match(glob, arrayName(name))
		return whole || array
	}
}

// arrayName returns beta for beta[1,2].
func arrayName(name string) string {
	if array, _, ok := strings.Cut(name, "["); ok && strings.HasSuffix(name, "]") {
		return array
	}
	return name
}

// arrays lists the first few variables, an array counting as one.
func (t *Table) arrays() string {
	const most = 12
	var names []string
	for _, v := range t.Variables {
		name := arrayName(v.Name)
		if len(names) > 0 && names[len(names)-1] == name {
			continue
		}
		if len(names) == most {
			return strings.Join(names, ", ") + " and more"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// Thin returns a table that drops the first warmup draws of each chain, and keeps the first of
// every so many of the rest. If that drops nothing, it returns t.
func (t *Table) Thin(warmup, every int) (*Table, error) {
	switch {
	case every < 1:
		return nil, fmt.Errorf("cannot keep one draw in %d", every)
	case warmup < 0 || warmup >= t.Draws:
		return nil, fmt.Errorf("cannot drop %d draws from chains of %d", warmup, t.Draws)
	case warmup == 0 && every == 1:
		return t, nil
	}
	kept := (t.Draws-warmup-1)/every + 1
	thin := func(columns []Column) []Column {
		thinned := make([]Column, len(columns))
		for j, column := range columns {
			values := make([]float64, 0, t.Chains*kept)
			for c := range t.Chains {
				chain := t.Chain(column.Values, c)[warmup:]
				for i := range kept {
					values = append(values, chain[i*every])
				}
			}
			thinned[j] = Column{Name: column.Name, Role: column.Role, Values: values}
		}
		return thinned
	}
	return &Table{Chains: t.Chains, Draws: kept, Variables: thin(t.Variables), Sampler: thin(t.Sampler)}, nil
}
