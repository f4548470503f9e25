package plot

import (
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/draws"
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
	across, up := linearRuler(xs), linearRuler(ys)
	x, height := across.padded(0.04), panelHeight
	panel := chart.Panel{X: x.axis(names[0]), Marks: marks}
	caption := fmt.Sprintf("Of these %d proposals, %d were accepted.", proposals, len(accepted))
	if r.Dim() > 1 {
		panel.Y, height = up.padded(0.04).axis(names[1]), squareHeight
	} else {
		label := "density"
		if across.whole {
			x, label = across.span, "probability"
		}
		target := curveOf(x, across.whole, func(x float64) float64 { return r.Prob(x) })
		envelope := curveOf(x, across.whole, func(x float64) float64 { return r.Envelope(x) })
		panel.X.Whole, panel.Y = across.whole, chart.Axis{Label: label, Max: 1.08 * slices.Max(ys)}
		panel.Marks = append(panel.Marks, chart.Line(solid(chart.Ink, 1.1), target...), chart.Line(reference(), envelope...))
		legend = append(legend, lineKey("target", solid(chart.Ink, 1.1)), lineKey("envelope", reference()))
		caption += " Each gets a random height under the envelope, and is accepted if that is under the target."
	}
	return newFigure("rejection", "Accepted and rejected", caption, []chart.Panel{panel}, legend...).sized(panelWidth, height), nil
}

// Hits shows the points of a table of two variables, by whether each is in a region.
func Hits(t *draws.Table, inside []bool) (*Figure, error) {
	if err := checkVariables(t, 2, 2); err != nil {
		return nil, err
	}
	if len(inside) != t.Chains*t.Draws {
		return nil, fmt.Errorf("there are %d answers for %d points", len(inside), t.Chains*t.Draws)
	}
	c := newCloud(t, 2500)
	var in, out []chart.Point
	for k, p := range c.points(0, 1, c.sample) {
		if inside[c.sample[k]] {
			in = append(in, p)
		} else {
			out = append(out, p)
		}
	}
	marks, legend := twoKinds(in, out, "inside", "outside")
	panel := c.panel(marks...)
	ratio := (panel.X.Max - panel.X.Min) / (panel.Y.Max - panel.Y.Min)
	panel.Equal = ratio > 0.6 && ratio < 1/0.6 // so that a circle is round
	caption := fmt.Sprintf("Of these %d points, %d are inside the region.", len(c.sample), len(in))
	return newFigure("hits", "Points in and out", caption, []chart.Panel{panel}, legend...).sized(panelWidth, squareHeight), nil
}

// twoKinds tells points apart by lightness as well as hue.
func twoKinds(kept, lost []chart.Point, keptName, lostName string) ([]chart.Mark, []chart.Key) {
	a, b := chart.Dots{Points: kept, Colour: chart.Blue, Radius: 1}, chart.Dots{Points: lost, Colour: chart.Mix(chart.Orange, chart.White, 0.2), Radius: 1}
	return []chart.Mark{b, a}, []chart.Key{dotKey(keptName, a), dotKey(lostName, b)}
}
