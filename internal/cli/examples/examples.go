// Package examples holds the textbook problems of carlo examples. Each runs ordinary commands, and
// sets their results beside the exact answers.
package examples

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
)

// An Example is a textbook problem, with the commands that solve it.
type Example struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	steps []step
}

type step struct {
	words   []string
	figures string // the kinds to show, of those that the command draws
	// check sets the results beside the exact answers, and may add figures.
	check func(o *outcome)
}

// A Result is what a command found.
type Result struct {
	Command  string // as the user would type it
	JSON     []byte
	Verdict  diag.Verdict
	Figures  func() report.Figures // nil if none are wanted
	Draws    func() *draws.Table   // of sample and draw
	Estimate *estimate.Result      // of integrate and expect
}

// A Solution is an example that has been run.
type Solution struct {
	Example
	Steps []Step `json:"steps,omitempty"`
}

// A Step is one command of a solution.
type Step struct {
	Command     string         `json:"command"`
	Comparisons []Comparison   `json:"comparisons"`
	Remarks     []string       `json:"remarks,omitempty"` // from the command's own verdict
	Figures     report.Figures `json:"-"`
}

// Solve gives run the arguments of each command in turn, and checks the results.
func (e Example) Solve(run func(words []string) (*Result, error)) (Solution, error) {
	solution := Solution{Example: e}
	var earlier *outcome
	for _, s := range e.steps {
		r, err := run(s.words)
		if err != nil {
			return solution, err
		}
		o := &outcome{result: r, earlier: earlier}
		if err := json.Unmarshal(r.JSON, &o.printed); err != nil {
			return solution, fmt.Errorf("%s: %w", r.Command, err)
		}
		if r.Figures != nil {
			o.figures = slices.DeleteFunc(r.Figures(), func(f *plot.Figure) bool { return !slices.Contains(strings.Fields(s.figures), f.Kind) })
		}
		s.check(o)
		solution.Steps, earlier = append(solution.Steps, Step{r.Command, o.comparisons, remarksOf(r.Verdict), o.figures}), o
	}
	return solution, nil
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

// Verdict fails if any result disagrees with the exact answer.
func (s Solution) Verdict() (v diag.Verdict) {
	for _, step := range s.Steps {
		for _, k := range step.Comparisons {
			if !k.Agrees {
				v.Fail(fmt.Sprintf("In %s, %s is %s, but should be %s.", s.Name, k.Quantity, k.Computed, k.Exact),
					"Try another --seed. If it still disagrees, Carlo has a fault: please report it.")
			}
		}
	}
	return v
}

// Print writes the solution for a terminal.
func (s Solution) Print(w io.Writer) {
	fmt.Fprintf(w, "== %s: %s\n\n", s.Name, s.Title)
	for _, step := range s.Steps {
		fmt.Fprintf(w, "$ %s\n", step.Command)
		step.print(w)
		fmt.Fprintln(w)
	}
}

// Sections returns the solution for a report.
func (s Solution) Sections() (sections []report.Section) {
	for _, step := range s.Steps {
		sections = append(sections, report.Section{Command: step.Command, Blocks: display.Blocks(step.print), Figures: step.Figures})
	}
	sections[0].Title = s.Title
	return sections
}

func (s Step) print(w io.Writer) {
	rows := make([][]string, len(s.Comparisons))
	for i, k := range s.Comparisons {
		if rows[i] = []string{k.Quantity, k.Computed, k.Exact, "yes"}; !k.Agrees {
			rows[i][3] = "NO"
		}
	}
	display.Table(w, []string{"quantity", "computed", "exact", "agrees"}, rows)
	for _, remark := range s.Remarks {
		fmt.Fprintln(w, remark)
	}
}
