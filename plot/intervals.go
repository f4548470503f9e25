package plot

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// Intervals shows the median and the central 90% of each variable, and marks those that failed the
// verdict. Variables of very different scales get an axis each, but the entries of an array share
// one. Up to 40 on an axis are named; more are numbered in order.
func Intervals(variables []diag.Variable) (*Figure, error) {
	if len(variables) == 0 {
		return nil, errors.New("there are no variables")
	}
	const margins = 28 // about the height of a panel without its frame
	var panels []chart.Panel
	width, height := panelWidth, 12.0
	for _, group := range byScale(variables) {
		panel := intervalsPanel(group)
		if panels, height = append(panels, panel), height+margins+panel.Stretch; panel.Y.Names == nil {
			width = 2 * panelWidth
		}
	}
	legend := []chart.Key{dotKey("median", chart.Dots{Colour: chart.Blue}), lineKey("5% to 95%", solid(tint(chart.Blue), 1.6))}
	if anySuspect(variables) {
		legend = append(legend, dotKey("fails the verdict", crosses(nil)))
	}
	f := newFigure("intervals", "Intervals", "The median of each variable, and the range of the central 90% of its draws.", panels, legend...)
	f.whole, f.sheet.Columns = true, 1
	return f.sized(width, height/float64(len(panels))), nil
}

// byScale cuts the variables into runs that can share an axis, unless the runs would be too many.
func byScale(variables []diag.Variable) (groups [][]diag.Variable) {
	const leastShare = 1.0 / 25 // of its axis, that a scalar or an array should fill
	var start int               // of the last group
	var axis span
	var narrowest float64
	for from, to := 0, 0; from < len(variables); from = to {
		array, _, _ := strings.Cut(variables[from].Name, "[")
		for to++; to < len(variables) && strings.HasPrefix(variables[to].Name, array+"["); {
			to++
		}
		own := reachOf(variables[from:to])
		half := own.half()
		if !(half > 0) { // a constant can be read on any axis
			half = math.Inf(1)
		}
		if axis, narrowest = axis.join(own), min(narrowest, half); from == 0 || narrowest < leastShare*axis.half() {
			groups, start, axis, narrowest = append(groups, nil), from, own, half
		}
		groups[len(groups)-1] = variables[start:to]
	}
	if len(groups) > mostPanels {
		return [][]diag.Variable{variables}
	}
	return groups
}

// reachOf returns the span of the variables' intervals.
func reachOf(variables []diag.Variable) span {
	reach := spanOf()
	for _, v := range variables {
		reach = reach.join(spanOf(v.Q5, v.Q95))
	}
	return reach
}

// intervalsPanel shows variables on one axis. Its stretch is the height that it needs, in points.
func intervalsPanel(variables []diag.Variable) chart.Panel {
	const mostNamed, mostLines = 40, 1000
	n := len(variables)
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
	names, each := []string{}, (n-1)/mostLines+1
	for first := 0; first < n; first += each {
		// Neighbours that would overlap share a line.
		group, kind := variables[first:min(first+each, n)], 0
		if anySuspect(group) {
			kind = 1
		}
		names = append(names, group[0].Name)
		if reach := reachOf(group); reach.low <= reach.high {
			lines[kind].Runs = append(lines[kind].Runs, []chart.Point{place(first, reach.low), place(first, reach.high)})
			medians[kind].Points = append(medians[kind].Points, place(first, group[0].Median))
		}
	}
	panel, values := chart.Panel{Marks: []chart.Mark{lines[0], lines[1], medians[0], medians[1]}, Rules: true}, reachOf(variables).padded(0.04).axis("")
	if named {
		panel.X, panel.Y, panel.Stretch = values, chart.Axis{Min: float64(n) - 0.3, Max: -0.7, Names: names}, 12*float64(n)+5
	} else {
		panel.X, panel.Y, panel.Stretch = span{1, float64(n)}.padded(0.01).axis(variables[0].Name+" to "+variables[n-1].Name), values, 195
	}
	return panel
}

func anySuspect(variables []diag.Variable) bool {
	return slices.ContainsFunc(variables, func(v diag.Variable) bool { return v.Suspect })
}
