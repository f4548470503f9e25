package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/cli/display"
)

// summaryJSON holds the keys of every command that summarises chains. Embed it to add more.
type summaryJSON struct {
	Chains      int            `json:"chains"`
	Draws       int            `json:"draws"` // in each chain
	Acceptance  *number        `json:"acceptance,omitempty"`
	Divergences *int           `json:"divergences,omitempty"`
	Variables   []variableJSON `json:"variables"`
}

type variableJSON struct {
	Name     string `json:"name"`
	Mean     number `json:"mean"`
	SD       number `json:"sd"`
	MCSEMean number `json:"mcse_mean"`
	MCSESD   number `json:"mcse_sd"`
	Q5       number `json:"q5"`
	Median   number `json:"median"`
	Q95      number `json:"q95"`
	ESSBulk  number `json:"ess_bulk"`
	ESSTail  number `json:"ess_tail"`
	RHat     number `json:"rhat"`
}

func newSummaryJSON(s *diag.Summary) summaryJSON {
	j := summaryJSON{Chains: s.Chains, Draws: s.Draws, Variables: make([]variableJSON, len(s.Variables))}
	if !math.IsNaN(s.Acceptance) {
		j.Acceptance = new(number(s.Acceptance))
	}
	if s.Divergences >= 0 {
		j.Divergences = &s.Divergences
	}
	for i, v := range s.Variables {
		j.Variables[i] = variableJSON{
			v.Name, number(v.Mean), number(v.SD), number(v.MCSEMean), number(v.MCSESD),
			number(v.Q5), number(v.Median), number(v.Q95), number(v.ESSBulk), number(v.ESSTail), number(v.RHat),
		}
	}
	return j
}

// A table of more than longTable variables is cut to the worstShown.
const longTable, worstShown = 60, 20

// printSummary prints the table of variables, the worst first if there are many, and a line on the run.
func printSummary(w io.Writer, s *diag.Summary) { printSummaryRows(w, s, false) }

func printSummaryRows(w io.Writer, s *diag.Summary, all bool) {
	shown := s.Variables
	if len(shown) > longTable && !all {
		shown = slices.SortedStableFunc(slices.Values(shown), func(a, b diag.Variable) int {
			return cmp.Compare(health(a), health(b))
		})
		// A model may report one value under many names, and one row says as much as twenty.
		shown = slices.CompactFunc(shown, func(a, b diag.Variable) bool {
			return a.Mean == b.Mean && a.SD == b.SD && a.ESSBulk == b.ESSBulk
		})
		shown = shown[:min(len(shown), worstShown)]
	}
	rows := make([][]string, len(shown))
	for i, v := range shown {
		rows[i] = summaryRow(v)
	}
	display.Table(w, []string{"variable", "mean", "mcse", "sd", "5%", "median", "95%", "ess_bulk", "ess_tail", "rhat"}, rows)
	if hidden := len(s.Variables) - len(shown); hidden > 0 {
		fmt.Fprintf(w, "These are the worst %d, with %s left out; --variables picks others, and --json gives all.\n",
			len(shown), display.Counted(hidden, "variable"))
	}
	fmt.Fprintf(w, "\n%s of %s", display.Counted(s.Chains, "chain"), display.Counted(s.Draws, "draw"))
	if !math.IsNaN(s.Acceptance) {
		fmt.Fprintf(w, "; acceptance %.2f", s.Acceptance)
	}
	if s.Divergences >= 0 {
		fmt.Fprintf(w, "; %s", display.Counted(s.Divergences, "divergence"))
	}
	fmt.Fprintln(w)
}

// health orders the variables: those at fault, then by effective sample size, then constants.
func health(v diag.Variable) float64 {
	switch ess := min(v.ESSBulk, v.ESSTail); {
	case v.Suspect && math.IsNaN(ess):
		return math.Inf(-1)
	case v.Suspect:
		return -1 / ess
	case math.IsNaN(ess):
		return math.Inf(1)
	default:
		return ess
	}
}

func summaryRow(v diag.Variable) []string {
	// Each number ends at the first digit of its error, or at the second if the first is a 1 or a 2.
	const coarser = 10.0 / 3
	// A quantile's error is judged from the quantiles, since heavy tails can make the sd huge.
	quantileError := (v.Q95 - v.Q5) / 2 / math.Sqrt(min(v.ESSBulk, v.ESSTail))
	quantile := func(q float64) string {
		if q == math.Trunc(q) && math.Abs(q) < 1e9 {
			return display.Fixed(q, 0)
		}
		// One that hugs a bound at zero is known to its own scale.
		if v.Q5 >= 0 || v.Q95 <= 0 {
			return display.Rounded(q, min(coarser*quantileError, math.Abs(q)))
		}
		return display.Rounded(q, coarser*quantileError)
	}
	return []string{
		v.Name, display.Rounded(v.Mean, coarser*v.MCSEMean), display.Rounded(v.MCSEMean, coarser*v.MCSEMean),
		display.Rounded(v.SD, min(coarser*v.MCSESD, v.SD)), quantile(v.Q5), quantile(v.Median), quantile(v.Q95),
		display.Fixed(v.ESSBulk, 0), display.Fixed(v.ESSTail, 0), display.Fixed(v.RHat, 3),
	}
}
