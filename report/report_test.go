package report_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/report"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// figuresOf returns those of normal draws, of which every tenth diverged. The last variable's
// first chain is shifted.
func figuresOf(t *testing.T, chains, n int, names ...string) (report.Figures, diag.Verdict) {
	r, table := rand.New(rand.NewPCG(1, 2)), draws.New(chains, n, names, []string{draws.Divergent})
	for _, v := range table.Variables {
		for i := range v.Values {
			v.Values[i] = r.NormFloat64()
		}
	}
	for i := range n {
		table.Variables[len(names)-1].Values[i] += 3
	}
	for i := 0; i < chains*n; i += 10 {
		table.Sampler[0].Values[i] = 1
	}
	s, err := diag.Summarise(t.Context(), table, diag.Settings{})
	check(t, err)
	return report.Chains(table, s.Variables), s.Verdict
}

func numbered(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("theta[%d]", i+1))
	}
	return names
}

func TestLargeReportsStaySmall(t *testing.T) {
	for _, size := range [][3]int{{4, 250_000, 5}, {16, 100, 1000}, {16, 2000, 12}} {
		figures, _ := figuresOf(t, size[0], size[1], numbered(size[2])...)
		var page bytes.Buffer
		check(t, (&report.Page{Sections: []report.Section{{Figures: figures}}}).Write(&page))
		if page.Len() > 5e6 {
			t.Errorf("%v: the page takes %d bytes", size, page.Len())
		}
		if worst := fmt.Sprintf(`alt="Trace: theta[%d]"`, size[2]); !strings.Contains(page.String(), worst) {
			t.Errorf("%v: the page lacks %s", size, worst)
		}
	}
}

// seen is what a browser makes of a page.
type seen struct {
	Title, First, Text         string
	Kinds, Tags                []string
	Broken, Fetched, Overflows int
}

const look = `({
	Title: document.title, First: document.querySelector('section > *').innerText, Text: document.body.innerText,
	Kinds: [...document.querySelectorAll('figure')].map(f => f.dataset.kind),
	Tags: [...document.querySelectorAll('*')].map(e => e.localName),
	Broken: [...document.images].filter(i => !i.naturalWidth || i.width < 280 || !i.src.startsWith('data:')).length,
	Fetched: performance.getEntriesByType('resource').length,
	Overflows: document.documentElement.scrollWidth - innerWidth,
})`

func TestInChromium(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on PATH, so the report is not opened in a browser")
	}
	const markup = `"></title><script>x</script><iframe>&lt;%s`
	figures, verdict := figuresOf(t, 4, 200, "mu", "晴", markup)
	verdict.Notef("%s", markup)
	page := report.Page{Title: markup, Subtitle: markup, Facts: []report.Fact{{Name: markup, Value: strings.Repeat(markup, 9)}}, Sections: []report.Section{{
		Verdict: &verdict, Figures: figures,
		Blocks: []report.Block{{Text: markup, Header: []string{markup}, Rows: [][]string{slices.Repeat([]string{markup}, 9)}}},
	}}}
	var text bytes.Buffer
	check(t, page.Write(&text))
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, text.Bytes(), 0o600))

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	for _, width := range []int64{1280, 360} {
		check(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String())))
		s, err := chromedp.Run(ctx, chromedp.Evaluate[seen](look))
		check(t, err)
		if s.Title != markup || !strings.Contains(s.Text, markup) || slices.Contains(s.Tags, "script") || slices.Contains(s.Tags, "iframe") {
			t.Errorf("text became markup: the title is %q, and the elements are %v", s.Title, s.Tags)
		}
		if !strings.HasPrefix(s.First, "Verdict: do not trust") {
			t.Errorf("the page begins with %q", s.First)
		}
		if want := []string{"histogram", "trace", "rank", "autocorrelation", "pairs"}; !slices.Equal(s.Kinds, want) {
			t.Errorf("the figures are %v, want %v", s.Kinds, want)
		}
		if s.Broken > 0 || s.Fetched > 0 || s.Overflows > 0 {
			t.Errorf("at width %d: %d broken or tiny images, %d requests, %d pixels too wide", width, s.Broken, s.Fetched, s.Overflows)
		}
	}
}
