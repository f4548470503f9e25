package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/examples"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/report"
)

type examplesJSON struct {
	Examples []examples.Solution `json:"examples"`
}

func examplesCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "examples [NAME...]",
		Short: "Run textbook problems, and compare the results with the exact answers",
		Long: `Examples lists the textbook problems, or runs some or all of them. For each it shows the ordinary
command, and then the result beside the exact answer. An estimate agrees if it is within
four and a half standard errors.`,
		Example: "  carlo examples\n  carlo examples pi --report pi.html\n  carlo examples all",
	}, withSeed|withThreads|withReport)
	c.Flags().Lookup("seed").Usage = "the seed of every command (default 1)"
	c.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return exampleNames(), cobra.ShellCompDirectiveNoFileComp
	}
	return c.runs(func(ctx context.Context, names []string) (*result, error) {
		if len(names) == 0 && !c.wantsFigures() {
			c.features &^= withSeed
			return listExamples(), nil
		}
		if !c.given("seed") {
			c.seed = 1
		}
		chosen, err := chooseExamples(names)
		if err != nil {
			return nil, err
		}
		return c.solveExamples(ctx, chosen)
	})
}

func exampleNames() (names []string) {
	for _, e := range examples.All() {
		names = append(names, e.Name)
	}
	return append(names, "all")
}

func listExamples() *result {
	var list examplesJSON
	var rows [][]string
	for _, e := range examples.All() {
		list.Examples, rows = append(list.Examples, examples.Solution{Example: e}), append(rows, []string{e.Name, e.Title})
	}
	return &result{certain: true, json: list, print: func(w io.Writer) {
		display.Table(w, nil, rows)
		fmt.Fprintln(w, "\nRun one with carlo examples NAME, or every one with carlo examples all; --report FILE.html adds figures.")
	}}
}

// chooseExamples takes no names to mean all.
func chooseExamples(names []string) (chosen []examples.Example, err error) {
	all := examples.All()
	for _, name := range names {
		switch i := slices.IndexFunc(all, func(e examples.Example) bool { return strings.EqualFold(e.Name, name) }); {
		case i >= 0:
			chosen = append(chosen, all[i])
		case strings.EqualFold(name, "all"):
			chosen = append(chosen, all...)
		default:
			return nil, badInputf("there is no example %q; %s", name, display.Expected(name, exampleNames()))
		}
	}
	if chosen == nil {
		return all, nil
	}
	return chosen, nil
}

func (c *command) solveExamples(ctx context.Context, chosen []examples.Example) (*result, error) {
	var solutions []examples.Solution
	r := new(result)
	r.sections = []report.Section{{Verdict: &r.verdict}}
	for _, e := range chosen {
		s, err := e.Solve(func(words []string) (*examples.Result, error) { return c.runStep(ctx, words) })
		if err != nil {
			return nil, err
		}
		r.verdict.Add(s.Verdict())
		solutions, r.sections = append(solutions, s), append(r.sections, s.Sections()...)
	}
	r.json, r.print = examplesJSON{solutions}, func(w io.Writer) {
		for _, s := range solutions {
			s.Print(w)
		}
	}
	return r, nil
}

// runStep runs a command as the user would, but for its JSON in place of its table or draws.
func (c *command) runStep(ctx context.Context, words []string) (*examples.Result, error) {
	// Nothing in an analysis is random, so its command shows no seed.
	if !slices.Contains(words, "analyze") {
		words = slices.Concat(words, []string{"--seed", strconv.FormatUint(c.seed, 10)})
	}
	var stdout, stderr bytes.Buffer
	var r *result
	collecting := context.WithValue(ctx, invocationKey{}, invocation{collect: func(found *result) { r = found }})
	execute(collecting, Root(), slices.Concat(words, []string{"--json", "--threads", strconv.Itoa(c.threads)}), &stdout, &stderr)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if r == nil {
		return nil, fmt.Errorf("%s failed: %s", usage.Quote(words), strings.TrimSpace(stderr.String()))
	}
	found := &examples.Result{Command: usage.Quote(words), JSON: stdout.Bytes(), Verdict: r.verdict, Draws: r.draws, Estimate: r.estimate}
	if c.wantsFigures() {
		found.Figures = r.figures
	}
	return found, nil
}
