package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/chainfile"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/markov"
)

// An analysisPage shows an analysis to people.
type analysisPage struct {
	*markov.Analysis
	how, start string
	steps      int
}

// shownColumns is the most columns of numbers in a table for people.
const shownColumns = 8

func (p analysisPage) print(w io.Writer) {
	fmt.Fprintf(w, "%s, read as %s.\n", display.Counted(p.Chain.Len(), "state"), p.how)
	p.printStructure(w)
	for _, section := range []func(io.Writer){p.printStationary, p.printAbsorption, p.printStart, p.printPassage} {
		var text strings.Builder
		if section(&text); text.Len() > 0 {
			fmt.Fprintln(w)
			section(w)
		}
	}
	fmt.Fprintln(w)
}

func (p analysisPage) list(states []int) string {
	return display.Harmless(chainfile.List(states, p.Chain.Label))
}

func (p analysisPage) className(class markov.Class) string {
	if len(class.States) == 1 {
		return p.Chain.Label(class.States[0])
	}
	if len(class.States) > 3 {
		return "{" + p.list(class.States[:2]) + ", …}"
	}
	return "{" + p.list(class.States) + "}"
}

func (p analysisPage) printStructure(w io.Writer) {
	switch {
	case p.Ergodic():
		fmt.Fprintln(w, "Irreducible and aperiodic, so ergodic.")
	case p.Irreducible():
		fmt.Fprintf(w, "Irreducible, with period %d, so not ergodic.\n", p.Closed[0].Period)
	default:
		fmt.Fprintf(w, "Reducible, so not ergodic: %d communicating classes, %d of them closed.\n", len(p.Classes), len(p.Closed))
		if len(p.Absorbing) > 0 {
			fmt.Fprintln(w, "  Absorbing:", p.list(p.Absorbing))
		}
		larger := slices.DeleteFunc(slices.Clone(p.Closed), func(c markov.Class) bool { return len(c.States) == 1 })
		for _, class := range larger[:min(len(larger), shownColumns)] {
			fmt.Fprintf(w, "  Recurrent, with period %d: %s\n", class.Period, p.list(class.States))
		}
		if more := len(larger) - shownColumns; more > 0 {
			fmt.Fprintf(w, "  and %d more recurrent classes\n", more)
		}
		if len(p.Transient) > 0 {
			fmt.Fprintln(w, "  Transient:", p.list(p.Transient))
		}
	}
	if p.Stationary != nil && len(p.Absorbing) < len(p.Closed) {
		fmt.Fprintln(w, display.Harmless(p.reversibility()))
	}
}

func (p analysisPage) reversibility() string {
	at := slices.IndexFunc(p.Stationary, func(s markov.Stationary) bool { return s.Imbalance != nil })
	switch {
	case at < 0 && p.Irreducible():
		return "Reversible."
	case at < 0:
		return "Reversible within each closed class."
	}
	imbalance := p.Stationary[at].Imbalance
	var names []string
	for _, i := range imbalance.Cycle[:min(len(imbalance.Cycle), shownColumns)] {
		names = append(names, p.Chain.Label(i))
	}
	if math.IsInf(imbalance.Ratio, 1) {
		return fmt.Sprintf("Not reversible: %s → %s is possible, but %[2]s → %[1]s is not.", names[0], names[1])
	}
	if len(names) < len(imbalance.Cycle) {
		names = append(names, "…")
	}
	digits := 3 + max(0, -display.Exponent(imbalance.Ratio-1, 1))
	return fmt.Sprintf("Not reversible: the cycle %s → %s is %s times as likely as its reverse.", strings.Join(names, " → "), names[0], display.Significant(imbalance.Ratio, digits))
}

func (p analysisPage) printStationary(w io.Writer) {
	if p.Stationary == nil {
		return
	}
	if len(p.Closed) > 1 {
		fmt.Fprintf(w, "There are %d stationary distributions, one on each closed class, and every mixture of them is stationary too.\n", len(p.Closed))
	}
	tables := 0
	for k, s := range p.Stationary {
		if len(s.States) == 1 && len(p.Closed) > 1 {
			continue
		}
		if tables++; tables > shownColumns/2 {
			fmt.Fprintln(w, "--json has the others.")
			break
		}
		indices, remark := shown(s.P, "likeliest")
		if len(p.Closed) > 1 {
			remark = " on " + display.Harmless(p.className(p.Closed[k])) + remark
		}
		rows := make([][]string, len(indices))
		for r, at := range indices {
			rows[r] = []string{p.Chain.Label(s.States[at]), display.Significant(s.P[at], 6), display.Significant(1/s.P[at], 6)}
		}
		fmt.Fprintf(w, "Stationary distribution%s:\n", remark)
		display.Table(w, []string{"state", "probability", "mean return time"}, rows)
	}
	if worst := slices.MaxFunc(p.Stationary, func(a, b markov.Stationary) int { return cmp.Compare(a.Error, b.Error) }); worst.Error > 0 {
		fmt.Fprintf(w, "Found by %s, with a relative error of about %s or less.\n", worst.Method, display.Significant(worst.Error, 1))
	}
}

func (p analysisPage) printAbsorption(w io.Writer) {
	a := p.Absorption
	if a == nil {
		return
	}
	indices, remark := shown(a.Steps, "slowest")
	header, rows := []string{"from", "mean steps"}, make([][]string, len(indices))
	columns := min(len(p.Closed), shownColumns)
	if a.Probabilities == nil || len(p.Closed) == 1 {
		columns = 0
	}
	for _, class := range p.Closed[:columns] {
		header = append(header, "P(ends in "+p.className(class)+")")
	}
	for r, at := range indices {
		rows[r] = []string{p.Chain.Label(p.Transient[at]), display.Significant(a.Steps[at], 6)}
		for column := range columns {
			rows[r] = append(rows[r], display.Significant(a.Probabilities[at][column], 6))
		}
	}
	fmt.Fprintf(w, "Absorption%s:\n", remark)
	display.Table(w, header, rows)
	if a.Probabilities == nil {
		fmt.Fprintln(w, "With so many classes, the probabilities need --only absorption, or --start for one state.")
	} else if len(p.Closed) > shownColumns {
		fmt.Fprintln(w, "--json has the other classes.")
	}
}

func (p analysisPage) printStart(w io.Writer) {
	if p.LongRun == nil {
		return
	}
	header, columns := []string{"state", "long run"}, [][]float64{p.LongRun.P}
	if p.After != nil {
		header, columns = []string{"state", "after " + display.Counted(p.steps, "step"), "long run"}, [][]float64{p.After, p.LongRun.P}
	}
	indices, remark := shown(columns[0], "likeliest")
	rows := make([][]string, len(indices))
	for r, i := range indices {
		rows[r] = []string{p.Chain.Label(i)}
		for _, column := range columns {
			rows[r] = append(rows[r], display.Significant(column[i], 6))
		}
	}
	fmt.Fprintf(w, "Starting from %s%s:\n", display.Harmless(cmp.Or(p.start, p.Chain.Label(0))), remark)
	display.Table(w, header, rows)
	if p.LongRun.Periodic {
		fmt.Fprintln(w, "The long run is an average over time: in a periodic class the distribution need not settle.")
	}
}

func (p analysisPage) printPassage(w io.Writer) {
	var facts []string
	if p.Passage != nil {
		if facts = []string{"Kemeny's constant " + display.Significant(p.Passage.Kemeny, 6)}; p.Chain.Len() > shownColumns {
			fmt.Fprintln(w, "--json has the mean first-passage times.")
		} else {
			fmt.Fprintln(w, "Mean first-passage times:")
			printSquare(w, p.Chain, func(i, j int) string { return display.Significant(p.Passage.Times[i][j], 5) })
		}
	}
	if gap := p.SpectralGap; gap != nil && gap.AtLeast {
		facts = append(facts, "spectral gap at least "+display.Significant(math.Floor(gap.Value*1e4)/1e4, 4))
	} else if gap != nil && !math.IsNaN(gap.Value) {
		facts = append(facts, "spectral gap "+display.Significant(gap.Value, 6))
	}
	if p.MixingTime < math.Inf(1) {
		facts = append(facts, "mixing time "+display.Significant(p.MixingTime, 9))
	}
	if text := strings.Join(facts, "; "); text != "" {
		fmt.Fprintln(w, strings.ToUpper(text[:1])+text[1:]+".")
	}
	if p.Skipped&markov.GapPart != 0 {
		fmt.Fprintln(w, "For a chain this large, passage times, the gap and mixing need --only passage,gap,mixing.")
	} else if p.Skipped&markov.PassagePart != 0 {
		fmt.Fprintln(w, "For a chain this large, passage times and mixing need --only passage,mixing.")
	}
}

// printSquare prints a cell for each pair of states.
func printSquare(w io.Writer, chain *markov.Chain, cell func(i, j int) string) {
	header, rows := []string{`from \ to`}, make([][]string, chain.Len())
	for i := range rows {
		header, rows[i] = append(header, chain.Label(i)), []string{chain.Label(i)}
		for j := range rows {
			rows[i] = append(rows[i], cell(i, j))
		}
	}
	display.Table(w, header, rows)
}
