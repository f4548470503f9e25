package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/report"
)

// reportFiles are the pages and figures of a command.
type reportFiles struct {
	page, figures string // the flags
	written       []string
}

func (r *reportFiles) wanted() bool { return r.page != "" || r.figures != "" }

func (c *command) addReportFlags() {
	c.Flags().StringVar(&c.report.page, "report", "", "write the result and its figures as a web page, `FILE.html`")
	c.Flags().StringVar(&c.report.figures, "figures", "", "write each figure to a file: `NAME.pdf` gives NAME-trace.pdf and so on; .svg and .png work too")
}

// wantsFigures reports whether the work should keep what only figures need.
func (c *command) wantsFigures() bool {
	return c.report.wanted() || c.invocation().collect != nil || c.long.keepsAll()
}

// checkReport refuses a bad path before the work starts.
func (c *command) checkReport() error {
	page, figures := c.report.page, c.report.figures
	extension := strings.ToLower(filepath.Ext(page))
	// With no extension, a forgotten name could be that of the input after it.
	isPage := extension == ".html" || extension == ".htm" || extension == "" && page != "" && page[0] != '-' && statInput(page) == nil
	if c.given("report") && (!isPage || page == c.output || samePath(page, c.output)) {
		return fmt.Errorf("--report is %q, but needs a file of its own whose name ends in .html; --figures writes PDF, PNG or SVG", page)
	}
	if c.given("figures") {
		if _, err := figureFormat("", figures); err != nil {
			return err
		}
	}
	for _, path := range []string{page, figures} {
		if path == "" {
			continue
		}
		if _, err := c.createReport(path); err != nil {
			return err
		}
		c.discardOutputs()
	}
	return nil
}

// createReport opens a report or a figure. Any argument may be an input.
func (c *command) createReport(path string) (*output, error) {
	return c.create(path, c.Flags().Args()...)
}

// writeReport runs once the other outputs are in place, so that no fault here can lose them.
func (c *command) writeReport(r *result) error {
	if collect := c.invocation().collect; collect != nil {
		collect(r)
	}
	if !c.report.wanted() {
		return nil
	}
	sections := r.sections
	if sections == nil {
		sections = []report.Section{{Verdict: &r.verdict, Blocks: display.Blocks(r.detail, r.print), Figures: r.drawn()}}
	}
	if c.report.page != "" {
		page := report.Page{Title: c.CommandPath(), Subtitle: display.Harmless(c.subject()), Sections: sections, Facts: c.facts()}
		o, err := c.createReport(c.report.page)
		if err != nil {
			return err
		}
		if err := page.Write(o); err != nil {
			return err
		}
		c.report.written = append(c.report.written, o.path)
	}
	if c.report.figures != "" {
		if err := c.writeFigures(sections, r); err != nil {
			return err
		}
	}
	return c.commitOutputs()
}

func (r *result) drawn() report.Figures {
	if r.figures == nil {
		return nil
	}
	return r.figures()
}

func (c *command) writeFigures(sections []report.Section, r *result) error {
	format, _ := figureFormat("", c.report.figures) // checked before the work
	seen := map[string]int{}
	for _, s := range sections {
		for _, f := range s.Figures {
			name := f.Kind
			if seen[f.Kind]++; seen[f.Kind] > 1 {
				name += "-" + strconv.Itoa(seen[f.Kind])
			}
			o, err := c.createReport(figurePath(c.report.figures, name))
			if err != nil {
				return err
			}
			if err := c.writeFigure(o, f, format, r); err != nil {
				return err
			}
		}
	}
	return nil
}

func figurePath(pattern, name string) string {
	extension := filepath.Ext(pattern)
	return strings.TrimSuffix(pattern, extension) + "-" + name + extension
}

// figureFormat returns the format that is named, or else that of the path.
func figureFormat(name, path string) (plot.Format, error) {
	format := plot.Format(strings.ToLower(cmp.Or(name, strings.TrimPrefix(filepath.Ext(path), "."))))
	switch {
	case format == plot.SVG || format == plot.PNG || format == plot.PDF:
		return format, nil
	case name != "":
		return "", badInputf("--format is %q; expected svg, png or pdf", name)
	}
	return "", badInputf("cannot write a figure to %q; end the name in .svg, .png or .pdf", path)
}

// writeFigure notes in the result any labels that the format cannot draw.
func (c *command) writeFigure(o *output, f *plot.Figure, format plot.Format, r *result) error {
	undrawn, err := f.Write(o, format)
	if len(undrawn) > 0 {
		r.verdict.Notef("The font of %s lacks characters of %s, so the %s figure shows their codes. SVG can draw them.",
			strings.ToUpper(string(format)), strings.Join(undrawn, ", "), f.Kind)
	}
	if o.path != "-" {
		c.report.written = append(c.report.written, o.path)
	}
	return err
}

// subject returns what the command was applied to.
func (c *command) subject() string {
	words := slices.Clone(c.Flags().Args())
	for _, name := range []string{"density", "log-density", "cdf", "pmf"} {
		if c.given(name) {
			words = append(words, c.flagText(name))
		}
	}
	for _, name := range []string{"conditional", "var", "over"} {
		more, _ := c.Flags().GetStringArray(name) // most commands have none
		words = append(words, more...)
	}
	text := []rune(strings.Join(words, ", "))
	const longest = 200
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	return string(text)
}

// typedDensity returns the distribution of the command's --density or --log-density, if it has one.
func (c *command) typedDensity(t *draws.Table) (report.Exact, error) {
	spec := model.DensitySpec{Formula: c.flagText("density") + c.flagText("log-density"), Log: c.given("log-density")}
	if spec.Formula == "" {
		return report.Exact{}, nil
	}
	spec.Over, _ = c.Flags().GetStringArray("over") // it comes with --density
	return report.ExactOf(spec, t)
}

func (c *command) facts() []report.Fact {
	words, facts := c.invocation().words, []report.Fact{{Name: "Command"}}
	if c.features&withSeed != 0 {
		seed := strconv.FormatUint(c.seed, 10)
		if end := slices.Index(append(slices.Clone(words), "--"), "--"); !c.given("seed") {
			words = slices.Concat(words[:end], []string{"--seed", seed}, words[end:])
		}
		facts = append(facts, report.Fact{Name: "Seed", Value: seed}, report.Fact{Name: "Back end", Value: fmt.Sprint(kernel.Default())})
	}
	facts[0].Value = usage.Quote(words)
	return append(facts, report.Fact{Name: "Version", Value: "carlo " + version()})
}
