package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
)

func init() { register(examplesCommand) }

// An example is a textbook problem, with the commands that solve it.
type example struct {
	name, title string
	steps       []exampleStep
}

type exampleStep struct {
	words   []string
	figures string // the kinds to show, of those that the command draws
	// check sets the results beside the exact answers, and may add figures.
	check func(o *outcome)
}

type exampleJSON struct {
	Name  string            `json:"name"`
	Title string            `json:"title"`
	Steps []exampleStepJSON `json:"steps,omitempty"`
}

type exampleStepJSON struct {
	Command     string       `json:"command"`
	Comparisons []comparison `json:"comparisons"`
	Remarks     []string     `json:"remarks,omitempty"` // from the command's own verdict
}

type examplesJSON struct {
	Examples []exampleJSON `json:"examples"`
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
		return c.runExamples(ctx, chosen)
	})
}

func exampleNames() (names []string) {
	for _, e := range textbook() {
		names = append(names, e.name)
	}
	return append(names, "all")
}

func listExamples() *result {
	var list examplesJSON
	var rows [][]string
	for _, e := range textbook() {
		list.Examples, rows = append(list.Examples, exampleJSON{Name: e.name, Title: e.title}), append(rows, []string{e.name, e.title})
	}
	return &result{certain: true, json: list, print: func(w io.Writer) {
		display.Table(w, nil, rows)
		fmt.Fprintln(w, "\nRun one with carlo examples NAME, or every one with carlo examples all; --report FILE.html adds figures.")
	}}
}

// chooseExamples takes no names to mean all.
func chooseExamples(names []string) (chosen []example, err error) {
	all := textbook()
	for _, name := range names {
		switch i := slices.IndexFunc(all, func(e example) bool { return strings.EqualFold(e.name, name) }); {
		case i >= 0:
			chosen = append(chosen, all[i])
		case strings.EqualFold(name, "all"):
			chosen = append(chosen, all...)
		default:
			return nil, badInputf("there is no example %q; expected %s", name, display.OneOf(exampleNames()))
		}
	}
	if chosen == nil {
		return all, nil
	}
	return chosen, nil
}

func (c *command) runExamples(ctx context.Context, chosen []example) (*result, error) {
	var found examplesJSON
	r := new(result)
	r.sections = []report.Section{{Verdict: &r.verdict}}
	for _, e := range chosen {
		done, title := exampleJSON{Name: e.name, Title: e.title}, e.title
		var earlier *outcome
		for _, step := range e.steps {
			o, err := c.runStep(ctx, step, earlier)
			if err != nil {
				return nil, err
			}
			shown := exampleStepJSON{o.command, o.comparisons, remarksOf(o.result.verdict)}
			for _, k := range o.comparisons {
				if !k.Agrees {
					r.verdict.Fail(fmt.Sprintf("In %s, %s is %s, but should be %s.", e.name, k.Quantity, k.Computed, k.Exact),
						"Try another --seed. If it still disagrees, Carlo has a fault: please report it.")
				}
			}
			r.sections = append(r.sections, report.Section{Title: title, Command: o.command, Blocks: display.Blocks(shown.print), Figures: o.figures})
			done.Steps, earlier, title = append(done.Steps, shown), o, ""
		}
		found.Examples = append(found.Examples, done)
	}
	r.json, r.print = found, found.print
	return r, nil
}

// runStep runs a command as the user would, but for its JSON in place of its table or draws.
func (c *command) runStep(ctx context.Context, step exampleStep, earlier *outcome) (*outcome, error) {
	o, words := &outcome{earlier: earlier, drawing: c.wantsFigures()}, step.words
	if !slices.Contains(words, "analyze") {
		words = slices.Concat(words, []string{"--seed", strconv.FormatUint(c.seed, 10)})
	}
	o.command = commandLine(words)
	var stdout, stderr bytes.Buffer
	collecting := context.WithValue(ctx, invocationKey{}, invocation{collect: func(r *result) { o.result = r }})
	execute(collecting, slices.Concat(words, []string{"--json", "--threads", strconv.Itoa(c.threads)}), &stdout, &stderr)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := json.Unmarshal(stdout.Bytes(), &o.printed); err != nil || o.result == nil {
		return nil, fmt.Errorf("%s failed: %s", o.command, strings.TrimSpace(stderr.String()))
	}
	if o.drawing {
		o.figures = slices.DeleteFunc(o.result.drawn(), func(f *plot.Figure) bool { return !slices.Contains(strings.Fields(step.figures), f.Kind) })
	}
	step.check(o)
	return o, nil
}

func remarksOf(v diag.Verdict) (remarks []string) {
	for _, problem := range v.Problems {
		remarks = append(remarks, "Its verdict fails: "+problem)
	}
	for _, note := range v.Notes {
		remarks = append(remarks, "It notes: "+note)
	}
	return remarks
}

func (j examplesJSON) print(w io.Writer) {
	for _, e := range j.Examples {
		fmt.Fprintf(w, "== %s: %s\n\n", e.Name, e.Title)
		for _, step := range e.Steps {
			fmt.Fprintf(w, "$ %s\n", step.Command)
			step.print(w)
			fmt.Fprintln(w)
		}
	}
}

func (s exampleStepJSON) print(w io.Writer) {
	rows := make([][]string, len(s.Comparisons))
	for i, k := range s.Comparisons {
		rows[i] = []string{k.Quantity, k.Computed, k.Exact, map[bool]string{true: "yes", false: "NO"}[k.Agrees]}
	}
	display.Table(w, []string{"quantity", "computed", "exact", "agrees"}, rows)
	for _, remark := range s.Remarks {
		fmt.Fprintln(w, remark)
	}
}
