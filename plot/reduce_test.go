package plot

import (
	"math"
	"slices"
	"testing"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

func TestHistogramIsADensity(t *testing.T) {
	const n = 100_000
	cauchy := func(z float64) float64 { return math.Tan(math.Pi / 2 * math.Erf(z/math.Sqrt2)) }
	b := newBins(filled(1, n, cauchy).Variables[0].Values, 0)
	if b.high > 20 || b.hidden == 0 {
		t.Fatalf("the tails reach %v, with %d hidden", b.high, b.hidden)
	}
	for i, height := range b.heights {
		p := (math.Atan(b.edge(i+1)) - math.Atan(b.edge(i))) / math.Pi
		if got := height * (b.edge(i+1) - b.edge(i)); math.Abs(got-p) > 4.5*math.Sqrt(p/n) {
			t.Errorf("bin %d holds %v, want %v", i, got, p)
		}
	}
}

func TestWholeNumbersGetABarEach(t *testing.T) {
	b := newBins([]float64{3, 3, 3, 5}, 0)
	if b.low != 2.5 || !slices.Equal(b.heights, []float64{0.75, 0, 0.25}) {
		t.Errorf("got %+v", b)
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
	w := must(newWindow(table, func(x, y float64) float64 { return 900 - (x*x+y*y)/2 }, 8, 8, 4))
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
