package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/chainfile"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/jsonout"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/report"
)

func fitCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "fit DATA",
		Short: "Estimate a chain from observed sequences or counts",
		Long: `Estimate a chain from observed sequences or counts, and test the Markov property.

The data are a sequence on each line, one state on each line, or a long table of id, time and
state; with --counts, a matrix or list of counts. The fitted chain is input for analyze: write it
with -o, or pipe it on. In a pipe or a file, the report follows the chain as comments.`,
		Example: `  carlo markov fit 'sun sun rain sun rain rain sun'
  carlo markov fit panel.csv --columns firm,year,grade -o chain.csv
  carlo markov fit counts.csv --counts | carlo markov analyze -`,
		Args: usage.Arguments(1, 1, "a file or a sequence"),
	}, withOutput|withReport|withThreads|withFormula)
	c.describeTable("the fitted chain")
	in := c.chainFlags(chainfile.Lines, chainfile.Long, chainfile.Letters)
	c.Flags().StringSliceVar(&in.columns, "columns", nil, "the `NAMES` of a long table's id, time and state columns")
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		defer c.limitThreads()()
		out, separator, err := c.createTable(args[0])
		if err != nil {
			return nil, err
		}
		r, err := in.read(ctx, args[0], chainfile.ReadData)
		if err != nil {
			return nil, err
		}
		review, err := r.Fit.Review(ctx, r.Sequences)
		if err != nil {
			return nil, err
		}
		found := &result{verdict: withReading(r, review.Verdict), print: func(w io.Writer) { printFit(w, r.How, review) }}
		found.figures = func() report.Figures { return report.Fit(review) }
		if c.json {
			found.json, found.lists = newFitJSON(r, review)
		}
		switch stdout := c.OutOrStdout(); {
		case out != nil:
			err = chainfile.Write(out, r.Chain, r.Fit.NoData, separator)
		case !c.json && !display.IsTerminal(stdout):
			err = chainfile.Write(stdout, r.Chain, r.Fit.NoData, separator)
			c.SetOut(&commenter{w: stdout})
		}
		return found, err
	})
}

// A commenter makes comments of the lines written to it.
type commenter struct {
	w       io.Writer
	midLine bool
}

func (c *commenter) Write(p []byte) (int, error) {
	var text []byte
	for line := range bytes.Lines(p) {
		if !c.midLine {
			text = append(text, "# "...)
		}
		text, c.midLine = append(text, line...), line[len(line)-1] != '\n'
	}
	_, err := c.w.Write(text)
	return len(p), err
}

func printFit(w io.Writer, how string, r *markov.Review) {
	chain, n, total := r.Chain, r.Chain.Len(), vector.Sum(r.Totals)
	fmt.Fprintf(w, "%s and %s, read as %s.\n\n", display.Counted(n, "state"), display.Counted(int(math.Round(total)), "move"), how)
	if n > fewStates && n <= 2*shownColumns {
		fmt.Fprintln(w, "Transition probabilities:")
		printSquare(w, chain, func(i, j int) string { return display.Significant(chain.At(i, j), 3) })
		fmt.Fprintln(w)
	}
	printMoves(w, r.Fit)
	if s := r.Stationary; s != nil {
		indices, remark := shown(s.P, "likeliest")
		var rows [][]string
		for _, i := range indices {
			rows = append(rows, append([]string{chain.Label(i)}, intervalCells(s.P[i], s.Low[i], s.High[i])...))
		}
		fmt.Fprintf(w, "\nStationary distribution%s:\n", remark)
		display.Table(w, []string{"state", "probability", "2.5%", "97.5%"}, rows)
	}
	if t := r.Test; !math.IsNaN(t.PValue) {
		fmt.Fprintf(w, "\nTest of the Markov property: χ² = %s on %s of freedom, p = %s.\n", display.Significant(t.Statistic, 4), display.Counted(t.Degrees, "degree"), display.Significant(t.PValue, 2))
	}
	fmt.Fprintln(w)
}

// fewStates is the most states for which moves that were never seen are shown too.
const fewStates = 5

func printMoves(w io.Writer, r *markov.Fit) {
	chain, n := r.Chain, r.Chain.Len()
	var moves [][2]int32
	var counts []float64
	for i := range n {
		to, _ := chain.Row(i)
		if n <= fewStates {
			to = []int32{0, 1, 2, 3, 4}[:n]
		}
		for _, j := range to {
			if r.Totals[i] > 0 {
				moves, counts = append(moves, [2]int32{int32(i), j}), append(counts, r.Count(i, int(j)))
			}
		}
	}
	indices, remark := shown(counts, "")
	if remark != "" {
		remark = fmt.Sprintf(" (the %d commonest; --json has all)", len(indices))
	}
	var rows [][]string
	for _, k := range indices {
		i, j := int(moves[k][0]), int(moves[k][1])
		low, high := r.Interval(i, j)
		rows = append(rows, append([]string{chain.Label(i), chain.Label(j), display.Significant(counts[k], 10)}, intervalCells(chain.At(i, j), low, high)...))
	}
	fmt.Fprintf(w, "Moves%s:\n", remark)
	display.Table(w, []string{"from", "to", "count", "probability", "2.5%", "97.5%"}, rows)
}

type fitJSON struct {
	readingJSON
	NoData     []int             `json:"no_data"`
	Stationary numbers           `json:"stationary,omitempty"`
	Intervals  [][]numbers       `json:"intervals,omitempty"`
	Test       *propertyTestJSON `json:"markov_test,omitempty"`
}

type propertyTestJSON struct {
	Statistic number `json:"statistic"`
	Degrees   int    `json:"degrees_of_freedom"`
	PValue    number `json:"p_value"`
}

func newFitJSON(reading *chainfile.Reading, r *markov.Review) (fitJSON, []jsonout.List) {
	const mostInFull = 1000
	n, j, lists := r.Chain.Len(), fitJSON{readingJSON: newReadingJSON(reading), NoData: append([]int{}, r.NoData...)}, labelsJSON(r.Chain)
	if s := r.Stationary; s != nil {
		j.Stationary, lists = s.P, append(lists, intervalsJSON("stationary_intervals", *s))
	}
	if t := r.Test; reading.Sequences != nil {
		j.Test = &propertyTestJSON{number(t.Statistic), t.Degrees, number(t.PValue)}
	}
	if n > mostInFull {
		return j, append(lists, movesJSON(r.Fit))
	}
	counts := make([][]float64, n)
	j.Intervals = make([][]numbers, n)
	for from := range n {
		for to := range n {
			low, high := r.Interval(from, to)
			counts[from], j.Intervals[from] = append(counts[from], r.Count(from, to)), append(j.Intervals[from], numbers{low, high})
		}
	}
	return j, append(lists, jsonout.Rows("matrix", r.Chain.Matrix()), jsonout.Rows("counts", counts))
}

// movesJSON gives each move as from, to, count, probability, low and high.
func movesJSON(f *markov.Fit) jsonout.List {
	moves := make([][]float64, 0, f.Chain.Moves())
	for from := range f.Chain.Len() {
		targets, p := f.Chain.Row(from)
		for k, to := range targets {
			low, high := f.Interval(from, int(to))
			moves = append(moves, []float64{float64(from), float64(to), f.Count(from, int(to)), p[k], low, high})
		}
	}
	return jsonout.Rows("moves", moves)
}
