package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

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

// moves returns those of a chain, the likeliest first.
func (r ring) moves(c *markov.Chain) (moves []move) {
	for from := range r.states {
		targets, chances := c.Row(from)
		for k, target := range targets {
			to, bend := int(target), 0.0
			gap := (to - from + r.states) % r.states
			if c.At(to, from) > 0 {
				if bend = 0.26; gap > 1 && gap < r.states-1 { // chords are long, and cross many others
					bend = 0.11
				}
			}
			m := move{from, to, chances[k], r.route(from, to, bend)}
			inwards := 2*gap > r.states // its left is the middle of the ring
			for ; !inwards && bend > -0.15 && r.grazes(m); m.route = r.route(from, to, bend) {
				bend -= 0.03
			}
			moves = append(moves, m)
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.p, a.p) })
	return moves
}

// grazes reports whether a move passes close by a state that is neither of its ends.
func (r ring) grazes(m move) bool {
	for state := range r.states {
		centre := r.centre(state)
		near := func(p chart.Point) bool { return math.Hypot(p.X-centre.X, p.Y-centre.Y) < r.node+10 }
		if state != m.from && state != m.to && slices.ContainsFunc(m.route, near) {
			return true
		}
	}
	return false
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
