package plot

import (
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/plot/internal/chart"
	"github.com/carlo-mc/carlo/rng"
)

// Rejection shows accept–reject sampling at work on proposals from a stream. With one variable
// they lie under the envelope; with more, it shows the first two. Each variable needs a name.
func Rejection(r *dist.Rejection, stream *rng.Stream, names ...string) (*Figure, error) {
	if len(names) != r.Dim() {
		return nil, fmt.Errorf("there are %d names for %d variables", len(names), r.Dim())
	}
	const proposals = 2000
	var accepted, rejected []chart.Point
	var xs, ys []float64
	for _, trial := range r.Trials(stream, proposals) {
		p := pt(trial.Point[0], trial.Height)
		if r.Dim() > 1 {
			p.Y = trial.Point[1]
		}
		if xs, ys = append(xs, p.X), append(ys, p.Y); trial.Accepted {
			accepted = append(accepted, p)
		} else {
			rejected = append(rejected, p)
		}
	}
	marks, legend := twoKinds(accepted, rejected, "accepted", "rejected")
	x, height := bulk(xs).padded(0.04), panelHeight
	panel := chart.Panel{X: x.axis(names[0]), Marks: marks}
	caption := fmt.Sprintf("Of these %d proposals, %d were accepted.", proposals, len(accepted))
	if r.Dim() > 1 {
		panel.Y, height = bulk(ys).padded(0.04).axis(names[1]), squareHeight
	} else {
		whole := AllWhole(xs)
		target, envelope := traced(x, func(x float64) float64 { return r.Prob(x) }, whole), traced(x, func(x float64) float64 { return r.Envelope(x) }, whole)
		panel.X.Whole, panel.Y = whole, chart.Axis{Label: "density", Max: 1.08 * slices.Max(ys)}
		panel.Marks = append(panel.Marks, chart.Line(solid(chart.Ink, 1.1), target...), chart.Line(reference(), envelope...))
		legend = append(legend, lineKey("target", solid(chart.Ink, 1.1)), lineKey("envelope", reference()))
		caption += " Each gets a random height under the envelope, and is accepted if that is under the target."
	}
	return newFigure("rejection", "Accepted and rejected", caption, []chart.Panel{panel}, legend...).sized(panelWidth, height), nil
}
