package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// MaxDiagram is the most states of a [Diagram].
const MaxDiagram = 12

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

// arrow returns a route with a head at its end, the thicker the likelier.
func arrow(route []chart.Point, p float64) []chart.Mark {
	width, tip := 0.5+1.5*p, route[len(route)-1]
	length, last := 4.5+1.5*width, len(route)-1
	for last > 1 && math.Hypot(route[last].X-tip.X, route[last].Y-tip.Y) < 0.8*length {
		last--
	}
	back := math.Atan2(route[last].Y-tip.Y, route[last].X-tip.X) * 180 / math.Pi
	return []chart.Mark{
		chart.Line(solid(chart.Grey, width), append(route[:last+1:last+1], chart.Polar(tip, 0.7*length, back))...),
		chart.Shape(chart.Grey, []chart.Point{tip, chart.Polar(tip, length, back-22), chart.Polar(tip, length, back+22)}),
	}
}

// Diagram shows a small chain as states joined by arrows.
func Diagram(c *markov.Chain) (*Figure, error) {
	n := c.Len()
	if n > MaxDiagram {
		return nil, fmt.Errorf("%d states are too many for a diagram, which has room for %d; use the matrix", n, MaxDiagram)
	}
	names, legend, node := nodeNames(c)
	r := ring{n, max(62, 11*float64(n)+2*node, (node+16)/math.Sin(math.Pi/float64(max(n, 2)))), node}
	arrows, weights := r.moves(c)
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
	panel := chart.Panel{Bare: true, Equal: true, X: x.axis(""), Y: y.axis(""), Marks: slices.Concat(arrows, weights, []chart.Mark{recurrent, transient}, labels)}
	return newFigure("diagram", "State diagram", "Each arrow is a possible move; the thicker, the likelier.", []chart.Panel{panel}, legend...).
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

// moves returns the arrows and, unless they are too many to read, their probabilities.
func (r ring) moves(c *markov.Chain) (arrows, weights []chart.Mark) {
	const mostWritten = 36
	for from := range r.states {
		targets, chances := c.Row(from)
		for k, target := range targets {
			to, bend := int(target), 0.0
			if c.At(to, from) > 0 {
				bend = 0.26
			}
			route, text := r.route(from, to, bend), probability(chances[k])
			if arrows = append(arrows, arrow(route, chances[k])...); c.Moves() > mostWritten {
				continue
			}
			at, half := route[len(route)/2], chart.TextWidth(text, chart.Small)/2+1.5
			if gap := (to - from + r.states) % r.states; from == to {
				sin, cos := math.Sincos(r.angle(from) * math.Pi / 180)
				at = pt(at.X+(half+2)*cos, at.Y+7*sin)
			} else if gap > 1 && gap < r.states-1 {
				at = route[len(route)/4] // chords cross at their middles
			}
			weights = append(weights, chart.Shape(chart.White, chart.Rectangle(at.X-half, at.Y-4.2, at.X+half, at.Y+4.2)), label(at, text, chart.Small, chart.Middle))
		}
	}
	return arrows, weights
}
