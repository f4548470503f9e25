package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/rng"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// filled returns a table of x and y, with each value a function of a standard normal.
func filled(chains, n int, f func(z float64) float64) *draws.Table {
	r, t := rand.New(rand.NewPCG(1, 2)), draws.New(chains, n, []string{"x", "y"}, []string{draws.Divergent})
	for _, v := range t.Variables {
		for i := range v.Values {
			v.Values[i] = f(r.NormFloat64())
		}
	}
	return t
}

func same(z float64) float64 { return z }

// ofTable returns every figure that the table suits.
func ofTable(t *draws.Table) (figures []*Figure) {
	add := func(f *Figure, err error) {
		if err == nil {
			figures = append(figures, f)
		}
	}
	normal := Pointwise(func(x, y float64) float64 { return -(x*x + y*y) / 2 })
	add(Histogram(t, HistogramSettings{Exact: []Density{must(dist.NewNormal(0, 1)).Prob}}))
	add(Pairs(t))
	add(Pairs(&draws.Table{Chains: t.Chains, Draws: t.Draws, Variables: slices.Repeat(t.Variables, 2)}))
	add(HeatMap(t, normal))
	add(Surface(t, normal))
	add(Path(t, PathSettings{OneAtATime: true}))
	add(Trace(t, Timeline{Warmup: t, Thin: 2}))
	add(Rank(t))
	add(Autocorrelation(t, 5))
	add(Acceptance(t, Timeline{}))
	add(RunningMean(t))
	add(Hits(t, make([]bool, t.Chains*t.Draws)))
	add(Intervals([]diag.Variable{diag.Describe(t.Variables[0].Values, t.Chains)}))
	return figures
}

// walk returns a chain that steps up or down a line of states.
func walk(n int, labels []string) *markov.Chain {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
		rows[i][max(i-1, 0)] += 0.6
		rows[i][min(i+1, n-1)] += 0.4
	}
	return must(markov.New(rows, labels))
}

func ofChain(t *testing.T, c *markov.Chain) []*Figure {
	a := must(markov.Analyse(t.Context(), c, markov.Settings{Only: markov.StationaryPart, Start: c.From(0)}))
	f := must(markov.Simulate(t.Context(), c, markov.Simulation{Steps: 10000}))
	figures := []*Figure{
		must(Matrix(c)), must(Stationary(a)), must(Approach(a)), must(Visits(f)),
		must(Frequencies(c, markov.StationaryEstimate{P: f.P, Low: f.Low, High: f.High}, f.Exact)),
	}
	if c.Len() <= mostInDiagram {
		figures = append(figures, must(Diagram(c)))
	}
	return figures
}

func written(f *Figure, format Format) []byte {
	var b bytes.Buffer
	must(f.Write(&b, format))
	return b.Bytes()
}

// texts checks that a figure is well-formed, finite and small, and returns its labels.
func texts(t *testing.T, f *Figure) (labels []string) {
	t.Helper()
	svg := written(f, SVG)
	if len(svg) > 500_000 {
		t.Errorf("%s takes %d bytes", f.Kind, len(svg))
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return labels
		} else if err != nil {
			t.Fatalf("%s: %v", f.Kind, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			labels = append(labels, string(token))
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "title", "g", "path", "text", "image"}, token.Name.Local) {
				t.Errorf("%s has an element %s", f.Kind, token.Name.Local)
			}
			for _, a := range token.Attr {
				if a.Name.Local != "href" && (strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf")) {
					t.Errorf("%s has %s=%.60q", f.Kind, a.Name.Local, a.Value)
				}
			}
		}
	}
}

func TestAwkwardDraws(t *testing.T) {
	for name, table := range map[string]*draws.Table{
		"long":        filled(2, 150_000, same),
		"many chains": filled(100, 20, same),
		"one draw":    filled(1, 1, same),
		"four draws":  filled(1, 4, same),
		"constant":    filled(2, 50, func(float64) float64 { return 2.5 }),
		"zero":        filled(2, 50, func(float64) float64 { return 0 }),
		"huge":        filled(2, 50, func(z float64) float64 { return math.Tanh(z) * math.MaxFloat64 }),
		"subnormal":   filled(2, 50, func(z float64) float64 { return z * 1e-320 }),
		"offset":      filled(2, 50, func(z float64) float64 { return 1e15 + z }),
		"long tail":   filled(2, 500, func(z float64) float64 { return math.Exp(60 * z) }),
		"counts":      filled(2, 500, func(z float64) float64 { return math.Round(300 * z) }),
		"rare counts": filled(2, 500, func(z float64) float64 { return 1e12 * math.Trunc(z/2.5) }),
		"some NaN":    filled(2, 50, math.Log),
		"infinite":    filled(2, 50, func(z float64) float64 { return 1 / math.Round(z) }),
		"all NaN":     filled(2, 50, func(float64) float64 { return math.NaN() }),
	} {
		t.Run(name, func(t *testing.T) {
			figures := ofTable(table)
			if table.Draws > 1 && len(figures) != 13 {
				t.Errorf("only %d figures", len(figures))
			}
			for _, f := range figures {
				texts(t, f)
			}
		})
	}
}

func TestChainsOfEverySize(t *testing.T) {
	for _, n := range []int{1, 2, 7, 12, 21, 61, 700} {
		for _, f := range ofChain(t, walk(n, nil)) {
			texts(t, f)
			if width, height := f.Size(); max(width, height) > 2*panelWidth {
				t.Errorf("%s of %d states is %v by %v points", f.Kind, n, width, height)
			}
		}
	}
}

func TestEveryKindInEveryFormat(t *testing.T) {
	target := dist.Func(func(x float64) float64 { return x })
	r := must(dist.NewRejection(target, dist.RejectionSettings{Proposal: []dist.Distribution{must(dist.NewUniform(0, 1))}}))
	figures := slices.Concat(ofTable(filled(2, 100, same)), ofChain(t, walk(3, nil)), []*Figure{
		must(Rejection(r, rng.New(1), "x")), must(Running(1, &estimate.Result{Running: []estimate.Step{{Evaluations: 10, Estimate: 2, High: 4}, {Evaluations: 1000, Estimate: 1, High: 1.3}}})),
	})
	for _, f := range figures {
		texts(t, f)
		width, _ := f.Size()
		if config := must(png.DecodeConfig(bytes.NewReader(written(f, PNG)))); math.Abs(float64(config.Width)-width*300/72) > 5 {
			t.Errorf("%s is %d pixels wide for %v points", f.Kind, config.Width, width)
		}
		if pdf := written(f, PDF); !bytes.HasPrefix(pdf, []byte("%PDF-")) || !bytes.Contains(pdf, []byte("/FontFile2")) {
			t.Errorf("%s is no PDF with its font", f.Kind)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	const markup, long = `</text><script>&"`, "a_very_long_name_that_no_axis_has_room_for_%d"
	labels := []string{markup, "σ²", "晴", "\x00\uffff\xff", fmt.Sprintf(long, 1), fmt.Sprintf(long, 2)}
	f := must(Matrix(walk(len(labels), labels)))
	shown := texts(t, f)
	for _, want := range []string{markup, "σ²", "晴", `\x00\uffff` + "\ufffd"} {
		if !slices.Contains(shown, want) {
			t.Errorf("%q is not among %q", want, shown)
		}
	}
	if !slices.ContainsFunc(shown, func(s string) bool { return strings.Contains(s, "…") && strings.HasSuffix(s, "_2") }) {
		t.Errorf("a long label has lost its end: %q", shown)
	}
	f = must(Diagram(walk(3, labels[:3])))
	for format, want := range map[Format][]string{SVG: nil, PNG: {"晴"}, PDF: {"晴"}} {
		if undrawn := must(f.Write(io.Discard, format)); !slices.Equal(undrawn, want) {
			t.Errorf("%s reports %q, want %q", format, undrawn, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	one, empty := draws.New(1, 10, []string{"x"}, nil), new(draws.Table)
	for name, try := range map[string]func() (*Figure, error){
		"pairs of one":  func() (*Figure, error) { return Pairs(one) },
		"empty table":   func() (*Figure, error) { return Trace(empty, Timeline{}) },
		"large diagram": func() (*Figure, error) { return Diagram(walk(mostInDiagram+1, nil)) },
		"no history":    func() (*Figure, error) { return Running(0, new(estimate.Result)) },
		"too many": func() (*Figure, error) {
			return Histogram(draws.New(1, 1, make([]string, mostPanels+1), nil), HistogramSettings{})
		},
		"short estimate": func() (*Figure, error) { return Frequencies(walk(2, nil), markov.StationaryEstimate{}, nil) },
	} {
		if _, err := try(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if _, err := must(Histogram(one, HistogramSettings{})).Write(io.Discard, "gif"); err == nil {
		t.Error("an unknown format is accepted")
	}
}
