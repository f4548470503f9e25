package drawfile

import (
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

// stackChains rearranges a table that has a column for each variable in each chain.
func (s *sheet) stackChains(n *numbering, given axes) {
	// The columns of a table that pandas has pivoted are named by the chains alone.
	bare := slices.Contains(given, chainAxis) ||
		n.position.values != nil && !slices.ContainsFunc(s.columns, func(c column) bool { return strings.Trim(c.name, "0123456789") != "" })
	var chains, variables []string
	cells, seen := map[[2]string][]float64{}, map[string]bool{}
	for _, c := range s.columns {
		chain, variable := splitChain(c.name)
		if chain == "" && bare {
			chain, variable = c.name, unnamed
		}
		if chain == "" || c.labels != nil {
			return
		}
		if !seen[chain] {
			chains, seen[chain] = append(chains, chain), true
		}
		if chain == chains[0] {
			variables = append(variables, variable)
		}
		cells[[2]string{chain, variable}] = c.values
	}
	if len(chains) < 2 || len(cells) != len(s.columns) || len(cells) != len(chains)*len(variables) {
		return
	}
	stacked := make([]column, len(variables))
	for j, variable := range variables {
		stacked[j] = column{name: variable, values: make([]float64, 0, len(chains)*s.rows())}
		for _, chain := range chains {
			if cells[[2]string{chain, variable}] == nil {
				return
			}
			stacked[j].values = append(stacked[j].values, cells[[2]string{chain, variable}]...)
		}
	}
	if given == nil {
		s.notef("is read as %d chains side by side; --axes draw would make each column a variable.", len(chains))
	}
	n.chain = column{labels: chains}
	for k := range chains {
		n.chain.values = append(n.chain.values, slices.Repeat([]float64{float64(k)}, s.rows())...)
	}
	if n.position.values != nil {
		n.position.values = slices.Repeat(n.position.values, len(chains))
	}
	s.columns = stacked
}
