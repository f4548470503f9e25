package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A diagram has room for so many states, and for the probabilities of so many moves.
const mostInDiagram, mostWritten = 12, 26

// A ring is the states of a diagram around a circle. Its unit is the point.
type ring struct {
	states       int
	radius, node float64
}

func (r ring) angle(state int) float64 {
	if r.states == 2 {
		return 180 - 180*float64(state)
	}
	return 90 - 360*float64(state)/float64(r.states)
}

func (r ring) centre(state int) chart.Point {
	return chart.Polar(chart.Point{}, r.radius, r.angle(state))
}

// route returns the curve of a move, from the edge of one state to that of the other. It bends to
// its left, clear of the move back.
func (r ring) route(from, to int, bend float64) (points []chart.Point) {
	const pieces = 80
	a, b := r.centre(from), r.centre(to)
	for k := range pieces + 1 {
		s := float64(k) / pieces
		bulge := 2 * bend * s * (1 - s)
		p := pt(a.X+s*(b.X-a.X)-bulge*(b.Y-a.Y), a.Y+s*(b.Y-a.Y)+bulge*(b.X-a.X))
		if from == to {
			p = chart.Polar(chart.Polar(a, r.node+loopRadius/2, r.angle(from)), loopRadius, r.angle(from)+180-360*s)
		}
		if min(math.Hypot(p.X-a.X, p.Y-a.Y), math.Hypot(p.X-b.X, p.Y-b.Y)) > r.node+1 {
			points = append(points, p)
		}
	}
	return points
}

const loopRadius = 11.0

// Diagram shows a chain of up to 12 states as circles joined by arrows.
func Diagram(c *markov.Chain) (*Figure, error) {
	n := c.Len()
	if n > mostInDiagram {
		return nil, fmt.Errorf("%d states are too many for a diagram, which has room for %d; use the matrix", n, mostInDiagram)
	}
	names, legend, node := nodeNames(c)
	crowding := 2.2 * float64(min(c.Moves(), mostWritten)) // labels need room too
	r := ring{n, max(62, 11*float64(n)+2*node, 2*node+crowding+20, (node+16)/math.Sin(math.Pi/float64(max(n, 2)))), node}
	arrows, caption := r.arrows(r.moves(c))
	structure, x, y := c.Structure(), spanOf(), spanOf()
	recurrent := chart.Shapes{Colour: chart.Mix(chart.Sky, chart.White, 0.55), Edge: solid(chart.Blue, 0.9)}
	transient := chart.Shapes{Colour: chart.White, Edge: solid(chart.Grey, 0.9)}
	var labels []chart.Mark
	for i, name := range names {
		kind, centre := &recurrent, r.centre(i)
		if slices.Contains(structure.Transient, i) {
			kind = &transient
		}
		kind.Polygons, labels = append(kind.Polygons, chart.Circle(centre, node, 48)), append(labels, label(centre, name, chart.Normal, chart.Middle))
		reach := node + 2*loopRadius + 10
		x, y = x.join(span{centre.X - reach - 14, centre.X + reach + 14}), y.join(span{centre.Y - reach, centre.Y + reach})
	}
	if len(structure.Transient) > 0 {
		legend = append(legend, chart.Key{Label: "recurrent", Sample: recurrent}, chart.Key{Label: "transient", Sample: transient})
	}
	panel := chart.Panel{Bare: true, Equal: true, X: x.axis(""), Y: y.axis(""), Marks: slices.Concat(arrows, []chart.Mark{recurrent, transient}, labels)}
	return newFigure("diagram", "State diagram", caption, []chart.Panel{panel}, legend...).
		sized(max(panelWidth, 2*x.half()+6), 2*y.half()+6), nil
}

// nodeNames returns what to write in each state, and the radius that this needs. Long labels go to
// a legend.
func nodeNames(c *markov.Chain) (names []string, legend []chart.Key, radius float64) {
	const least, most = 13, 26
	for i := range c.Len() {
		names = append(names, c.Label(i))
		radius = max(radius, least, chart.TextWidth(names[i], chart.Normal)/2+4)
	}
	if radius <= most {
		return names, nil, radius
	}
	for i, name := range names {
		names[i] = fmt.Sprint(i + 1)
		legend = append(legend, chart.Key{Label: name, Sample: chart.Text{Text: names[i]}})
	}
	return names, legend, least
}
