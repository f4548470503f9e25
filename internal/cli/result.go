package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/jsonout"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/report"
)

// A result is what a command found.
type result struct {
	verdict diag.Verdict
	json    any               // a struct of the command's own keys, its floats as number or numbers
	lists   []jsonout.List    // more keys, which may be too long to hold as text
	print   func(w io.Writer) // writes it for people, without seed or verdict; may be nil
	certain bool              // it has no error to judge, so a verdict that passes is left unsaid

	figures  func() report.Figures // called only for --report and --figures; may be nil
	detail   func(w io.Writer)     // what a report shows before print; may be nil
	sections []report.Section      // the whole of a report, in place of the usual one
	draws    func() *draws.Table   // for carlo examples to check; may be nil
	estimate *estimate.Result      // for carlo examples to set beside another; may be nil
}

// These floats are null in JSON when they are not finite.
type (
	number  = jsonout.Number
	numbers = jsonout.Numbers
)

// sharedJSON holds the keys that every command has.
type sharedJSON struct {
	Seed    *uint64        `json:"seed,omitempty"`
	Backend kernel.Backend `json:"backend,omitempty"`
	Verdict verdictJSON    `json:"verdict"`
}

type verdictJSON struct {
	OK       bool     `json:"ok"`
	Problems []string `json:"problems"`
	Next     string   `json:"next,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// finish delivers a result: its files and report, then its table or JSON, then its exit status. Whatever
// every command does with its result belongs here.
func (c *command) finish(r *result) error {
	c.bar.Clear()
	if err := c.commitOutputs(); err != nil {
		return err
	}
	unreported := c.writeReport(r)
	if err := c.show(r); err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("cannot print the result: %w", err)
	}
	if err := errors.Join(c.unwritten, unreported); err != nil {
		return err
	}
	if len(c.report.written) > 0 && !c.json {
		c.remarkf("Wrote %s.", strings.Join(c.report.written, ", "))
	}
	switch {
	case c.Context().Err() != nil:
		return exit{statusInterrupted, errors.New("interrupted; the work so far is kept")}
	case !r.verdict.OK():
		return exit{status: statusUntrusted}
	}
	return nil
}

func (c *command) show(r *result) error {
	if c.json {
		v := r.verdict
		shared := sharedJSON{Verdict: verdictJSON{v.OK(), append([]string{}, v.Problems...), v.Next, v.Notes}}
		if c.features&withSeed != 0 {
			shared.Seed, shared.Backend = &c.seed, kernel.Default()
		}
		return jsonout.Write(c.OutOrStdout(), r.json, r.lists, shared)
	}
	w := bufio.NewWriter(c.OutOrStdout())
	if c.stdoutTaken {
		w.Reset(c.ErrOrStderr())
	}
	brief := c.stdoutTaken && c.quiet // leaves only what could not be found out afterwards
	if r.print != nil && !brief {
		r.print(w)
	}
	if c.features&withSeed != 0 && (!brief || !c.given("seed")) {
		fmt.Fprintf(w, "Seed: %d\n", c.seed)
	}
	if !brief || !r.verdict.OK() {
		printVerdict(w, r)
	}
	return w.Flush()
}

func printVerdict(w io.Writer, r *result) {
	for _, note := range r.verdict.Notes {
		fmt.Fprintln(w, "Note:", display.Harmless(note))
	}
	if r.verdict.OK() {
		if !r.certain {
			fmt.Fprintln(w, "Verdict: OK, no problems found.")
		}
		return
	}
	fmt.Fprintln(w, "Verdict: do not trust this result.")
	for _, problem := range r.verdict.Problems {
		fmt.Fprintln(w, "  -", display.Harmless(problem))
	}
	if r.verdict.Next != "" {
		fmt.Fprintln(w, "Next:", display.Harmless(r.verdict.Next))
	}
}
