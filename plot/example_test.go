package plot_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot"
	"github.com/carlo-mc/carlo/rng"
)

func ExampleHistogram() {
	gamma, err := dist.NewGamma(2.5, 1)
	if err != nil {
		log.Fatal(err)
	}
	t := draws.New(1, 10_000, []string{"x"}, nil)
	gamma.Sampler(rng.New(1)).Fill(t.Values("x"))

	figure, err := plot.Histogram(t, plot.HistogramSettings{Exact: []plot.Density{gamma.Prob}})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := figure.Write(&file, plot.PDF); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, as %.4s\n", figure.Title, file.Bytes())
	// Output: Distribution, as %PDF
}

func ExampleFigure_Write() {
	chain, err := markov.New([][]float64{{0.9, 0.1}, {0.5, 0.5}}, []string{"sun", "雨"})
	if err != nil {
		log.Fatal(err)
	}
	figure, err := plot.Diagram(chain)
	if err != nil {
		log.Fatal(err)
	}
	for _, format := range []plot.Format{plot.SVG, plot.PNG} {
		undrawn, err := figure.Write(io.Discard, format)
		fmt.Println(format, undrawn, err)
	}
	// Output:
	// svg [] <nil>
	// png [雨] <nil>
}
