package drawfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// chainInName finds the chain in names such as 2.mu, X2.mu and chain:2.mu, which R gives the columns
// of an array of draws, and in "Chain 2" or mu_chain2.
var chainInName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^X?(\d+)\.(\pL.*)$|^(?i:chain)[ _.:]?(\d+)(?:[ _.](.+))?$|^(.+)[ _.](?i:chain)[ _.:]?(\d+)$`)
})

// splitChain parts a name into a chain and a variable. The chain is "" if the name has none.
func splitChain(name string) (chain, variable string) {
	if !strings.Contains(name, ".") && !strings.Contains(strings.ToLower(name), "chain") { // spares the compiling
		return "", name
	}
	found := chainInName().FindStringSubmatch(name)
	if found == nil {
		return "", name
	}
	if variable = found[2] + found[4] + found[5]; variable == "" {
		variable = unnamed
	}
	return found[1] + found[3] + found[6], variable
}

// A grid is the columns of a table, by the chain and the variable that their names give.
type grid struct {
	chains, variables []string
	cells             map[[2]string][]float64
}

// gridOf returns the columns whose names have a chain. If bare is set, any other name is that of a chain.
func gridOf(columns []column, bare bool) grid {
	g, seen := grid{cells: map[[2]string][]float64{}}, map[string]bool{}
	for _, c := range columns {
		chain, variable := splitChain(c.name)
		if chain == "" && bare {
			chain, variable = c.name, unnamed
		} else if chain == "" {
			continue
		}
		if !seen[chain] {
			g.chains, seen[chain] = append(g.chains, chain), true
		}
		if chain == g.chains[0] {
			g.variables = append(g.variables, variable)
		}
		g.cells[[2]string{chain, variable}] = c.values
	}
	return g
}

// stack returns a column for each variable, chain after chain, or nil if a chain lacks one.
func (g grid) stack() (columns []column) {
	for _, variable := range g.variables {
		pieces := make([][]float64, len(g.chains))
		for k, chain := range g.chains {
			if pieces[k] = g.cells[[2]string{chain, variable}]; pieces[k] == nil {
				return nil
			}
		}
		columns = append(columns, column{name: variable, values: slices.Concat(pieces...)})
	}
	return columns
}

// stackChains rearranges a table that has a column for each variable in each chain.
func (s *sheet) stackChains(n *numbering, given axes) error {
	numbers := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return c.labels != nil })
	// The columns of a table that pandas has pivoted are named by the chains alone.
	pivoted := slices.ContainsFunc(drawNames, n.position.isCalled) &&
		!slices.ContainsFunc(numbers, func(c column) bool { return strings.Trim(c.name, "0123456789") != "" })
	g := gridOf(numbers, pivoted || given != nil)
	stacked := g.stack()
	switch {
	case len(g.chains) < 2 || stacked == nil:
		return nil
	case len(g.chains)*len(g.variables) != len(numbers):
		return errors.New("some columns are named as chains side by side, and others are not; remove those, or give --axes draw to make each a variable")
	case given == nil:
		s.notef("is read as %d chains side by side; --axes draw would make each column a variable.", len(g.chains))
	}
	n.chain = column{labels: g.chains}
	for k := range g.chains {
		n.chain.values = append(n.chain.values, slices.Repeat([]float64{float64(k)}, s.rows())...)
	}
	if n.position.values != nil {
		n.position.values = slices.Repeat(n.position.values, len(g.chains))
	}
	for _, c := range s.columns {
		if hasGroups(c) { // it may say which variable a row is of
			stacked = append(stacked, column{c.name, slices.Repeat(c.values, len(g.chains)), c.labels})
		}
	}
	s.columns = stacked
	return nil
}
