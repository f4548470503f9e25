package report_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/report"
)

func Example() {
	normal := mcmc.Func{Space: mcmc.Space{Dim: 1}, LogDensity: func(x []float64) float64 { return -x[0] * x[0] / 2 }}
	r, err := mcmc.Sample(context.Background(), normal, mcmc.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	figures := report.Sample(r, report.Exact{})
	page := report.Page{Title: "A normal", Sections: []report.Section{{Verdict: &r.Verdict, Figures: figures}}}
	if err := page.Write(io.Discard); err != nil {
		log.Fatal(err)
	}
	for _, f := range figures {
		fmt.Println(f.Title)
	}
	// Output:
	// Distribution
	// Trace
	// Ranks
	// Autocorrelation
	// Acceptance rate
}
