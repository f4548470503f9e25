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
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/report"
)

func fitCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "fit DATA",
		Short: "Estimate a chain from observed sequences or counts",
		Long: `Estimate a chain from observed sequences or counts, and test the Markov property.

The data are a sequence on each line, one state on each line, or a long table of id, time and
state; with --counts, a matrix or list of counts. What -o writes, analyze reads; and so it does
standard output, which has the report as comments when it is not a terminal.`,
		Example: `  carlo markov fit 'sun sun rain sun rain rain sun'
  carlo markov fit panel.csv --columns firm,year,grade -o chain.csv
  carlo markov fit counts.csv --counts | carlo markov analyze -`,
		Args: usage.Arguments(1, 1, "a file or a sequence"),
	}, withOutput|withReport|withThreads|withFormula)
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
			found.json, found.lists = newFitJSON(r, review), labelsJSON(r.Chain)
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
	chain, n, total := r.Chain, r.Chain.Len(), 0.0
	for _, moves := range r.Totals {
		total += moves
	}
	fmt.Fprintf(w, "%s and %s, read as %s.\n\n", display.Counted(n, "state"), display.Counted(int(math.Round(total)), "move"), how)
	const fewStates = 5
	if n > fewStates && n <= 2*shownColumns {
		fmt.Fprintln(w, "Transition probabilities:")
		printSquare(w, chain, func(i, j int) string { return display.Significant(chain.At(i, j), 3) })
		fmt.Fprintln(w)
	}
	var moves [][2]int
	var counts []float64
	for i := range n {
		to, _ := chain.Row(i)
		if n <= fewStates {
			to = []int32{0, 1, 2, 3, 4}[:n]
		}
		for _, j := range to {
			if r.Totals[i] > 0 {
				moves, counts = append(moves, [2]int{i, int(j)}), append(counts, r.Count(i, int(j)))
			}
		}
	}
	indices, remark := shown(counts, "")
	if remark != "" {
		remark = fmt.Sprintf(" (the %d commonest; --json has all)", len(indices))
	}
	var rows [][]string
	for _, k := range indices {
		i, j := moves[k][0], moves[k][1]
		low, high := r.Interval(i, j)
		rows = append(rows, append([]string{chain.Label(i), chain.Label(j), display.Significant(counts[k], 10)}, intervalCells(chain.At(i, j), low, high)...))
	}
	fmt.Fprintf(w, "Moves%s:\n", remark)
	display.Table(w, []string{"from", "to", "count", "probability", "95% from", "to"}, rows)
	if s := r.Stationary; s != nil {
		indices, remark = shown(s.P, "likeliest")
		rows = nil
		for _, i := range indices {
			rows = append(rows, append([]string{chain.Label(i)}, intervalCells(s.P[i], s.Low[i], s.High[i])...))
		}
		fmt.Fprintf(w, "\nStationary distribution%s:\n", remark)
		display.Table(w, []string{"state", "probability", "95% from", "to"}, rows)
	}
	if t := r.Test; !math.IsNaN(t.PValue) {
		fmt.Fprintf(w, "\nTest of the Markov property: χ² = %s on %s of freedom, p = %s.\n", display.Significant(t.Statistic, 4), display.Counted(t.Degrees, "degree"), display.Significant(t.PValue, 2))
	}
	fmt.Fprintln(w)
}

type fitJSON struct {
	readingJSON
	Matrix     []numbers    `json:"matrix,omitempty"`
	Counts     []numbers    `json:"counts,omitempty"`
	Intervals  [][]numbers  `json:"intervals,omitempty"`
	Moves      []numbers    `json:"moves,omitempty"` // from, to, count, probability, low, high
	NoData     []int        `json:"no_data"`
	Stationary numbers      `json:"stationary,omitempty"`
	Bounds     []numbers    `json:"stationary_intervals,omitempty"`
	Test       *testingJSON `json:"markov_test,omitempty"`
}

type testingJSON struct {
	Statistic number `json:"statistic"`
	Degrees   int    `json:"degrees_of_freedom"`
	PValue    number `json:"p_value"`
}

func newFitJSON(reading *chainfile.Reading, r *markov.Review) fitJSON {
	const mostInFull = 1000
	n, j := r.Chain.Len(), fitJSON{readingJSON: newReadingJSON(reading), NoData: append([]int{}, r.NoData...)}
	if n <= mostInFull {
		j.Matrix = tableJSON(r.Chain.Matrix())
	}
	for from := range n {
		if n > mostInFull {
			targets, p := r.Chain.Row(from)
			for k, to := range targets {
				low, high := r.Interval(from, int(to))
				j.Moves = append(j.Moves, numbers{float64(from), float64(to), r.Count(from, int(to)), p[k], low, high})
			}
			continue
		}
		counts, low, high := make(numbers, n), make(numbers, n), make(numbers, n)
		for to := range n {
			counts[to] = r.Count(from, to)
			low[to], high[to] = r.Interval(from, to)
		}
		j.Counts, j.Intervals = append(j.Counts, counts), append(j.Intervals, intervalsJSON(low, high))
	}
	if s := r.Stationary; s != nil {
		j.Stationary, j.Bounds = s.P, intervalsJSON(s.Low, s.High)
	}
	if t := r.Test; reading.Sequences != nil {
		j.Test = &testingJSON{number(t.Statistic), t.Degrees, number(t.PValue)}
	}
	return j
}
