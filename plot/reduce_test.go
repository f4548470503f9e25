package plot

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

func TestHistogramIsADensity(t *testing.T) {
	const n = 100_000
	cauchy := func(z float64) float64 { return math.Tan(math.Pi / 2 * math.Erf(z/math.Sqrt2)) }
	values := filled(1, n, cauchy).Variables[0].Values
	b := newBins(values, rulerOf(values), 0)
	if b.high > 20 || b.note == "" {
		t.Fatalf("the tails reach %v, with the note %q", b.high, b.note)
	}
	for i, height := range b.densities() {
		from, to := b.edge(float64(i)), b.edge(float64(i+1))
		p := (math.Atan(to) - math.Atan(from)) / math.Pi
		if got := height * (to - from); math.Abs(got-p) > 4.5*math.Sqrt(p/n) {
			t.Errorf("bin %d holds %v, want %v", i, got, p)
		}
	}
}

func TestDiscreteValuesGetABarEach(t *testing.T) {
	for _, c := range []struct {
		values, shares []float64
		first          float64
	}{
		{[]float64{3, 3, 3, 5}, []float64{0.75, 0, 0.25}, 3},
		{slices.Repeat([]float64{-2, 0, 0, 4}, 9), []float64{0.25, 0.5, 0, 0.25}, -2},
		{slices.Repeat([]float64{0.333333, 0.666667, 1, 1}, 9), []float64{0.25, 0.25, 0.5}, 0.333333},
		{[]float64{4e-9}, []float64{0, 0, 0, 1, 0, 0, 0}, 1e-9},
	} {
		if b := newBins(c.values, rulerOf(c.values), 0); !b.each || math.Abs(b.edge(0.5)/c.first-1) > 1e-9 || !slices.Equal(b.shares, c.shares) {
			t.Errorf("%v: got %v from %v", c.values[:1], b.shares, b.edge(0.5))
		}
	}
}

func TestRoundedValuesFormNoComb(t *testing.T) {
	values := make([]float64, 137*100)
	for i := range values {
		values[i] = float64(i%137) / 10
	}
	b := newBins(values, rulerOf(values), 0)
	if full := b.shares[:b.count-1]; slices.Min(full) != slices.Max(full) {
		t.Errorf("equally likely values give bins of %v", full)
	}
}

func TestValuesOverManyDecadesGetALogAxis(t *testing.T) {
	const n, sigma = 100_000, 3
	table := filled(1, n, func(z float64) float64 { return math.Exp(sigma * z) })
	panel := must(Histogram(table, HistogramSettings{Exact: []Density{must(dist.NewLogNormal(0, sigma)).Prob}})).sheet.Panels[0]
	peak := math.Ln10 / sigma / math.Sqrt(2*math.Pi)
	height := func(a, b chart.Point) int { return cmp.Compare(a.Y, b.Y) }
	drawn, exact := slices.MaxFunc(panel.Marks[0].(chart.Shapes).Polygons[0], height), slices.MaxFunc(panel.Marks[1].(chart.Lines).Runs[0], height)
	if !panel.X.Decades || math.Abs(exact.Y/peak-1) > 1e-3 || math.Abs(drawn.Y/peak-1) > 4.5/math.Sqrt(n/25) {
		t.Errorf("the peaks are %v and %v, want %v on a logarithmic axis", drawn, exact, peak)
	}
	if rulerOf(filled(1, n, math.Exp).Variables[0].Values).log {
		t.Error("a mild skew gets a logarithmic axis")
	}
}

func TestASmallFarModeIsInSight(t *testing.T) {
	values := filled(1, 10_000, same).Variables[0].Values
	for i := range 50 {
		values[200*i] -= 100
	}
	if r := rulerOf(values); r.low > -101 {
		t.Errorf("the figure starts at %v", r.low)
	}
}

func TestAStuckChainIsInColour(t *testing.T) {
	table := filled(16, 500, same)
	clear(table.Chain(table.Variables[1].Values, 12))
	if l := newChainStyle(table, table.Variables); !slices.Contains(l.coloured, 12) {
		t.Errorf("chains %v are in colour", l.coloured)
	}
}

func TestGreyChainsLeaveTheirGaps(t *testing.T) {
	f := footprint{x: span{0, 1}, y: span{0, 1}}
	f.add([]chart.Point{pt(0, 0.1), pt(1, 0.2)})
	f.add([]chart.Point{pt(0, 0.9), pt(1, 0.8)})
	runs := f.lines(lightGrey()).Runs
	if len(runs) != 2*traceColumns || slices.ContainsFunc(runs, func(r []chart.Point) bool { return r[1].Y-r[0].Y > 0.02 }) {
		t.Errorf("two lines cover %d runs of cells, from %v", len(runs), runs[0])
	}
}

func TestAPeriodicChainShowsAFewCycles(t *testing.T) {
	c := must(markov.New([][]float64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, nil))
	if n := stepsToShow(must(markov.Analyse(t.Context(), c, markov.Settings{Start: c.From(0)}))); n != 13 {
		t.Errorf("it shows %d steps", n)
	}
}

func TestLabelsOfADiagramDoNotOverlap(t *testing.T) {
	for n := 2; n <= 5; n++ {
		c := must(markov.New(slices.Repeat([][]float64{slices.Repeat([]float64{1 / float64(n)}, n)}, n), nil))
		var plates []plate
		for _, mark := range must(Diagram(c)).sheet.Panels[0].Marks {
			if text, ok := mark.(chart.Text); ok {
				p := plate{text.At, chart.TextWidth(text.Text, text.Size) / 2}
				if slices.ContainsFunc(plates, p.overlaps) {
					t.Errorf("%d states: %v covers another label", n, text)
				}
				plates = append(plates, p)
			}
		}
	}
}

func TestTraceKeepsExtremes(t *testing.T) {
	values := make([]float64, 1e6)
	values[123_456], values[876_543] = 7, -9
	points := Timeline{}.extremes(values, 0, 1e6)
	near := func(x, y float64) bool {
		return slices.ContainsFunc(points, func(p chart.Point) bool { return p.Y == y && math.Abs(p.X-x) <= 1e6/traceColumns+1 })
	}
	if len(points) > 2*traceColumns || !near(123_456, 7) || !near(876_543, -9) {
		t.Errorf("the %d points miss a spike", len(points))
	}
}

func TestTimeline(t *testing.T) {
	l := Timeline{Warmup: &draws.Table{Draws: 3}, Iterations: []int{1, 2, 10}, Thin: 5}
	for i, want := range []float64{1, 2, 10, 15, 20} {
		if got := l.iteration(i); got != want {
			t.Errorf("draw %d is at %v, want %v", i, got, want)
		}
	}
}

func TestEveryDivergenceIsInSight(t *testing.T) {
	table := filled(1, 100_000, same)
	table.Sampler[0].Values[77_777], table.Variables[0].Values[77_777] = 1, 500
	panel := must(Pairs(table)).sheet.Panels[0]
	if marked := panel.Marks[1].(chart.Dots).Points; len(marked) != 1 || marked[0].X != 500 || panel.X.Max < 500 {
		t.Errorf("marked %v on an axis up to %v", marked, panel.X.Max)
	}
}

func TestCorrelogram(t *testing.T) {
	const rho, chains, n = 0.8, 4, 50_000
	x := 0.0
	table := filled(chains, n, func(z float64) float64 { x = rho*x + z; return 1e6 + x })
	at := correlogram(table, table.Variables[0].Values)
	se := math.Sqrt((1 + rho*rho) / (1 - rho*rho) / (chains * n)) // Bartlett's, at long lags
	for lag := range 10 {
		if want := math.Pow(rho, float64(lag)); math.Abs(at(lag)-want) > 4.5*se {
			t.Errorf("lag %d: %v, want %v", lag, at(lag), want)
		}
	}
}

func TestRanks(t *testing.T) {
	const n = 20_000
	for name, f := range map[string]func(float64) float64{"continuous": same, "tied": math.Round} {
		values := filled(2, n, f).Variables[0].Values
		for _, share := range rankShares(values, 2)[0] {
			if math.Abs(share-1) > 4.5*math.Sqrt(rankBins/2.0/n) {
				t.Errorf("%s: a share of %v among equal chains", name, share)
			}
		}
		for i := range n {
			values[i] += 100
		}
		if shares := rankShares(values, 2)[0]; shares[0] != 0 || shares[rankBins-1] != 2 {
			t.Errorf("%s: a shifted chain has %v", name, shares)
		}
	}
}

func TestHeatMapIsTheRightWayUp(t *testing.T) {
	table := filled(1, 10_000, math.Abs)
	for i, y := range table.Variables[1].Values {
		table.Variables[1].Values[i] = -y
	}
	w := must(newWindow(table, Pointwise(func(x, y float64) float64 { return 900 - (x*x+y*y)/2 }), 8, 8, 4))
	// The peak is at the top left, and the two fields agree there.
	exact, binned := w.fields[0].values, w.fields[1].values
	if exact[0] != slices.Max(exact) || math.Abs(binned[0]/exact[0]-1) > 0.15 || math.Abs(exact[0]-2/math.Pi) > 0.05 {
		t.Errorf("the corner has %v exactly and %v of the draws", exact[0], binned[0])
	}
}

func TestHeatMapOfWholeNumbersHasNoComb(t *testing.T) {
	table := filled(1, 10_000, same)
	for i := range table.Draws {
		table.Variables[0].Values[i], table.Variables[1].Values[i] = float64(i%5), float64(i%2)
	}
	w := must(newWindow(table, nil, 70, 160, 1))
	if low, high := slices.Min(w.fields[0].values), slices.Max(w.fields[0].values); w.x.Min != -0.5 || w.x.Max != 4.5 || low != high || math.Abs(low-0.1) > 1e-12 {
		t.Errorf("ten equal masses are drawn as %v to %v, over %v", low, high, w.x)
	}
}

func TestRunningMeanLeavesOutWhatIsNotFinite(t *testing.T) {
	table := filled(1, 100, func(float64) float64 { return 3 })
	table.Variables[0].Values[0], table.Variables[0].Values[50] = math.NaN(), math.Inf(1)
	panel := must(RunningMean(table)).sheet.Panels[0]
	if end := panel.Marks[2].(chart.Dots).Points[0]; end.Y != 3 || panel.Note != "2% not shown" {
		t.Errorf("it ends at %v, with the note %q", end, panel.Note)
	}
}

func TestIntervalsOfOtherScalesGetOtherAxes(t *testing.T) {
	variables := []diag.Variable{
		{Name: "mu", Q5: -1, Q95: 10}, {Name: "fixed", Q5: 3, Q95: 3}, {Name: "theta[1]", Q5: -5, Q95: 15}, {Name: "theta[2]", Q5: 1, Q95: 1.001},
		{Name: "rate", Q5: 0.001, Q95: 0.002}, {Name: "size", Q5: 1e6, Q95: 2e6}, {Name: "lost", Q5: math.NaN(), Q95: math.NaN()},
	}
	var sizes []int
	for _, panel := range must(Intervals(variables)).sheet.Panels {
		sizes = append(sizes, len(panel.Y.Names))
	}
	if want := []int{4, 1, 2}; !slices.Equal(sizes, want) {
		t.Errorf("the axes have %v variables, want %v", sizes, want)
	}
}
