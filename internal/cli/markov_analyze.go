package cli

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/chainfile"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/jsonout"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/report"
)

// partNames are in the order of the bits of [markov.Parts].
var partNames = []string{"structure", "stationary", "absorption", "passage", "gap", "mixing"}

func analyzeCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:     "analyze CHAIN",
		Aliases: []string{"analyse"},
		Short:   "Find a chain's classes, stationary distributions, absorption and mixing",
		Long:    "Find a chain's classes, stationary distributions, absorption and mixing.\n\n" + chainForms,
		Example: `  carlo markov analyze '0.9 0.1; 0.5 0.5'
  carlo markov analyze ratings.csv --start BBB --steps 10
  carlo markov analyze queue.mtx --only stationary -o stationary.csv`,
		Args: usage.Arguments(1, 1, "a file or a matrix"),
	}, withOutput|withReport|withThreads|withFormula)
	c.describeTable("a row of results for each state")
	in := c.chainFlags()
	only := c.Flags().StringSlice("only", nil, "find just these `PARTS`, whatever they cost: "+display.OneOf(partNames))
	start := c.Flags().String("start", "", "follow the chain from "+startUsage)
	steps := c.countFlag("steps", "", 0, 1, "also give the distribution so many steps after the start")
	reversed := c.Flags().String("reversed", "", "write the reversed chain to `FILE`, as CSV or TSV")
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		defer c.limitThreads()()
		settings := markov.Settings{Steps: *steps}
		for _, name := range *only {
			k := slices.Index(partNames, strings.ToLower(strings.TrimSpace(name)))
			if k < 0 {
				return nil, badInputf("--only has %q, but expected %s", name, display.OneOf(partNames))
			}
			settings.Only |= 1 << k
		}
		out, separator, err := c.createTable(args[0])
		var reversedOut *output
		if err == nil && *reversed != "" {
			reversedOut, err = c.create(*reversed, args[0])
		}
		if err != nil {
			return nil, err
		}
		r, err := in.read(ctx, args[0], chainfile.ReadChain)
		if err != nil {
			return nil, err
		}
		if settings.Start, err = parseStart(r.Chain, *start); err != nil {
			return nil, err
		}
		a, err := interruptible(ctx, func() (*markov.Analysis, error) { return markov.Analyse(ctx, r.Chain, settings) })
		if errors.Is(err, markov.ErrTooLarge) {
			return nil, badInput(err)
		}
		if err == nil && out != nil {
			err = chainfile.WriteStates(out, a, separator)
		}
		if err == nil && reversedOut != nil {
			err = writeReversed(ctx, reversedOut, r.Chain)
		}
		if err != nil {
			return nil, err
		}
		page := analysisPage{a, r.How, *start, *steps}
		found := &result{verdict: withReading(r, a.Verdict), print: page.print, figures: func() report.Figures { return report.Analysis(a) }}
		if c.json {
			found.json, found.lists = newAnalysisJSON(r, a), analysisLists(a)
		}
		return found, nil
	})
}

func writeReversed(ctx context.Context, o *output, chain *markov.Chain) error {
	reversed, err := chain.Reversed(ctx)
	if err != nil {
		return badInput(err)
	}
	if strings.EqualFold(filepath.Ext(o.path), ".tsv") {
		return chainfile.Write(o, reversed, nil, '\t')
	}
	return chainfile.Write(o, reversed, nil, ',')
}

type analysisJSON struct {
	readingJSON
	Irreducible bool  `json:"irreducible"`
	Ergodic     bool  `json:"ergodic"`
	Period      *int  `json:"period"`
	Periods     []int `json:"class_periods"`
	Transient   []int `json:"transient_states"`
	Absorbing   []int `json:"absorbing_states"`
	*stationaryJSON
	Steps           numbers `json:"expected_steps_to_absorption,omitempty"`
	AbsorptionError *number `json:"absorption_error,omitempty"`
	Returns         numbers `json:"mean_return_times,omitempty"`
	Kemeny          *number `json:"kemeny_constant,omitempty"`
	Gap             *number `json:"spectral_gap,omitempty"`
	LeastGap        *number `json:"spectral_gap_at_least,omitempty"`
	Mixing          *number `json:"mixing_time,omitempty"`
	After           numbers `json:"after_steps,omitempty"`
	LongRun         numbers `json:"long_run,omitempty"`
	Endings         numbers `json:"class_probabilities,omitempty"`
}

type stationaryJSON struct {
	Error      number          `json:"stationary_error"`
	Methods    []markov.Method `json:"methods"`
	Reversible bool            `json:"reversible"`
	Cycle      []int           `json:"unbalanced_cycle,omitempty"`
}

func newAnalysisJSON(r *chainfile.Reading, a *markov.Analysis) analysisJSON {
	found := func(x float64) *number {
		if math.IsNaN(x) {
			return nil
		}
		return new(number(x))
	}
	j := analysisJSON{
		readingJSON: newReadingJSON(r), Irreducible: a.Irreducible(), Ergodic: a.Ergodic(),
		Transient: append([]int{}, a.Transient...), Absorbing: append([]int{}, a.Absorbing...),
		Mixing: found(a.MixingTime), After: a.After,
	}
	for _, class := range a.Closed {
		j.Periods = append(j.Periods, class.Period)
	}
	if a.Irreducible() {
		j.Period = &j.Periods[0]
	}
	if a.Stationary != nil {
		j.stationaryJSON = newStationaryJSON(a)
	}
	if a.Absorption != nil {
		j.Steps, j.AbsorptionError = a.Absorption.Steps, found(a.Absorption.Error)
	}
	if a.Passage != nil {
		j.Returns, j.Kemeny = a.Passage.Returns, found(a.Passage.Kemeny)
	}
	if gap := a.SpectralGap; gap != nil && gap.AtLeast {
		j.LeastGap = found(gap.Value)
	} else if gap != nil {
		j.Gap = found(gap.Value)
	}
	if a.LongRun != nil {
		j.LongRun, j.Endings = a.LongRun.P, a.LongRun.Weights
	}
	return j
}

// analysisLists returns the keys that can hold millions of numbers.
func analysisLists(a *markov.Analysis) []jsonout.List {
	states := func(key string, classes []markov.Class) jsonout.List {
		rows := make([][]int, len(classes))
		for k, class := range classes {
			rows[k] = class.States
		}
		return jsonout.Rows(key, rows)
	}
	lists := append(labelsJSON(a.Chain), states("communicating_classes", a.Classes), states("recurrent_classes", a.Closed))
	const mostZeros = 1e7
	n, key, rows := a.Chain.Len(), "stationary", make([][]float64, len(a.Stationary))
	for k, s := range a.Stationary {
		if rows[k] = s.P; float64(len(rows)-1)*float64(n) > mostZeros {
			key = "stationary_within_classes"
		} else if len(s.P) < n {
			rows[k] = s.Full(n)
		}
	}
	if len(rows) > 0 {
		lists = append(lists, jsonout.Rows(key, rows))
	}
	if a.Absorption != nil && a.Absorption.Probabilities != nil {
		lists = append(lists, jsonout.Rows("absorption_probabilities", a.Absorption.Probabilities))
	}
	if a.Passage != nil {
		lists = append(lists, jsonout.Rows("mean_first_passage_times", a.Passage.Times))
	}
	return lists
}

func newStationaryJSON(a *markov.Analysis) *stationaryJSON {
	j := &stationaryJSON{Error: number(a.StationaryError()), Reversible: a.Reversible(), Methods: methodsOf(a)}
	for _, s := range a.Stationary {
		if j.Cycle == nil && s.Imbalance != nil {
			j.Cycle = s.Imbalance.Cycle
		}
	}
	return j
}

func methodsOf(a *markov.Analysis) (methods []markov.Method) {
	for _, s := range a.Stationary {
		if !slices.Contains(methods, s.Method) {
			methods = append(methods, s.Method)
		}
	}
	return methods
}
