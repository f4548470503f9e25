package chainfile

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/table"
)

// sizeColumn finds a first or last column that has no row, and holds the number of cases behind
// each row: it is named so, or holds whole numbers too large to be percentages. It returns -1 if
// there is none.
func (g *grid) sizeColumn(columns []string, state []int32, rows int) int {
	for _, j := range []int{0, len(columns) - 1} {
		if state[j] >= 0 || len(columns) <= rows || g.Counts {
			continue
		}
		var sizes []float64
		fractions := false // elsewhere, so that this is no table of counts
		for k, value := range g.values {
			if g.from[k] > 0 && int(g.to[k]) == j+1 {
				sizes = append(sizes, value)
			} else if g.from[k] > 0 && g.to[k] > 0 {
				fractions = fractions || isFraction(value)
			}
		}
		named := among(columns[j], "n count cases obs observations issuers samplesize")
		if len(sizes) >= rows && fractions && !slices.ContainsFunc(sizes, isFraction) && (slices.Max(sizes) > 100 || named && slices.Max(sizes) > 1) {
			g.notef("The column %s is taken for the number of cases, and was left out.", table.Quote(columns[j]))
			return j
		}
	}
	return -1
}

// isTotal reports whether the last of the rows or columns has no name or that of a total, and is one.
func (g *grid) isTotal(labels []string, kind string, index, across []int32) bool {
	last := len(labels)
	if last < 3 || labels[last-1] != "" && !among(labels[last-1], "total totals sum all check grandtotal rowsum rowtotal σ 合计 总计 合計 summe gesamt") {
		return false
	}
	totals := make([]float64, max(len(g.side), g.width))
	others := slices.Clone(totals)
	for k, value := range g.values {
		switch {
		case g.from[k] == 0 || g.to[k] == 0:
		case int(index[k]) == last:
			totals[across[k]] += value
		default:
			others[across[k]] += value
		}
	}
	if !slices.EqualFunc(totals, others, func(total, sum float64) bool { return math.Abs(total-sum) <= mostSlack*total }) {
		return false
	}
	g.notef("The last %s holds totals, and was left out.", kind)
	return true
}
