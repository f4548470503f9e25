package drawfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// leastRun is the fewest rising numbers that are not put down to chance.
const leastRun = 10

// A numbering says which draw each row of a sheet belongs to. Either column may be absent.
type numbering struct{ chain, position column }

// inOrder reports whether the chains come one after another, and each draw once in its turn.
func (n *numbering) inOrder() bool {
	chain, position := n.chain.values, n.position.values
	for i := 1; i < max(len(chain), len(position)); i++ {
		if chain != nil && chain[i] != chain[i-1] {
			if chain[i] < chain[i-1] {
				return false
			}
		} else if position != nil && position[i] <= position[i-1] {
			return false
		}
	}
	return true
}

// chainNames are the names of a column that says which chain a row belongs to, the surest first.
var chainNames = []string{chainColumn, "chain__", "chain", "chains", "chain_id", "chain id", "walker"}

// drawNames are the names of a column that numbers the draws of a chain.
var drawNames = []string{"iteration", "iterations", "iter", "draw"}

// takeNumbering removes the columns that number the chains, the draws or just the rows.
func (s *sheet) takeNumbering() (n numbering, err error) {
	j := s.find(chainNames...)
	if j < 0 && s.find("step") >= 0 { // as carlo markov simulate writes
		j = s.find("path")
	}
	if j >= 0 && len(s.columns) > 1 && !s.columns[j].startsWithFraction() {
		if n.chain = s.take(j); !n.chain.isWhole() {
			return n, fmt.Errorf("the column %s does not hold whole numbers or labels; rename it if it is a variable", n.chain.name)
		}
	}
	counters := s.takeCounters(&n.chain)
	if counters != nil {
		n.position = counters[0]
	} else if len(s.columns) > 1 && !isRowIndex(s.columns[0].name) && countsEvenly(&s.columns[0]) {
		counters = []column{s.take(0)}
		if s.headless && len(s.columns) == 1 && restarts(&counters[0]) != nil {
			return n, errors.New("its first column counts the draws several times over; if it is in CODA's format, give its index file too")
		}
		s.notef("counts its rows in the first column, which is left out.")
	}
	for j, c := range slices.Backward(s.columns) {
		if isRowIndex(c.name) && (c.labels != nil || c.isWhole() && !repeatsAtOnce(c.values)) {
			counters = append(counters, s.take(j))
		}
	}
	if n.chain.values == nil && counters != nil && !slices.ContainsFunc(s.columns, hasGroups) {
		if n.chain.values = restarts(&counters[0]); n.chain.values != nil {
			s.notef("is read as %s chains, since its count of the rows starts again.", n.chain.label(s.rows()-1))
		}
	}
	return n, nil
}

// takeCounters removes the columns that their names show to number the draws, the surest first.
func (s *sheet) takeCounters(chain *column) (counters []column) {
	take := func(counts func(*column) bool, names ...string) {
		for _, name := range names {
			if j := s.find(name); j >= 0 && (len(s.columns) > 1 || chain.values != nil) && s.columns[j].labels == nil && s.columns[j].isWhole() && counts(&s.columns[j]) {
				counters = append(counters, s.take(j))
			}
		}
	}
	// In a table with no chains, the column may be a variable: it numbers the draws only if it counts.
	key, _ := s.findLong()
	counts := func(c *column) bool { return chain.values != nil || key >= 0 || c.name[0] == '.' || countsUp(c.values) }
	if take(counts, iterationColumn, drawColumn, "iter__", "draw__"); counters != nil {
		return counters // beside those, a plain "draw" is a variable
	}
	take(counts, drawNames...)
	take(func(c *column) bool { return risesInEachChain(c.values, chain) }, "step", "sample", "state", "gen", "index", "level_0")
	return counters
}

// isRowIndex recognises the columns in which R and pandas number or name rows.
func isRowIndex(name string) bool {
	return name == "" || name == "...1" || strings.HasPrefix(name, "Unnamed: 0") || strings.HasPrefix(name, "__index_level_")
}

func repeatsAtOnce(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if values[i] == values[i-1] {
			return true
		}
	}
	return false
}

// countsUp reports whether the values rise, perhaps starting again from the first now and then.
func countsUp(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if values[i] <= values[i-1] && (values[i] != values[0] || values[i-1] == values[0]) {
			return false
		}
	}
	return true
}

// countsEvenly reports whether the column counts up in equal whole steps, for long enough to rule out chance.
func countsEvenly(c *column) bool {
	v := c.values
	if len(v) < leastRun || c.labels != nil || v[1] <= v[0] || slices.Contains(v[1:leastRun], v[0]) {
		return false
	}
	for i := 1; i < len(v); i++ {
		if v[i] != v[0] && v[i]-v[i-1] != v[1]-v[0] {
			return false
		}
	}
	return c.isWhole() && countsUp(v)
}

// restarts numbers the runs of a counter that starts again, from 1. It returns nil for any other column.
func restarts(c *column) (runs []float64) {
	v := c.values
	if c.labels != nil || slices.Index(v[1:], v[0]) < leastRun-1 || !countsUp(v) {
		return nil
	}
	runs, run := make([]float64, len(v)), 0.0
	for i, x := range v {
		if x == v[0] {
			run++
		}
		runs[i] = run
	}
	return runs
}

func risesInEachChain(values []float64, chain *column) bool {
	last := map[float64]float64{}
	for i, x := range values {
		if before, ok := last[chain.at(i)]; ok && x <= before {
			return false
		}
		last[chain.at(i)] = x
	}
	return len(values) >= leastRun*len(last)
}
