// Package report writes results as one HTML page, which needs no network and runs no script.
//
// A [Page] holds a [Section] for each result: its verdict, its tables, its figures and the command
// that reproduces it. All text is escaped.
//
// These functions choose the figures that fit a result:
//
//   - of draws: [Sample], [Chains] and [Independent];
//   - of an integral or an expectation: [Estimate];
//   - of a Markov chain: [Analysis], [Simulation] and [Fit].
package report

import (
	"bufio"
	"bytes"
	_ "embed" // for the style sheet
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/plot"
)

//go:embed style.css
var style string

// A Page is a report.
type Page struct {
	Title    string
	Subtitle string
	Sections []Section
	Facts    []Fact // for the foot of the page: the command, seed and version
}

// A Section is one result. Any part may be left out.
type Section struct {
	Title   string
	Command string
	Verdict *diag.Verdict
	Blocks  []Block
	Figures []*plot.Figure
}

// A Block is a paragraph, a table, or a paragraph and then a table.
type Block struct {
	Text    string
	Header  []string
	Rows    [][]string
	Numeric []bool // for each column, whether it is set to the right; spaces after a number are kept
}

// A Fact is a named value.
type Fact struct{ Name, Value string }

// A writer fills the verbs of a format, which are all %s, with escaped text.
type writer struct{ *bufio.Writer }

func (w writer) markup(format string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(text)
	}
	fmt.Fprintf(w, format, escaped...)
}

// Write writes the page.
func (p *Page) Write(to io.Writer) error {
	w := writer{bufio.NewWriter(to)}
	w.markup(`<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>%s</title>
`, p.Title)
	fmt.Fprintf(w, "<style>\n%s</style>\n</head>\n<body>\n", style)
	w.markup("<header><h1>%s</h1><p>%s</p></header>\n", p.Title, p.Subtitle)
	for _, s := range p.Sections {
		if err := w.section(s); err != nil {
			return err
		}
	}
	if len(p.Facts) > 0 {
		w.markup("<footer><h2>To reproduce this</h2><dl>\n")
		for _, f := range p.Facts {
			w.markup("<dt>%s</dt><dd><code>%s</code></dd>\n", f.Name, f.Value)
		}
		w.markup("</dl></footer>\n")
	}
	w.markup("</body>\n</html>\n")
	return w.Flush()
}

func (w writer) section(s Section) error {
	w.markup("<section>\n")
	if s.Title != "" {
		w.markup("<h2>%s</h2>\n", s.Title)
	}
	if s.Command != "" {
		w.markup("<pre><code>%s</code></pre>\n", s.Command)
	}
	if s.Verdict != nil {
		w.verdict(*s.Verdict)
	}
	for _, b := range s.Blocks {
		w.block(b)
	}
	w.markup("<div class=\"figures\">\n")
	for _, f := range s.Figures {
		if err := w.figure(f); err != nil {
			return err
		}
	}
	w.markup("</div>\n</section>\n")
	return nil
}

func (w writer) verdict(v diag.Verdict) {
	if v.OK() {
		w.markup(`<div class="verdict ok"><strong>Verdict: OK, no problems found.</strong>`)
	} else {
		w.markup(`<div class="verdict failed"><strong>Verdict: do not trust this result.</strong><ul>`)
		for _, problem := range v.Problems {
			w.markup("<li>%s</li>", problem)
		}
		w.markup("</ul>")
	}
	if v.Next != "" {
		w.markup("<p><b>Next:</b> %s</p>", v.Next)
	}
	for _, note := range v.Notes {
		w.markup("<p><b>Note:</b> %s</p>", note)
	}
	w.markup("</div>\n")
}

func (w writer) block(b Block) {
	if b.Text != "" {
		w.markup("<p class=\"text\">%s</p>\n", b.Text)
	}
	if b.Rows == nil {
		return
	}
	row := func(tag string, cells []string) {
		w.markup("<tr>")
		for j, cell := range cells {
			if j < len(b.Numeric) && b.Numeric[j] {
				w.markup(`<%s class="number">%s</%s>`, tag, cell, tag)
			} else {
				w.markup("<%s>%s</%s>", tag, cell, tag)
			}
		}
		w.markup("</tr>\n")
	}
	w.markup(`<div class="table" tabindex="0"><table>`)
	if b.Header != nil {
		row("th", b.Header)
	}
	for _, cells := range b.Rows {
		row("td", cells)
	}
	w.markup("</table></div>\n")
	if key := keyTo(b.Header); key != "" {
		w.markup("<p class=\"key\">%s</p>\n", key)
	}
}

// keyTo explains those columns of a summary whose names are abbreviations.
func keyTo(header []string) string {
	var sentences []string
	for _, column := range [][2]string{
		{"mcse", "is the standard error of the mean, from the randomness of the draws."},
		{"ess_bulk", "and ess_tail say how many independent draws these are worth, for the centre and for the tails."},
		{"rhat", "compares the chains, and is near 1 when they agree."},
	} {
		if slices.Contains(header, column[0]) {
			sentences = append(sentences, column[0]+" "+column[1])
		}
	}
	return strings.Join(sentences, " ")
}

// figure gives each panel an image of its own, so that the panels reflow and their text stays legible.
func (w writer) figure(f *plot.Figure) error {
	parts := f.Split()
	width, _ := parts[0].Size()
	const column = 330 // the widest figure, in points, that reads well in one column
	class, panels := "single", "narrow"
	if width > column {
		class, panels = "double", "wide"
	} else if len(parts) > 1 {
		class = [...]string{"double", "full"}[min(len(parts), 3)-2]
	}
	w.markup("<figure class=\"%s\" data-kind=\"%s\"><figcaption><h3>%s</h3>%s</figcaption><div class=\"%s\">\n", class, f.Kind, f.Title, f.Caption, panels)
	for _, part := range parts {
		var svg bytes.Buffer
		if _, err := part.Write(&svg, plot.SVG); err != nil {
			return err
		}
		w.markup("<img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">\n", part.Title, base64.StdEncoding.EncodeToString(svg.Bytes()))
	}
	w.markup("</div></figure>\n")
	return nil
}
