package plot

import (
	"cmp"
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

// A move is an arrow of a diagram.
type move struct {
	from, to int
	p        float64
	route    []chart.Point
}

// arrow returns the route with a head at its end, the thicker the likelier.
func (m move) arrow(colour chart.Colour) []chart.Mark {
	route, p := m.route, m.p
	width, tip := 0.5+1.5*p, route[len(route)-1]
	length, last := 4.5+1.5*width, len(route)-1
	for last > 1 && math.Hypot(route[last].X-tip.X, route[last].Y-tip.Y) < 0.8*length {
		last--
	}
	back := math.Atan2(route[last].Y-tip.Y, route[last].X-tip.X) * 180 / math.Pi
	return []chart.Mark{
		chart.Line(solid(colour, width), append(route[:last+1:last+1], chart.Polar(tip, 0.7*length, back))...),
		chart.Shape(colour, []chart.Point{tip, chart.Polar(tip, length, back-22), chart.Polar(tip, length, back+22)}),
	}
}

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

// moves returns those of a chain, the likeliest first.
func (r ring) moves(c *markov.Chain) (moves []move) {
	for from := range r.states {
		targets, chances := c.Row(from)
		for k, target := range targets {
			to, bend := int(target), 0.0
			if c.At(to, from) > 0 {
				bend = 0.26
			}
			moves = append(moves, move{from, to, chances[k], r.route(from, to, bend)})
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.p, a.p) })
	return moves
}

// arrows draws the moves with their probabilities. Of too many to read, the unlikely ones are
// left faint and unlabelled.
func (r ring) arrows(moves []move) (marks []chart.Mark, caption string) {
	written, caption := len(moves), "Each arrow is a possible move; the thicker, the likelier."
	if written > mostWritten {
		// Moves that are as likely as each other are treated alike.
		written = slices.IndexFunc(moves, func(m move) bool { return m.p <= 1.1*moves[mostWritten].p })
	}
	if 0 < written && written < len(moves) {
		caption += fmt.Sprintf(" Faint arrows have a probability of %s or less.", probability(moves[written].p))
	}
	for i, m := range slices.Backward(moves) {
		colour := chart.Grey
		if i >= written && written > 0 {
			colour = chart.Mix(chart.Grey, chart.White, 0.75)
		}
		marks = append(marks, m.arrow(colour)...)
	}
	var taken []plate
	for i := range moves[:written] {
		p := r.placeLabel(moves[:written], i, taken)
		taken = append(taken, p)
		marks = append(marks, chart.Shape(chart.White, chart.Rectangle(p.at.X-p.half, p.at.Y-plateHalf, p.at.X+p.half, p.at.Y+plateHalf)),
			label(p.at, probability(moves[i].p), chart.Small, chart.Middle))
	}
	return marks, caption
}

// A plate is the box of a label, given by its centre and half its width.
type plate struct {
	at   chart.Point
	half float64
}

const plateHalf = 4.2 // of its height

func (p plate) overlaps(q plate) bool {
	return math.Abs(p.at.X-q.at.X) < p.half+q.half+1 && math.Abs(p.at.Y-q.at.Y) < 2*plateHalf+1
}

// placeLabel finds the place on a move's route that is clearest of labels and of other routes.
func (r ring) placeLabel(moves []move, i int, taken []plate) (best plate) {
	m := moves[i]
	half, middle := chart.TextWidth(probability(m.p), chart.Small)/2+1.5, len(m.route)/2
	if m.from == m.to {
		sin, cos := math.Sincos(r.angle(m.from) * math.Pi / 180)
		return plate{pt(m.route[middle].X+(half+2)*cos, m.route[middle].Y+7*sin), half}
	}
	least := math.Inf(1)
	for k := len(m.route) / 6; k < len(m.route)*4/5; k++ {
		p, cost := plate{m.route[k], half}, math.Abs(float64(k-middle))/float64(len(m.route))
		if slices.ContainsFunc(taken, p.overlaps) {
			cost += 100
		}
		for j, other := range moves {
			if j != i && slices.ContainsFunc(other.route, func(at chart.Point) bool { return math.Abs(at.X-p.at.X) < half && math.Abs(at.Y-p.at.Y) < plateHalf }) {
				cost++
			}
		}
		if cost < least {
			best, least = p, cost
		}
	}
	return best
}
