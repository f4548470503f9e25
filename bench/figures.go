package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot"
)

func init() { suites["figures"] = figuresSuite }

// figuresSuite times single figures through package plot, and carlo summary --report as a whole
// process that reads CSV. The peers' imports are left out.
func figuresSuite(b *bench, _ []string) error {
	b.costs("A figure or a report, CPU milliseconds", "matplotlib", "ArviZ")
	for _, size := range []struct {
		chains, draws, variables int
		works                    string
	}{
		{4, 100, 1, "histogram.svg histogram.png histogram.pdf report"},
		{4, 1000, 3, "histogram.svg trace.svg trace.png trace.pdf rank.svg autocorrelation.svg pairs.svg pairs.png report"},
		{4, 250_000, 3, "histogram.svg trace.svg trace.png rank.svg autocorrelation.svg pairs.svg report"},
		{4, 1000, 500, "report"},
	} {
		name := func(work string) string {
			return fmt.Sprintf("%s, %d × %d draws of %d", strings.Replace(work, ".", " as ", 1), size.chains, size.draws, size.variables)
		}
		works := slices.DeleteFunc(strings.Fields(size.works), func(work string) bool { return !b.wants(name(work)) })
		if len(works) == 0 {
			continue
		}
		t, path := autoregressive(size.chains, size.draws, size.variables, 0.5), b.path("draws.csv")
		if err := writeCSV(path, t); err != nil {
			return err
		}
		peers, err := b.figures("figures.py", append([]string{path}, works...)...)
		if err != nil {
			return err
		}
		for _, work := range works {
			own, err := b.drawFigure(work, t, path)
			if err != nil {
				return err
			}
			arviz, timed := peers["ArviZ "+work]
			if !timed {
				arviz = math.NaN()
			}
			b.row(name(work), 1e3*own, 1e3*peers["matplotlib "+work], 1e3*arviz)
		}
	}
	return nil
}

// drawFigure returns the seconds that a figure of the table takes, or the report of its file.
func (b *bench) drawFigure(work string, t *draws.Table, path string) (_ float64, err error) {
	kind, format, _ := strings.Cut(work, ".")
	if kind == "report" {
		p, err := b.carlo("summary", path, "--report", b.path("report.html"))
		return p.seconds, err
	}
	draw := map[string]func() (*plot.Figure, error){
		"histogram":       func() (*plot.Figure, error) { return plot.Histogram(t, plot.HistogramSettings{}) },
		"trace":           func() (*plot.Figure, error) { return plot.Trace(t, plot.Timeline{}) },
		"rank":            func() (*plot.Figure, error) { return plot.Rank(t) },
		"autocorrelation": func() (*plot.Figure, error) { return plot.Autocorrelation(t, 1) },
		"pairs":           func() (*plot.Figure, error) { return plot.Pairs(t) },
	}[kind]
	least := seconds(func() {
		var f *plot.Figure
		if f, err = draw(); err == nil {
			_, err = f.Write(io.Discard, plot.Format(format))
		}
	})
	return least, err
}

func writeCSV(path string, t *draws.Table) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(drawfile.Write(file, t, drawfile.WriteOptions{}), file.Close())
}
