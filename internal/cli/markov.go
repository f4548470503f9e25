package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/chainfile"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/jsonout"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/markov/vector"
	"github.com/carlo-mc/carlo/internal/table"
	"github.com/carlo-mc/carlo/markov"
)

func markovCommand() *cobra.Command {
	return usage.Group(&cobra.Command{
		Use:   "markov",
		Short: "Analyse, simulate or fit a finite Markov chain",
		Example: `  carlo markov analyze '0.9 0.1; 0.5 0.5'
  carlo markov simulate '0.9 0.1; 0.5 0.5' --steps 1e6
  carlo markov fit 'a b a a b b a'`,
	}, analyzeCommand(), simulateCommand(), fitCommand())
}

const chainForms = `The chain is a table of transition probabilities, with or without labels; a list of moves
(from, to, probability); a Matrix Market file; - for standard input; or the matrix itself, with
semicolons between rows. Its rows or its columns may sum to 1, or to 100.`

// A chainInput is the flags that say how to read a chain, or data for one.
type chainInput struct {
	table        *table.Options
	layout, from *string
	counts       bool
	columns      []string
}

func (c *command) chainFlags(layouts ...string) *chainInput {
	return c.chainLayoutFlags(c.tableFlags(), layouts...)
}

// limitThreads holds the markov package, which goes by GOMAXPROCS, to --threads.
func (c *command) limitThreads() (restore func()) {
	before := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(min(c.threads, before))
	return func() { runtime.GOMAXPROCS(before) }
}

// chainLayoutFlags is for a command that has its table flags already.
func (c *command) chainLayoutFlags(text *table.Options, layouts ...string) *chainInput {
	in := &chainInput{
		table:  text,
		layout: c.choiceFlag("layout", append(layouts, chainfile.Matrix, chainfile.Edges), "the input's layout, if it is misjudged"),
		from:   c.choiceFlag("from", []string{chainfile.Rows, chainfile.Columns}, "where a matrix has the moves from each state"),
	}
	c.Flags().BoolVar(&in.counts, "counts", false, "the entries are counts or weights, not probabilities")
	return in
}

func (in *chainInput) read(ctx context.Context, source string, read func(string, chainfile.Options) (*chainfile.Reading, error)) (*chainfile.Reading, error) {
	r, err := interruptible(ctx, func() (*chainfile.Reading, error) {
		return read(source, chainfile.Options{Table: *in.table, Layout: *in.layout, From: *in.from, Counts: in.counts, Columns: in.columns})
	})
	return r, badInput(err)
}

// withReading puts what was assumed of the input before a verdict's own notes.
func withReading(r *chainfile.Reading, v diag.Verdict) diag.Verdict {
	v.Notes = slices.Concat(r.Notes, v.Notes)
	return v
}

// readingJSON holds the keys of all three commands.
type readingJSON struct {
	States      int    `json:"states"`
	Reading     string `json:"reading"`
	Orientation string `json:"orientation"`
}

func newReadingJSON(r *chainfile.Reading) readingJSON {
	return readingJSON{r.Chain.Len(), r.How, r.From}
}

func labelsJSON(chain *markov.Chain) []jsonout.List {
	return []jsonout.List{jsonout.Strings("labels", chain.Len(), chain.Label)}
}

const startUsage = "a state's `LABEL`, the word uniform, or a probability for each state"

// parseStart returns nil for no text.
func parseStart(chain *markov.Chain, text string) ([]float64, error) {
	if text == "" {
		return nil, nil
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for i := range chain.Len() {
			if same(chain.Label(i), text) {
				return chain.From(i), nil
			}
		}
	}
	if strings.EqualFold(text, "uniform") {
		return slices.Repeat([]float64{1 / float64(chain.Len())}, chain.Len()), nil
	}
	start, err := chainfile.ReadDistribution(text)
	if err != nil || len(start) != chain.Len() {
		some := make([]int, min(chain.Len(), 1e6))
		for i := range some {
			some[i] = i
		}
		return nil, badInputf("--start is %s, but must be one of the states (%s), uniform, or %d probabilities that sum to 1",
			table.Quote(text), chainfile.List(some, chain.Label), chain.Len())
	}
	return start, nil
}

// describeTable says in --help what -o writes.
func (c *command) describeTable(contents string) {
	c.Flags().Lookup("output").Usage = "write " + contents + " to `FILE`"
	c.Flags().Lookup("format").Usage = "the format of -o, if not as its extension says: csv or tsv"
}

// createTable opens -o, if it is given, and returns the separator that its format needs.
func (c *command) createTable(input string) (o *output, separator byte, err error) {
	if c.output == "" {
		if c.format != "" {
			return nil, 0, errFormatAlone
		}
		return nil, ',', nil
	}
	switch format := strings.ToLower(cmp.Or(c.format, strings.TrimPrefix(filepath.Ext(c.output), "."), "csv")); format {
	case "csv", "txt":
		separator = ','
	case "tsv":
		separator = '\t'
	default:
		return nil, 0, badInputf("cannot write %s as %s: expected csv or tsv, by extension or --format", c.output, format)
	}
	o, err = c.create(c.output, input)
	return o, separator, err
}

// shownStates is the most rows of a table for people.
const shownStates = 25

// shown returns the indices of the values to show, and a remark if that is not all of them.
func shown(values []float64, which string) (indices []int, remark string) {
	if len(values) <= shownStates {
		return vector.Largest(values, shownStates), ""
	}
	const few = 10
	return vector.Largest(values, few), fmt.Sprintf(" (the %d %s of %s; --json has all)", few, which, display.Counted(len(values), "state"))
}

func intervalsJSON(key string, s markov.StationaryEstimate) jsonout.List {
	intervals := make([][]float64, len(s.P))
	for i := range intervals {
		intervals[i] = []float64{s.Low[i], s.High[i]}
	}
	return jsonout.Rows(key, intervals)
}
