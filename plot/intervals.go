package plot

import (
	"errors"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// Intervals shows the median and the central 90% of each variable, and marks those that failed the
// verdict. Up to 40 variables are named; more are numbered in order.
func Intervals(variables []diag.Variable) (*Figure, error) {
	const mostNamed, mostLines = 40, 1000
	n := len(variables)
	if n == 0 {
		return nil, errors.New("there are no variables")
	}
	named, width, radius := n <= mostNamed, 1.6, 2.2
	if !named {
		width, radius = min(1.6, max(0.3, 250/float64(n))), min(1.6, max(0.6, 200/float64(n)))
	}
	place := func(i int, x float64) chart.Point {
		if named {
			return pt(x, float64(i))
		}
		return pt(float64(i+1), x)
	}
	lines := [2]chart.Lines{{Pen: solid(tint(chart.Blue), width)}, {Pen: solid(chart.Orange, width)}}
	medians := [2]chart.Dots{{Colour: chart.Blue, Radius: radius}, crosses(nil)}
	all, names, each := spanOf(), []string{}, (n-1)/mostLines+1
	for first := 0; first < n; first += each {
		// Neighbours that would overlap share a line.
		group, reach, kind := variables[first:min(first+each, n)], spanOf(), 0
		for _, v := range group {
			if reach = reach.join(spanOf(v.Q5, v.Q95)); v.Suspect {
				kind = 1
			}
		}
		if names = append(names, group[0].Name); reach.low <= reach.high {
			all = all.join(reach)
			lines[kind].Runs = append(lines[kind].Runs, []chart.Point{place(first, reach.low), place(first, reach.high)})
			medians[kind].Points = append(medians[kind].Points, place(first, group[0].Median))
		}
	}
	panel := chart.Panel{X: all.padded(0.04).axis(""), Marks: []chart.Mark{lines[0], lines[1], medians[0], medians[1]}, Rules: true}
	legend := []chart.Key{dotKey("median", medians[0]), lineKey("5% to 95%", lines[0].Pen)}
	if lines[1].Runs != nil {
		legend = append(legend, dotKey("fails the verdict", medians[1]))
	}
	size := [2]float64{panelWidth, 40 + 12*float64(n)}
	if panel.Y = (chart.Axis{Min: float64(n) - 0.3, Max: -0.7, Names: names}); !named {
		panel.X, panel.Y = span{1, float64(n)}.padded(0.01).axis(variables[0].Name+" to "+variables[n-1].Name), panel.X
		size = [2]float64{2 * panelWidth, squareHeight}
	}
	return newFigure("intervals", "Intervals", "The median of each variable, and the range of the central 90% of its draws.", []chart.Panel{panel}, legend...).sized(size[0], size[1]), nil
}
