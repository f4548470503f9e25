package drawfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/table"
)

// A sheet is the columns of one file.
type sheet struct {
	source  string
	columns []draws.Column
	labels  map[string][]string // of each column of text, whose values index them
	notes   []string
}

// notef notes something of the file, whose name begins the sentence.
func (s *sheet) notef(format string, args ...any) {
	s.notes = append(s.notes, s.source+" "+fmt.Sprintf(format, args...))
}

// findChainColumn returns the column that says which chain a row belongs to, or -1.
func findChainColumn(names []string) int {
	if len(names) == 1 {
		return -1
	}
	return findColumn(names, chainColumn, "chain__", "chain", "chain_id", "walker")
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

// widen turns a long table, with a row for each variable of each draw, into the usual one.
func (s *sheet) widen() error {
	names, values := split(s.columns)
	key, value := findColumn(names, ".variable", "variable", "parameter", "param", "name"), findColumn(names, ".value", "value")
	if key < 0 || value < 0 || s.labels[names[key]] == nil || s.labels[names[value]] != nil {
		return nil
	}
	variables := s.labels[names[key]]
	rows := make([][]int, len(variables))
	for i, k := range values[key] {
		if math.IsNaN(k) {
			return fmt.Errorf("row %d has no %s", i+1, names[key])
		}
		rows[int(k)] = append(rows[int(k)], i)
	}
	pick := func(column []float64, rows []int) []float64 {
		picked := make([]float64, len(rows))
		for i, row := range rows {
			picked[i] = column[row]
		}
		return picked
	}
	s.columns = nil
	for j, name := range names {
		if j != key && j != value && !isRowIndex(name) {
			s.columns = append(s.columns, draws.Column{Name: name, Values: pick(values[j], rows[0])})
		}
	}
	shared := s.columns
	for k, name := range variables {
		if len(rows[k]) != len(rows[0]) {
			return fmt.Errorf("%s has %d draws, but %s has %d", variables[0], len(rows[0]), name, len(rows[k]))
		}
		for _, c := range shared {
			if slices.Compare(c.Values, pick(values[slices.Index(names, c.Name)], rows[k])) != 0 {
				return fmt.Errorf("the rows of %s and of %s differ in %s; sort the table, or remove that column", variables[0], name, c.Name)
			}
		}
		s.columns = append(s.columns, draws.Column{Name: name, Values: pick(values[value], rows[k])})
	}
	delete(s.labels, names[key])
	return nil
}

// takeChains divides the rows into chains, and removes the columns that are not draws.
func (s *sheet) takeChains() (chains []chain, err error) {
	if len(s.columns) == 0 || len(s.columns[0].Values) == 0 {
		return nil, errors.New("there are no draws")
	}
	if err := s.widen(); err != nil {
		return nil, err
	}
	names, values := split(s.columns)
	if findColumn(names, ".log_weight") >= 0 {
		return nil, errors.New("the draws have weights (.log_weight), which a summary would ignore; resample them first")
	}
	var chainOf draws.Column
	chainPlace := findChainColumn(names)
	if chainPlace >= 0 {
		chainOf = s.columns[chainPlace]
	}
	if slices.ContainsFunc(chainOf.Values, isFraction) {
		return nil, fmt.Errorf("the column %s does not hold whole numbers or labels; rename it if it is a variable", chainOf.Name)
	}
	var position []float64
	counters := s.findCounters(chainOf.Values)
	if counters != nil {
		position = values[counters[0]]
	}
	if chains, err = s.group(len(values[0]), chainOf, position); err != nil {
		return nil, err
	}
	return chains, s.keepDraws(append(counters, chainPlace), position != nil)
}

// findCounters returns the columns that number the draws, the surest first.
func (s *sheet) findCounters(chainOf []float64) (places []int) {
	names, values := split(s.columns)
	find := func(counts func(name string, values []float64) bool, wanted ...string) {
		for _, name := range wanted {
			j := findColumn(names, name)
			if j >= 0 && s.labels[names[j]] == nil && !slices.ContainsFunc(values[j], isFraction) && counts(name, values[j]) {
				places = append(places, j)
			}
		}
	}
	// Without a chain column, it may be a variable: it numbers the rows only if it counts.
	counts := func(name string, values []float64) bool {
		return chainOf != nil || name[0] == '.' || looksLikeCounter(values)
	}
	if find(counts, iterationColumn, drawColumn, "iter__", "draw__"); places != nil || len(names) == 1 {
		return places // beside those, a plain "draw" is a variable
	}
	find(counts, "iteration", "iter", "draw")
	find(func(_ string, values []float64) bool { return risesInEachChain(values, chainOf) }, "step", "sample", "state", "gen")
	return places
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

// risesInEachChain also wants enough rows to rule out chance.
func risesInEachChain(values, chainOf []float64) bool {
	last := map[float64]float64{}
	for i, x := range values {
		id := 0.0
		if chainOf != nil {
			id = chainOf[i]
		}
		if before, ok := last[id]; ok && x <= before {
			return false
		}
		last[id] = x
	}
	return len(values) >= 10*len(last)
}

// keepDraws drops the numbering and any text, and gives other samplers' divergences Stan's name.
// If the draws are numbered, no two rows are the same draw, whatever their text says.
func (s *sheet) keepDraws(numbering []int, numbered bool) (err error) {
	names, _ := split(s.columns)
	divergent := findColumn(names, draws.Divergent, chainColumn, "diverging", "numerical_error", "('sample_stats', 'diverging')")
	var kept []draws.Column
	for j, c := range s.columns {
		switch labels := s.labels[c.Name]; {
		case slices.Contains(numbering, j), isRowIndex(c.Name) && !slices.ContainsFunc(c.Values, isFraction):
		case c.Name == "":
			return fmt.Errorf("column %d has no name", j+1)
		case len(labels) > 1 && len(labels) <= len(c.Values)/2 && !numbered && !slices.Contains(labels, ""):
			return fmt.Errorf("the column %s puts the rows in groups, such as %s and %s; name it chain if they are chains, "+
				"name it variable and the numbers value if they are variables, or else remove it", c.Name, table.Quote(labels[0]), table.Quote(labels[1]))
		case labels != nil:
			s.notef("has text in the column %s, which is left out.", c.Name)
		default:
			if j == divergent && !slices.ContainsFunc(c.Values, func(x float64) bool { return x != 0 && x != 1 }) {
				c.Name = draws.Divergent
			}
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 {
		return fmt.Errorf("there are no variables with numbers, only %s", strings.Join(names, ", "))
	}
	s.columns, err = distinct(kept)
	return err
}
